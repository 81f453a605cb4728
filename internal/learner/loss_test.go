package learner

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"

	"nmtx/graph"
	"nmtx/internal/corpus/corpustest"
	"nmtx/internal/kernel"
	"nmtx/models/vocab"
)

// Comparisons of the form !(difference <= tolerance) fail for NaN too.

func TestLossesAgreeWithFiniteDifferences(t *testing.T) {
	cases := map[string]func(*setup){
		"paper": func(s *setup) { s.nearest = false },
		"smoothed, tied": func(s *setup) {
			s.LabelSmoothing = 0.2
			s.settings.Tied = true
		},
		"factor": func(s *setup) {
			s.input.FactorNames = []string{"length"}
			s.input.Train.Labels = []string{corpustest.LengthLabels(t, s.input.Train.Source)}
		},
	}
	for name, loss := range losses {
		cases[name] = func(s *setup) { s.loss = loss }
	}
	for name, change := range cases {
		s := tiny(t)
		s.EmbeddingWeight = 1.5
		s.Dropout = 0.3
		change(&s)
		f := s.start(t)
		pass := graph.Pass{Learn: true, Dropout: 0.3, Seed: 5}
		_, gradients := f.gradients(f.mixed(), pass.Seed)
		random := rand.New(rand.NewPCG(2, 2))
		for _, p := range f.model.Network.Params() {
			gradient := gradients[p.Name]
			largest := slices.Index(gradient, slices.Max(gradient))
			for _, i := range []int{largest, random.IntN(len(p.Data)), random.IntN(len(p.Data))} {
				got, want := float64(gradient[i]), f.finiteDifference(&p.Data[i], pass)
				if !(math.Abs(got-want) <= 2e-4+1e-3*math.Abs(want)) {
					t.Errorf("%s, %s[%d]: gradient %g, finite difference %g", name, p.Name, i, got, want)
				}
			}
		}
	}
}

// finiteDifference estimates the derivative, by one weight, of the mixed batch's loss per sentence.
func (f fixture) finiteDifference(weight *float32, pass graph.Pass) float64 {
	original := *weight
	defer func() { *weight = original }()
	lossAt := func(x float64) float64 {
		*weight = float32(x)
		loss, _ := f.loss(f.corpus, f.mixed(), pass, mixedSentences)
		return loss / mixedSentences
	}
	return fd.Derivative(lossAt, float64(original), &fd.Settings{Formula: fd.Central, Step: 1.0 / 128})
}

func TestEveryPathAndPrecisionGivesTheSameGradients(t *testing.T) {
	s := tiny(t)
	s.settings.Dim = 38
	s.Dropout = 0.3
	var want map[string][]float32 // of the plain kernels in float32, which come first
	for _, path := range slices.Backward(kernel.Paths()) {
		t.Setenv(kernel.PathVariable, path)
		for _, bf16 := range []bool{false, true} {
			s.BF16 = bf16
			f := s.start(t)
			_, got := f.gradients(f.mixed(), 0)
			if want == nil {
				want = got
			}
			least, most := 0.0, 2e-5
			if bf16 && f.engine.HasBF16() {
				least, most = 1e-4, 0.03
			}
			for name := range want {
				if difference := relativeError(got[name], want[name]); !(difference >= least && difference <= most) {
					t.Errorf("%s, bf16 %v: %s differs by %g", path, bf16, name, difference)
				}
			}
		}
	}
}

func TestLargeVocabularyIsJudgedInChunks(t *testing.T) {
	s := tiny(t)
	s.settings.Dim = 2
	s.settings.Layers = 1
	f := s.start(t)
	model := *f.model
	model.Target = vocab.New(slices.Concat(model.Target.Words(), make([]string, 200_000)))
	buildNetwork(&model, s.settings)
	f.Learner = New(f.engine, &model, Options{})

	// With zero weights every word is equally likely, so the bias's gradient is known.
	loss, gradients := f.gradients(f.mixed(), 0)
	positions, words := float64(len(f.batch.References)), float64(model.Target.Size())
	if want := positions * math.Log(words); math.Abs(loss/want-1) > 1e-5 {
		t.Errorf("loss %g, want %g", loss, want)
	}
	got, want := float64(gradients["output.bias"][vocab.End]), positions/words/mixedSentences-1
	if math.Abs(got-want) > 1e-5 {
		t.Errorf("gradient for </s> %g, want %g", got, want)
	}
}

func TestUnknownIsFarthestAndWordsWithoutVectorsAreNearNothing(t *testing.T) {
	s := tiny(t)
	s.usePaperForm()
	s.useOnePair(t, "a a a b b ! ! rare\n", "3 2\na 3 0\nb 0 4\nrare 3 4\n")
	space := s.start(t).space
	const a, b, mark, rare = 4, 5, 6, 7
	space.measure([]int32{rare, mark})
	if d := space.distancesFrom(rare); d[a] != 4 || d[b] != 3 || d[vocab.Unknown] != slices.Max(d) {
		t.Errorf("from a word outside the vocabulary: %v", d)
	}
	markNorm := norm(kernel.Row(space.vectors, mark))
	if space.distancesFrom(mark)[mark] != 0 || math.Abs(markNorm-4) > 1e-5 {
		t.Errorf("a word without a vector has the norm %g, want the mean, 4", markNorm)
	}
}

func TestNearestFormFeedsTheNearestWordAndNeverAsksForUnknown(t *testing.T) {
	s := tiny(t)
	s.useOnePair(t, "a a b b c c likeB none\n", "4 2\na 30 0\nb 0 20\nc -30 0\nlikeB 0 15\n")
	f := s.start(t)
	_, gradients := f.gradients(f.corpus.Train, 0)
	const a, b, c = 4, 5, 6
	if want := []int32{vocab.Start, a, a, b, b, c, c, b, vocab.Unknown}; !slices.Equal(f.batch.Inputs, want) {
		t.Errorf("the decoder read %v, want %v", f.batch.Inputs, want)
	}
	const atLikeB, atNone = 6, 7
	for position, want := range map[int]int32{atLikeB: b, atNone: vocab.Unknown} {
		gradient := make([]float32, f.model.Target.Size())
		f.criterion.Judge(position, gradient)
		mostRaised := int32(slices.Index(gradient, slices.Min(gradient)))
		if mostRaised != want || position == atLikeB && gradient[vocab.Unknown] <= 0 {
			t.Errorf("position %d raises token %d most, want %d: %v", position, mostRaised, want, gradient)
		}
	}

	corpustest.Write(t, s.vectors, "4 2\na 307 7\nb 7 207\nc -293 7\nlikeB 7 157\n")
	moved := s.start(t)
	_, got := moved.gradients(moved.corpus.Train, 0)
	if relativeError(got["output.bias"], gradients["output.bias"]) > 1e-4 {
		t.Error("scaling and shifting the vectors changes the loss")
	}
}
