package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"nmtx/internal/ortlib"
)

// noCatalog is an address on loopback where nothing listens.
const noCatalog = "http://127.0.0.1:1/models.json"

// TestMain keeps the tests from the real catalogue and from the user's own models. The binary also runs as the
// command nmtx of the scripts, which keeps the variables that its script has set.
func TestMain(m *testing.M) {
	if strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe") != "nmtx" {
		none := filepath.Join(os.TempDir(), fmt.Sprint("nmtx-no-models-", os.Getpid()))
		if err := errors.Join(os.Setenv("NMTX_CATALOG", noCatalog), os.Setenv("NMTX_MODELS", none)); err != nil {
			panic(err)
		}
	}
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
			env.Setenv("NMTX_CATALOG", noCatalog)
			env.Setenv("NMTX_MODELS", filepath.Join(env.WorkDir, ".models"))
			formats, err := filepath.Abs("testdata/formats")
			if err != nil {
				return err
			}
			env.Setenv("FORMATS", formats)
			return nil
		},
	})
}
