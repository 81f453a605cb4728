package maxent

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Example is an example of a Data, with its class.
type Example struct{ Index, Class int }

// Options say how to fit a model.
type Options struct {
	Classes     int
	Passes      int
	Rate        float64           // AdaGrad's learning rate at the start
	L2          float64           // the penalty is L2/2 times the sum of the squared weights
	MinCount    int               // rarer features are left out
	MaxFeatures int               // only this many of the commonest are kept; 0 keeps all
	Keep        func(uint64) bool // which features may be used; nil allows all
}

// damping starts AdaGrad's sums of squares. From zero, a feature's first gradient, however
// slight, would move its weight by a whole step.
const damping = 1

// A step leaves alone the classes whose probability is this near to what it should be, as most are.
const negligible = 1e-3

// Fit minimizes the examples' summed negative log-likelihood plus the penalty, by AdaGrad with a step
// that falls to zero. The same arguments give the same model. Several calls may share one Data at once.
func Fit(ctx context.Context, d *Data, examples []Example, o Options) (*Model, error) {
	t := newTrainer(d, examples, o)
	order := slices.Clone(examples)
	random := rand.New(rand.NewPCG(1, 1))
	steps, done := o.Passes*len(order), 0
	for range o.Passes {
		random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
		for _, e := range order {
			if done%4096 == 0 && ctx.Err() != nil {
				return nil, ctx.Err()
			}
			rate := o.Rate * (1 - float64(done)/float64(steps))
			t.step(d.examples[e.Index], e.Class, rate)
			done++
		}
	}
	return t.model(d), ctx.Err()
}

type trainer struct {
	numbers []int32 // the feature in each row, commonest first, which keeps the busy rows in the cache
	rows    []int32 // each feature's row; -1 for one that is left out
	// state is [rows, 2*classes+1]: a feature's weights, their sums of squared gradients, and its share of L2.
	state   *mat.Dense
	classes int

	active   [][]float64 // the rows of the example at hand
	residual []float64   // the gradient of its loss by each class's score
	moving   []int       // the classes whose residual is not negligible
}

func newTrainer(d *Data, examples []Example, o Options) *trainer {
	t := &trainer{
		rows:     slices.Repeat([]int32{-1}, len(d.features)),
		classes:  o.Classes,
		residual: make([]float64, o.Classes),
	}
	counts := make([]int32, len(d.features))
	for _, e := range examples {
		for _, number := range d.examples[e.Index] {
			counts[number]++
		}
	}
	for number, count := range counts {
		if int(count) >= max(o.MinCount, 1) && (o.Keep == nil || o.Keep(d.features[number])) {
			t.numbers = append(t.numbers, int32(number))
		}
	}
	slices.SortFunc(t.numbers, func(a, b int32) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(d.features[a], d.features[b]))
	})
	if o.MaxFeatures > 0 {
		t.numbers = t.numbers[:min(len(t.numbers), o.MaxFeatures)]
	}
	t.state = mat.NewDense(max(len(t.numbers), 1), 2*o.Classes+1, nil)
	for row, number := range t.numbers {
		t.rows[number] = int32(row)
		state := t.state.RawRowView(row)
		floats.AddConst(damping, state[o.Classes:2*o.Classes])
		// Spread over the feature's occurrences, the penalty costs nothing for the features that an example lacks.
		state[2*o.Classes] = o.L2 / float64(counts[number])
	}
	return t
}

// forward sets active and residual.
func (t *trainer) forward(example []int32, class int) {
	t.active = t.active[:0]
	for _, number := range example {
		if row := t.rows[number]; row >= 0 {
			t.active = append(t.active, t.state.RawRowView(int(row)))
		}
	}
	clear(t.residual)
	for _, state := range t.active {
		floats.Add(t.residual, state[:t.classes])
	}
	softmax(t.residual)
	t.residual[class]--
}

// step makes one update of AdaGrad, from one example.
func (t *trainer) step(example []int32, class int, rate float64) {
	t.forward(example, class)
	t.moving = t.moving[:0]
	for k, residual := range t.residual {
		if math.Abs(residual) >= negligible {
			t.moving = append(t.moving, k)
		}
	}
	n := len(t.residual)
	for _, state := range t.active {
		weights, squares := state[:n], state[n:][:n]
		penalty := state[2*n]
		for _, k := range t.moving {
			gradient := t.residual[k] + penalty*weights[k]
			squares[k] += gradient * gradient
			weights[k] -= rate * gradient / math.Sqrt(squares[k])
		}
	}
}

// model rounds the weights as they will be stored, so that a loaded model answers as a new one does.
func (t *trainer) model(d *Data) *Model {
	features := make([]uint64, len(t.numbers))
	for row, number := range t.numbers {
		features[row] = d.features[number]
	}
	slices.Sort(features)
	m := newModel(features, t.classes)
	for row, number := range t.numbers {
		weights := m.weights.RawRowView(int(m.rows[d.features[number]]))
		for k := range weights {
			weights[k] = math.Round(t.state.At(row, k)/unit) * unit
		}
	}
	return m
}
