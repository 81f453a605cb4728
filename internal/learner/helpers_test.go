package learner

import (
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"nmtx/internal/corpus"
	"nmtx/internal/corpus/corpustest"
	"nmtx/internal/kernel"
	"nmtx/internal/testenv"
	"nmtx/models"
	"nmtx/models/arch"
	"nmtx/models/vocab"
)

// losses holds each loss under the name that the flag and the PyTorch reference give it.
var losses = map[string]Loss{
	"ent":     {Entropy: true},
	"emb":     {Embedding: true},
	"ent+emb": {Entropy: true, Embedding: true},
}

// setup is what a test may change before it starts a learner.
type setup struct {
	Options
	settings arch.Settings
	input    corpus.Options
	vectors  string
	nearest  bool
	loss     Loss
}

// tiny returns the setup of a small model with both losses, whose vocabulary lacks some target words.
func tiny(t testing.TB) setup {
	source, target, vectors := corpustest.Tiny(t)
	return setup{
		Options:  Options{EmbeddingWeight: 4},
		settings: arch.Settings{Dim: 10, TargetVocab: 40, Tokenizer: "space"}.Or(arch.Defaults()),
		input:    corpus.Options{Train: corpus.Files{Source: source, Target: target}, Note: func(string) {}},
		vectors:  vectors,
		nearest:  true,
		loss:     losses["ent+emb"],
	}
}

// usePaperForm chooses equation 12 as it stands.
func (s *setup) usePaperForm() {
	s.nearest = false
	s.EmbeddingWeight = 1
}

// useOnePair replaces the corpus, for training and validation, and keeps 3 of the target's words.
func (s *setup) useOnePair(t testing.TB, target, vectors string) {
	corpustest.Write(t, s.input.Train.Source, "x\n")
	corpustest.Write(t, s.input.Train.Target, target)
	corpustest.Write(t, s.vectors, vectors)
	s.input.Valid = s.input.Train
	s.settings.TargetVocab = 3
}

// fixture is a learner with its corpus.
type fixture struct {
	*Learner
	corpus *corpus.Corpus
}

// start returns a learner whose weights are large enough to show a wrong gradient.
func (s setup) start(t testing.TB) fixture {
	engine := testenv.Must(kernel.New(os.Getenv(kernel.PathVariable), 2))
	t.Cleanup(engine.Close)
	s.input.Text = s.settings.Text(60, nil)
	c := testenv.Must(corpus.Read(t.Context(), s.input))

	source, target := c.Vocabularies(s.settings.SourceVocab, s.settings.TargetVocab)
	model := &models.Translator{Source: vocab.New(source), Target: vocab.New(target)}
	for i := range c.WordLabels {
		model.Factors = append(model.Factors, models.Factor{Labels: vocab.New(c.CommonestLabels(i, 100))})
	}
	architecture := buildNetwork(model, s.settings)
	architecture.Initialize(model.Network, rand.New(rand.NewPCG(1, 0)))
	for _, p := range model.Network.Params() {
		engine.Scale(p.Data, 5)
	}
	c.Number(model)
	c.AttachLabels(model)

	s.BF16 = s.BF16 && engine.HasBF16()
	l := New(engine, model, s.Options)
	vectors, _, err := ReadVectors(t.Context(), s.vectors, c.Target)
	if err != nil {
		t.Fatal(err)
	}
	l.UseVectors(vectors, c.Target, Form{Standardized: s.nearest, StandIns: s.nearest})
	l.UseLoss(s.loss)
	return fixture{l, c}
}

// buildNetwork gives a model an LSTM of zeros that fits its vocabularies.
func buildNetwork(model *models.Translator, settings arch.Settings) arch.Architecture {
	shape := arch.Shape{Settings: settings, SourceTokens: model.Source.Size(), TargetTokens: model.Target.Size()}
	for _, factor := range model.Factors {
		shape.FactorLabels = append(shape.FactorLabels, factor.Labels.Size())
	}
	architecture := testenv.Must(arch.Find(arch.LSTM, shape))
	model.Network = architecture.New(shape)
	return architecture
}

// mixedSentences is the size of the batch that mixed returns.
const mixedSentences = 7

// mixed returns a batch of unequal lengths.
func (f fixture) mixed() []int32 {
	return f.corpus.Batches(f.corpus.Train[:mixedSentences], corpus.BatchSize{Sentences: mixedSentences}, nil)[0]
}

// gradients returns the loss of a batch, and a copy of each parameter's gradient by its name.
func (f fixture) gradients(pairs []int32, seed uint32) (float64, map[string][]float32) {
	loss, _ := f.Backward(f.corpus, pairs, seed)
	all := map[string][]float32{}
	for _, p := range f.model.Network.Params() {
		all[p.Name] = make([]float32, len(p.Data))
		for i := range p.Rows {
			copy(all[p.Name][i*p.Cols:], f.tape.Gradient(p).Row(i))
		}
	}
	return loss, all
}

// relativeError returns the norm of the difference over that of want.
func relativeError(got, want []float32) float64 {
	difference := slices.Clone(got)
	for i := range want {
		difference[i] -= want[i]
	}
	return norm(difference) / norm(want)
}
