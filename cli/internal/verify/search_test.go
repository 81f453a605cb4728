package verify

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"nmtx/export"
	"nmtx/infer"
	"nmtx/internal/shortlist"
	"nmtx/internal/testenv"
	"nmtx/models"
	"nmtx/models/vocab"
	"nmtx/train"
)

func open(t *testing.T, file []byte, o infer.Options) *infer.Translator {
	o.NoProtect = true // these tests compare the search's own choice
	translator := testenv.Must(infer.Open(testenv.File(t, "model.onnx", file), o))
	t.Cleanup(func() { _ = translator.Close() })
	return translator
}

func translations(t *testing.T, file []byte, o infer.Options, lines []string) []infer.Translation {
	return testenv.Must(open(t, file, o).Translate(t.Context(), lines))
}

// listFor learns a shortlist from pairs in which word i translates word i.
func listFor(t *testing.T, model *models.Translator, size int) *export.Shortlist {
	var pairs []models.Pair
	for _, line := range testenv.Lines(300, 5, len(model.Source.Words())) {
		ids := model.Source.IDs(strings.Fields(line))
		pairs = append(pairs, models.Pair{Source: ids, Target: ids})
	}
	return testenv.Must(shortlist.Learn(t.Context(), model, pairs, size))
}

type hypothesis struct {
	ids   []int32
	score float64
}

func (h hypothesis) ended() bool { return slices.Contains(h.ids, vocab.End) }

func (h hypothesis) perToken() float64 {
	if h.ended() {
		return h.score / float64(len(h.ids))
	}
	return h.score / float64(len(h.ids)+1)
}

// withinMargin drops the unfinished hypotheses, of so many tokens, that are too far behind. A margin of 0 drops none.
func withinMargin(beam []hypothesis, tokens int, margin float64, bestEnded *float64) []hypothesis {
	best := math.Inf(-1)
	for _, h := range beam {
		if h.ended() {
			*bestEnded = max(*bestEnded, h.perToken())
		} else {
			best = max(best, h.score)
		}
	}
	if !slices.ContainsFunc(beam, hypothesis.ended) {
		*bestEnded = math.Inf(-1)
	}
	best = max(best, *bestEnded*float64(tokens))
	return slices.DeleteFunc(beam, func(h hypothesis) bool { return margin > 0 && !h.ended() && h.score < best-margin })
}

// plainSearch is beam search as a textbook has it, on the trainer's logits.
func plainSearch(
	model *models.Translator, source []int32, width int, margin float64, list *export.Shortlist,
) hypothesis {
	beam := []hypothesis{{}}
	var listed []int32
	if list != nil {
		listed = list.Select(source, nil)
	}
	bestEnded := math.Inf(-1)
	factor := models.LengthFactor
	if _, ok := model.Network.(models.SequenceNetwork); ok {
		factor = models.SequenceLengthFactor
	}
	for step := range factor*len(source) + models.LengthSlack {
		var next []hypothesis
		var live []hypothesis
		var pairs []models.Pair
		for _, h := range beam {
			if h.ended() {
				next = append(next, h)
			} else {
				live = append(live, h)
				pairs = append(pairs, models.Pair{Source: source, Target: h.ids})
			}
		}
		if live == nil {
			break
		}
		for i, logits := range testenv.Must(train.Logits(model, pairs)) {
			h := live[i]
			for word, p := range logProbabilities(len(h.ids), logits[len(h.ids)], listed) {
				if !math.IsInf(p, -1) {
					next = append(next, hypothesis{append(slices.Clone(h.ids), int32(word)), h.score + p})
				}
			}
		}
		slices.SortFunc(next, func(a, b hypothesis) int { return cmp.Compare(b.score, a.score) })
		beam = withinMargin(next[:min(len(next), width)], step+1, margin, &bestEnded)
	}
	return slices.MaxFunc(beam, func(a, b hypothesis) int { return cmp.Compare(a.perToken(), b.perToken()) })
}

func TestTheLoopFindsWhatAPlainSearchFinds(t *testing.T) {
	ended, cut := 0, 0
	for seed, c := range []struct{ layers, words, beam, list int }{
		{2, 12, 1, 0}, {2, 12, 5, 0}, {1, 20, 2, 0}, {3, 3, 7, 0}, {2, 24, 3, 16}, {1, 2100, 2, 0},
	} {
		model, o := testenv.Model(uint64(seed), 8, c.layers, c.words), export.Options{}
		if c.list > 0 {
			o.Shortlist = listFor(t, model, c.list)
		}
		lines := testenv.Lines(6, 4, c.words)
		for i, got := range translations(t, export.Encode(model, o), infer.Options{Beam: c.beam, Threads: 1}, lines) {
			want := plainSearch(model, model.Source.IDs(strings.Fields(lines[i])), c.beam, 0, o.Shortlist)
			if !slices.Equal(got.IDs, want.ids) || math.Abs(got.Score-want.score) > 1e-3 {
				t.Errorf("%+v, line %d: got %v %g, want %v", c, i, got.IDs, got.Score, want)
			}
			if want.ended() {
				ended++
			} else {
				cut++
			}
		}
	}
	if ended < 5 || cut < 5 {
		t.Errorf("the cases should cover both endings: %d ended and %d were cut", ended, cut)
	}
}

// eachKind runs a test on the four kinds of file.
func eachKind(t *testing.T, model *models.Translator, test func(t *testing.T, o export.Options)) {
	for _, list := range []*export.Shortlist{nil, listFor(t, model, 32)} {
		for _, int8 := range []bool{false, true} {
			name := fmt.Sprintf("int8=%v,shortlist=%v", int8, list != nil)
			t.Run(name, func(t *testing.T) { test(t, export.Options{Int8: int8, Shortlist: list}) })
		}
	}
}

func eachKindEachWay(t *testing.T, model *models.Translator, test func(t *testing.T, o export.Options)) {
	eachWay(t, func(t *testing.T) { eachKind(t, model, test) })
}

func TestNeighboursChangeNoBitOfATranslation(t *testing.T) {
	lines := testenv.Lines(10, 20, 200)
	eachArchitecture(t, 200, func(t *testing.T, model *models.Translator) {
		eachKind(t, model, func(t *testing.T, o export.Options) {
			file := export.Encode(model, o)
			eachWay(t, func(t *testing.T) { checkBatchSizes(t, file, lines) })
		})
	})
}

func checkBatchSizes(t *testing.T, file []byte, lines []string) {
	alone := translations(t, file, infer.Options{Batch: 1}, lines)
	for _, batch := range []int{3, 64} {
		for i, got := range translations(t, file, infer.Options{Batch: batch}, lines) {
			if got.Text != alone[i].Text || got.Score != alone[i].Score || !slices.Equal(got.Links, alone[i].Links) {
				t.Fatalf("line %d in batches of %d: %v, and alone %v", i, batch, got.Score, alone[i].Score)
			}
		}
	}
}

func TestALikelyEndNeverGivesAnEmptyTranslation(t *testing.T) {
	model := testenv.Model(1, 8, 1, 40)
	for _, token := range []int32{vocab.End, vocab.Pad, vocab.Start} {
		model.Network.Output().Bias.Data[token] = 200
	}
	eachKindEachWay(t, model, func(t *testing.T, o export.Options) {
		for _, beam := range []int{1, 5, 1000} {
			got := translations(t, export.Encode(model, o), infer.Options{Beam: beam}, []string{"s1"})[0]
			if len(got.IDs) != 2 || got.IDs[1] != vocab.End || strings.Contains(got.Text, "s>") || got.Text == "" {
				t.Errorf("beam %d: got %+v", beam, got)
			}
		}
	})
}

func TestUnknownCanBeBanned(t *testing.T) {
	model, lines := testenv.Model(1, 8, 1, 40), testenv.Lines(8, 4, 40)
	model.Network.Output().Bias.Data[vocab.Unknown] = 3
	eachKindEachWay(t, model, func(t *testing.T, o export.Options) {
		for _, ban := range []bool{false, true} {
			got := translations(t, export.Encode(model, o), infer.Options{BanUnknown: ban}, lines)
			hasUnknown := func(l infer.Translation) bool { return strings.Contains(l.Text, "<unk>") }
			if slices.ContainsFunc(got, hasUnknown) == ban {
				t.Errorf("ban %v: %v", ban, got)
			}
		}
	})
}
