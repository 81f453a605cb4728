package learn

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"nmtx/internal/tense/maxent"
)

// example is the index of an example in a featureStore, with its class.
type example struct{ Index, Class int }

// fitOptions say how to fit a model.
type fitOptions struct {
	Classes     int
	Passes      int
	Rate        float64           // AdaGrad's learning rate at the start
	L2          float64           // the penalty is L2/2 times the sum of the squared weights
	MinCount    int               // rarer features are left out
	MaxFeatures int               // only this many of the commonest are kept; 0 keeps all
	Keep        func(uint64) bool // which features may be used; nil allows all
}

// damping is the initial value of AdaGrad's sums of squares. With zero, a feature's first gradient, however small,
// would move its weight by a whole step.
const damping = 1

// negligible is the gradient of a class's score below which a step leaves that class's weights alone. Most are.
const negligible = 1e-3

// fitMaxent minimizes the examples' summed negative log-likelihood plus the penalty, by AdaGrad with a step
// that falls to zero. The same arguments give the same model. Several calls may share one featureStore at once.
func fitMaxent(ctx context.Context, d *featureStore, examples []example, o fitOptions) (*maxent.Model, error) {
	t := newAdagrad(d, examples, o)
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

// adagrad is the state of one fit.
type adagrad struct {
	numbers []int32 // the feature in each row, commonest first, which keeps the busy rows in the cache
	rows    []int32 // each feature's row; -1 for one that is left out
	// state is [rows, 2*classes+1]: a feature's weights, their sums of squared gradients, and its share of L2.
	state   *mat.Dense
	classes int

	active   [][]float64 // the rows of the example at hand
	residual []float64   // the gradient of its loss by each class's score
	moving   []int       // the classes whose residual is not negligible
}

func newAdagrad(d *featureStore, examples []example, o fitOptions) *adagrad {
	t := &adagrad{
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
func (t *adagrad) forward(indices []int32, class int) {
	t.active = t.active[:0]
	for _, number := range indices {
		if row := t.rows[number]; row >= 0 {
			t.active = append(t.active, t.state.RawRowView(int(row)))
		}
	}
	clear(t.residual)
	for _, state := range t.active {
		floats.Add(t.residual, state[:t.classes])
	}
	maxent.Softmax(t.residual)
	t.residual[class]--
}

// step makes one update of AdaGrad, from one example.
func (t *adagrad) step(indices []int32, class int, rate float64) {
	t.forward(indices, class)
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

// model returns the weights as a classifier.
func (t *adagrad) model(d *featureStore) *maxent.Model {
	weights := make(map[uint64][]float64, len(t.numbers))
	for row, number := range t.numbers {
		weights[d.features[number]] = t.state.RawRowView(row)[:t.classes]
	}
	return maxent.New(weights, t.classes)
}
