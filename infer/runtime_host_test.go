//go:build cgo

package infer

import (
	"os"
	"os/exec"
	"slices"
	"testing"

	ort "github.com/yalue/onnxruntime_go"

	"nmtx/internal/ortlib"
	"nmtx/internal/testenv"
)

// The test runs itself in a process of its own, in which no other test has started ONNX Runtime.
func TestAHostProgramsEnvironmentIsShared(t *testing.T) {
	const libraryVariable = "NMTX_TEST_HOST_LIBRARY"
	library := os.Getenv(libraryVariable)
	if library == "" {
		cmd := exec.Command(os.Args[0], "-test.run", "^"+t.Name()+"$")
		// The host's library must serve even where nmtx would find none.
		cmd.Env = append(os.Environ(), libraryVariable+"="+testenv.Must(ortlib.Find("")),
			ortlib.EnvVar+"=missing", "ORT_DISABLE_TELEMETRY=")
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return
	}
	if os.Getenv("ORT_DISABLE_TELEMETRY") != "1" {
		t.Fatal("telemetry would be on as the host loads the library")
	}
	ort.SetSharedLibraryPath(library)
	if err := ort.InitializeEnvironment(); err != nil {
		t.Fatal(err)
	}
	translator := open(t, Options{})
	translations := testenv.Must(translator.Translate(t.Context(), []string{"s1 s2"}))
	shared := testenv.Must(LoadRuntime(library))
	if translations[0].Text == "" || shared.Version != ort.GetVersion() || !slices.Contains(shared.Providers, CPU) {
		t.Errorf("got %q from %+v", translations[0].Text, shared)
	}
	if err := translator.Close(); err != nil || !ort.IsInitialized() {
		t.Errorf("closing gave %v, and the host still has its environment: %t", err, ort.IsInitialized())
	}
}
