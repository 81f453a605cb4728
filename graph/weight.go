package graph

import "nmtx/internal/kernel"

// weightBlock is the columns of a weight that multiply one input: all of them, unless the input is a concatenation.
type weightBlock struct {
	gradient    *Gradient     // of the whole weight
	firstColumn int           // in the whole weight
	weight      kernel.Matrix // [outputs, columns]
	// A block that is used many times in a pass caches the packed right operands of its products: its transpose
	// for the forward pass, and itself for the backward pass.
	packed  [2]kernel.Packed // by direction
	current [2]bool          // the weight has not changed since it was packed
	// For each product whose share of the weight's gradient is deferred: its input x, [rows, columns], and the
	// gradient dy of its output, [rows, outputs].
	inputs, outputGrads []kernel.Matrix
	written             bool // this pass has overwritten the gradient, so further products add to it
}

// direction tells the forward pass from the backward pass.
type direction int

const forwards, backwards direction = 0, 1

// weightBlock returns the block of a weight that has cols columns and starts at firstColumn.
func (t *Tape) weightBlock(weight *Param, firstColumn, cols int) *weightBlock {
	g := t.Gradient(weight)
	for _, block := range g.blocks {
		if block.firstColumn == firstColumn && block.weight.Cols == cols {
			return block
		}
		if block.firstColumn < firstColumn+cols && firstColumn < block.firstColumn+block.weight.Cols {
			panic("graph: the inputs of " + weight.Name + " are cut in two different ways")
		}
	}
	block := &weightBlock{gradient: g, firstColumn: firstColumn, weight: columnsOf(weight.General, firstColumn, cols)}
	g.blocks = append(g.blocks, block)
	return block
}

// reset starts a pass. The packed operands of a frozen weight stay valid.
func (w *weightBlock) reset() {
	if !w.gradient.frozen {
		clear(w.current[:])
	}
	w.written = false
}

// operand returns the block packed for the forward pass, which transposes it, or for the backward pass. If keep is
// set it serves the rest of the pass, and otherwise only the next product.
func (w *weightBlock) operand(t *Tape, way direction, keep bool) *kernel.Packed {
	packed := &w.packed[way]
	if w.current[way] {
		return packed
	}
	w.current[way] = keep
	if !keep {
		packed = &t.sharedPacking
	}
	if way == forwards {
		t.engine.PackTransposed(packed, t.bf16, w.weight)
	} else {
		t.engine.Pack(packed, t.bf16, w.weight)
	}
	return packed
}

// backward propagates dy, the gradient of x·blockᵀ, to x and to the weight. In a pass with recurrent steps, x and
// dy must stay valid until accumulate is called.
func (w *weightBlock) backward(t *Tape, x *tensor, dy kernel.Matrix) {
	usedAgain := t.mode == recurrentSteps
	if x.needsGrad {
		operand := w.operand(t, backwards, usedAgain)
		if t.allocateGrad(x) {
			t.engine.Mul(x.grad, dy, operand, nil)
		} else {
			t.engine.AddMul(x.grad, dy, operand)
		}
	}
	w.deferGradient(x.data, dy)
	if !usedAgain {
		w.accumulate(t)
	}
}

// deferGradient queues dyᵀ·x to be added to the gradient, unless the weight is frozen.
func (w *weightBlock) deferGradient(x, dy kernel.Matrix) {
	if !w.gradient.frozen {
		first := w.gradient.frozenRows
		w.inputs = append(w.inputs, x)
		w.outputGrads = append(w.outputGrads, columnsOf(dy, first, dy.Cols-first))
	}
}

// accumulate adds the queued terms to the gradient, all in one product.
func (w *weightBlock) accumulate(t *Tape) {
	if w.gradient.frozen {
		return
	}
	first := w.gradient.frozenRows
	grad := kernel.View(w.gradient.matrix(), first, w.weight.Rows-first, w.firstColumn, w.weight.Cols)
	switch {
	case len(w.inputs) > 0:
		t.engine.Outer(grad, w.outputGrads, w.inputs, w.written, t.bf16)
	case !w.written: // unused, like an LSTM's recurrent weights when every sentence is one token
		for i := range grad.Rows {
			clear(kernel.Row(grad, i))
		}
	}
	w.inputs = w.inputs[:0]
	w.outputGrads = w.outputGrads[:0]
	w.written = true
}
