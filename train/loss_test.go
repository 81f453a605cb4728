package train

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/diff/fd"

	"nmtx/graph"
	"nmtx/internal/kernel"
	"nmtx/internal/testenv"
	"nmtx/models/vocab"
)

var losses = []string{LossEntropy, LossEmbedding, LossBoth}

func (t *trainer) gradients(pairs []int32, pass graph.Pass) (float64, map[string][]float32) {
	pass.Learn = true
	loss, _ := t.loss(pairs, pass)
	t.tape.Backward()
	all := map[string][]float32{}
	for _, p := range t.model.Network.Params() {
		all[p.Name] = make([]float32, len(p.Data))
		for i := range p.Rows {
			copy(all[p.Name][i*p.Cols:], t.tape.Gradient(p).Row(i))
		}
	}
	return loss, all
}

func TestLossesAgreeWithFiniteDifferences(t *testing.T) {
	cases := map[string]func(*Options){
		"paper":          func(o *Options) { o.EmbForm = FormPaper },
		"smoothed, tied": func(o *Options) { o.LabelSmoothing, o.Tied = 0.2, true },
		"factor":         func(o *Options) { addLengths(t, o) },
	}
	for _, name := range losses {
		cases[name] = func(o *Options) { o.Loss = name }
	}
	for name, change := range cases {
		o := tiny(t)
		o.Loss, o.EmbWeight = LossBoth, 1.5
		change(&o)
		tr, pass := started(t, o), graph.Pass{Learn: true, Dropout: 0.3, Seed: 5}
		_, gradients := tr.gradients(tr.mixed(), pass)
		random := rand.New(rand.NewPCG(2, 2))
		for _, p := range tr.model.Network.Params() {
			largest := slices.Index(gradients[p.Name], slices.Max(gradients[p.Name]))
			for _, i := range []int{largest, random.IntN(len(p.Data)), random.IntN(len(p.Data))} {
				was := p.Data[i]
				want := fd.Derivative(func(x float64) float64 {
					p.Data[i] = float32(x)
					loss, _ := tr.loss(tr.mixed(), pass)
					return loss / 7
				}, float64(was), &fd.Settings{Formula: fd.Central, Step: 1.0 / 128})
				p.Data[i] = was
				if got := float64(gradients[p.Name][i]); !(math.Abs(got-want) <= 2e-4+1e-3*math.Abs(want)) {
					t.Errorf("%s, %s[%d]: gradient %g, finite difference %g", name, p.Name, i, got, want)
				}
			}
		}
	}
}

// distance returns the length of the difference over that of want.
func distance(got, want []float32) float64 {
	difference := slices.Clone(got)
	for i := range want {
		difference[i] -= want[i]
	}
	return length(difference) / length(want)
}

func TestLossesGradientsAndUpdatesAgreeWithPyTorch(t *testing.T) {
	testenv.NeedPeer(t)
	o := tiny(t)
	o.EmbForm = FormPaper
	o.Loss, o.Dropout, o.Clip, o.WeightDecay, o.Rate = LossBoth, 0, 0.5, 0.01, 0.02
	tr := started(t, o)
	weights := map[string][][]float32{}
	for _, p := range tr.model.Network.Params() {
		weights[p.Name] = slices.Collect(slices.Chunk(p.Data, p.Cols))
	}
	var targets [][]int32
	for _, pair := range tr.mixed() {
		targets = append(targets, tr.corpus.target.sentence(pair))
	}
	if int(slices.Max(slices.Concat(targets...))) < tr.model.Target.Size() {
		t.Fatal("the batch has no word outside the vocabulary")
	}
	tr.load(tr.corpus, tr.mixed())
	const updates = 3
	job := testenv.Must(json.Marshal(map[string]any{
		"weights": weights, "layers": 2, "sources": tr.batch.sources, "targets": targets,
		"vectors": o.Vectors, "words": vocab.New(tr.corpus.target.words).Tokens(),
		"lr": o.Rate, "decay": o.WeightDecay, "clip": o.Clip, "updates": updates,
	}))
	var want map[string]struct {
		Loss   float64
		Values map[string][]float32
	}
	if err := json.Unmarshal(testenv.Python(t, job, "../scripts/peer_gradients.py"), &want); err != nil {
		t.Fatal(err)
	}
	compare := func(name string, got map[string][]float32) {
		worst := 0.0
		for param, values := range got {
			worst = max(worst, distance(values, want[name].Values[param]))
		}
		if t.Logf("%s: worst relative difference %.1e", name, worst); !(worst < 5e-5) {
			t.Fail()
		}
	}
	for _, name := range append([]string{"smoothed"}, losses...) {
		tr.useLoss(name)
		if tr.options.LabelSmoothing = 0; name == "smoothed" {
			tr.useLoss(LossEntropy)
			tr.options.LabelSmoothing = 0.1
		}
		loss, gradients := tr.gradients(tr.mixed(), graph.Pass{})
		if !(math.Abs(loss/want[name].Loss-1) < 1e-5) {
			t.Errorf("%s: loss %g, PyTorch's %g", name, loss, want[name].Loss)
		}
		compare(name, gradients)
	}
	for range updates {
		if err := tr.update(tr.mixed()); err != nil {
			t.Fatal(err)
		}
	}
	updated := map[string][]float32{}
	for _, p := range tr.model.Network.Params() {
		updated[p.Name] = p.Data
	}
	compare("updated", updated)
}

func TestEveryPathAndPrecisionGivesTheSameGradients(t *testing.T) {
	o := tiny(t)
	o.Loss, o.Dim = LossBoth, 38
	var want map[string][]float32
	for _, path := range slices.Backward(kernel.Paths()) {
		t.Setenv(kernel.PathVariable, path)
		for _, o.Precision = range []string{"fp32", "bf16"} {
			var notes string
			o.Note = func(message string) { notes += message }
			tr := started(t, o)
			_, got := tr.gradients(tr.mixed(), graph.Pass{Dropout: 0.3})
			if want == nil {
				want = got
			}
			least, most := 0.0, 2e-5
			if o.Precision == "bf16" && tr.engine.HasBF16() {
				least, most = 1e-4, 0.03
			} else if o.Precision == "bf16" && !strings.Contains(notes, "using float32") {
				t.Errorf("%s falls back to float32 without saying so", path)
			}
			for name := range want {
				if d := distance(got[name], want[name]); !(d >= least && d <= most) {
					t.Errorf("%s, %s: %s differs by %g", path, o.Precision, name, d)
				}
			}
		}
	}
}

func TestLargeVocabularyIsJudgedInChunks(t *testing.T) {
	o := tiny(t)
	o.Dim, o.Layers = 2, 1
	tr := started(t, o)
	tr.TargetWords = append(tr.TargetWords, make([]string, 200_000)...)
	tr.model = tr.translator()
	// With zero weights every word is equally likely, so the bias's gradient is known.
	loss, gradients := tr.gradients(tr.mixed(), graph.Pass{})
	positions, words := float64(len(tr.batch.references)), float64(tr.model.Target.Size())
	if want := positions * math.Log(words); math.Abs(loss/want-1) > 1e-5 {
		t.Errorf("loss %g, want %g", loss, want)
	}
	if got, want := float64(gradients["output.bias"][vocab.End]), positions/words/7-1; math.Abs(got-want) > 1e-5 {
		t.Errorf("gradient for </s> %g, want %g", got, want)
	}
}

func TestSteadyUpdateAllocatesNothing(t *testing.T) {
	o := tiny(t)
	o.Loss, o.Average, o.LabelSmoothing = LossBoth, 0.9, 0.1
	addLengths(t, &o)
	tr := started(t, o)
	batches := tr.corpus.batches(tr.corpus.train, &o.Recipe, nil)
	if n := testing.AllocsPerRun(3, func() {
		for _, pairs := range batches {
			if err := tr.update(pairs); err != nil {
				t.Fatal(err)
			}
		}
	}); n != 0 {
		t.Errorf("%g allocations in an epoch", n)
	}
}

func TestUnknownIsFarthestAndWordsWithoutVectorsAreNearNothing(t *testing.T) {
	o := tiny(t)
	o.EmbForm = FormPaper
	o.Loss, o.TargetVocab, o.ValidSource, o.ValidTarget = LossBoth, 3, o.Source, o.Target
	write(t, o.Source, "x\n")
	write(t, o.Target, "a a a b b ! ! rare\n")
	write(t, o.Vectors, "3 2\na 3 0\nb 0 4\nrare 3 4\n")
	s := started(t, o).space
	const a, b, mark, rare = 4, 5, 6, 7
	s.measure([]int32{rare, mark})
	if d := s.distancesFrom(rare); d[a] != 4 || d[b] != 3 || d[vocab.Unknown] != slices.Max(d) {
		t.Errorf("from a word outside the vocabulary: %v", d)
	}
	if l := length(kernel.Row(s.vectors, mark)); s.distancesFrom(mark)[mark] != 0 || math.Abs(l-4) > 1e-5 {
		t.Errorf("a word without a vector has length %g, want the mean, 4", l)
	}
	write(t, o.Vectors, "2 2\nthe 3 0\nb 0 4\n")
	testenv.ExpectError(t, Run(t.Context(), o), "covers 1 of the target side's 4 words", "target language")
}
