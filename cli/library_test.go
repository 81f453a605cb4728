package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"nmtx/internal/testenv"
)

// command runs a program that must succeed, and returns all that it printed.
func command(t *testing.T, name string, args ...string) string {
	t.Helper()
	out, err := exec.Command(name, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s", name, args, err, out)
	}
	return string(out)
}

func TestAnotherModuleTrainsExportsAndTranslates(t *testing.T) {
	root := testenv.Must(filepath.Abs(".."))
	t.Chdir(t.TempDir())
	write(t, "main.go", content(filepath.Join(root, "examples", "go", "main.go")))
	write(t, "go.sum", content(filepath.Join(root, "go.sum")))
	command(t, "go", "mod", "init", "example.com/user")
	command(t, "go", "mod", "edit", "-require=nmtx@v0.0.0", "-replace=nmtx="+root)
	command(t, "go", "build", "-mod=mod", "-o", "user")
	if got := command(t, "./user"); got != "Le chat voit le chien.\n" {
		t.Errorf("got %q", got)
	}
}

func TestABuildWithoutCgoTrainsAndExports(t *testing.T) {
	program := filepath.Join(t.TempDir(), "nmtx")
	t.Setenv("CGO_ENABLED", "0")
	command(t, "go", "build", "-o", program, "./nmtx")
	t.Chdir(t.TempDir())
	command(t, program, "train", "--dim", "8", "--steps", "2")
	for _, line := range []string{"export", "infer", "--version"} {
		out, err := exec.Command(program, line).CombinedOutput()
		failed := err != nil
		mustFail := line == "infer"
		if !strings.Contains(string(out), "without cgo") || failed != mustFail {
			t.Errorf("%s: %s, %v", line, out, err)
		}
	}
	if _, err := os.Stat("model.onnx"); err != nil {
		t.Fatal(err)
	}
	if nmtx(t, "The cat.", "infer") == "\n" {
		t.Error("its model does not translate")
	}
}
