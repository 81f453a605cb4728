package verify

import (
	"math"
	"slices"
	"strings"
	"testing"

	"nmtx/export"
	"nmtx/infer"
	"nmtx/internal/testenv"
	"nmtx/models"
	"nmtx/models/vocab"
	"nmtx/train"
)

func TestGivenTranslationsGetTheTrainersScore(t *testing.T) {
	for _, words := range []int{30, 2100} {
		model, sources := testenv.Model(2, 8, 2, words), testenv.Lines(12, 25, words)
		var lines []infer.Line
		var pairs []models.Pair
		for i, target := range testenv.Lines(40, 40, words)[28:] { // some are longer than the search would go
			target = strings.ReplaceAll(target, "s", "t")
			lines = append(lines, infer.Line{Text: sources[i], Reference: target})
			pairs = append(pairs, models.Pair{
				Source: model.Source.IDs(strings.Fields(sources[i])),
				Target: append(model.Target.IDs(strings.Fields(target)), vocab.End),
			})
		}
		tooLong := infer.Line{Text: "s1", Reference: strings.Repeat("t1 ", 1001)}
		lines = append(lines, infer.Line{Text: "s1"}, infer.Line{Reference: "t1"}, tooLong)
		logits := testenv.Must(train.Logits(model, pairs))
		for _, beam := range []int{1, 4} {
			translator := open(t, export.Encode(model, export.Options{}), infer.Options{Beam: beam, Threads: 1})
			for i, got := range testenv.Must(translator.Score(t.Context(), lines)) {
				if i >= len(pairs) {
					if !math.IsInf(got.Score, -1) {
						t.Errorf("line %d cannot be scored, and got %g", i, got.Score)
					}
					continue
				}
				want := score(pairs[i], logits[i], nil)
				sameTokens := slices.Equal(got.IDs, pairs[i].Target) && len(got.Links) == len(got.Words)
				if math.Abs(got.Score-want) > 1e-2 || !sameTokens {
					t.Errorf("%d words, beam %d, line %d: got %g, want %g", words, beam, i, got.Score, want)
				}
			}
		}
	}
	model := testenv.Model(1, 8, 1, 40)
	withShortlist := export.Encode(model, export.Options{Shortlist: listFor(t, model, 32)})
	_, err := open(t, withShortlist, infer.Options{}).Score(t.Context(), nil)
	testenv.ExpectError(t, err, "without --shortlist")
}
