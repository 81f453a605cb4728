package graph

import "nmtx/internal/kernel"

// ZerosLike implements Ops.
func (t *Tape) ZerosLike(x Value) Value {
	shape := t.at(x).data
	v, _ := t.add(tensor{data: t.memory.zeros(shape.Rows, shape.Cols)})
	return v
}

type sum struct {
	a, b, out *tensor
}

// Add implements Ops.
func (t *Tape) Add(a, b Value) Value {
	x, y := t.whole(t.at(a)), t.whole(t.at(b))
	v, out := t.result(x.data.Rows, x.data.Cols)
	op := t.sums.put(sum{x, y, out})
	t.forwardRows(op, out.data.Rows)
	t.record(op)
	return v
}

func (op *sum) forwardRow(e *kernel.Engine, i int) {
	copy(kernel.Row(op.out.data, i), kernel.Row(op.a.data, i))
	e.Axpy(kernel.Row(op.out.data, i), kernel.Row(op.b.data, i), 1)
}

func (op *sum) backward(t *Tape) { t.backwardRows(op, op.out, op.a, op.b) }

func (op *sum) backwardRow(e *kernel.Engine, i int) {
	e.Axpy(kernel.Row(op.a.grad, i), kernel.Row(op.out.grad, i), 1)
	e.Axpy(kernel.Row(op.b.grad, i), kernel.Row(op.out.grad, i), 1)
}

type tanh struct {
	x, out *tensor
}

// Tanh implements Ops.
func (t *Tape) Tanh(x Value) Value {
	in := t.whole(t.at(x))
	v, out := t.result(in.data.Rows, in.data.Cols)
	op := t.tanhs.put(tanh{in, out})
	t.forwardRows(op, out.data.Rows)
	t.record(op)
	return v
}

func (op *tanh) forwardRow(e *kernel.Engine, i int) {
	e.Tanh(kernel.Row(op.out.data, i), kernel.Row(op.x.data, i))
}

func (op *tanh) backward(t *Tape) { t.backwardRows(op, op.out, op.x) }

func (op *tanh) backwardRow(e *kernel.Engine, i int) {
	e.TanhBack(kernel.Row(op.x.grad, i), kernel.Row(op.out.grad, i), kernel.Row(op.out.data, i))
}

// dropout stores no mask: the kernel draws the same one again from the same counter.
type dropout struct {
	x, out *tensor
	rate   float32
	first  uint32
}

// Dropout implements Ops.
func (t *Tape) Dropout(x Value) Value {
	if t.pass.Dropout == 0 {
		return x
	}
	in := t.whole(t.at(x))
	v, out := t.result(in.data.Rows, in.data.Cols)
	op := t.dropouts.put(dropout{in, out, t.pass.Dropout, t.pass.Seed + t.drawn})
	t.drawn += uint32(in.data.Rows * in.data.Cols)
	t.forwardRows(op, out.data.Rows)
	t.record(op)
	return v
}

func (op *dropout) addRow(e *kernel.Engine, dst, src kernel.Matrix, i int) {
	e.Dropout(kernel.Row(dst, i), kernel.Row(src, i), op.rate, op.first+uint32(i*dst.Cols))
}

func (op *dropout) forwardRow(e *kernel.Engine, i int) {
	clear(kernel.Row(op.out.data, i))
	op.addRow(e, op.out.data, op.x.data, i)
}

func (op *dropout) backward(t *Tape) { t.backwardRows(op, op.out, op.x) }

func (op *dropout) backwardRow(e *kernel.Engine, i int) { op.addRow(e, op.x.grad, op.out.grad, i) }
