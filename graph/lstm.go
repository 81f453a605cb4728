package graph

import "nmtx/internal/kernel"

// cell is the part of an LSTM step that follows the product. The gates' sums, their activations
// and their gradients take turns in the same memory.
type cell struct {
	gates, before, h, c *tensor
}

// LSTMCell implements Ops.
func (t *Tape) LSTMCell(x Value, before State, layer Dense) State {
	gates := t.at(t.Linear(t.Concat(x, before.H), layer))
	gates.grad = gates.data
	rows, size := gates.data.Rows, gates.data.Cols/4
	op := t.cells.put(cell{gates: gates, before: t.whole(t.at(before.C))})
	var after State
	after.H, op.h = t.result(rows, size)
	after.C, op.c = t.result(rows, size)
	t.forwardRows(op, rows)
	t.record(op)
	return after
}

func (op *cell) forwardRow(e *kernel.Engine, i int) {
	e.LSTM(kernel.Row(op.h.data, i), kernel.Row(op.c.data, i), kernel.Row(op.gates.data, i), kernel.Row(op.before.data, i))
}

func (op *cell) backward(t *Tape) {
	t.backwardRows(op, op.h, op.c, op.before)
	t.memory.recycle(op.c.grad)
}

func (op *cell) backwardRow(e *kernel.Engine, i int) {
	e.LSTMBack(kernel.Row(op.before.grad, i), kernel.Row(op.gates.data, i),
		kernel.Row(op.h.grad, i), kernel.Row(op.c.grad, i), kernel.Row(op.c.data, i), kernel.Row(op.before.data, i))
}
