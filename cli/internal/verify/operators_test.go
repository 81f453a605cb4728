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
)

// eachWay runs a test with the fused operators, and with the standard bodies of their functions.
func eachWay(t *testing.T, test func(t *testing.T)) {
	t.Run("fused", test)
	t.Run("standard", func(t *testing.T) {
		t.Setenv("NMTX_OPERATORS", "standard")
		test(t)
	})
}

// eachArchitecture runs a test on a tiny model of each kind.
func eachArchitecture(t *testing.T, words int, test func(t *testing.T, model *models.Translator)) {
	t.Run("lstm", func(t *testing.T) { test(t, testenv.Model(1, 16, 2, words)) })
	for _, family := range testenv.Families {
		t.Run(family, func(t *testing.T) { test(t, testenv.Transformer(1, family, words)) })
	}
}

func TestTheOperatorsComputeWhatTheirBodiesDo(t *testing.T) {
	const words = 60
	sources := testenv.Lines(5, 12, words)
	eachArchitecture(t, words, func(t *testing.T, model *models.Translator) {
		eachKind(t, model, func(t *testing.T, o export.Options) {
			file := export.Encode(model, o)
			fused := open(t, file, infer.Options{Beam: 3})
			t.Setenv("NMTX_OPERATORS", "standard")
			standard := open(t, file, infer.Options{Beam: 3})
			compareTranslators(t, standard, fused, sources, o.Int8)
		})
	})
}

func TestAnImportedShortlistIsUsedUnlessItIsTurnedOff(t *testing.T) {
	model := testenv.Transformer(1, "ssru", 200)
	lists := make([][]int32, model.Source.Size())
	for id := range int32(len(lists) - 1) {
		lists[id] = []int32{id, id + 1}
	}
	model.Shortlist = models.NewShortlist(8, lists)
	lines := testenv.Lines(6, 5, 200)
	eachWay(t, func(t *testing.T) {
		for _, o := range []export.Options{{}, {NoShortlist: true}} {
			file := export.Encode(model, o)
			for i, got := range translations(t, file, infer.Options{Beam: 2, Margin: 1000}, lines) {
				want := plainSearch(model, model.Source.IDs(strings.Fields(lines[i])), 2, 0, o.ShortlistOf(model))
				if !slices.Equal(got.IDs, want.ids) || math.Abs(got.Score-want.score) > 1e-3 {
					t.Errorf("%+v, line %d: got %v %g, want %v", o, i, got.IDs, got.Score, want)
				}
			}
		}
		checkBatchSizes(t, export.Encode(model, export.Options{Int8: true}), lines)
	})
}

// compareTranslators takes two that run one file in different ways.
func compareTranslators(t *testing.T, other, reference *infer.Translator, sources []string, int8 bool) {
	want := testenv.Must(reference.Translate(t.Context(), sources))
	got := testenv.Must(other.Translate(t.Context(), sources))
	tolerance := 1e-4
	if int8 {
		// Other roundings may lead the search of a random model elsewhere, so both score the same tokens.
		var lines []infer.Line
		for _, source := range sources {
			lines = append(lines, infer.Line{Text: source, Reference: strings.ReplaceAll(source, "s", "t") + " t1 t2"})
		}
		want = testenv.Must(reference.Score(t.Context(), lines))
		got, tolerance = testenv.Must(other.Score(t.Context(), lines)), 0.03
	}
	for i, w := range want {
		isClose := math.Abs(got[i].Score-w.Score) < tolerance*float64(len(w.IDs))
		if !isClose || !slices.Equal(got[i].IDs, w.IDs) || !int8 && !slices.Equal(got[i].Links, w.Links) {
			t.Errorf("line %d: got %+v, want %+v", i, got[i], w)
		}
	}
}
