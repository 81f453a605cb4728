package learner

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"nmtx/graph"
	"nmtx/internal/testenv"
	"nmtx/models"
	"nmtx/models/arch"
	"nmtx/models/transformer"
	"nmtx/models/vocab"
)

// withTransformer returns a learner on the same corpus, whose network is a Transformer with a prefix.
func (f fixture) withTransformer() fixture {
	config := transformer.Config{
		Dim: 8, FeedForward: 12, Heads: 2, HeadDim: 4, EncoderLayers: 1, DecoderLayers: 2,
		Biases: true, Epsilon: 1e-5, Activation: graph.Swish, Prefix: []int32{5, 6},
	}
	model := *f.model
	shape := arch.Shape{
		Settings:     arch.Defaults(),
		Details:      testenv.Must(json.Marshal(config)),
		SourceTokens: model.Source.Size(),
		TargetTokens: model.Target.Size(),
	}
	for _, factor := range model.Factors {
		shape.FactorLabels = append(shape.FactorLabels, factor.Labels.Size())
	}
	architecture := testenv.Must(arch.Find(arch.Transformer, shape))
	model.Network = architecture.New(shape)
	architecture.Initialize(model.Network, rand.New(rand.NewPCG(1, 0)))
	return fixture{New(f.engine, &model, Options{}), f.corpus}
}

func TestTransformerGivesABatchTheLossOfItsSentences(t *testing.T) {
	f := tiny(t).start(t).withTransformer()
	var want float64
	for _, pair := range f.mixed() {
		loss, _ := f.Evaluate(f.corpus, []int32{pair})
		want += loss
	}
	if got, _ := f.Evaluate(f.corpus, f.mixed()); !(math.Abs(got-want) < 1e-5*want) {
		t.Errorf("got %g, want %g", got, want)
	}
}

func TestFrameHasUnknownLabels(t *testing.T) {
	var s sequences
	s.frameLabels([][]int32{{4, 5}, {6}}, 2, 1)
	const u = vocab.Unknown
	if want := [][]int32{{u, u, 4, 5, u}, {u, u, 6, u}}; !reflect.DeepEqual(s.labels, want) {
		t.Errorf("got %v", s.labels)
	}
}

func TestTransformerReadsItsFactors(t *testing.T) {
	f := tiny(t).start(t)
	f.model.Factors = []models.Factor{{Name: "tone", Labels: vocab.New([]string{"close", "polite"})}}
	f = f.withTransformer()
	pair := func(labels ...int32) models.Pair {
		return models.Pair{Source: []int32{4, 7}, Target: []int32{4}, Factors: [][]int32{labels}}
	}
	logits := Logits(f.engine, f.model, []models.Pair{pair(4, 5), pair(4, 4), pair(4, 5)})
	if reflect.DeepEqual(logits[0], logits[1]) || !reflect.DeepEqual(logits[0], logits[2]) {
		t.Error("the logits do not follow the label of the last word")
	}
}

func TestTransformersLossesAgreeWithFiniteDifferences(t *testing.T) {
	for name, loss := range losses {
		lstm := tiny(t).start(t)
		f := lstm.withTransformer()
		f.criterion.embeddingWeight = 1.5
		f.space = lstm.space
		f.UseLoss(loss)
		_, gradients := f.gradients(f.mixed(), 0)
		for _, p := range f.model.Network.Params() {
			i := slices.Index(gradients[p.Name], slices.Max(gradients[p.Name]))
			got, want := float64(gradients[p.Name][i]), f.finiteDifference(&p.Data[i], graph.Pass{Learn: true})
			if !(math.Abs(got-want) <= 1e-3+1e-2*math.Abs(want)) {
				t.Errorf("%s, %s[%d]: gradient %g, finite difference %g", name, p.Name, i, got, want)
			}
		}
	}
}

func TestFrozenRowsLeaveTheOthersTheirGradients(t *testing.T) {
	const frozenRows = 9
	f := tiny(t).start(t).withTransformer()
	_, want := f.gradients(f.mixed(), 0)
	var starts []Start
	for _, p := range f.model.Network.Params() {
		start := Start{Rows: p.Rows}
		if arch.IsTokenTable(p.Name) && p.Rows > 1 {
			start = Start{Rows: frozenRows, Frozen: true}
			clear(want[p.Name][:frozenRows*p.Cols])
		}
		starts = append(starts, start)
	}
	f.Learner = New(f.engine, f.model, Options{Starts: starts})
	if _, got := f.gradients(f.mixed(), 0); !reflect.DeepEqual(got, want) {
		t.Error("the gradients differ")
	}
}

func TestTransformersGreedyTokensAreTheLikeliestGivenThoseBefore(t *testing.T) {
	f := tiny(t).start(t).withTransformer()
	f.model.Network.Output().Bias.Data[vocab.End] = 1.5 // so that some sentences end early
	pairs := f.mixed()
	for i, translation := range NewDecoder(f.engine, f.model, false).Greedy(f.corpus, pairs) {
		pair := models.Pair{Source: f.corpus.Source.Sentence(pairs[i]), Target: translation}
		logits := Logits(f.engine, f.model, []models.Pair{pair})[0]
		for position, token := range translation {
			if best := slices.Max(logits[position][vocab.Controls:]); logits[position][token] < best-1e-4 {
				t.Fatalf("sentence %d: token %d is not the likeliest", i, position)
			}
		}
		if len(translation) == 0 {
			t.Errorf("sentence %d has no translation", i)
		}
	}
}
