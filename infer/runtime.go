package infer

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"nmtx/internal/ortlib"
)

// ErrNoCgo is what a program built without cgo gets from Open and LoadRuntime.
var ErrNoCgo = errors.New("this nmtx was built without cgo, so it cannot load ONNX Runtime: it trains and exports, but to translate it must be built with CGO_ENABLED=1")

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

// The values of Options.Provider.
const (
	CPU      = "cpu"
	CUDA     = "cuda"
	TensorRT = "tensorrt"
	CoreML   = "coreml"
	DirectML = "directml"
	WebGPU   = "webgpu"
)

// needs says what to install for each provider.
var needs = map[string]string{
	CPU:      "a whole ONNX Runtime library, as nmtx runtime install gets",
	CUDA:     "an NVIDIA driver, CUDA, cuDNN and a CUDA build of ONNX Runtime, such as conda-forge's \"onnxruntime-cpp=1.26=*cuda*\", named with --runtime",
	TensorRT: "an NVIDIA driver, CUDA, cuDNN, TensorRT and Microsoft's GPU build of ONNX Runtime, named with --runtime",
	CoreML:   "macOS and the library of nmtx runtime install",
	DirectML: "Windows, a DirectX 12 device and the library of nmtx runtime install",
	WebGPU:   "a GPU with a Vulkan, Metal or DirectX 12 driver (on Linux also libvulkan), and a library with WebGPU, as nmtx runtime install gets",
}

// providerName turns the runtime's name of a provider into ours.
func providerName(theirs string) string {
	name := strings.ToLower(strings.TrimSuffix(theirs, "ExecutionProvider"))
	if name == "dml" {
		return DirectML
	}
	return name
}

// hasPlugin reports whether a provider that lives in a library of its own has that beside the
// runtime. A runtime lists such a provider even when it was shipped without it.
func hasPlugin(runtime, provider string) bool {
	if provider != CUDA && provider != TensorRT {
		return true
	}
	files, _ := os.ReadDir(filepath.Dir(runtime))
	return slices.ContainsFunc(files, func(f os.DirEntry) bool { return strings.Contains(f.Name(), "onnxruntime_providers_"+provider) })
}

func (r Runtime) require(provider string) error {
	if slices.Contains(r.Providers, provider) {
		return nil
	}
	return fmt.Errorf("--provider %s: %s has only %s; %[1]s needs %[4]s", provider, r.Path, strings.Join(r.Providers, ", "), needs[provider])
}
