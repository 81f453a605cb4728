package graph

import "nmtx/internal/kernel"

// cell is the part of an LSTM step that follows the product. One matrix holds in turn the gates'
// pre-activations, their activations, and the gradients of the pre-activations.
type cell struct {
	gates           *tensor // [rows, 4·size]
	previousC, h, c *tensor // [rows, size]
}

// LSTMCell implements Ops.
func (t *Tape) LSTMCell(x Value, before State, layer Dense) State {
	gates := t.at(t.Linear(t.Concat(x, before.H), layer))
	gates.grad = gates.data
	previousC := t.materialize(t.at(before.C))
	size := gates.data.Cols / 4
	hValue, h := t.result(gates, size)
	cValue, c := t.result(gates, size)
	h.needsGrad = gates.needsGrad || previousC.needsGrad
	c.needsGrad = h.needsGrad
	t.apply(newOperation(t, cell{gates: gates, previousC: previousC, h: h, c: c}), h)
	return State{H: hValue, C: cValue}
}

func (op *cell) forwardRow(e *kernel.Engine, i int) {
	e.LSTM(op.h.row(i), op.c.row(i), op.gates.row(i), op.previousC.row(i))
}

func (op *cell) backward(t *Tape) {
	t.backwardFrom(op, op.h, op.c, op.previousC)
	t.arena.recycle(op.c.grad)
}

func (op *cell) backwardRow(e *kernel.Engine, i int) {
	dh, dc := op.h.gradRow(i), op.c.gradRow(i)
	e.LSTMBack(op.previousC.gradRow(i), op.gates.row(i), dh, dc, op.c.row(i), op.previousC.row(i))
}
