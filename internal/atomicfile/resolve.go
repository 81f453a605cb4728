package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// maxLinks is Linux's limit on a chain of symbolic links.
const maxLinks = 40

// Replaces reports whether Write would replace path, and not write to it directly.
// A path that cannot be resolved counts as one to replace, so that the caller goes on to meet the error.
func Replaces(path string) bool {
	_, replaceable, err := resolve(path)
	return replaceable || err != nil
}

// resolve follows symbolic links to the file that path stands for, which need not exist yet,
// and reports whether a rename may replace it.
func resolve(path string) (target string, replaceable bool, err error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return path, false, nil
	}
	for range maxLinks {
		dir, name := filepath.Split(path)
		if name == "" {
			return "", false, fs.ErrNotExist
		}
		dir, err = filepath.EvalSymlinks(dir + ".")
		if err != nil {
			return "", false, err
		}
		path = filepath.Join(dir, name)
		if holdsDescriptors(dir) {
			return path, false, nil
		}
		info, err := os.Lstat(path)
		missing := errors.Is(err, fs.ErrNotExist)
		notALink := err == nil && info.Mode()&fs.ModeSymlink == 0
		if missing || notALink {
			return path, true, nil
		}
		path, err = os.Readlink(path)
		if err != nil {
			return "", false, err
		}
		if !filepath.IsAbs(path) {
			// Join would cancel a ".." against a name that may itself be a link.
			path = dir + string(filepath.Separator) + path
		}
	}
	return "", false, syscall.ELOOP
}

// holdsDescriptors reports whether dir lists a process's open files, as the folder behind /dev/stdout does.
func holdsDescriptors(dir string) bool {
	inProc := strings.HasPrefix(dir, "/proc/") && strings.HasSuffix(dir, "/fd")
	return dir == "/dev/fd" || inProc
}

// Real returns the absolute path, free of symbolic links, at which Write would put the file at path.
// Neither the file nor its folders need exist.
func Real(path string) string {
	if !filepath.IsAbs(path) {
		// Abs alone would cancel a ".." against a name that may be a link.
		if here, err := os.Getwd(); err == nil && filepath.Separator == '/' {
			path = here + "/" + path
		} else if absolute, err := filepath.Abs(path); err == nil {
			path = absolute
		}
	}
	if existing, err := filepath.EvalSymlinks(path); err == nil {
		return existing
	}
	if target, _, err := resolve(path); err == nil {
		return target
	}
	isSeparator := func(r rune) bool { return r == '/' || r == filepath.Separator }
	dir, name := filepath.Split(strings.TrimRightFunc(path, isSeparator))
	if name == "" || dir == "" {
		return path
	}
	return filepath.Join(Real(dir), name)
}
