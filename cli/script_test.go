package cli

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"nmtx/internal/ortlib"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"nmtx": func() { os.Exit(Main(os.Args)) }})
}

// TestScripts runs the command as a user does. Scripts have a home of their own, so they are
// told where the runtime is.
func TestScripts(t *testing.T) {
	library, _ := ortlib.Find("") // without it, the scripts that need it fail with the advice to install it
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv(ortlib.EnvVar, library)
			formats, err := filepath.Abs("testdata/formats")
			if err != nil {
				return err
			}
			env.Setenv("FORMATS", formats)
			return nil
		},
	})
}
