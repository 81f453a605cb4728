package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"nmtx/internal/ortlib"
	"nmtx/internal/testenv"
)

// usePackages makes the packages of a checkout run this test's binary as their program.
// scripts/try-dist.sh tests them as they are installed, and in a browser.
func usePackages(t *testing.T, root string) {
	t.Setenv("NMTX_PROGRAM", testenv.Must(exec.LookPath("nmtx")))
	t.Setenv(ortlib.EnvVar, testenv.Must(ortlib.Find("")))
	built := filepath.Join(t.TempDir(), "nmtx")
	if err := os.Mkdir(built, 0o777); err != nil {
		t.Fatal(err)
	}
	for _, source := range testenv.Must(filepath.Glob(filepath.Join(root, "bindings", "python", "nmtx", "*.py"))) {
		write(t, filepath.Join(built, filepath.Base(source)), content(source))
	}
	write(t, filepath.Join(built, "_types.py"), nmtx(t, "", "bridge --types python"))
	t.Setenv("PYTHONPATH", filepath.Dir(built))
}

// linkNodePackage lets a program in the current folder import the package of a checkout.
func linkNodePackage(t *testing.T, root string) {
	needNode(t)
	if err := os.Mkdir("node_modules", 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(root, "node_modules/nmtx"); err != nil {
		t.Fatal(err)
	}
}

func needNode(t *testing.T) {
	if _, err := exec.LookPath("node"); err != nil {
		t.Skip("install Node")
	}
}

func TestThePythonPackage(t *testing.T) {
	usePackages(t, testenv.Must(filepath.Abs("..")))
	testenv.Python(t, nil, "-W", "error::ResourceWarning", "-m", "unittest", "discover", "../bindings/python/tests")
}

func TestTheNodePackage(t *testing.T) {
	needNode(t)
	usePackages(t, testenv.Must(filepath.Abs("..")))
	command(t, "node", "--expose-gc", "../bindings/javascript/test/node.test.js")
}
