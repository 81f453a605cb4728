package lock

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func mustLock(t *testing.T, path string) *Lock {
	t.Helper()
	l, err := Try(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(l.Release)
	return l
}

func TestALockHasOneHolderAtATime(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	first := mustLock(t, path)
	if _, err := Try(path); !errors.Is(err, ErrHeld) {
		t.Fatalf("a second holder got %v, want ErrHeld", err)
	}
	first.Release()
	mustLock(t, path)

	first.Release()
	if _, err := Try(path); !errors.Is(err, ErrHeld) {
		t.Fatalf("after the first holder released twice, a third got %v, want ErrHeld", err)
	}
}

func TestAMissingFolderIsNotTakenForAHolder(t *testing.T) {
	if _, err := Try(filepath.Join(t.TempDir(), "missing", "lock")); !errors.Is(err, fs.ErrNotExist) {
		t.Fatalf("got %v, want ErrNotExist", err)
	}
}

func TestALockKnowsThatItsFileWasReplaced(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows does not remove an open file")
	}
	path := filepath.Join(t.TempDir(), "lock")
	old := mustLock(t, path)
	if err := os.Remove(path); err != nil {
		t.Fatal(err)
	}
	current := mustLock(t, path)
	if old.isAt(path) || !current.isAt(path) {
		t.Errorf("the old lock is at the path: %t; the new one: %t", old.isAt(path), current.isAt(path))
	}
}
