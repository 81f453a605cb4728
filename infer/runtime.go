package infer

import (
	"errors"
	"fmt"
	"sync"

	"nmtx/internal/atomicfile"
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
//
// If the program has initialized onnxruntime_go itself, that environment and its library are shared. The program
// must then close every Translator before it destroys the environment.
func LoadRuntime(path string) (Runtime, error) {
	if !withCgo {
		return Runtime{}, ErrNoCgo
	}
	loaded.Lock()
	defer loaded.Unlock()
	var err error
	switch {
	case !isStarted():
		loaded.runtime, err = findAndLoad(path)
	case loaded.runtime == nil:
		loaded.runtime, err = shareLibrary()
	}
	if err != nil {
		return Runtime{}, err
	}
	if path == "" {
		return *loaded.runtime, nil
	}
	path, err = ortlib.Find(path)
	if err != nil {
		return Runtime{}, err
	}
	if atomicfile.Real(path) != atomicfile.Real(loaded.runtime.Path) {
		return Runtime{}, fmt.Errorf("cannot load %s: this process already uses %s", path, loaded.runtime.Path)
	}
	return *loaded.runtime, nil
}

func findAndLoad(path string) (*Runtime, error) {
	path, err := ortlib.Find(path)
	if err != nil {
		return nil, err
	}
	return loadLibrary(path)
}
