package taggers

import (
	"bytes"
	"os"
	"testing"

	"nmtx/internal/testenv"
)

func TestTheTaggersAreSmallAndCredited(t *testing.T) {
	if size := len(storedEnglish) + len(storedFrench); size > 10_000_000 {
		t.Errorf("they take %d bytes", size)
	}
	for _, lang := range []string{"en", "fr"} {
		notice := testenv.Must(os.ReadFile("NOTICE." + lang))
		if testenv.Must(For(lang)).Credit != string(bytes.TrimSpace(notice)) {
			t.Errorf("the %s tagger does not hold its notice", lang)
		}
	}
}
