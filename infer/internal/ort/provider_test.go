//go:build cgo

package ort

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"nmtx/internal/modelfile"
	"nmtx/internal/testenv"
)

func TestTF32IsOffUnlessAskedFor(t *testing.T) {
	withOwnCache(t)
	for asked, want := range map[bool]struct{ cuda, override string }{false: {"0", "0"}, true: {"1", ""}} {
		t.Setenv("NVIDIA_TF32_OVERRIDE", "")
		on := Options{Provider: TensorRT, TF32: asked}
		testenv.Must(on.prepareTensorRT("model"))
		cuda, override := on.forStage(1).cudaSettings()["use_tf32"], os.Getenv("NVIDIA_TF32_OVERRIDE")
		if cuda != want.cuda || override != want.override {
			t.Errorf("asked %v: use_tf32 is %q, and the override %q", asked, cuda, override)
		}
	}
	testenv.ExpectError(t, Options{Provider: CPU, TF32: true}.Check(), "TF32 works with cuda and tensorrt")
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
	for _, model := range []string{"a", "b", "a"} {
		on := Options{Provider: TensorRT, TF32: true}
		if !on.needsDriver() || on.forStage(0).Provider != TensorRT || on.forStage(1).Provider != CUDA {
			t.Error("TensorRT must get the encoder, and CUDA the rest")
		}
		settings := testenv.Must(on.prepareTensorRT(model))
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
	const plain, listed = storedFiles + "model.onnx", storedFiles + "int8.onnx"
	// The refusal comes before the provider would start, so the library need only claim to have it.
	own := testenv.Must(Load("")).Providers
	loaded.library.Providers = []string{CoreML, CUDA, TensorRT}
	defer func() { loaded.library.Providers = own }()
	for _, c := range []struct{ provider, path, reason string }{
		{CoreML, plain, "empty tensors"},
		{CUDA, listed, "ties"},
		{TensorRT, listed, "ties"},
	} {
		_, err := Open(testenv.Must(modelfile.Read(c.path)), Options{Provider: c.provider})
		testenv.ExpectError(t, err, c.provider, c.reason, "export it again")
	}
	if err := checkFit(CUDA, testenv.Must(modelfile.Read(plain))); err != nil {
		t.Error(err)
	}
}

func TestTheAdviceSuitsThePlatform(t *testing.T) {
	if advice := requirements(WebGPU, "linux/arm64").Error(); !strings.Contains(advice, "has none for linux/arm64") {
		t.Error(advice)
	}
	advice := requirements(WebGPU, "linux/amd64").Error()
	if !strings.Contains(advice, "as nmtx runtime install gets") {
		t.Error(advice)
	}
	if advice := requirements(CUDA, "linux/amd64").Error(); !strings.Contains(advice, "CONDA_OVERRIDE_CUDA") {
		t.Error(advice)
	}
}

func TestTheHeadersAreThoseOfOnnxruntimeGo(t *testing.T) {
	list := exec.Command("go", "list", "-f", "{{.Dir}}", "github.com/yalue/onnxruntime_go")
	folder := strings.TrimSpace(string(testenv.Must(list.Output())))
	for _, name := range []string{"onnxruntime_c_api.h", "onnxruntime_ep_c_api.h"} {
		if !bytes.Equal(testenv.Must(os.ReadFile(name)), testenv.Must(os.ReadFile(filepath.Join(folder, name)))) {
			t.Errorf("%s differs; copy it from %s", name, folder)
		}
	}
}

func TestAnOldOrForeignLibraryIsNamed(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it builds a Unix library")
	}
	source := testenv.File(t, "old.c", []byte(`
static const char *version(void) { return "1.9.1"; }
static void *base[] = {0, version};
void *OrtGetApiBase(void) { return base; }`))
	library := filepath.Join(t.TempDir(), "old.so")
	if out, err := exec.Command("cc", "-shared", "-fPIC", "-o", library, source).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	_, err := describe(library)
	testenv.ExpectError(t, err, library, "1.9.1", "1.24 or later")
	_, err = describe(source)
	testenv.ExpectError(t, err, source, "nmtx runtime install")
}
