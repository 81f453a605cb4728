package ortlib

import (
	"errors"
	"path/filepath"
	"syscall"
)

// errModuleNotFound is what Windows says of a library when it lacks another that the first needs.
const errModuleNotFound = syscall.Errno(126)

// LoadAdvice says what to do about a library that the system would not load, for the given cause.
func LoadAdvice(path string, cause error) string { return thisHost().loadAdvice(path, cause) }

func (h host) loadAdvice(path string, cause error) string {
	if h.goos == "windows" && errors.Is(cause, errModuleNotFound) {
		return "it needs Microsoft's Visual C++ Redistributable, so install that"
	}
	// nmtx runtime install would only say that the library is there already.
	if installed, _ := h.installed(); path == installed {
		return "if it is damaged, remove " + filepath.Dir(path) + " and install it again; otherwise " + useYourOwn
	}
	if packaged, _ := h.packaged(); path == packaged {
		return useYourOwn
	}
	return "nmtx runtime install gets one"
}
