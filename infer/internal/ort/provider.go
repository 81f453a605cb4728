package ort

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"nmtx/internal/field"
	"nmtx/internal/modelfile"
	"nmtx/internal/ortlib"
)

// ErrNoCgo is what Load and Open return in a program that was built without cgo.
var ErrNoCgo = errors.New("this nmtx was built without cgo, so it cannot load ONNX Runtime: " +
	"it trains and exports, but to translate it must be built with CGO_ENABLED=1")

// The execution providers.
const (
	CPU      = "cpu"
	CUDA     = "cuda"
	TensorRT = "tensorrt"
	CoreML   = "coreml"
	DirectML = "directml"
	WebGPU   = "webgpu"
)

// Library describes the ONNX Runtime library that this process has loaded.
type Library struct {
	Path, Version string
	// Providers are those that the library has. One may still lack its driver or device.
	Providers []string
}

// Options says where a model runs. The exported fields are those of infer.Options.
type Options struct {
	Runtime, Provider string
	Device            int
	TF32              bool
	// Threads is the most threads that a lone run on the CPU divides its work among. 0 counts as 1.
	Threads int

	// profile, unless it is empty, starts the paths of the profiles that closing the session writes.
	profile string
	// withOperators declares our own operators to the session.
	withOperators bool
	// Tests set forceDriver to run the loops in the driver on any provider, and unoptimized to keep every node
	// as the file has it.
	forceDriver, unoptimized bool
}

const providerField = field.Name("Provider")

// Check refuses options that contradict each other.
func (o Options) Check() error {
	isNVIDIA := o.Provider == CUDA || o.Provider == TensorRT
	switch {
	case requirements(o.Provider, thisPlatform) == nil:
		return field.Errorf("%s is %q; it must be cpu, cuda, tensorrt, coreml, directml or webgpu",
			providerField, o.Provider)
	case o.TF32 && !isNVIDIA:
		return field.Errorf("%s works with cuda and tensorrt, and %s is %s",
			field.Name("TF32"), providerField, o.Provider)
	case o.Device < 0:
		return field.Errorf("%s is %d; devices are numbered from 0", field.Name("Device"), o.Device)
	case o.Device > 0 && !isNVIDIA && o.Provider != DirectML:
		return field.Errorf("%s works with cuda, tensorrt and directml; %s chooses its device itself",
			field.Name("Device"), o.Provider)
	}
	return nil
}

const thisPlatform = runtime.GOOS + "/" + runtime.GOARCH

// requirements says what to install for a provider on a platform, as the end of an error's message.
// It returns nil for an unknown provider.
func requirements(provider, platform string) error {
	const gpu = "a GPU with a Vulkan, Metal or DirectX 12 driver (on Linux also libvulkan)"
	const library = field.Name("Runtime")
	switch provider {
	case CPU:
		return errors.New("a whole ONNX Runtime library, as nmtx runtime install gets")
	case CUDA:
		return field.Errorf("an NVIDIA driver, CUDA, cuDNN and a CUDA build of ONNX Runtime, "+
			`such as conda-forge's "onnxruntime-cpp=1.26=*cuda*", named with %s `+
			"(to install that on a machine with no driver, set CONDA_OVERRIDE_CUDA=12.9)", library)
	case TensorRT:
		return field.Errorf("an NVIDIA driver, CUDA, cuDNN, TensorRT and Microsoft's GPU build of ONNX Runtime, "+
			"named with %s", library)
	case CoreML:
		return errors.New("macOS and the library of nmtx runtime install")
	case DirectML:
		return errors.New("a DirectX 12 device, Windows and the library of nmtx runtime install")
	case WebGPU:
		if ortlib.HasWebGPU(platform) {
			return errors.New(gpu + ", and a library with WebGPU, as nmtx runtime install gets")
		}
		return field.Errorf(gpu+", and your own build of ONNX Runtime with WebGPU, named with %s: "+
			"nmtx runtime install has none for %s", library, platform)
	}
	return nil
}

// providerName turns the runtime's name of a provider, such as CUDAExecutionProvider, into one of the constants.
func providerName(runtimeName string) string {
	name := strings.ToLower(strings.TrimSuffix(runtimeName, "ExecutionProvider"))
	if name == "dml" {
		return DirectML
	}
	return name
}

// hasPlugin reports whether the plugin library that a provider needs, if any, lies beside the runtime.
// A runtime lists such a provider even when it was shipped without the plugin.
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
func (l Library) require(provider string) error {
	if slices.Contains(l.Providers, provider) {
		return nil
	}
	return field.Errorf("%s %s: %s has only %s; %s needs %w", providerField, provider, l.Path,
		strings.Join(l.Providers, ", "), provider, requirements(provider, thisPlatform))
}

// checkFit returns the reason why a provider cannot run a file, if there is one.
func checkFit(provider string, file *modelfile.File) error {
	var reason string
	switch {
	case len(file.Graph.Values) > 0:
		return nil // only files that declare no shapes for their values have the faults below
	case provider == CoreML:
		reason = "its last step has empty tensors, which CoreML refuses"
	case (provider == CUDA || provider == TensorRT) && file.Shortlist > 0:
		reason = "its shortlist depends on how ties are broken, and CUDA would choose other words"
	default:
		return nil
	}
	return field.Errorf("%s %s cannot run this file of an earlier nmtx: %s; export it again",
		providerField, provider, reason)
}

// needsDriver reports whether the loops run in the driver. WebGPU and DirectML have no Loop; for TensorRT see forStage.
func (o Options) needsDriver() bool {
	return o.forceDriver || o.Provider == WebGPU || o.Provider == DirectML || o.Provider == TensorRT
}

// forStage returns the options of the driver's i-th stage. TensorRT gets only the encoder, and CUDA the rest:
// TensorRT rebuilds its engine whenever a dimension exceeds all that it has seen, as the KV cache does at each step.
func (o Options) forStage(i int) Options {
	if o.Provider == TensorRT && i > 0 {
		o.Provider = CUDA
	}
	if o.profile != "" {
		o.profile = fmt.Sprint(o.profile, "_", i)
	}
	return o
}

func (o Options) cudaSettings() map[string]string {
	settings := map[string]string{"device_id": strconv.Itoa(o.Device), "use_tf32": "0"}
	if o.TF32 {
		settings["use_tf32"] = "1"
	}
	return settings
}

// prepareTensorRT makes the cache folder for the engines of the model with the given identity, and returns
// the provider's settings.
func (o Options) prepareTensorRT(model string) (map[string]string, error) {
	if !o.TF32 {
		// The provider has no setting for TF32.
		if err := os.Setenv("NVIDIA_TF32_OVERRIDE", "0"); err != nil {
			return nil, err
		}
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	// The runtime names an engine after the graph's names alone, so each set of weights needs its own folder.
	folder := filepath.Join(cache, "nmtx", "tensorrt", fmt.Sprint(model, "-tf32-", o.TF32))
	settings := map[string]string{
		"device_id":               strconv.Itoa(o.Device),
		"trt_engine_cache_enable": "1",
		"trt_engine_cache_path":   folder,
		"trt_timing_cache_enable": "1",
		"trt_timing_cache_path":   folder,
	}
	return settings, os.MkdirAll(folder, 0o777)
}
