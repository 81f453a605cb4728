package links

import (
	"os"
	"strings"
	"testing"

	"nmtx/internal/testenv"
	"nmtx/internal/text"
	"nmtx/models/align"
)

// TestHansards gives the figures of docs/align.md.
func TestHansards(t *testing.T) {
	if os.Getenv("NMTX_ALIGN_HANSARDS") == "" {
		t.Skip("this aligns all of Europarl; set NMTX_ALIGN_HANSARDS=1 to run it")
	}
	var corpus align.Corpus
	var sizes []Size
	for _, line := range testenv.Must(text.ReadLines(testenv.Data(t, "hansards", "test.en-fr"), "")) {
		english, french, _ := strings.Cut(line, "|||")
		source, target := strings.Fields(english), strings.Fields(french)
		corpus.Add(source, target)
		sizes = append(sizes, Size{len(source), len(target)})
	}
	gold := testenv.Must(Gold{Path: testenv.Data(t, "hansards", "test.gold"), Base: "1"}.Read(t.Context(), sizes))
	english := testenv.Must(text.ReadLines(testenv.Data(t, "europarl", "train.en.gz"), ""))
	french := testenv.Must(text.ReadLines(testenv.Data(t, "europarl", "train.fr.gz"), ""))
	en, fr := testenv.Must(text.NewTokenizer("moses", "en")), testenv.Must(text.NewTokenizer("moses", "fr"))
	for n := range english {
		corpus.Add(en.Tokenize(english[n]), fr.Tokenize(french[n]))
	}
	all := testenv.Must(corpus.Align(t.Context(), align.Options{}))

	const tuned = 100
	for _, part := range []*Reference{{gold.lines[:tuned], 1, 0}, {gold.lines[tuned:], 1, tuned}, gold} {
		score := part.Score(all)
		if t.Log(score); score.AER() > 10 {
			t.Error("the AER should be 10 or less")
		}
	}
}
