package graph

import "nmtx/internal/kernel"

// weightPart is the columns of a weight that multiply one input: all of them, unless the input is a concatenation.
type weightPart struct {
	gradient    *Gradient     // of the whole weight
	firstColumn int           // in the whole weight
	weight      kernel.Matrix // [outputs, columns]
	// A part that is used many times in a pass keeps the right operands of its products: its transpose for
	// the forward pass, and itself for the backward pass.
	transposed, plain keptOperand
	// The uses that are not yet in the gradient: each one's input, and the gradient of its output.
	inputs, outputGrads []kernel.Matrix
	written             bool // the gradient is of this pass, so that further uses add to it
}

// keptOperand is a weight that stays packed for a pass.
type keptOperand struct {
	packed  kernel.Packed
	current bool // it was packed in this pass
}

// weightPart returns the part of a weight that has cols columns and starts at firstColumn.
func (t *Tape) weightPart(weight *Param, firstColumn, cols int) *weightPart {
	g := t.Gradient(weight)
	for _, part := range g.parts {
		if part.firstColumn == firstColumn && part.weight.Cols == cols {
			return part
		}
		if part.firstColumn < firstColumn+cols && firstColumn < part.firstColumn+part.weight.Cols {
			panic("graph: the inputs of " + weight.Name + " are cut in two different ways")
		}
	}
	part := &weightPart{gradient: g, firstColumn: firstColumn, weight: columnsOf(weight.General, firstColumn, cols)}
	g.parts = append(g.parts, part)
	return part
}

func (w *weightPart) reset() {
	w.transposed.current = false
	w.plain.current = false
	w.written = false
}

// forwardOperand returns the part's transpose, packed. If keep is set it serves the rest of the pass,
// and otherwise only the next product.
func (w *weightPart) forwardOperand(t *Tape, keep bool) *kernel.Packed {
	packed, current := w.transposed.claim(t, keep)
	if !current {
		t.engine.PackTransposed(packed, t.bf16, w.weight)
	}
	return packed
}

// backwardOperand is forwardOperand for the part as it is.
func (w *weightPart) backwardOperand(t *Tape, keep bool) *kernel.Packed {
	packed, current := w.plain.claim(t, keep)
	if !current {
		t.engine.Pack(packed, t.bf16, w.weight)
	}
	return packed
}

// claim returns the place for an operand, and whether the operand is there already. If not, the caller packs it.
func (k *keptOperand) claim(t *Tape, keep bool) (packed *kernel.Packed, current bool) {
	if k.current {
		return &k.packed, true
	}
	if !keep {
		return &t.sharedPacking, false
	}
	k.current = true
	return &k.packed, false
}

// backward takes dy, the gradient of x·partᵀ, to x and to the weight. In a pass with recurrent steps, x and dy
// must last until the weight's gradient is gathered.
func (w *weightPart) backward(t *Tape, x *tensor, dy kernel.Matrix) {
	usedAgain := t.mode == recurrentSteps
	if x.needsGrad {
		operand := w.backwardOperand(t, usedAgain)
		if t.allocateGrad(x) {
			t.engine.Mul(x.grad, dy, operand, nil)
		} else {
			t.engine.AddMul(x.grad, dy, operand)
		}
	}
	w.noteUse(x.data, dy)
	if !usedAgain {
		w.gather(t)
	}
}

// noteUse notes that dyᵀ·x belongs to the gradient, unless the weight is frozen.
func (w *weightPart) noteUse(x, dy kernel.Matrix) {
	if !w.gradient.frozen {
		first := w.gradient.frozenRows
		w.inputs = append(w.inputs, x)
		w.outputGrads = append(w.outputGrads, columnsOf(dy, first, dy.Cols-first))
	}
}

// gather adds the noted uses to the gradient, all in one product.
func (w *weightPart) gather(t *Tape) {
	if w.gradient.frozen {
		return
	}
	first := w.gradient.frozenRows
	grad := kernel.View(w.gradient.matrix(), first, w.weight.Rows-first, w.firstColumn, w.weight.Cols)
	switch {
	case len(w.inputs) > 0:
		t.engine.Outer(grad, w.outputGrads, w.inputs, w.written, t.bf16)
	case !w.written: // it had no use, as an LSTM's recurrent weights have none when every sentence is one token
		for i := range grad.Rows {
			clear(kernel.Row(grad, i))
		}
	}
	w.inputs = w.inputs[:0]
	w.outputGrads = w.outputGrads[:0]
	w.written = true
}
