package graph

import "nmtx/internal/kernel"

// recurrent is one direction of a BiLSTM.
type recurrent struct {
	source            *layout
	layer             Dense
	x                 *tensor
	out, lastH, lastC *tensor // shared with the other direction
	direction         int     // 0 forward, 1 backward: which half of those is this one's
	size              int
	gates, c, dc      kernel.Matrix // sequences
	none, dNone       kernel.Matrix // by rank: the cell before a sentence's first step, and its gradient
	step              int           // the one whose rows are being run
}

// BiLSTM implements Ops.
func (t *Tape) BiLSTM(x, _ Value, forward, backward Dense) (Value, State) {
	in, size, sentences := t.whole(t.at(x)), forward.Weight.Rows/4, len(t.source.lengths)
	v, out := t.result(in.data.Rows, 2*size)
	h, lastH := t.result(sentences, 2*size)
	c, lastC := t.result(sentences, 2*size)
	for direction, layer := range [...]Dense{forward, backward} {
		op := t.recurrents.put(recurrent{
			source: &t.source, layer: layer, x: in, out: out, lastH: lastH, lastC: lastC, direction: direction, size: size,
			gates: t.memory.matrix(in.data.Rows, 4*size), c: t.memory.matrix(in.data.Rows, size), none: t.memory.zeros(sentences, size),
		})
		op.forward(t)
		t.record(op)
	}
	return v, State{H: h, C: c}
}

// half returns this direction's columns of a matrix that both directions fill.
func (op *recurrent) half(m kernel.Matrix) kernel.Matrix {
	return kernel.View(m, 0, m.Rows, op.direction*op.size, op.size)
}

// seek moves to the i-th step in this direction. It returns how many rows continue from the step before.
func (op *recurrent) seek(i int) (continuing int) {
	op.step = i
	if op.direction == 1 {
		op.step = op.source.steps() - 1 - i
	}
	return min(op.source.width(op.step), op.source.width(op.previous()))
}

func (op *recurrent) previous() int { return op.step - 1 + 2*op.direction }

// last returns the row of the sequence m at which this direction leaves a sentence.
func (op *recurrent) last(m kernel.Matrix, sentence int) []float32 {
	return op.source.word(m, sentence, (1-op.direction)*(op.source.lengths[sentence]-1))
}

// before returns the row of the sequence m that precedes row i of the current step, or else that of none.
func (op *recurrent) before(m, none kernel.Matrix, i int) []float32 {
	if i >= op.source.width(op.previous()) {
		return kernel.Row(none, i)
	}
	return kernel.Row(m, op.source.starts[op.previous()]+i)
}

func (op *recurrent) bands(t *Tape) (input, state *band) {
	return t.band(op.layer.Weight, 0, op.x.data.Cols), t.band(op.layer.Weight, op.x.data.Cols, op.size)
}

func (op *recurrent) forward(t *Tape) {
	l, h := op.source, op.half(op.out.data)
	input, state := op.bands(t)
	t.engine.Mul(op.gates, op.x.data, input.transposed(t), op.layer.Bias.Data)
	for i := range l.steps() {
		if n := op.seek(i); n > 0 {
			t.engine.AddMul(l.block(op.gates, op.step, n), l.block(h, op.previous(), n), state.transposed(t))
		}
		t.forwardRows(op, l.width(op.step))
	}
	for sentence := range l.lengths {
		copy(kernel.Row(op.half(op.lastH.data), sentence), op.last(h, sentence))
		copy(kernel.Row(op.half(op.lastC.data), sentence), op.last(op.c, sentence))
	}
}

func (op *recurrent) forwardRow(e *kernel.Engine, i int) {
	row := op.source.starts[op.step] + i
	e.LSTM(kernel.Row(op.half(op.out.data), row), kernel.Row(op.c, row), kernel.Row(op.gates, row), op.before(op.c, op.none, i))
}

func (op *recurrent) backward(t *Tape) {
	l, h, dh := op.source, op.half(op.out.data), op.half(t.grad(op.out))
	op.dc, op.dNone = t.memory.zeros(op.c.Rows, op.size), t.memory.zeros(op.none.Rows, op.size)
	for sentence := range l.lengths {
		t.engine.Axpy(op.last(dh, sentence), kernel.Row(op.half(t.grad(op.lastH)), sentence), 1)
		t.engine.Axpy(op.last(op.dc, sentence), kernel.Row(op.half(t.grad(op.lastC)), sentence), 1)
	}
	input, state := op.bands(t)
	for i := l.steps() - 1; i >= 0; i-- {
		n := op.seek(i)
		t.eachRow(op, l.width(op.step), true)
		if n > 0 {
			state.backward(t, l.block(dh, op.previous(), n), l.block(h, op.previous(), n), l.block(op.gates, op.step, n))
		}
	}
	input.backward(t, t.grad(op.x), op.x.data, op.gates)
	t.backwardBias(op.layer.Bias, op.gates)
	t.memory.recycle(op.dc)
	if op.direction == 0 { // the last of the two to go back
		t.memory.recycle(op.out.grad)
	}
}

func (op *recurrent) backwardRow(e *kernel.Engine, i int) {
	row := op.source.starts[op.step] + i
	e.LSTMBack(op.before(op.dc, op.dNone, i), kernel.Row(op.gates, row),
		kernel.Row(op.half(op.out.grad), row), kernel.Row(op.dc, row), kernel.Row(op.c, row), op.before(op.c, op.none, i))
}
