package field

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"
)

func TestNamesAreSpelledThroughAnyWrapping(t *testing.T) {
	inner := Errorf("%s is %q: %w", Name("Glossary"), "Beam", fs.ErrNotExist)
	err := errors.Join(fmt.Errorf("a.txt:3: %w", Errorf("%w; see %s", inner, Name("Beam"))), errors.New("more"))
	flag := Speller(func(name Name) string { return "--" + strings.ToLower(string(name)) })

	const forGo = "a.txt:3: Glossary is \"Beam\": file does not exist; see Beam\nmore"
	if err.Error() != forGo || Speller(nil).Message(err) != forGo {
		t.Errorf("in Go: %q and %q", err, Speller(nil).Message(err))
	}
	if got := flag.Message(err); got != "a.txt:3: --glossary is \"Beam\": file does not exist; see --beam\nmore" {
		t.Errorf("as flags: %q", got)
	}
	if !errors.Is(err, fs.ErrNotExist) {
		t.Error("the cause is lost")
	}
}
