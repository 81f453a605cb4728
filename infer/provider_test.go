package infer

import (
	"os"
	"strings"
	"testing"

	"nmtx/internal/modelfile"
	"nmtx/internal/testenv"
)

func TestTF32IsOffUnlessAskedFor(t *testing.T) {
	withOwnCache(t)
	for asked, want := range map[bool]struct{ cuda, override string }{false: {"0", "0"}, true: {"1", ""}} {
		t.Setenv("NVIDIA_TF32_OVERRIDE", "")
		on := newTarget(new(modelfile.File), Options{Provider: TensorRT, TF32: asked})
		testenv.Must(on.prepareTensorRT())
		cuda, override := on.ofPart(1).cudaSettings()["use_tf32"], os.Getenv("NVIDIA_TF32_OVERRIDE")
		if cuda != want.cuda || override != want.override {
			t.Errorf("asked %v: use_tf32 is %q, and the override %q", asked, cuda, override)
		}
	}
	_, err := Open("model.onnx", Options{TF32: true})
	testenv.ExpectError(t, err, "--tf32 works with cuda and tensorrt")
}

// withOwnCache moves the user's cache folder, on every system.
func withOwnCache(t *testing.T) {
	for _, variable := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(variable, t.TempDir())
	}
}

func TestTensorRTGetsTheEncoderAndACacheForEachModel(t *testing.T) {
	withOwnCache(t)
	folders := map[string]bool{}
	for _, sum := range []uint32{1, 2, 1} {
		on := newTarget(&modelfile.File{CRC32: sum}, Options{Provider: TensorRT, TF32: true})
		if takesLoops(TensorRT) || on.ofPart(0).provider != TensorRT || on.ofPart(1).provider != CUDA {
			t.Error("TensorRT must get the encoder, and CUDA the rest")
		}
		settings := testenv.Must(on.prepareTensorRT())
		folder := settings["trt_engine_cache_path"]
		if settings["trt_engine_cache_enable"] != "1" || !testenv.Must(os.Stat(folder)).IsDir() {
			t.Errorf("got %v", settings)
		}
		folders[folder] = true
	}
	if len(folders) != 2 {
		t.Errorf("two models have the folders %v", folders)
	}
}

func TestAProviderThatCannotWorkWithAFileIsRefusedWithTheReason(t *testing.T) {
	const plain, listed = "../cli/testdata/formats/1/model.onnx", "../cli/testdata/formats/1/int8.onnx"
	// The refusal comes before the provider would start, so the library need only claim to have it.
	own := testenv.Must(LoadRuntime("")).Providers
	loaded.runtime.Providers = []string{CoreML, CUDA, TensorRT}
	defer func() { loaded.runtime.Providers = own }()
	for _, c := range []struct{ provider, path, reason string }{
		{CoreML, plain, "empty tensors"},
		{CUDA, listed, "ties"},
		{TensorRT, listed, "ties"},
	} {
		_, err := Open(c.path, Options{Provider: c.provider})
		testenv.ExpectError(t, err, c.path, c.provider, c.reason, "export it again")
	}
	int8Transformer := &modelfile.File{Info: modelfile.Info{Sequence: true, Precision: modelfile.Int8}}
	testenv.ExpectError(t, checkFit(WebGPU, int8Transformer), "int8 Transformer", "without --int8")
	if err := checkFit(CUDA, testenv.Must(modelfile.Read(plain))); err != nil {
		t.Error(err)
	}
}

func TestTheAdviceSuitsThePlatform(t *testing.T) {
	if advice := needs(WebGPU, "linux/arm64"); !strings.Contains(advice, "has none for linux/arm64") {
		t.Error(advice)
	}
	if advice := needs(WebGPU, "linux/amd64"); !strings.Contains(advice, "as nmtx runtime install gets") {
		t.Error(advice)
	}
	if advice := needs(CUDA, "linux/amd64"); !strings.Contains(advice, "CONDA_OVERRIDE_CUDA") {
		t.Error(advice)
	}
}
