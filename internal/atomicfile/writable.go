package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

var (
	errReadOnly  = errors.New("it is read-only; name another, or make it writable")
	errFolder    = errors.New("it is a directory; name a file")
	errNotFolder = errors.New("a file is in the place of a directory")
)

// longName is the length from which a name may be too long once it is made that of a temporary file.
const longName = 200

// places finds out where files would be written, and whether they can be. Its keys are real paths.
type places struct {
	// planned holds the missing folders that will be made, and probed those in which a file could be created.
	planned, probed map[string]bool
}

func newPlaces() *places { return &places{planned: map[string]bool{}, probed: map[string]bool{}} }

// addFolder checks that a folder exists or can be made.
func (p *places) addFolder(path string) error {
	for path = Real(path); !p.planned[path]; path = filepath.Dir(path) {
		info, err := os.Stat(path)
		if err == nil && !info.IsDir() {
			return errNotFolder
		}
		if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		p.planned[path] = true
		if _, err := os.Stat(filepath.Dir(path)); err == nil {
			return p.probe(path)
		}
	}
	return nil
}

// checkFile returns the real path that Write would replace, or "" for a device or the like.
func (p *places) checkFile(path string) (string, error) {
	info, err := os.Stat(path)
	exists := err == nil
	switch {
	case exists && info.IsDir():
		return "", errFolder
	case !exists && !errors.Is(err, fs.ErrNotExist):
		return "", err
	case !Replaces(path):
		return "", err
	case exists && isReadOnly(path, info):
		return "", errReadOnly
	}
	target := Real(path)
	if p.planned[target] || os.IsPathSeparator(path[len(path)-1]) {
		return "", errFolder
	}
	if p.planned[filepath.Dir(target)] {
		return target, nil
	}
	return target, p.probe(target)
}

// isReadOnly goes by the mode too, since the system lets root write to any file.
func isReadOnly(path string, info fs.FileInfo) bool {
	if info.Mode().Perm()&0o222 == 0 {
		return true
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err == nil {
		_ = file.Close()
	}
	return errors.Is(err, fs.ErrPermission)
}

// probe creates and removes a temporary file for target. Nothing less tells of access lists and read-only mounts.
func (p *places) probe(target string) error {
	dir := filepath.Dir(target)
	if p.probed[dir] && len(filepath.Base(target)) < longName {
		return nil
	}
	file, err := newPending(target, 0o600)
	if err != nil {
		return err
	}
	_ = file.Cleanup()
	p.probed[dir] = true
	return nil
}
