package links

import (
	"os"
	"strings"
	"testing"

	"nmtx/internal/lines"
	"nmtx/internal/testenv"
	"nmtx/internal/token"
	"nmtx/models/align"
)

// TestHansards gives the figures of docs/figures.md.
func TestHansards(t *testing.T) {
	if os.Getenv("NMTX_ALIGN_HANSARDS") == "" {
		t.Skip("this aligns all of Europarl; set NMTX_ALIGN_HANSARDS=1 to run it")
	}
	var corpus align.Corpus
	var sizes []Size
	for _, line := range testenv.Must(lines.ReadLines(testenv.Data(t, "hansards", "test.en-fr"), "")) {
		english, french, _ := strings.Cut(line, "|||")
		source, target := strings.Fields(english), strings.Fields(french)
		corpus.Add(source, target)
		sizes = append(sizes, Size{len(source), len(target)})
	}
	goldFile := Gold{Path: testenv.Data(t, "hansards", "test.gold"), Base: "1"}
	gold := testenv.Must(goldFile.Read(t.Context(), sizes))

	english := testenv.Must(lines.ReadLines(testenv.Data(t, "europarl", "train.en.gz"), ""))
	french := testenv.Must(lines.ReadLines(testenv.Data(t, "europarl", "train.fr.gz"), ""))
	en := testenv.Must(token.NewTokenizer("moses", "en"))
	fr := testenv.Must(token.NewTokenizer("moses", "fr"))
	for n := range english {
		corpus.Add(en.Tokenize(english[n]), fr.Tokenize(french[n]))
	}
	all := testenv.Must(corpus.Align(t.Context(), align.Options{}))

	// The first pairs, on which the aligner was tuned, and the others are also scored apart.
	const tuned = 100
	parts := []*Reference{
		{lines: gold.lines[:tuned], base: 1},
		{lines: gold.lines[tuned:], base: 1, skip: tuned},
		gold,
	}
	for _, part := range parts {
		score := part.Score(all)
		t.Log(score)
		if score.AER() > 10 {
			t.Error("the AER should be 10 or less")
		}
	}
}
