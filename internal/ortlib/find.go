package ortlib

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"nmtx/internal/field"
)

// ErrNotInstalled is wrapped by Find's error when no library is named and none is in the cache.
var ErrNotInstalled = errors.New("ONNX Runtime is not installed")

// useYourOwn is the way out of every failure to get the library into the cache.
var useYourOwn = field.Errorf("name a library of version %s or later with %s or %s", MinVersion, runtimeField, EnvVar)

// runtimeField is the option that names a library.
const runtimeField = field.Name("Runtime")

// Find returns the absolute path of the library: explicit, if it is not empty,
// else the value of EnvVar, else the one packaged with the program, else the one that Install put in the
// user's cache. The first two may name the file or its folder, and a wrong one is an error. Find never downloads.
func Find(explicit string) (path string, err error) {
	return thisHost().find(explicit)
}

func (h host) find(explicit string) (string, error) {
	switch {
	case explicit != "":
		return h.findNamed(runtimeField, " ", explicit)
	case h.envLibrary != "":
		return h.findNamed(EnvVar, "=", h.envLibrary)
	}
	if path, ok := h.packaged(); ok {
		return path, nil
	}
	if path, ok := h.installed(); ok {
		return filepath.Abs(path)
	}
	return "", fmt.Errorf("%w; run `nmtx runtime install`, or %w", ErrNotInstalled, useYourOwn)
}

// findNamed returns the library at or in path, which the user gave after a setting's name and a separator.
// The result is absolute, since the system's loader would look for a bare name elsewhere.
func (h host) findNamed(setting any, separator, path string) (string, error) {
	library, err := h.libraryAt(path)
	if err != nil {
		if e, ok := errors.AsType[*fs.PathError](err); ok {
			err = e.Err
		}
		return "", field.Errorf("%s%s%s: %w; name ONNX Runtime's library or its folder, "+
			"or leave it out and run `nmtx runtime install`", setting, separator, path, err)
	}
	return filepath.Abs(library)
}

func (h host) libraryAt(path string) (string, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return "", err
	case info.IsDir():
		return h.libraryIn(path)
	case !isFile(path):
		return "", errors.New("not a shared library")
	}
	return path, nil
}

// libraryIn returns the library in dir. Of several that carry a version in their name, it takes the last by name.
func (h host) libraryIn(dir string) (string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return "", err
	}
	for _, pattern := range h.libraryPatterns() {
		for _, entry := range slices.Backward(entries) {
			path := filepath.Join(dir, entry.Name())
			if ok, _ := filepath.Match(pattern, entry.Name()); ok && isFile(path) {
				return path, nil
			}
		}
	}
	return "", fmt.Errorf("this folder holds no %s", h.libraryName())
}

// errModuleNotFound is the error of Windows for a library whose dependency is missing.
const errModuleNotFound = syscall.Errno(126)

// LoadAdvice says what to do about a library that the system would not load, as the end of an error's message.
func LoadAdvice(path string, cause error) error { return thisHost().loadAdvice(path, cause) }

func (h host) loadAdvice(path string, cause error) error {
	if h.goos == "windows" && errors.Is(cause, errModuleNotFound) {
		return errors.New("it needs Microsoft's Visual C++ Redistributable, so install that")
	}
	// nmtx runtime install would only say that the library is there already.
	if installed, _ := h.installed(); path == installed {
		return fmt.Errorf("if it is damaged, remove %s and install it again; otherwise %w",
			filepath.Dir(path), useYourOwn)
	}
	if packaged, _ := h.packaged(); path == packaged {
		return useYourOwn
	}
	return errors.New("nmtx runtime install gets one")
}
