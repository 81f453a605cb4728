package infer

import (
	"errors"
	"fmt"
	"sync"

	"nmtx/internal/ortlib"
)

// ErrNoCgo is what a program built without cgo gets from Open and LoadRuntime.
var ErrNoCgo = errors.New("this nmtx was built without cgo, so it cannot load ONNX Runtime: " +
	"it trains and exports, but to translate it must be built with CGO_ENABLED=1")

// Runtime describes the ONNX Runtime library that this process has loaded.
type Runtime struct {
	Path, Version string
	// Providers are those that the library has. One may still lack its driver or device.
	Providers []string
}

// loaded is the library of this process, which can have only one.
var loaded struct {
	sync.Mutex
	runtime *Runtime
}

// LoadRuntime loads ONNX Runtime, with telemetry off, unless it is loaded already. An empty path
// means the library that $NMTX_ORT_LIB names, or else the one packaged with nmtx or that of nmtx runtime install.
func LoadRuntime(path string) (Runtime, error) {
	if !withCgo {
		return Runtime{}, ErrNoCgo
	}
	loaded.Lock()
	defer loaded.Unlock()
	if loaded.runtime != nil && path == "" {
		return *loaded.runtime, nil
	}
	path, err := ortlib.Find(path)
	if err != nil {
		return Runtime{}, err
	}
	if loaded.runtime == nil {
		r, err := loadLibrary(path)
		if err != nil {
			return Runtime{}, err
		}
		loaded.runtime = r
	}
	if loaded.runtime.Path != path {
		return Runtime{}, fmt.Errorf("cannot load %s: this process already uses %s", path, loaded.runtime.Path)
	}
	return *loaded.runtime, nil
}
