package learn

import (
	"bytes"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"nmtx/internal/tense/maxent"
	"nmtx/internal/testenv"
)

const (
	testFeatures = 10
	testClasses  = 3
	testL2       = 2
)

// problem draws examples whose class depends, with noise, on their features.
func problem(n int) (*featureStore, []example) {
	random := rand.New(rand.NewPCG(3, 4))
	d, examples := &featureStore{}, make([]example, n)
	for i := range examples {
		var features []uint64
		for _, f := range random.Perm(testFeatures)[:1+random.IntN(4)] {
			features = append(features, uint64(f))
		}
		class := int(slices.Min(features)) % testClasses
		if random.IntN(4) == 0 {
			class = random.IntN(testClasses)
		}
		examples[i] = example{d.Add(features), class}
	}
	return d, examples
}

// objective is what fitMaxent minimizes, written from its definition. w has a row for each feature.
func objective(d *featureStore, examples []example) func(w []float64) float64 {
	return func(w []float64) float64 {
		loss := testL2 * floats.Dot(w, w) / 2
		for _, e := range examples {
			scores := make([]float64, testClasses)
			for _, f := range d.Features(e.Index) {
				floats.Add(scores, w[f*testClasses:][:testClasses])
			}
			loss += floats.LogSumExp(scores) - scores[e.Class]
		}
		return loss
	}
}

func TestFitFindsTheMinimumThatGonumFinds(t *testing.T) {
	d, examples := problem(200)
	f := objective(d, examples)
	gradient := func(dst, w []float64) { fd.Gradient(dst, f, w, &fd.Settings{Formula: fd.Central}) }
	start := make([]float64, testFeatures*testClasses)
	settings := &optimize.Settings{GradientThreshold: 1e-3}
	task := optimize.Problem{Func: f, Grad: gradient}
	best := testenv.Must(optimize.Minimize(task, start, settings, &optimize.LBFGS{}))
	o := fitOptions{Classes: testClasses, Passes: 200, Rate: 0.5, L2: testL2}
	m := testenv.Must(fitMaxent(t.Context(), d, examples, o))
	if got := m.Weights; !floats.EqualApprox(got, best.X, maxent.Unit) {
		t.Errorf("weights %.3f, want %.3f", got, best.X)
	}
}

func TestStepsFollowTheGradient(t *testing.T) {
	d, examples := problem(40)
	adagrad := newAdagrad(d, examples, fitOptions{Classes: testClasses, L2: testL2})
	random := rand.New(rand.NewPCG(5, 6))
	w := make([]float64, testFeatures*testClasses)
	for i := range w {
		w[i] = random.NormFloat64() / 2 // so that no residual is negligible
	}
	row := func(of []float64, number int32) []float64 { return of[d.features[number]*testClasses:][:testClasses] }

	// From a sum of squares that dwarfs the gradient's, a step is the gradient times a known factor.
	const root = 1e6
	got := make([]float64, len(w))
	for _, e := range examples {
		for r, number := range adagrad.numbers {
			state := adagrad.state.RawRowView(r)
			copy(state, row(w, number))
			copy(state[testClasses:], slices.Repeat([]float64{root * root}, testClasses))
		}
		adagrad.step(d.examples[e.Index], e.Class, root)
		for r, number := range adagrad.numbers {
			floats.Add(row(got, number), row(w, number))
			floats.Sub(row(got, number), adagrad.state.RawRowView(r)[:testClasses])
		}
	}
	want := fd.Gradient(nil, objective(d, examples), w, &fd.Settings{Formula: fd.Central})
	if !floats.EqualApprox(got, want, 1e-6) {
		t.Errorf("gradient %.4f, want %.4f", got, want)
	}
}

func TestOptionsChooseTheFeatures(t *testing.T) {
	var d featureStore
	examples := []example{{d.Add([]uint64{7, 8, 9}), 0}, {d.Add([]uint64{8, 9}), 1}, {d.Add([]uint64{9}), 1}}
	d.Add([]uint64{6, 7, 7}) // not trained on
	for _, c := range []struct {
		o    fitOptions
		want []uint64
	}{
		{fitOptions{}, []uint64{7, 8, 9}},
		{fitOptions{MinCount: 2}, []uint64{8, 9}},
		{fitOptions{MaxFeatures: 1}, []uint64{9}},
		{fitOptions{MaxFeatures: 1, Keep: func(f uint64) bool { return f != 9 }}, []uint64{8}},
		{fitOptions{MinCount: 4}, nil},
	} {
		c.o.Classes = 2
		c.o.Passes = 1
		c.o.Rate = 0.1
		m := testenv.Must(fitMaxent(t.Context(), &d, examples, c.o))
		sum := floats.Sum(m.Probabilities([]uint64{1, 9}))
		if !slices.Equal(m.Features, c.want) || math.Abs(sum-1) > 1e-12 {
			t.Errorf("%+v: features %v, want %v; probabilities sum to %v", c.o, m.Features, c.want, sum)
		}
	}
}

func TestFitStopsWhenCancelled(t *testing.T) {
	d, examples := problem(10)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := fitMaxent(ctx, d, examples, fitOptions{Classes: testClasses, Passes: 1 << 40})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func smallModel(t testing.TB) *maxent.Model {
	d, examples := problem(50)
	return testenv.Must(fitMaxent(t.Context(), d, examples, fitOptions{Classes: testClasses, Passes: 5, Rate: 0.5}))
}

func TestALoadedModelAnswersExactlyAlike(t *testing.T) {
	m := smallModel(t)
	data := m.Bytes()
	features := []uint64{0, 4, 5}
	got := testenv.Must(maxent.Load(data)).Probabilities(features)
	if want := m.Probabilities(features); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	for n := range data {
		if _, err := maxent.Load(data[:n]); err == nil {
			t.Errorf("the first %d of %d bytes load", n, len(data))
		}
	}
	if !bytes.Equal(data, smallModel(t).Bytes()) {
		t.Error("two fits differ")
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(smallModel(f).Bytes())
	f.Add([]byte{2, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x7f})
	f.Fuzz(func(t *testing.T, data []byte) {
		if m, err := maxent.Load(data); err == nil {
			if sum := floats.Sum(m.Probabilities(m.Features)); !(math.Abs(sum-1) < 1e-9) {
				t.Errorf("probabilities sum to %v", sum)
			}
		}
	})
}
