//go:build unix

package infer

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"strings"
	"syscall"
	"testing"

	"nmtx/internal/testenv"
)

func TestAFoldersDanglingLinksAndPipesAreSkipped(t *testing.T) {
	translator := enToFr(t)
	inFolder(t, map[string]string{"in/a.txt": "s1\n", "in/Thumbs.db": "\x00"})
	if err := errors.Join(os.Symlink("gone", "in/b.txt"), syscall.Mkfifo("in/c\x1b[2J.txt", 0o666)); err != nil {
		t.Fatal(err)
	}
	_, notes := runNoting(t, translator, Job{Inputs: []string{"in"}, Output: "out"})
	named := strings.Contains(notes, "in/b.txt, a link") && strings.Contains(notes, `"in/c\x1b[2J.txt", a pipe`)
	if got := tree("out"); !maps.Equal(got, map[string]string{"a.txt": "t1\n"}) || !named {
		t.Errorf("got %q and %q", got, notes)
	}
}

func TestWhatIsMadeFromAPrivateFileIsPrivate(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o022))
	translator := enToFr(t)
	inFolder(t, map[string]string{"in/a.txt": manyText(), "in/b.md": "s1\n", "in/key.pem": "x", "in/run.sh": "x"})
	err := errors.Join(os.Chmod("in/a.txt", 0o600), os.Chmod("in/key.pem", 0o640), os.Chmod("in/run.sh", 0o755))
	if err != nil {
		t.Fatal(err)
	}
	expectModes := func(want map[string]fs.FileMode) {
		t.Helper()
		for path, mode := range want {
			if got := testenv.Must(os.Stat(path)).Mode().Perm(); got != mode {
				t.Errorf("%s has the mode %o, want %o", path, got, mode)
			}
		}
	}
	j := Job{Inputs: []string{"in"}, Output: "out"}
	interrupt(t, translator, j)
	expectModes(map[string]fs.FileMode{"out/.job.nmtx": 0o700})
	runNoting(t, translator, j)
	expectModes(map[string]fs.FileMode{
		"out/a.txt": 0o600, "out/b.md": 0o644, "out/key.pem": 0o640, "out/run.sh": 0o755,
	})
	runNoting(t, translator, Job{Inputs: j.Inputs, Output: "cut", Shard: 1, Shards: 1})
	testenv.Must(Merge(t.Context(), "cut", nil))
	expectModes(map[string]fs.FileMode{"cut/job.shard-1-of-1": 0o600, "cut/a.txt": 0o600, "cut/b.md": 0o644})
}
