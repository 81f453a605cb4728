package graph

import "nmtx/internal/kernel"

// recurrent is one direction of a BiLSTM.
type recurrent struct {
	source   *stepLayout
	layer    Dense
	size     int  // of H and of C
	reversed bool // it reads each sentence from its last token to its first
	x        *tensor
	// Each direction fills half of the columns of these: out is [tokens, 2·size], the others [sentences, 2·size].
	out, lastH, lastC *tensor

	gates     kernel.Matrix // [tokens, 4·size]: pre-activations, then activations, then the pre-activations' gradients
	c, dc     kernel.Matrix // [tokens, size]: the cell after each token, and its gradient
	initialC  kernel.Matrix // [sentences, size]: zeros, the cell before a sentence's first token
	dInitialC kernel.Matrix // its gradient, which nothing reads
	step      int           // the current time step, whose rows forwardRow and backwardRow run
}

// BiLSTM implements Ops.
func (t *Tape) BiLSTM(x, _ Value, forward, backward Dense) (Value, State) {
	in := t.materialize(t.at(x))
	size := forward.Weight.Rows / 4
	sentences := len(t.steps.lengths)
	needsGrad := in.needsGrad || t.trainsLayer(forward) || t.trainsLayer(backward)
	v, out := t.add(tensor{data: t.arena.matrix(in.data.Rows, 2*size), needsGrad: needsGrad})
	h, lastH := t.add(tensor{data: t.arena.matrix(sentences, 2*size), needsGrad: needsGrad})
	c, lastC := t.add(tensor{data: t.arena.matrix(sentences, 2*size), needsGrad: needsGrad})
	for direction, layer := range [...]Dense{forward, backward} {
		op := newOperation(t, recurrent{
			source:   &t.steps,
			layer:    layer,
			size:     size,
			reversed: direction == 1,
			x:        in,
			out:      out,
			lastH:    lastH,
			lastC:    lastC,
			gates:    t.arena.matrix(in.data.Rows, 4*size),
			c:        t.arena.matrix(in.data.Rows, size),
			initialC: t.arena.zeros(sentences, size),
		})
		op.forward(t)
		t.record(op, out)
	}
	return v, State{H: h, C: c}
}

// half returns this direction's columns of a matrix that both directions fill.
func (op *recurrent) half(m kernel.Matrix) kernel.Matrix {
	if op.reversed {
		return columnsOf(m, op.size, op.size)
	}
	return columnsOf(m, 0, op.size)
}

// seek moves to the i-th step in this direction. It returns how many rows continue from the step before.
func (op *recurrent) seek(i int) (continuing int) {
	op.step = i
	if op.reversed {
		op.step = op.source.count() - 1 - i
	}
	return min(op.source.width(op.step), op.source.width(op.previousStep()))
}

// previousStep returns the step that this direction takes before the current one. It may lie outside the sequence.
func (op *recurrent) previousStep() int {
	if op.reversed {
		return op.step + 1
	}
	return op.step - 1
}

// lastRow returns the row of the sequence m for the token of a sentence that this direction reads last.
func (op *recurrent) lastRow(m kernel.Matrix, sentence int) []float32 {
	if op.reversed {
		return op.source.token(m, sentence, 0)
	}
	return op.source.token(m, sentence, op.source.lengths[sentence]-1)
}

// previousRow returns the row of the sequence m that precedes row i of the current step. If that row's
// sentence starts at this step, it returns row i of initial.
func (op *recurrent) previousRow(m, initial kernel.Matrix, i int) []float32 {
	if i >= op.source.width(op.previousStep()) {
		return kernel.Row(initial, i)
	}
	return kernel.Row(m, op.source.starts[op.previousStep()]+i)
}

// weightBlocks returns the columns of the weight that multiply the input, and those that multiply H.
func (op *recurrent) weightBlocks(t *Tape) (ofInput, ofState *weightBlock) {
	inputs := op.x.data.Cols
	return t.weightBlock(op.layer.Weight, 0, inputs), t.weightBlock(op.layer.Weight, inputs, op.size)
}

func (op *recurrent) forward(t *Tape) {
	l := op.source
	h := op.half(op.out.data)
	ofInput, ofState := op.weightBlocks(t)
	t.engine.Mul(op.gates, op.x.data, ofInput.operand(t, forwards, true), biasOf(op.layer))
	for i := range l.count() {
		continuing := op.seek(i)
		if continuing > 0 {
			previousH := l.stepRows(h, op.previousStep(), continuing)
			t.engine.AddMul(l.stepRows(op.gates, op.step, continuing), previousH, ofState.operand(t, forwards, true))
		}
		t.forwardRows(op, l.width(op.step))
	}
	for sentence := range l.lengths {
		copy(kernel.Row(op.half(op.lastH.data), sentence), op.lastRow(h, sentence))
		copy(kernel.Row(op.half(op.lastC.data), sentence), op.lastRow(op.c, sentence))
	}
}

func (op *recurrent) forwardRow(e *kernel.Engine, i int) {
	row := op.source.starts[op.step] + i
	h := kernel.Row(op.half(op.out.data), row)
	e.LSTM(h, kernel.Row(op.c, row), kernel.Row(op.gates, row), op.previousRow(op.c, op.initialC, i))
}

func (op *recurrent) backward(t *Tape) {
	l := op.source
	h, dh := op.half(op.out.data), op.half(t.grad(op.out))
	op.dc = t.arena.zeros(op.c.Rows, op.size)
	op.dInitialC = t.arena.zeros(op.initialC.Rows, op.size)
	for sentence := range l.lengths {
		t.engine.Axpy(op.lastRow(dh, sentence), kernel.Row(op.half(t.grad(op.lastH)), sentence), 1)
		t.engine.Axpy(op.lastRow(op.dc, sentence), kernel.Row(op.half(t.grad(op.lastC)), sentence), 1)
	}

	ofInput, ofState := op.weightBlocks(t)
	for i := l.count() - 1; i >= 0; i-- {
		continuing := op.seek(i)
		t.backwardRows(op, l.width(op.step))
		if continuing > 0 {
			dGates := l.stepRows(op.gates, op.step, continuing)
			t.engine.AddMul(l.stepRows(dh, op.previousStep(), continuing), dGates, ofState.operand(t, backwards, true))
			ofState.deferGradient(l.stepRows(h, op.previousStep(), continuing), dGates)
		}
	}
	ofInput.backward(t, op.x, op.gates)
	t.deferColumnSums(op.layer.Bias, op.gates)

	t.arena.recycle(op.dc)
	if !op.reversed { // the other direction was recorded later, so its backward pass has run
		t.arena.recycle(op.out.grad)
	}
}

func (op *recurrent) backwardRow(e *kernel.Engine, i int) {
	row := op.source.starts[op.step] + i
	dh := kernel.Row(op.half(op.out.grad), row)
	previousC := op.previousRow(op.c, op.initialC, i)
	dPreviousC := op.previousRow(op.dc, op.dInitialC, i)
	e.LSTMBack(dPreviousC, kernel.Row(op.gates, row), dh, kernel.Row(op.dc, row), kernel.Row(op.c, row), previousC)
}
