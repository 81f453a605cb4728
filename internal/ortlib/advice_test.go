package ortlib

import (
	"errors"
	"strings"
	"testing"
)

func TestAdviceOnALibraryThatDoesNotLoadIsNotCircular(t *testing.T) {
	h := host{goos: "windows", goarch: "amd64", cache: t.TempDir()}
	installed, _ := h.installed()
	other := errors.New("bad format")
	for _, c := range []struct {
		path  string
		cause error
		want  string
	}{
		{installed, errModuleNotFound, "Visual C++"},
		{installed, other, "remove " + h.installDir()},
		{"own.dll", other, "nmtx runtime install"},
	} {
		if got := h.loadAdvice(c.path, c.cause).Error(); !strings.Contains(got, c.want) {
			t.Errorf("%s, %v: got %q, want %q", c.path, c.cause, got, c.want)
		}
	}
}
