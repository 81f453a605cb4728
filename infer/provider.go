package infer

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"nmtx/internal/modelfile"
	"nmtx/internal/ortlib"
)

// The values of Options.Provider.
const (
	CPU      = "cpu"
	CUDA     = "cuda"
	TensorRT = "tensorrt"
	CoreML   = "coreml"
	DirectML = "directml"
	WebGPU   = "webgpu"
)

// providerNeeds says what to install for each provider.
var providerNeeds = map[string]string{
	CPU: "a whole ONNX Runtime library, as nmtx runtime install gets",
	CUDA: "an NVIDIA driver, CUDA, cuDNN and a CUDA build of ONNX Runtime, " +
		`such as conda-forge's "onnxruntime-cpp=1.26=*cuda*", named with --runtime ` +
		"(to install that on a machine with no driver, set CONDA_OVERRIDE_CUDA=12.9)",
	TensorRT: "an NVIDIA driver, CUDA, cuDNN, TensorRT and Microsoft's GPU build of ONNX Runtime, named with --runtime",
	CoreML:   "macOS and the library of nmtx runtime install",
	DirectML: "Windows, a DirectX 12 device and the library of nmtx runtime install",
	WebGPU:   webGPUDevice + ", and a library with WebGPU, as nmtx runtime install gets",
}

const (
	webGPUDevice = "a GPU with a Vulkan, Metal or DirectX 12 driver (on Linux also libvulkan)"
	thisPlatform = runtime.GOOS + "/" + runtime.GOARCH
)

// needs says what to install for a provider on a platform.
func needs(provider, platform string) string {
	if provider == WebGPU && !ortlib.HasWebGPU(platform) {
		return webGPUDevice + ", and your own build of ONNX Runtime with WebGPU, named with --runtime: " +
			"nmtx runtime install has none for " + platform
	}
	return providerNeeds[provider]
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
func hasPlugin(runtimePath, provider string) bool {
	if provider != CUDA && provider != TensorRT {
		return true
	}
	files, _ := os.ReadDir(filepath.Dir(runtimePath))
	return slices.ContainsFunc(files, func(f os.DirEntry) bool {
		return strings.Contains(f.Name(), "onnxruntime_providers_"+provider)
	})
}

// require returns an error unless the library has a provider.
func (r Runtime) require(provider string) error {
	if slices.Contains(r.Providers, provider) {
		return nil
	}
	return fmt.Errorf("--provider %s: %s has only %s; %[1]s needs %[4]s",
		provider, r.Path, strings.Join(r.Providers, ", "), needs(provider, thisPlatform))
}

// checkFit returns the reason why a provider cannot work with a file, if there is one.
func checkFit(provider string, file *modelfile.File) error {
	if provider == WebGPU && file.Sequence && file.Precision == modelfile.Int8 {
		return errors.New("--provider webgpu cannot run an int8 Transformer: it has no int8 products, " +
			"and fails on the tensors of bytes; export without --int8")
	}
	var reason string
	switch {
	case len(file.Graph.Values) > 0: // which no file of the first release has
		return nil
	case provider == CoreML:
		reason = "its last step has empty tensors, which CoreML refuses"
	case (provider == CUDA || provider == TensorRT) && file.Shortlist > 0:
		reason = "its shortlist depends on how ties are broken, and CUDA would choose other words"
	default:
		return nil
	}
	return fmt.Errorf("--provider %s cannot run this file of an earlier nmtx: %s; export it again", provider, reason)
}
