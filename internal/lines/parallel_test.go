package lines

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// parallelOf reads the contents as files named a, b and c.
func parallelOf(t *testing.T, contents ...string) *Parallel {
	t.Helper()
	var readers []*Reader
	for i, content := range contents {
		reader, err := NewReader(strings.NewReader(content), "abc"[i:i+1], "")
		if err != nil {
			t.Fatal(err)
		}
		readers = append(readers, reader)
	}
	return NewParallel(readers...)
}

// transcript spells each Read as its lines, with a * if a file had ended, and then the error's first clause.
func transcript(ctx context.Context, p *Parallel) string {
	var reads []string
	for {
		lines, err := p.Read(ctx)
		if err != nil {
			clause, _, _ := strings.Cut(err.Error(), ";")
			return strings.Join(append(reads, clause), " / ")
		}
		read := strings.Join(lines, "|")
		if !p.Complete() {
			read += "*"
		}
		reads = append(reads, read)
	}
}

func TestParallel(t *testing.T) {
	for _, c := range []struct {
		files       []string
		refuseEmpty bool
		want        string
	}{
		{files: []string{"1\n2"}, want: "1 / 2 / EOF"},
		{files: []string{"1\n\n3", "x\ny\n\n"}, want: "1|x / |y / 3| / EOF"},
		{files: []string{"1\n \n", "x\n"}, want: "1|x /  |* / EOF"},
		{files: []string{"1\n", "x\n\n"}, want: "1|x / |* / EOF"},
		{files: []string{"1\n2\n3\n", "x\n"}, want: "1|x / a has 3 lines and b has 1"},
		{files: []string{"1\n", "x\n", "p\n\nq\nr"}, want: "1|x|p / ||* / a has 1 lines and c has 4"},
		{files: []string{"1\n2\n", "x\n\xff\n"}, want: "1|x / b:2: not valid UTF-8"},
		{files: []string{"", ""}, want: "EOF"},
		{files: []string{"1\n", ""}, want: "a has 1 lines and b has 0"},
		{files: []string{"", ""}, refuseEmpty: true, want: "a is empty"},
		{files: []string{"1\n", ""}, refuseEmpty: true, want: "b is empty"},
	} {
		p := parallelOf(t, c.files...)
		p.RefuseEmpty = c.refuseEmpty
		if got := transcript(t.Context(), p); got != c.want {
			t.Errorf("%q: got %q, want %q", c.files, got, c.want)
		}
	}
}

func TestParallelAsksWhatIsBlank(t *testing.T) {
	p := parallelOf(t, "1\n", "x\n#\ny\n")
	p.IsBlank = func(file int, line string) bool { return file == 1 && line == "#" }
	if got, want := transcript(t.Context(), p), "1|x / |#* / a has 1 lines and b has 3"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOpenParallel(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a")
	if err := os.WriteFile(path, []byte("caf\xe9\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := OpenParallel("", path, path+".missing"); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("a missing file gave %v", err)
	}
	p, err := OpenParallel("latin1", path, path)
	if err != nil {
		t.Fatal(err)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := p.Read(cancelled); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled Read gave %v", err)
	}
	if got, want := transcript(t.Context(), p), "café|café / "+io.EOF.Error(); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if err := p.Close(); err != nil {
		t.Error(err)
	}
}
