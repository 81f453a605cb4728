package exportcmd

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nmtx/internal/testenv"
)

func TestAnInterruptLeavesNoFile(t *testing.T) {
	// The interrupt comes as the run has been read, as the check has begun, or as it has passed.
	for _, when := range []string{"exporting", "checking", "checked"} {
		t.Run(when, func(t *testing.T) {
			folder := t.TempDir()
			t.Setenv("TMPDIR", folder)
			ctx, interrupt := context.WithCancel(t.Context())
			defer interrupt()
			at := func(event string) {
				if strings.HasPrefix(event, when) {
					interrupt()
				}
			}
			err := Export(ctx, Options{
				Run:  "../../testdata/formats/1/run",
				Path: filepath.Join(folder, "model.onnx"), Split: filepath.Join(folder, "parts"),
				Note: at, BeforeWriting: func() { at("checking") },
			})
			if left := testenv.Must(os.ReadDir(folder)); !errors.Is(err, context.Canceled) || len(left) > 0 {
				t.Errorf("got %v, and the files %v", err, left)
			}
		})
	}
}
