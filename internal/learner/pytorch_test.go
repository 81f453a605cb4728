package learner

import (
	"encoding/json"
	"math"
	"slices"
	"testing"

	"nmtx/internal/testenv"
)

// The updates that are compared.
const (
	referenceUpdates = 3
	referenceRate    = 0.02
)

// referenceResult holds a loss and its gradients, or the weights after the updates, by parameter.
type referenceResult struct {
	Loss   float64
	Values map[string][]float32
}

// askPyTorch runs scripts/reference on the mixed batch.
func askPyTorch(t *testing.T, s setup, f fixture) map[string]referenceResult {
	weights := map[string][][]float32{}
	for _, p := range f.model.Network.Params() {
		weights[p.Name] = slices.Collect(slices.Chunk(p.Data, p.Cols))
	}
	var targets [][]int32
	for _, pair := range f.mixed() {
		targets = append(targets, f.corpus.Target.Sentence(pair))
	}
	if int(slices.Max(slices.Concat(targets...))) < f.model.Target.Size() {
		t.Fatal("the batch has no word outside the vocabulary")
	}
	f.load(f.corpus, f.mixed())
	job := testenv.Must(json.Marshal(map[string]any{
		"weights":       weights,
		"layers":        s.settings.Layers,
		"sources":       f.batch.Sources,
		"targets":       targets,
		"vectors":       s.vectors,
		"words":         f.corpus.Target.Spellings(),
		"learning_rate": referenceRate,
		"weight_decay":  s.WeightDecay,
		"clip":          s.Clip,
		"updates":       referenceUpdates,
	}))
	var results map[string]referenceResult
	if err := json.Unmarshal(testenv.Python(t, job, "../../scripts/reference/gradients.py"), &results); err != nil {
		t.Fatal(err)
	}
	return results
}

func TestLossesGradientsAndUpdatesAgreeWithPyTorch(t *testing.T) {
	s := tiny(t)
	s.usePaperForm()
	s.Clip = 0.5
	s.WeightDecay = 0.01
	f := s.start(t)
	want := askPyTorch(t, s, f)

	compareValues := func(name string, got map[string][]float32) {
		worst := 0.0
		for param, values := range got {
			worst = max(worst, relativeError(values, want[name].Values[param]))
		}
		t.Logf("%s: worst relative difference %.1e", name, worst)
		if !(worst < 5e-5) {
			t.Fail()
		}
	}
	compareLoss := func(name string, loss Loss, smoothing float64) {
		f.UseLoss(loss)
		f.options.LabelSmoothing = smoothing
		got, gradients := f.gradients(f.mixed(), 0)
		if !(math.Abs(got/want[name].Loss-1) < 1e-5) {
			t.Errorf("%s: loss %g, PyTorch's %g", name, got, want[name].Loss)
		}
		compareValues(name, gradients)
	}
	compareLoss("smoothed", losses["ent"], 0.1)
	for name, loss := range losses {
		compareLoss(name, loss, 0)
	}

	f.UseLoss(losses["ent+emb"])
	for step := 1; step <= referenceUpdates; step++ {
		f.Backward(f.corpus, f.mixed(), 0)
		f.Update(step, referenceRate, f.GradientNorm())
	}
	updated := map[string][]float32{}
	for _, p := range f.model.Network.Params() {
		updated[p.Name] = p.Data
	}
	compareValues("updated", updated)
}
