package fused

import (
	"math"

	"nmtx/internal/kernel"
)

// Linear(x [n, K], residual? [n, N]; w, scale, bias?, pre_gain?, pre_bias?, post_gain?, post_bias?;
// pre_norm, post_norm, epsilon, activation) → post(activation(pre(x)·wᵀ + bias) + residual), [n, N].
var linearKind = kind{inputs: 2, outputs: floatOutputs(1), build: func(n *node) operator {
	return &linear{
		pre:   n.norm("pre_norm", 3, 4),
		first: n.layer(0, 1, 2), activation: n.activation(),
		post: n.norm("post_norm", 5, 6),
	}
}}

// FeedForward is Linear with a second layer after the activation. Its constants are w1, scale1, bias1?, w2, scale2,
// bias2? and then those of the norms. The hidden layer never leaves the cache, and a ReLU's zeros are skipped.
var feedForwardKind = kind{inputs: 2, outputs: floatOutputs(1), build: func(n *node) operator {
	l := &linear{
		pre:   n.norm("pre_norm", 6, 7),
		first: n.layer(0, 1, 2), activation: n.activation(), second: n.layer(3, 4, 5),
		post: n.norm("post_norm", 8, 9),
	}
	checkInputs(l.second, l.first.Outputs())
	return l
}}

// activation is a function of each element. A ReLU is a part of the product, and any other is applied to each row.
type activation struct {
	relu  bool
	apply func(t *thread, x []float32)
}

var activations = map[string]activation{
	"":      {},
	"relu":  {relu: true},
	"tanh":  {apply: func(t *thread, x []float32) { t.Tanh(x, x) }},
	"swish": {apply: func(t *thread, x []float32) { t.Swish(x, x, 1, 0) }},
	// (1 + tanh(z))/2 is sigmoid(2z), which makes graph.GELU a swish with a cubic term.
	"gelu": {apply: func(t *thread, x []float32) { t.Swish(x, x, geluSlope, 0.044715*geluSlope) }},
}

const geluSlope = 2 * math.Sqrt2 / math.SqrtPi

func (n *node) activation() activation {
	name := attribute[string](n, "activation")
	a, ok := activations[name]
	if !ok {
		refuse("the activation %q is not implemented", name)
	}
	return a
}

type linear struct {
	pre, post     *kernel.Norm
	first, second *kernel.Int8Weights // second may be nil
	activation
}

func (l *linear) compute(c *call) {
	x := c.matrix(0, anySize, anySize)
	outputs := l.first.Outputs()
	if l.second != nil {
		outputs = l.second.Outputs()
	}
	var residual kernel.Matrix
	if c.has(1) {
		residual = c.matrix(1, x.Rows, outputs)
	}
	l.check(x.Cols, outputs)
	l.apply(c.Run, c.outputMatrix(0, x.Rows, outputs), x, residual)
}

func (l *linear) check(inputs, outputs int) {
	checkNorm(l.pre, inputs)
	checkInputs(l.first, inputs)
	checkNorm(l.post, outputs)
}

// apply computes y from x and from a residual, which may have no rows.
func (l *linear) apply(r *Run, y, x, residual kernel.Matrix) {
	a := &r.shared.rows
	for from, to := range blocks(x.Rows) {
		result, addend := rowsOf(y, from, to), rowsOf(residual, from, to)
		r.Quantize(a, rowsOf(x, from, to), l.pre)
		if l.second == nil {
			l.firstLayer(r, result, a, addend)
		} else {
			hidden := r.shared.scratch(0, to-from, l.first.Outputs())
			l.firstLayer(r, hidden, a, kernel.Matrix{})
			if l.relu {
				r.QuantizeRectified(a, hidden, l.second)
			} else {
				r.Quantize(a, hidden, nil)
			}
			r.multiply(result, a, l.second, kernel.Epilogue{Addend: addend})
		}
		r.normalize(result, l.post)
	}
}

// firstLayer sets y to the activation of the first layer's result, plus an addend that may have no rows.
func (l *linear) firstLayer(r *Run, y kernel.Matrix, a *kernel.Int8Rows, addend kernel.Matrix) {
	if l.activation.apply == nil {
		r.multiply(y, a, l.first, kernel.Epilogue{ReLU: l.relu, Addend: addend})
		return
	}
	r.multiply(y, a, l.first, kernel.Epilogue{})
	for i := range y.Rows {
		l.activation.apply(r.thread, kernel.Row(y, i))
		if addend.Rows > 0 {
			r.Axpy(kernel.Row(y, i), kernel.Row(addend, i), 1)
		}
	}
}
