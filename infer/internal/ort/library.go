//go:build cgo

package ort

// #cgo linux CFLAGS: -D_GNU_SOURCE
// #cgo linux LDFLAGS: -ldl
// #cgo windows LDFLAGS: -lpsapi
// #include "api.h"
import "C"

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"syscall"
	"unsafe"

	"github.com/yalue/onnxruntime_go"

	"nmtx/internal/atomicfile"
	"nmtx/internal/ortlib"
)

// loaded is the library of this process, which can have only one.
var loaded struct {
	sync.Mutex
	library *Library
}

// ONNX Runtime reads its switch for telemetry as it starts, and a host program may start it before Load.
func init() { _ = disableTelemetry() }

func disableTelemetry() error { return os.Setenv("ORT_DISABLE_TELEMETRY", "1") }

// Load loads ONNX Runtime with telemetry off, unless it is loaded already. path is as for ortlib.Find.
// If the program has initialized onnxruntime_go itself, that environment and its library are shared.
func Load(path string) (Library, error) {
	loaded.Lock()
	defer loaded.Unlock()
	var err error
	switch {
	case !onnxruntime_go.IsInitialized():
		loaded.library, err = start(path)
	case loaded.library == nil:
		loaded.library, err = share()
	}
	if err != nil {
		return Library{}, err
	}
	if path == "" {
		return *loaded.library, nil
	}
	path, err = ortlib.Find(path)
	if err != nil {
		return Library{}, err
	}
	if atomicfile.Real(path) != atomicfile.Real(loaded.library.Path) {
		return Library{}, fmt.Errorf("cannot load %s: this process already uses %s", path, loaded.library.Path)
	}
	return *loaded.library, nil
}

// start finds the library, loads it and creates its environment.
func start(path string) (*Library, error) {
	path, err := ortlib.Find(path)
	if err != nil {
		return nil, err
	}
	if err := disableTelemetry(); err != nil {
		return nil, err
	}
	library, err := describe(path)
	if err != nil {
		return nil, err
	}
	onnxruntime_go.SetSharedLibraryPath(path)
	// Failures come back as errors, so the runtime need not log them too.
	if err := onnxruntime_go.InitializeEnvironment(onnxruntime_go.WithLogLevelFatal()); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return library, onnxruntime_go.DisableTelemetry()
}

// share describes the library that the host program has started. onnxruntime_go does not tell its path,
// so the system's loader is asked.
func share() (*Library, error) {
	if err := onnxruntime_go.DisableTelemetry(); err != nil {
		return nil, err
	}
	var path [C.max_path]C.char
	C.loaded_library_path(&path[0])
	if path[0] == 0 {
		return nil, errors.New("the program has started an ONNX Runtime that the system's loader does not know " +
			"by its usual name; call infer.LoadRuntime before it initializes onnxruntime_go")
	}
	return describe(C.GoString(&path[0]))
}

// describe loads a library, and asks it for its version and providers. Unlike onnxruntime_go, it can name
// the version of a library that is too old.
func describe(path string) (*Library, error) {
	name := C.CString(path)
	defer C.free(unsafe.Pointer(name))
	found := C.load_library(name)
	if found.version == nil {
		var cause error = syscall.Errno(found.error_number)
		if found.error_text != nil {
			cause = errors.New(C.GoString(found.error_text))
		}
		return nil, fmt.Errorf("%s is no usable ONNX Runtime library (%w); %w",
			path, cause, ortlib.LoadAdvice(path, cause))
	}
	library := &Library{Path: path, Version: C.GoString(found.version)}
	if found.too_old {
		return nil, fmt.Errorf("%s is ONNX Runtime %s, and nmtx needs %s or later; nmtx runtime install gets %s",
			path, library.Version, ortlib.MinVersion, ortlib.Version)
	}
	var names **C.char
	var count C.int
	if err := statusError(C.get_providers(&names, &count)); err != nil {
		return nil, err
	}
	for _, name := range unsafe.Slice(names, count) {
		if provider := providerName(C.GoString(name)); hasPlugin(path, provider) {
			library.Providers = append(library.Providers, provider)
		}
	}
	return library, statusError(C.release_providers(names, count))
}

// statusError frees a status of the C API, and returns it as an error.
func statusError(status *C.OrtStatus) error {
	if status == nil {
		return nil
	}
	defer C.release_status(status)
	return errors.New(oneLine(C.GoString(C.status_message(status))))
}

func oneLine(message string) string { return strings.Join(strings.Fields(message), " ") }
