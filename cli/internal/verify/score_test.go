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
	eachWay(t, checkGivenTranslationsGetTheTrainersScore)
}

func checkGivenTranslationsGetTheTrainersScore(t *testing.T) {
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
		for beam, list := range map[int]*export.Shortlist{1: nil, 4: nil, 2: listFor(t, model, 16)} {
			file := export.Encode(model, export.Options{Shortlist: list})
			translator := open(t, file, infer.Options{Beam: beam, Threads: 1})
			for i, got := range testenv.Must(translator.Score(t.Context(), lines)) {
				if i >= len(pairs) {
					if !math.IsInf(got.Score, -1) {
						t.Errorf("line %d cannot be scored, and got %g", i, got.Score)
					}
					continue
				}
				want := score(pairs[i], logits[i], list)
				sameTokens := slices.Equal(got.IDs, pairs[i].Target) && len(got.Links) == len(got.Words)
				if math.Abs(got.Score-want) > 1e-2 || !sameTokens {
					t.Errorf("%d words, beam %d, line %d: got %g, want %g", words, beam, i, got.Score, want)
				}
			}
		}
	}
}
