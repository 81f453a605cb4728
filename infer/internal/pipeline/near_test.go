package pipeline

import (
	"testing"

	"nmtx/internal/guard/memory"
	"nmtx/internal/testenv"
)

func TestANearMatchLendsItsWordsUnlessTheModelObjects(t *testing.T) {
	pair := memory.Pair{Source: "the cat sees the house", Target: "le matou sees le house", File: "m.tmx", Line: 3}
	memories := memory.Stack{testenv.Must(memory.FromPairs("fr", []memory.Pair{pair}))}
	for _, c := range []struct {
		off        bool
		line, want string
	}{
		{false, "the cat sees", "le matou sees, near m.tmx:3"},
		{true, "the cat sees", "le chat sees, model "},
		{false, "the dog sees", "le chien sees, model "},
		// The scripted model charges each token of a forced text, so the change costs more in a longer one.
		{false, "the cat sees the house and a dog", "le chat sees le house and a chien, model "},
	} {
		translator, _ := openScripted(t, Options{Memory: memories, NoNearMatches: c.off}, nil)
		if got := translateOne(t, translator, c.line); got.Text+", "+got.Origin+" "+got.Place != c.want {
			t.Errorf("%q: got %+v", c.line, got)
		}
	}
}
