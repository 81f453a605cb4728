package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/windows"
)

// Windows replaces no file that is open, so a rename waits for a reader such as nmtx export or a virus scanner.
const (
	renamePatience = time.Minute
	renamePause    = 20 * time.Millisecond
)

// pending stands in for renameio.PendingFile, which does not exist on Windows
// because the system does not promise that a rename is atomic.
type pending struct {
	*os.File
	target   string
	replaced bool
}

// newPending creates the temporary file for target beside it, under the name that a sweep looks for.
func newPending(target string, mode fs.FileMode) (*pending, error) {
	dir, name := filepath.Split(target)
	temporary := fmt.Sprintf("%s.%s%d", dir, name, rand.Int64())
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return nil, err
	}
	return &pending{File: file, target: target}, nil
}

// CloseAtomicallyReplace moves the temporary file over the target.
func (p *pending) CloseAtomicallyReplace() error {
	if err := p.Sync(); err != nil {
		return err
	}
	if err := p.Close(); err != nil {
		return err
	}
	if err := renamePatiently(p.Name(), p.target); err != nil {
		return err
	}
	p.replaced = true
	return nil
}

// Cleanup removes the temporary file, unless it has replaced the target.
func (p *pending) Cleanup() error {
	if p.replaced {
		return nil
	}
	_ = p.Close()
	return os.Remove(p.Name())
}

func renamePatiently(from, to string) error {
	deadline := time.Now().Add(renamePatience)
	for {
		err := os.Rename(from, to)
		inUse := errors.Is(err, windows.ERROR_ACCESS_DENIED) || errors.Is(err, windows.ERROR_SHARING_VIOLATION)
		if !inUse || time.Now().After(deadline) {
			return err
		}
		// A folder or a read-only file gives the same error, and waiting does not help there.
		if info, statErr := os.Stat(to); statErr == nil && (info.IsDir() || info.Mode().Perm()&0o222 == 0) {
			return err
		}
		time.Sleep(renamePause)
	}
}

// removeAbandoned removes a temporary file unless its writer has it open, in which case Windows refuses.
func removeAbandoned(path string) { _ = os.Remove(path) }

// fileKey returns a number that is the same for all names of a file.
func fileKey(info fs.FileInfo) uint64 { return uint64(info.Size()) }
