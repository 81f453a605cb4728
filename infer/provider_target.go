package infer

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"nmtx/internal/modelfile"
)

// target is where one graph is to run.
type target struct {
	provider string
	device   int
	tf32     bool
	// model tells the file from others.
	model string
}

func newTarget(model *modelfile.File, o Options) target {
	return target{provider: o.Provider, device: o.Device, tf32: o.TF32, model: model.Identity()}
}

// takesLoops reports whether a provider gets the whole graph. WebGPU and DirectML have no Loop, and for TensorRT
// see ofPart.
func takesLoops(provider string) bool {
	return provider != WebGPU && provider != DirectML && provider != TensorRT
}

// ofPart returns the target of a flat part of the graph, counted from 0. TensorRT gets only the encoder, and CUDA
// the rest: it builds its engine anew whenever a size passes all that it has seen, which each step's would.
func (t target) ofPart(part int) target {
	if t.provider == TensorRT && part > 0 {
		t.provider = CUDA
	}
	return t
}

func (t target) cudaSettings() map[string]string {
	settings := map[string]string{"device_id": strconv.Itoa(t.device), "use_tf32": "0"}
	if t.tf32 {
		settings["use_tf32"] = "1"
	}
	return settings
}

// prepareTensorRT makes a folder for the model's engines, and returns the provider's settings. The runtime keeps
// the range of shapes that each engine was built for beside it.
func (t target) prepareTensorRT() (map[string]string, error) {
	if !t.tf32 {
		// The provider has no setting for it.
		if err := os.Setenv("NVIDIA_TF32_OVERRIDE", "0"); err != nil {
			return nil, err
		}
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	// The runtime names an engine after the graph's names alone, so each set of weights needs a folder of its own.
	folder := filepath.Join(cache, "nmtx", "tensorrt", fmt.Sprint(t.model, "-tf32-", t.tf32))
	settings := map[string]string{
		"device_id":               strconv.Itoa(t.device),
		"trt_engine_cache_enable": "1",
		"trt_engine_cache_path":   folder,
		"trt_timing_cache_enable": "1",
		"trt_timing_cache_path":   folder,
	}
	return settings, os.MkdirAll(folder, 0o777)
}
