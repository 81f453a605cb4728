package restore_test

import (
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"nmtx/export"
	"nmtx/internal/kernel"
	"nmtx/internal/learner"
	"nmtx/internal/modelfile"
	"nmtx/internal/modelfile/restore"
	"nmtx/internal/onnx"
	"nmtx/internal/testenv"
	"nmtx/models"
	"nmtx/models/lstm"
	"nmtx/models/vocab"
	"nmtx/train"
)

// tiedWithFactor returns an LSTM with the two things that testenv's lacks.
func tiedWithFactor(words int) *models.Translator {
	model := testenv.Model(1, 6, 1, words)
	model.Factors = []models.Factor{{Name: "tone", Labels: vocab.New([]string{"close"})}}
	size := model.Target.Size()
	model.Network = lstm.New(lstm.Shape{
		Dim: 6, Layers: 1, SourceWords: size, TargetWords: size, Tied: true, FactorLabels: []int{5},
	})
	random := rand.New(rand.NewPCG(1, 1))
	for _, p := range model.Network.Params() {
		for i := range p.Data {
			p.Data[i] = random.Float32() - 0.5
		}
	}
	return model
}

func TestAFileGivesTheLogitsOfItsModel(t *testing.T) {
	engine := testenv.Must(kernel.New("", 1))
	defer engine.Close()
	long := make([]int32, 30) // it has every relative distance
	for i := range long {
		long[i] = vocab.Controls + int32(i)
	}
	pairs := []models.Pair{{Source: long, Target: long}}
	for _, words := range []int{60, 2100} { // the second is padded to whole blocks
		all := map[string]*models.Translator{"lstm": testenv.Model(1, 6, 2, words), "tied": tiedWithFactor(words)}
		for _, family := range testenv.Families {
			all[family] = testenv.Transformer(1, family, words)
		}
		for name, model := range all {
			pairs[0].Factors = slices.Repeat([][]int32{slices.Repeat([]int32{4}, len(long))}, len(model.Factors))
			want := learner.Logits(engine, model, pairs)[0]
			checkInt8(t, model)
			shortlist := testenv.Must(export.LearnShortlist(t.Context(), model, pairs, 32))
			for _, o := range []export.Options{{}, {Shortlist: shortlist}} {
				c, err := restore.Read(testenv.File(t, "model.onnx", export.Encode(model, o)))
				if err != nil {
					t.Fatalf("%s: %v", name, err)
				}
				for position, got := range learner.Logits(engine, c.Model, pairs)[0] {
					for id := range got {
						if !(math.Abs(float64(got[id]-want[position][id])) < 1e-4) {
							t.Fatalf("%s, %d words, logit %d differs", name, words, id)
						}
					}
				}
			}
		}
	}
}

// checkInt8 restores a model from its int8 file, and compares the weights.
func checkInt8(t *testing.T, model *models.Translator) *models.Translator {
	content := export.Encode(model, export.Options{Int8: true})
	restored := testenv.Must(restore.Read(testenv.File(t, "model.onnx", content))).Model
	for i, want := range model.Network.Params() {
		if strings.HasSuffix(want.Name, ".distances") {
			continue // it is in float32, and loses the buckets that no distance has
		}
		tolerance := 0.05 * math.Max(float64(slices.Max(want.Data)), -float64(slices.Min(want.Data)))
		for j, got := range restored.Network.Params()[i].Data {
			if !(math.Abs(float64(got-want.Data[j])) <= tolerance) {
				t.Fatalf("%s: %s has %g, and had %g", model.Network, want.Name, got, want.Data[j])
			}
		}
	}
	return restored
}

func TestAnInt8FileKeepsItsOutlierChannelsAndItsShortlist(t *testing.T) {
	model := testenv.Transformer(1, "t5", 60)
	for _, p := range model.Network.Params() {
		if p.Name == "decoder.norm.gain" {
			p.Data[3] *= 40
		}
	}
	model.Shortlist = models.NewShortlist(8, [][]int32{3: {50}, 20: {30, 31}})
	model.Search.Beam = 1
	restored := checkInt8(t, model)
	var o export.Options
	if !reflect.DeepEqual(o.ShortlistOf(restored), o.ShortlistOf(model)) || restored.Search != model.Search {
		t.Errorf("the shortlist is %v, and the search %v", restored.Shortlist, restored.Search)
	}
}

const storedFiles = "../../../cli/testdata/formats/"

func TestEarlierVersionsGiveTheLogitsOfTheirRuns(t *testing.T) {
	engine := testenv.Must(kernel.New("", 1))
	defer engine.Close()
	pairs := []models.Pair{{Source: []int32{4, 5, 6, 7, 8}, Target: []int32{8, 7, 6, 5, 4}}}
	for file, folder := range map[string]string{
		storedFiles + "1/model.onnx": "1/run", storedFiles + "1/factor.onnx": "1/factor",
		"testdata/version2.onnx": "2/run",
	} {
		run := testenv.Must(train.Load(storedFiles + folder)).Translator
		restored := testenv.Must(restore.Read(file)).Model
		pairs[0].Factors = slices.Repeat([][]int32{{1, 1, 1, 1, 1}}, len(run.Factors))
		want := learner.Logits(engine, run, pairs)[0]
		for position, got := range learner.Logits(engine, restored, pairs)[0] {
			if !slices.Equal(got[vocab.End:], want[position][vocab.End:]) {
				t.Errorf("%s, position %d: got %v, want %v", file, position, got, want[position])
			}
		}
	}
}

func TestWhatCannotBeTrainedIsRefused(t *testing.T) {
	model := testenv.Transformer(1, "t5", 20)
	encoder, _ := export.Split(model, false)
	for want, content := range map[string][]byte{
		"export that again":     testenv.Must(os.ReadFile(storedFiles + "2/int8.onnx")),
		"half of a split model": encoder,
	} {
		_, err := restore.Read(testenv.File(t, "model.onnx", content))
		testenv.ExpectError(t, err, want)
	}
}

func TestMissingAndShortTensorsAreErrors(t *testing.T) {
	for i, model := range []*models.Translator{testenv.Model(1, 6, 2, 20), testenv.Transformer(1, "t5", 20)} {
		content := export.Encode(model, export.Options{Int8: i == 0})
		file := testenv.Must(modelfile.Read(testenv.File(t, "model.onnx", content)))
		whole := file.Graph.Initializers
		refused := 0
		for i := range whole {
			for _, damage := range []func(*onnx.Tensor){
				func(x *onnx.Tensor) { x.Name = "other" },
				func(x *onnx.Tensor) { x.Data = x.Data[:len(x.Data)/3] },
			} {
				file.Graph.Initializers = slices.Clone(whole)
				damage(&file.Graph.Initializers[i])
				path := testenv.File(t, "damaged.onnx", modelfile.Encode(file.Graph, &file.Info))
				if _, err := restore.Read(path); err != nil {
					refused++
				}
			}
		}
		if least := len(model.Network.Params()); refused < least {
			t.Errorf("%s: %d damaged files were refused, and it has %d parameters", model.Network, refused, least)
		}
	}
}
