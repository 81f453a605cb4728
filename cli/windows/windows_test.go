//go:build windows

// Package windows tests nmtx.exe on what Windows does differently. make test-windows runs it under Wine.
package windows

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// command prepares to run the program that NMTX_EXE names.
func command(t *testing.T, line string) *exec.Cmd {
	program := os.Getenv("NMTX_EXE")
	if program == "" {
		t.Skip("NMTX_EXE does not name nmtx.exe; make test-windows sets it")
	}
	return exec.CommandContext(t.Context(), program, strings.Fields(line)...)
}

func nmtx(t *testing.T, line string) {
	t.Helper()
	if out, err := command(t, line).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", line, err, out)
	}
}

// inNewFolder does without t.TempDir, which fails a test under Wine 8, where os.RemoveAll does not work.
func inNewFolder(t *testing.T) {
	folder, err := os.MkdirTemp("", "nmtx-test-")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	t.Chdir(folder)
}

func TestTheThreeCommandsTranslateAndAJobLeavesNoWorkFiles(t *testing.T) {
	inNewFolder(t)
	nmtx(t, "train --epochs 4")
	nmtx(t, "export")
	if err := os.Mkdir("job", 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile("job/en", []byte("The cat sees the dog.\r\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	nmtx(t, "infer job/en --output job/fr")
	if got, _ := os.ReadFile("job/fr"); strings.TrimSpace(string(got)) != "Le chat voit le chien." {
		t.Errorf("got %q", got)
	}
	if left, _ := filepath.Glob("job/*"); !slices.Equal(left, []string{`job\.nmtx-outputs`, `job\en`, `job\fr`}) {
		t.Errorf("the job leaves %q", left)
	}
}

func TestASaveWaitsForAReaderOfTheCheckpoint(t *testing.T) {
	const checkpoint, small = "run/last.safetensors", "train --dim 8 --layers 1 "
	inNewFolder(t)
	nmtx(t, small+"--epochs 1")
	before, _ := os.ReadFile(checkpoint)
	reader, err := os.Open(checkpoint) // as export opens it
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = reader.Close() }()

	var messages bytes.Buffer
	training := command(t, small+"--epochs 2")
	training.Stderr = &messages
	if err := training.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan error, 1)
	go func() { ended <- training.Wait() }()
	// The new checkpoint lies beside the old one for as long as the save waits.
	for waited := 0; waited < 20; {
		select {
		case err := <-ended:
			t.Fatalf("training ended while the checkpoint was open: %v\n%s", err, &messages)
		case <-time.After(100 * time.Millisecond):
		}
		if pending, _ := filepath.Glob("run/.last.safetensors*"); len(pending) > 0 {
			waited++
		}
	}
	_ = reader.Close()
	if err := <-ended; err != nil {
		t.Fatalf("%v\n%s", err, &messages)
	}
	if after, _ := os.ReadFile(checkpoint); len(after) == 0 || bytes.Equal(after, before) {
		t.Error("the checkpoint was not replaced")
	}
}

func TestAMissingVisualCRuntimeIsNamed(t *testing.T) {
	if !strings.Contains(os.Getenv("WINEDLLOVERRIDES"), "vcruntime140=;") {
		t.Skip("WINEDLLOVERRIDES does not hide the Visual C++ runtime")
	}
	out, err := command(t, "runtime").CombinedOutput()
	namesCause := bytes.Contains(out, []byte("not found")) && bytes.Contains(out, []byte("Visual C++ Redistributable"))
	if err == nil || !namesCause || bytes.Contains(out, []byte("runtime install")) {
		t.Errorf("got %v and %s", err, out)
	}
	t.Logf("%s", out)
}
