package graph

import "nmtx/internal/kernel"

// FeedForward returns out(activation(in(x))), a Transformer's feed-forward network.
//
// In a trained model most results of a ReLU are zero: 95% in t5-small. A Tape then skips them, in all the products
// of the forward and the backward pass but the first.
func FeedForward(g Ops, x Value, in Dense, activation Activation, out Dense) Value {
	projected := g.Linear(x, in)
	if t, isTape := g.(*Tape); isTape && activation == ReLU && t.mode == wholeSequences && t.pass.Observe == nil {
		if result, ok := t.finishSparsely(x, projected, in, out); ok {
			return result
		}
	}
	hidden := g.Activate(projected, activation)
	Discard(g, projected)
	return g.Linear(hidden, out)
}

// maxSparseShare is the share of positive activations up to which the sparse products, which are always in float32,
// are faster than the dense ones in float32 and in bfloat16.
var maxSparseShare = map[bool]float64{false: 0.25, true: 0.125}

// sparseFeedForward is a feed-forward network whose hidden layer is held as a sparse matrix.
type sparseFeedForward struct {
	in, out   Dense
	x, result *tensor        // [tokens, dim]
	hidden    *kernel.Sparse // [tokens, units]
	outWeight kernel.Matrix  // the transpose of out.Weight, [units, dim]
}

// finishSparsely applies the ReLU and the layer out to the result of the layer in, which is the tape's latest
// operation, unless too many activations are positive. It takes over the backward pass of both layers.
func (t *Tape) finishSparsely(input, projected Value, in, out Dense) (Value, bool) {
	hidden := t.sparse.next()
	p, x := t.at(projected), t.at(input)
	partlyFrozen := func(layer Dense) bool { g := t.Gradient(layer.Weight); return !g.frozen && g.frozenRows > 0 }
	if x.left != nil || partlyFrozen(in) || partlyFrozen(out) ||
		!t.engine.Positives(hidden, p.data, maxSparseShare[t.bf16]) {
		return 0, false
	}
	if p.needsGrad {
		t.recorded = t.recorded[:len(t.recorded)-1]
	}
	Discard(t, projected)
	v, result := t.result(p, out.Weight.Rows)
	result.needsGrad = p.needsGrad || t.trainsLayer(out)
	outWeight := t.arena.matrix(out.Weight.Cols, out.Weight.Rows)
	op := newOperation(t, sparseFeedForward{in, out, x, result, hidden, outWeight})
	t.engine.TransposeLarge(op.outWeight, out.Weight.General)
	t.engine.MulSparse(result.data, hidden, op.outWeight, biasOf(out), false)
	t.record(op, result)
	if !result.needsGrad {
		t.arena.recycle(op.outWeight)
	}
	return v, true
}

func (op *sparseFeedForward) backward(t *Tape) {
	e, dy := t.engine, t.grad(op.result)
	byUnit := &t.sparseTranspose // [units, tokens]: first the hidden layer, and then its gradient
	op.hidden.TransposeTo(byUnit)
	t.addColumnSums(op.out.Bias, dy)
	if t.trains(op.out.Weight) {
		transposed := t.arena.matrix(op.outWeight.Rows, op.outWeight.Cols)
		grad, add := t.wholeGradient(op.out.Weight)
		if add {
			e.TransposeLarge(transposed, grad)
		}
		e.MulSparse(transposed, byUnit, dy, nil, add)
		e.TransposeLarge(grad, transposed)
		t.arena.recycle(transposed)
	}

	// The ReLU passes the gradient only where the hidden layer has an entry.
	if op.x.needsGrad || t.trainsLayer(op.in) {
		e.SampleProduct(byUnit, op.outWeight, dy)
	}
	if t.trains(op.in.Weight) {
		grad, add := t.wholeGradient(op.in.Weight)
		e.MulSparse(grad, byUnit, op.x.data, nil, add)
	}
	if t.trains(op.in.Bias) {
		sums := t.arena.matrix(1, op.in.Bias.Cols)
		for unit := range sums.Cols {
			sums.Data[unit] = e.Sum(byUnit.Row(unit))
		}
		t.addColumnSums(op.in.Bias, sums)
		t.arena.recycle(sums)
	}
	if op.x.needsGrad {
		op.hidden.TakeValues(byUnit)
		fresh := t.allocateGrad(op.x)
		e.MulSparse(op.x.grad, op.hidden, op.in.Weight.General, nil, !fresh)
	}
	t.arena.recycle(op.outWeight)
	t.arena.recycle(dy)
}

// wholeGradient returns the gradient of a weight, and whether the caller must add to it and not overwrite it.
func (t *Tape) wholeGradient(weight *Param) (grad kernel.Matrix, add bool) {
	block := t.weightBlock(weight, 0, weight.Cols)
	add, block.written = block.written, true
	return block.gradient.matrix(), add
}
