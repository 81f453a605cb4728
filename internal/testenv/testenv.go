// Package testenv has helpers for tests. It makes small random models, and finds the corpora and the Python that
// some tests need, skipping a test where they are missing.
package testenv

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// variable returns an environment variable. If it is not set, the test is skipped with advice on how to set it.
func variable(t testing.TB, name, advice string) string {
	t.Helper()
	value := os.Getenv(name)
	if value == "" {
		t.Skipf("%s is not set: %s", name, advice)
	}
	return value
}

// Data returns a path in the folder of public corpora.
func Data(t testing.TB, parts ...string) string {
	t.Helper()
	folder := variable(t, "NMTX_DATA", "set it to a folder of the public corpora")
	return filepath.Join(folder, filepath.Join(parts...))
}

// Models returns a path in the folder of public models, which lies beside that of the corpora.
func Models(t testing.TB, parts ...string) string {
	t.Helper()
	path := Data(t, "..", "models", filepath.Join(parts...))
	if _, err := os.Stat(path); err != nil {
		t.Skipf("a public model is missing: %v", err)
	}
	return path
}

// Python runs Python with the packages that make python installs, and returns its standard output.
func Python(t testing.TB, stdin []byte, args ...string) []byte {
	t.Helper()
	python := variable(t, "NMTX_PYTHON", "run make python, and make test will set it")
	command := exec.CommandContext(t.Context(), python, args...)
	var stderr bytes.Buffer
	command.Env = append(os.Environ(), "ORT_DISABLE_TELEMETRY=1", "PYTHONDONTWRITEBYTECODE=1", "PYTHONUTF8=1")
	command.Stdin = bytes.NewReader(stdin)
	command.Stderr = &stderr
	out, err := command.Output()
	if err != nil {
		t.Fatalf("python: %v\n%s", err, &stderr)
	}
	return out
}

// ExpectError fails the test unless err's message holds every part.
func ExpectError(t testing.TB, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one with %q", err, part)
		}
	}
}
