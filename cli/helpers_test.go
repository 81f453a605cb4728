package cli

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"nmtx/internal/corpus/sample"
	"nmtx/internal/testenv"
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
