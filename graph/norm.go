package graph

import (
	"math"

	"nmtx/internal/kernel"
)

// normalization computes (x − mean)/deviation · gain + bias for each row. Without a bias, the mean counts as 0.
type normalization struct {
	Norm
	x, out *tensor
	// By row: the mean, and the inverse of the root mean square of x − mean.
	means, inverses []float32
	// The backward pass fills these, [rows, cols]: the gradient of the normalized input, before the gain,
	// and each row's share of the gain's gradient.
	dNormalized, dGain kernel.Matrix
}

// Normalize implements Ops.
func (t *Tape) Normalize(x Value, norm Norm) Value {
	in := t.materialize(t.at(x))
	v, out := t.result(in, in.data.Cols)
	out.needsGrad = in.needsGrad || t.trains(norm.Gain) || t.trains(norm.Bias)
	t.apply(newOperation(t, normalization{
		Norm:     norm,
		x:        in,
		out:      out,
		means:    t.arena.floats(in.data.Rows),
		inverses: t.arena.floats(in.data.Rows),
	}), out)
	return v
}

func (op *normalization) forwardRow(e *kernel.Engine, i int) {
	x, y := op.x.row(i), op.out.row(i)
	n := float32(len(x))
	op.means[i] = 0
	if op.Bias != nil {
		op.means[i] = e.Sum(x) / n
	}
	e.Affine(y, x, 1, -op.means[i])
	meanSquare := e.Dot(y, y) / n
	op.inverses[i] = float32(1 / math.Sqrt(float64(meanSquare+op.Epsilon)))
	e.MulAffine(y, kernel.Row(op.Gain.General, 0), 0, op.inverses[i])
	if op.Bias != nil {
		e.Axpy(y, kernel.Row(op.Bias.General, 0), 1)
	}
}

func (op *normalization) backward(t *Tape) {
	dy := t.grad(op.out)
	op.dNormalized = t.arena.matrix(dy.Rows, dy.Cols)
	op.dGain = t.arena.matrix(dy.Rows, dy.Cols)
	t.backwardRows(op, dy.Rows, op.x)
	t.addColumnSums(op.Gain, op.dGain)
	t.addColumnSums(op.Bias, dy)
	t.arena.recycle(op.dNormalized)
	t.arena.recycle(op.dGain)
	t.arena.recycle(dy)
}

// backwardRow adds inverse · (d − mean(d) − normalized · mean(d · normalized)) to the input's gradient,
// where d is the gradient of the normalized input. Without a bias, the term mean(d) is absent.
func (op *normalization) backwardRow(e *kernel.Engine, i int) {
	dx, dy := op.x.gradRow(i), op.out.gradRow(i)
	n := float32(len(dx))
	inverse := op.inverses[i]

	normalized := kernel.Row(op.dGain, i)
	e.Affine(normalized, op.x.row(i), 1, -op.means[i])
	e.Scale(normalized, inverse)
	d := kernel.Row(op.dNormalized, i)
	copy(d, dy)
	e.MulAffine(d, kernel.Row(op.Gain.General, 0), 0, 1)

	e.Axpy(dx, normalized, -inverse*e.Dot(d, normalized)/n)
	if op.Bias != nil {
		e.Affine(d, d, 1, -e.Sum(d)/n)
	}
	e.Axpy(dx, d, inverse)
	e.MulAffine(normalized, dy, 0, 1) // leaves the row's share of the gain's gradient in dGain
}
