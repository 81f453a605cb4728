package restore

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"nmtx/export"
	"nmtx/internal/kernel"
	"nmtx/internal/learner"
	"nmtx/internal/modelfile"
	"nmtx/internal/onnx"
	"nmtx/internal/testenv"
	"nmtx/models"
	"nmtx/models/lstm"
	"nmtx/models/vocab"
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
			shortlist := testenv.Must(export.LearnShortlist(t.Context(), model, pairs, 32))
			for _, o := range []export.Options{{}, {Shortlist: shortlist}} {
				c, err := Read(testenv.File(t, "model.onnx", export.Encode(model, o)))
				if err != nil {
					t.Fatalf("%s: %v", name, err)
				}
				for position, got := range learner.Logits(engine, c.Model, pairs)[0] {
					for id := range got {
						isWritten := int32(id) != vocab.Pad && int32(id) != vocab.Start
						if isWritten && !(math.Abs(float64(got[id]-want[position][id])) < 1e-4) {
							t.Fatalf("%s, %d words, shortlist %t: logit %d differs",
								name, words, o.Shortlist != nil, id)
						}
					}
				}
			}
		}
	}
}

func TestWhatCannotBeTrainedIsRefused(t *testing.T) {
	model := testenv.Transformer(1, "t5", 20)
	encoder, _ := export.Split(model, false)
	for want, content := range map[string][]byte{
		"exported in float32":   export.Encode(model, export.Options{Int8: true}),
		"half of a split model": encoder,
	} {
		_, err := Read(testenv.File(t, "model.onnx", content))
		testenv.ExpectError(t, err, want)
	}
}

func TestMissingAndShortTensorsAreErrors(t *testing.T) {
	for _, model := range []*models.Translator{testenv.Model(1, 6, 2, 20), testenv.Transformer(1, "t5", 20)} {
		file := testenv.Must(modelfile.Read(testenv.File(t, "model.onnx", export.Encode(model, export.Options{}))))
		whole := file.Graph.Initializers
		refused := 0
		for i := range whole {
			for _, damage := range []func(*onnx.Tensor){
				func(x *onnx.Tensor) { x.Name = "other" },
				func(x *onnx.Tensor) { x.Data = x.Data[:len(x.Data)/3] },
			} {
				file.Graph.Initializers = slices.Clone(whole)
				damage(&file.Graph.Initializers[i])
				if _, err := rebuild(file); err != nil {
					refused++
				}
			}
		}
		if least := len(model.Network.Params()); refused < least {
			t.Errorf("%s: %d damaged files were refused, and it has %d parameters", model.Network, refused, least)
		}
	}
}
