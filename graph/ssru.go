package graph

import "nmtx/internal/kernel"

// ssru is the recurrence of the Simpler Simple Recurrent Unit (Kim et al. 2019):
//
//	f = sigmoid(forget logits);  c = f·c′ + (1 − f)·x;  result = relu(c)
//
// where c′ is the cell of the token before. It is a rowwise operation whose "rows" are the sentences.
type ssru struct {
	gates, out *tensor       // [tokens, 2·dim] and [tokens, dim]
	forget     kernel.Matrix // f, [tokens, dim]
	cells      kernel.Matrix // c, [tokens, dim]
	// carried has a row for each sentence of the batch: its latest cell in the forward pass, and the gradient of
	// that cell in the backward pass. Both start as zeros.
	carried kernel.Matrix
}

// SSRU implements Ops.
func (t *Tape) SSRU(gates Value) Value {
	in := t.materialize(t.at(gates))
	if in.sequence == nil || in.data.Cols%2 != 0 {
		panic("graph: SSRU needs an even number of columns that come from Sequences or NextTokens")
	}
	dim := in.data.Cols / 2
	v, out := t.result(in, dim)
	op := newOperation(t, ssru{
		gates:  in,
		out:    out,
		forget: t.arena.matrix(in.data.Rows, dim),
		cells:  t.arena.matrix(in.data.Rows, dim),
	})
	if t.mode == tokenByToken {
		op.carried = t.nextCells(dim)
	} else {
		op.carried = t.arena.zeros(len(in.sequence.spans), dim)
	}
	t.forwardRows(op, len(in.sequence.spans))
	t.record(op, out)
	return v
}

// halves returns the candidate x and the forget logits in row i of the gates, or of their gradient.
func halves(gates kernel.Matrix, i int) (x, forgetLogits []float32) {
	row := kernel.Row(gates, i)
	return row[:len(row)/2], row[len(row)/2:]
}

func (op *ssru) forwardRow(e *kernel.Engine, index int) {
	s := op.gates.sequence.spans[index]
	c := kernel.Row(op.carried, s.sentence)
	for i := s.first; i < s.first+s.rows; i++ {
		x, logits := halves(op.gates.data, i)
		// sigmoid(z) = (1 + tanh(z/2))/2
		f := kernel.Row(op.forget, i)
		e.Affine(f, logits, 0.5, 0)
		e.Tanh(f, f)
		e.Affine(f, f, 0.5, 0.5)
		// c = x + f·(c′ − x)
		e.Axpy(c, x, -1)
		e.MulAffine(c, f, 0, 1)
		e.Axpy(c, x, 1)
		copy(kernel.Row(op.cells, i), c)
		e.ReLU(op.out.row(i), c)
	}
}

func (op *ssru) backward(t *Tape) {
	t.grad(op.gates)
	t.grad(op.out)
	clear(op.carried.Data)
	t.backwardRows(op, len(op.gates.sequence.spans))
	for _, m := range [...]kernel.Matrix{op.out.grad, op.forget, op.cells, op.carried} {
		t.arena.recycle(m)
	}
}

// backwardRow goes through a sentence from its end. It overwrites the saved f and c.
func (op *ssru) backwardRow(e *kernel.Engine, index int) {
	s := op.gates.sequence.spans[index]
	dc := kernel.Row(op.carried, s.sentence)
	for i := s.first + s.rows - 1; i >= s.first; i-- {
		x, _ := halves(op.gates.data, i)
		dx, dLogits := halves(op.gates.grad, i)
		f, c := kernel.Row(op.forget, i), kernel.Row(op.cells, i)
		e.ReLUBack(dc, op.out.gradRow(i), c)

		dPrevious := f // f·dc
		e.MulAffine(dPrevious, dc, 0, 1)
		e.Axpy(dc, dPrevious, -1) // (1 − f)·dc
		e.Axpy(dx, dc, 1)
		// The logits' gradient is dc·f·(1 − f)·(c′ − x), and f·(c′ − x) = c − x.
		e.Axpy(c, x, -1)
		e.AddProduct(dLogits, dc, c)
		copy(dc, dPrevious)
	}
}
