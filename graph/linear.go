package graph

import "nmtx/internal/kernel"

type linear struct {
	layer  Dense
	x, out *tensor
}

// Linear implements Ops.
func (t *Tape) Linear(x Value, layer Dense) Value {
	in := t.at(x)
	if in.data.Cols != layer.Weight.Cols {
		panic("graph: the input does not fit " + layer.Weight.Name)
	}
	if t.pass.Observe != nil {
		t.pass.Observe(layer, t.materialize(in).data)
	}
	if t.fromEncoder(x) {
		return t.projectOnce(x, layer)
	}
	v, out := t.result(in, layer.Weight.Rows)
	out.needsGrad = in.needsGrad || t.trainsLayer(layer)
	op := newOperation(t, linear{layer, in, out})
	op.forwardBlock(t, in, 0, t.mode != wholeSequences)
	t.record(op, out)
	return v
}

// biasOf returns the elements of a layer's bias, or nil if it has none.
func biasOf(layer Dense) []float32 {
	if layer.Bias == nil {
		return nil
	}
	return layer.Bias.Data
}

// forwardBlock multiplies x, the part of the input that starts at firstColumn. keepPacked says that the pass
// will use the weight again.
func (op *linear) forwardBlock(t *Tape, x *tensor, firstColumn int, keepPacked bool) {
	if x.left != nil {
		op.forwardBlock(t, x.left, firstColumn, keepPacked)
		op.forwardBlock(t, x.right, firstColumn+x.left.data.Cols, keepPacked)
		return
	}
	weight := t.weightBlock(op.layer.Weight, firstColumn, x.data.Cols).operand(t, forwards, keepPacked)
	if firstColumn == 0 {
		t.engine.Mul(op.out.data, x.data, weight, biasOf(op.layer))
	} else {
		t.engine.AddMul(op.out.data, x.data, weight)
	}
}

func (op *linear) backward(t *Tape) {
	dy := t.grad(op.out)
	op.backwardBlock(t, op.x, 0)
	if t.mode == recurrentSteps {
		t.deferColumnSums(op.layer.Bias, dy)
		return
	}
	t.addColumnSums(op.layer.Bias, dy)
	// The gradient of an LSTM's gates lies in the memory of their values, which Backward recycles.
	if op.out.discarded || &dy.Data[0] != &op.out.data.Data[0] {
		t.arena.recycle(dy)
	}
}

func (op *linear) backwardBlock(t *Tape, x *tensor, firstColumn int) {
	if x.left != nil {
		op.backwardBlock(t, x.left, firstColumn)
		op.backwardBlock(t, x.right, firstColumn+x.left.data.Cols)
		return
	}
	t.weightBlock(op.layer.Weight, firstColumn, x.data.Cols).backward(t, x, op.out.grad)
}

// Concat implements Ops.
func (t *Tape) Concat(a, b Value) Value {
	left, right := t.at(a), t.at(b)
	v, _ := t.add(tensor{
		data:      kernel.Matrix{Rows: left.data.Rows, Cols: left.data.Cols + right.data.Cols}, // only a shape
		left:      left,
		right:     right,
		sequence:  left.sequence,
		needsGrad: left.needsGrad || right.needsGrad,
	})
	return v
}

// join copies a concatenation into one matrix, for the operations that cannot read its parts in place.
type join struct {
	left, right, out *tensor
}

// materialize returns x as one matrix, copying it if it is a concatenation.
func (t *Tape) materialize(x *tensor) *tensor {
	if x.left == nil {
		return x
	}
	_, out := t.result(x, x.data.Cols)
	t.apply(newOperation(t, join{t.materialize(x.left), t.materialize(x.right), out}), out)
	return out
}

func (op *join) forwardRow(_ *kernel.Engine, i int) {
	row := op.out.row(i)
	cut := op.left.data.Cols
	copy(row[:cut], op.left.row(i))
	copy(row[cut:], op.right.row(i))
}

func (op *join) backward(t *Tape) { t.backwardFrom(op, op.out, op.left, op.right) }

func (op *join) backwardRow(e *kernel.Engine, i int) {
	row := op.out.gradRow(i)
	cut := op.left.data.Cols
	e.Axpy(op.left.gradRow(i), row[:cut], 1)
	e.Axpy(op.right.gradRow(i), row[cut:], 1)
}
