package atomicfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// text returns a fill for Write that writes s.
func text(s string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, s)
		return err
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	got, err := os.ReadFile(path)
	must(t, err)
	if string(got) != want {
		t.Errorf("%s holds %q, want %q", path, got, want)
	}
}

func wantNames(t *testing.T, dir string, want ...string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	must(t, err)
	var got []string
	for _, entry := range entries {
		got = append(got, entry.Name())
	}
	if !slices.Equal(got, want) {
		t.Errorf("the folder holds %q, want %q", got, want)
	}
}

func TestWriteCreatesAndReplaces(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, content := range []string{"a long first text", "second", ""} {
		must(t, Write("out", text(content)))
		wantContent(t, "out", content)
		wantNames(t, ".", "out")
	}
}

func TestOldFileSurvivesAFailedFill(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, Write("out", text("old")))
	broken := errors.New("broken")
	err := Write("out", func(w io.Writer) error {
		must(t, text(strings.Repeat("x", 2*bufferSize))(w))
		wantContent(t, "out", "old")
		return broken
	})
	if err != broken {
		t.Errorf("got %v, want fill's own error", err)
	}
	wantContent(t, "out", "old")
	wantNames(t, ".", "out")
}

func TestPanicLeavesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	defer func() {
		_ = recover()
		wantNames(t, ".")
	}()
	_ = Write("out", func(io.Writer) error { panic("broken") })
}

func TestErrorsNameThePath(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Mkdir("folder", 0o777))
	for path, fill := range map[string]func(io.Writer) error{
		"":            text("x"),
		"missing/out": text("x"),
		"folder":      text("x"),
		"taken":       func(io.Writer) error { return os.Mkdir("taken", 0o777) },
	} {
		err := Write(path, fill)
		pathErr, ok := errors.AsType[*fs.PathError](err)
		if !ok || pathErr.Path != path || strings.Contains(err.Error(), ".taken") {
			t.Errorf("Write(%q) = %v, want an error that names only that path", path, err)
		}
	}
	wantNames(t, ".", "folder", "taken")
}

// abandon leaves what a killed writer of path does.
func abandon(t *testing.T, path string) {
	file, err := newPending(path, 0o666)
	must(t, err)
	must(t, file.Cleanup())
	must(t, os.WriteFile(file.Name(), []byte("half"), 0o666))
}

func TestAWriteRemovesWhatKilledWritersLeftAndSparesALivingOne(t *testing.T) {
	t.Chdir(t.TempDir())
	for range 4 {
		abandon(t, "out")
	}
	must(t, Write("out", func(w io.Writer) error {
		must(t, Write("out", text("started later")))
		return text("ended later")(w)
	}))
	wantContent(t, "out", "ended later")
	wantNames(t, ".", "out")
}

func TestSweepRemovesOnlyTemporaryFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	abandon(t, "out")
	keep := []string{
		".other1234567890123456", ".out", ".out.swp", ".out1", ".out20240131120000", "out", "out1234567890123456",
	}
	for _, name := range keep {
		must(t, os.WriteFile(name, nil, 0o666))
	}
	Sweep("out")
	Sweep(filepath.Join("missing", "out"))
	wantNames(t, ".", keep...)
}

func TestAnInputIsSparedUnderAnyOfItsNames(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, Write("in", text("same")))
	must(t, Write("copy", text("same")))
	must(t, os.Link("in", "link"))
	for output, refused := range map[string]bool{
		"in": true, "./in": true, "link": true,
		"copy": false, "new": false, os.DevNull: false, "": false,
	} {
		var plan Plan
		plan.Read("", "missing", os.DevNull, "in")
		plan.Write("--output", output)
		if err := plan.Check(); (err != nil) != refused {
			t.Errorf("%q: got %v, and want it refused: %t", output, err, refused)
		}
	}
}
