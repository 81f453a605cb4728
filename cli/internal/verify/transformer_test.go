package verify

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"nmtx/export"
	"nmtx/infer"
	"nmtx/internal/kernel"
	"nmtx/internal/testenv"
	"nmtx/models"
	"nmtx/models/vocab"
	"nmtx/train"
)

func TestATransformersLoopFindsWhatAPlainSearchFinds(t *testing.T) {
	eachWay(t, checkATransformersLoopFindsWhatAPlainSearchFinds)
}

func checkATransformersLoopFindsWhatAPlainSearchFinds(t *testing.T) {
	ended, long := 0, 0
	for seed, c := range []struct {
		family            string
		words, beam, list int
		margin            float64
	}{
		{"t5", 12, 1, 0, 1000},
		{"t5", 12, 5, 0, 1000},
		{"t5", 2100, 2, 0, 1000},
		{"gated", 6, 4, 0, 1000},
		{"gated", 6, 4, 0, 0.5},
		{"marian", 6, 3, 0, 1000},
		{"marian", 6, 5, 0, 1},
		{"marian", 40, 3, 12, 1000},
		{"ssru", 12, 1, 0, 1000},
		{"ssru", 6, 4, 0, 1},
	} {
		model := testenv.Transformer(uint64(seed), c.family, c.words)
		if bias := model.Network.Output().Bias; bias != nil {
			bias.Data[vocab.End] += 2
		}
		var o export.Options
		if c.list > 0 {
			o.Shortlist = listFor(t, model, c.list)
		}
		lines := testenv.Lines(4, 4, c.words)
		options := infer.Options{Beam: c.beam, Margin: c.margin, Threads: 1}
		for i, got := range translations(t, export.Encode(model, o), options, lines) {
			want := plainSearch(model, model.Source.IDs(strings.Fields(lines[i])), c.beam, c.margin, o.Shortlist)
			if !slices.Equal(got.IDs, want.ids) || math.Abs(got.Score-want.score) > 1e-3 {
				t.Errorf("%+v, line %d: got %v %g, want %v", c, i, got.IDs, got.Score, want)
			}
			if want.ended() {
				ended++
			}
			if len(want.ids) > 16 {
				long++
			}
		}
	}
	if ended < 4 || long < 4 {
		t.Errorf("the cases should cover both kinds: %d ended and %d were long", ended, long)
	}
}

func TestATransformerPassesItsCheckOnlyWithItsOwnWeights(t *testing.T) {
	for _, family := range testenv.Families {
		model := testenv.Transformer(1, family, 60)
		eachKind(t, model, func(t *testing.T, o export.Options) {
			file := export.Encode(model, o)
			if _, err := Export(t.Context(), file, model, o, ""); err != nil {
				t.Errorf("%s: %v", family, err)
			}
			_, err := Export(t.Context(), file, testenv.Transformer(2, family, 60), o, "")
			testenv.ExpectError(t, err, "differ from the trainer's")
		})
	}
}

// peaked makes a model as sure of its next word as a trained one is.
func peaked(model *models.Translator) *models.Translator {
	for _, p := range model.Network.Params() {
		if p.Name == "decoder.norm.gain" {
			for i := range p.Data {
				p.Data[i] *= 4
			}
		}
	}
	return model
}

func TestATransformerScoresGivenTranslationsAsTheTrainerDoes(t *testing.T) {
	eachWay(t, checkATransformerScoresGivenTranslationsAsTheTrainerDoes)
}

func checkATransformerScoresGivenTranslationsAsTheTrainerDoes(t *testing.T) {
	const words = 4200 // so that int8 sums only some blocks in full
	model := peaked(testenv.Transformer(2, "t5", words))
	var lines []infer.Line
	var pairs []models.Pair
	targets := testenv.Lines(40, 40, words)[32:]
	for i, source := range testenv.Lines(len(targets), 25, words) {
		target := strings.ReplaceAll(targets[i], "s", "t")
		lines = append(lines, infer.Line{Text: source, Reference: target})
		pairs = append(pairs, models.Pair{
			Source: model.Source.IDs(strings.Fields(source)),
			Target: append(model.Target.IDs(strings.Fields(target)), vocab.End),
		})
	}
	logits := testenv.Must(train.Logits(model, pairs))
	for int8, tolerance := range map[bool]float64{false: 1e-3, true: 0.15} {
		translator := open(t, export.Encode(model, export.Options{Int8: int8}), infer.Options{})
		for i, got := range testenv.Must(translator.Score(t.Context(), lines)) {
			want := score(pairs[i], logits[i], nil)
			isClose := math.Abs(got.Score-want) < tolerance*float64(len(got.IDs))
			if !isClose || !slices.Equal(got.IDs, pairs[i].Target) {
				t.Errorf("int8 %v, line %d: got %g, want %g", int8, i, got.Score, want)
			}
		}
	}
}

// Every byte that ReLU gives is 255 here, and every weight that reads it the largest there is.
// make test-emulated runs this on a CPU whose sums of such products could saturate.
func TestInt8TransformerSurvivesTheLargestActivationsAndWeights(t *testing.T) {
	eachWay(t, checkInt8TransformerSurvivesTheLargestActivationsAndWeights)
}

func checkInt8TransformerSurvivesTheLargestActivationsAndWeights(t *testing.T) {
	model := testenv.Transformer(1, "t5", 20)
	for _, p := range model.Network.Params() {
		for i := range p.Rows {
			row := kernel.Row(p.General, i)
			if strings.HasSuffix(p.Name, "ff.in.weight") {
				copy(row, kernel.Row(p.General, 0))
			}
			if strings.HasSuffix(p.Name, "ff.out.weight") {
				copy(row, slices.Repeat([]float32{row[0]}, len(row)))
			}
		}
	}
	o := export.Options{Int8: true}
	difference, err := Export(t.Context(), export.Encode(model, o), model, o, "")
	if err != nil || difference > 0.1 {
		t.Errorf("difference %g, %v", difference, err)
	}
}

func TestATransformersFilesPassTheCheckerAndItsSplitGraphsScoreAsTheWholeOne(t *testing.T) {
	lines := testenv.Lines(6, 6, 60)
	pad := func(ids []int32) []int32 { return slices.Concat(ids, make([]int32, 32-len(ids))) }
	for _, c := range []struct {
		family    string
		int8      bool
		tolerance float64
	}{{"t5", true, 0.02}, {"gated", false, 1e-4}, {"marian", false, 1e-4}, {"ssru", false, 1e-4}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			model := testenv.Transformer(3, c.family, 60)
			encoder, step := export.Split(model, c.int8)
			whole := export.Encode(model, export.Options{Int8: c.int8})
			listed := export.Encode(model, export.Options{Int8: c.int8, Shortlist: listFor(t, model, 32)})
			args := []string{"testdata/stock_transformer.py"}
			for _, file := range [][]byte{encoder, step, whole, listed} {
				args = append(args, testenv.File(t, "model.onnx", file))
			}
			want := translations(t, whole, infer.Options{}, lines)
			var pairs [2][][]int32
			for i, line := range lines {
				pairs[0] = append(pairs[0], pad(model.Source.IDs(strings.Fields(line))))
				pairs[1] = append(pairs[1], pad(want[i].IDs))
			}
			printed := testenv.Python(t, testenv.Must(json.Marshal(pairs)), args...)
			var scores []float64
			if err := json.Unmarshal(printed, &scores); err != nil {
				t.Fatal(err)
			}
			for i, w := range want {
				if !(math.Abs(scores[i]-w.Score) < c.tolerance*float64(len(w.IDs))) {
					t.Errorf("line %d: split %g, whole %g", i, scores[i], w.Score)
				}
			}
		})
	}
}

func TestOutlierChannelsCostInt8Little(t *testing.T) {
	model := testenv.Transformer(1, "t5", 60)
	table := model.Network.Output().Weight
	for _, p := range model.Network.Params() {
		if p.Name == "decoder.norm.gain" {
			p.Data[3] *= 40
		}
	}
	for i := range table.Rows {
		kernel.Row(table.General, i)[3] /= 40
	}
	o := export.Options{Int8: true}
	difference, err := Export(t.Context(), export.Encode(model, o), model, o, "")
	if err != nil || difference > 0.01 {
		t.Errorf("difference %g, %v", difference, err)
	}
}

// From 2,048 common tokens on, the standard body looks only into the best blocks of those.
func TestInt8SearchesALongShortlistByBlocks(t *testing.T) {
	const words = 2400
	model := testenv.Transformer(1, "t5", words)
	o := export.Options{Int8: true, Shortlist: listFor(t, model, 2048)}
	file := export.Encode(model, o)
	eachWay(t, func(t *testing.T) {
		if _, err := Export(t.Context(), file, model, o, ""); err != nil {
			t.Error(err)
		}
		checkBatchSizes(t, file, testenv.Lines(8, 20, words))
	})
}
