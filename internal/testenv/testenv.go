// Package testenv serves the tests: it makes small models, and finds what some tests need from
// outside the project, or skips them.
package testenv

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func variable(t testing.TB, name, meaning string) string {
	t.Helper()
	value := os.Getenv(name)
	if value == "" {
		t.Skipf("%s is not set to %s", name, meaning)
	}
	return value
}

// Data returns a path in the folder of public corpora.
func Data(t testing.TB, parts ...string) string {
	t.Helper()
	return filepath.Join(append([]string{variable(t, "NMTX_DATA", "the folder of public corpora")}, parts...)...)
}

// NeedPeer skips a test that needs the PyTorch baseline, peer.py, if it is not at hand.
func NeedPeer(t testing.TB) {
	t.Helper()
	variable(t, "NMTX_PEER", "the folder of the PyTorch baseline")
}

// Python runs Python with the packages that make python installs, and returns its standard output.
func Python(t testing.TB, stdin []byte, args ...string) []byte {
	t.Helper()
	command := exec.CommandContext(t.Context(), variable(t, "NMTX_PYTHON", "a Python with the reference packages"), args...)
	var stderr bytes.Buffer
	command.Env = append(os.Environ(), "ORT_DISABLE_TELEMETRY=1", "PYTHONDONTWRITEBYTECODE=1", "PYTHONUTF8=1")
	command.Stdin, command.Stderr = bytes.NewReader(stdin), &stderr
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
