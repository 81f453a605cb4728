package cli

import (
	"crypto/sha256"
	"fmt"
	"os"
	"strings"
	"testing"

	"nmtx/internal/corpus/sample"
	"nmtx/internal/testenv"
	"nmtx/train"
)

// try runs a command line in this process, and returns its standard output.
func try(t *testing.T, stdin, line string) (string, error) {
	var stdout, stderr strings.Builder
	app := newApp(strings.NewReader(stdin), &stdout, &stderr)
	err := app.RunContext(t.Context(), flagsFirst(app.Commands, strings.Fields("nmtx "+line)))
	if err != nil {
		err = spelledError{errorMessage(app, err), err}
	}
	return stdout.String(), err
}

// spelledError has the message that Main would print.
type spelledError struct {
	message string
	cause   error
}

func (e spelledError) Error() string { return e.message }
func (e spelledError) Unwrap() error { return e.cause }

// nmtx is try for a command line that must succeed.
func nmtx(t *testing.T, stdin, line string) string {
	t.Helper()
	out, err := try(t, stdin, line)
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return out
}

func write(t *testing.T, name, content string) {
	if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

func content(name string) string { return string(testenv.Must(os.ReadFile(name))) }

// withCorpus makes a new folder the current one, and writes pairs of the sample there,
// as the files en and fr. It returns their content.
func withCorpus(t *testing.T, pairs int) (en, fr string) {
	t.Chdir(t.TempDir())
	var english, french strings.Builder
	for _, pair := range sample.Pairs(pairs, 1) {
		fmt.Fprintln(&english, pair.English)
		fmt.Fprintln(&french, pair.French)
	}
	write(t, "en", english.String())
	write(t, "fr", french.String())
	return english.String(), french.String()
}

// weightsDigest returns a hash of a run's vocabularies and best weights.
func weightsDigest(run string) string {
	checkpoint := testenv.Must(train.Load(run))
	hash := sha256.New()
	fmt.Fprintln(hash, checkpoint.Source.Words(), checkpoint.Target.Words(), checkpoint.Text.Merges)
	for _, p := range checkpoint.Network.Params() {
		fmt.Fprintf(hash, "%s %d %d %x\n", p.Name, p.Rows, p.Cols, p.Data)
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:8])
}
