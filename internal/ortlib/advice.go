package ortlib

import (
	"errors"
	"fmt"
	"path/filepath"
	"syscall"
)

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
