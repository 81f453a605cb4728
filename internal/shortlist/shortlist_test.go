package shortlist

import (
	"math"
	"slices"
	"strings"
	"testing"

	"nmtx/internal/testenv"
	"nmtx/models"
	"nmtx/models/vocab"
)

func TestListsHoldTheTranslationsAndTheCommonestWords(t *testing.T) {
	const words = 300
	model := testenv.Model(1, 2, 1, words)
	mirror := func(id int32) int32 { return int32(model.Target.Size()) - id }
	var pairs []models.Pair
	for _, line := range testenv.Lines(2000, 8, words) {
		pair := models.Pair{Source: model.Source.IDs(strings.Fields(line))}
		for _, id := range pair.Source {
			pair.Target = append(pair.Target, mirror(id))
		}
		pairs = append(pairs, pair)
	}
	table := testenv.Must(Learn(t.Context(), model, pairs[100:], 8))
	for _, pair := range pairs[:100] {
		list := table.Select(pair.Source, nil)
		for _, word := range append(pair.Target, vocab.Unknown, vocab.End) {
			if len(list) > 8+len(pair.Source) || !slices.Contains(list, word) {
				t.Fatalf("%v lacks %d", list, word)
			}
		}
	}
}

func TestLexiconExplainsAway(t *testing.T) {
	const the, house, book, la, maison, livre = 4, 5, 6, 7, 8, 9
	pairs := []models.Pair{
		{Source: []int32{the, house}, Target: []int32{la, maison}},
		{Source: []int32{the, book}, Target: []int32{la, livre}},
	}
	lexicon := testenv.Must(learnLexicon(t.Context(), pairs, 7, 10))
	wrong, right := lexicon[house][0].probability, lexicon[house][1].probability // la, and then maison
	if right < 2*wrong || math.Abs(float64(right+wrong-1)) > 1e-6 {
		t.Errorf("house gives maison %g and la %g", right, wrong)
	}
}
