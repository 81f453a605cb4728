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
	v, out := t.result(in.data.Rows, layer.Weight.Rows)
	op := t.linears.put(linear{layer, in, out})
	op.forwardPart(t, in, 0)
	t.record(op)
	return v
}

// forwardPart multiplies the part of the input that starts at column first.
func (op *linear) forwardPart(t *Tape, x *tensor, first int) {
	if x.left != nil {
		op.forwardPart(t, x.left, first)
		op.forwardPart(t, x.right, first+x.left.data.Cols)
		return
	}
	weight := t.band(op.layer.Weight, first, x.data.Cols).transposed(t)
	if first == 0 {
		t.engine.Mul(op.out.data, x.data, weight, op.layer.Bias.Data)
	} else {
		t.engine.AddMul(op.out.data, x.data, weight)
	}
}

func (op *linear) backward(t *Tape) {
	t.backwardBias(op.layer.Bias, t.grad(op.out))
	op.backwardPart(t, op.x, 0)
}

func (op *linear) backwardPart(t *Tape, x *tensor, first int) {
	if x.left != nil {
		op.backwardPart(t, x.left, first)
		op.backwardPart(t, x.right, first+x.left.data.Cols)
		return
	}
	t.band(op.layer.Weight, first, x.data.Cols).backward(t, t.grad(x), x.data, op.out.grad)
}

// Concat implements Ops.
func (t *Tape) Concat(a, b Value) Value {
	left, right := t.at(a), t.at(b)
	shape := kernel.Matrix{Rows: left.data.Rows, Cols: left.data.Cols + right.data.Cols}
	v, _ := t.add(tensor{data: shape, left: left, right: right})
	return v
}

// join copies a concatenation, for the operations that are no products.
type join struct {
	left, right, out *tensor
}

// whole returns x as one matrix.
func (t *Tape) whole(x *tensor) *tensor {
	if x.left == nil {
		return x
	}
	_, out := t.result(x.data.Rows, x.data.Cols)
	op := t.joins.put(join{t.whole(x.left), t.whole(x.right), out})
	t.forwardRows(op, out.data.Rows)
	t.record(op)
	return out
}

func (op *join) forwardRow(_ *kernel.Engine, i int) {
	row := kernel.Row(op.out.data, i)
	copy(row[copy(row, kernel.Row(op.left.data, i)):], kernel.Row(op.right.data, i))
}

func (op *join) backward(t *Tape) { t.backwardRows(op, op.out, op.left, op.right) }

func (op *join) backwardRow(e *kernel.Engine, i int) {
	row, cut := kernel.Row(op.out.grad, i), op.left.data.Cols
	e.Axpy(kernel.Row(op.left.grad, i), row[:cut], 1)
	e.Axpy(kernel.Row(op.right.grad, i), row[cut:], 1)
}
