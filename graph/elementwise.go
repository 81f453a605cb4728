package graph

import (
	"math"

	"nmtx/internal/kernel"
)

// elementwise is an operation whose inputs and result all have one shape.
type elementwise struct {
	function      function
	a, b, out     *tensor // b is nil if there is one input
	factor        float32 // of scaling; for dropout, the rate
	linear, cubic float32 // of swish
	firstCounter  uint32  // of dropout: the random generator's counter for the first element
	sharesGrad    bool    // of a sum: a's gradient is the result's own matrix, so there is nothing to add to it
}

// function says what an elementwise operation computes.
type function int

const (
	sum function = iota
	product
	scaling
	tanh
	relu
	swish   // x·sigmoid(linear·x + cubic·x³), which is also GELU, since (1 + tanh(u))/2 = sigmoid(2u)
	dropout // it stores no mask: the kernel draws the same one again from the same counters
)

// ZerosLike implements Ops.
func (t *Tape) ZerosLike(x Value) Value {
	like := t.at(x)
	v, _ := t.add(tensor{data: t.arena.zeros(like.data.Rows, like.data.Cols), sequence: like.sequence})
	return v
}

// Add implements Ops.
func (t *Tape) Add(a, b Value) Value {
	return t.applyTo(a, elementwise{function: sum, b: t.materialize(t.at(b))})
}

// Mul implements Ops.
func (t *Tape) Mul(a, b Value) Value {
	return t.applyTo(a, elementwise{function: product, b: t.materialize(t.at(b))})
}

// Scale implements Ops.
func (t *Tape) Scale(x Value, factor float32) Value {
	return t.applyTo(x, elementwise{function: scaling, factor: factor})
}

// Tanh implements Ops.
func (t *Tape) Tanh(x Value) Value { return t.applyTo(x, elementwise{function: tanh}) }

// Activate implements Ops.
func (t *Tape) Activate(x Value, f Activation) Value {
	switch f {
	case ReLU:
		return t.applyTo(x, elementwise{function: relu})
	case Swish:
		return t.applyTo(x, elementwise{function: swish, linear: 1})
	case GELU:
		linear := float32(2 * math.Sqrt2 / math.SqrtPi)
		return t.applyTo(x, elementwise{function: swish, linear: linear, cubic: 0.044715 * linear})
	}
	panic("graph: unknown activation " + string(f))
}

// Dropout implements Ops.
func (t *Tape) Dropout(x Value) Value {
	if t.pass.Dropout == 0 {
		return x
	}
	op := elementwise{function: dropout, factor: t.pass.Dropout, firstCounter: t.pass.Seed + t.randomDrawn}
	t.randomDrawn += uint32(t.at(x).data.Rows * t.at(x).data.Cols)
	return t.applyTo(x, op)
}

// applyTo gives op its first input and its result, and runs it.
func (t *Tape) applyTo(a Value, op elementwise) (v Value) {
	op.a = t.materialize(t.at(a))
	op.a.savedForBackward = op.a.savedForBackward || op.function == swish
	v, op.out = t.result(op.a, op.a.data.Cols)
	op.out.needsGrad = op.a.needsGrad || op.b != nil && op.b.needsGrad
	t.apply(newOperation(t, op), op.out)
	return v
}

func (op *elementwise) forwardRow(e *kernel.Engine, i int) {
	a, out := op.a.row(i), op.out.row(i)
	switch op.function {
	case sum:
		copy(out, a)
		e.Axpy(out, op.b.row(i), 1)
	case product:
		clear(out)
		e.AddProduct(out, a, op.b.row(i))
	case scaling:
		e.Affine(out, a, op.factor, 0)
	case tanh:
		e.Tanh(out, a)
	case relu:
		e.ReLU(out, a)
	case swish:
		e.Swish(out, a, op.linear, op.cubic)
	case dropout:
		clear(out)
		e.Dropout(out, a, op.factor, op.firstCounter+uint32(i*len(a)))
	}
}

func (op *elementwise) backward(t *Tape) {
	op.sharesGrad = op.function == sum && op.a.grad.Data == nil && op.a != op.b
	switch {
	case op.sharesGrad:
		op.a.grad = t.grad(op.out)
		t.backwardRows(op, op.out.data.Rows, op.b)
	case op.b != nil:
		t.backwardFrom(op, op.out, op.a, op.b)
	default:
		t.backwardFrom(op, op.out, op.a)
	}
}

func (op *elementwise) backwardRow(e *kernel.Engine, i int) {
	da, dOut := op.a.gradRow(i), op.out.gradRow(i)
	switch op.function {
	case sum:
		if !op.sharesGrad {
			e.Axpy(da, dOut, 1)
		}
		e.Axpy(op.b.gradRow(i), dOut, 1)
	case product:
		e.AddProduct(da, dOut, op.b.row(i))
		e.AddProduct(op.b.gradRow(i), dOut, op.a.row(i))
	case scaling:
		e.Axpy(da, dOut, op.factor)
	case tanh:
		e.TanhBack(da, dOut, op.out.row(i))
	case relu:
		e.ReLUBack(da, dOut, op.out.row(i)) // the result is positive just where the input is
	case swish:
		e.SwishBack(da, dOut, op.a.row(i), op.linear, op.cubic)
	case dropout:
		e.Dropout(da, dOut, op.factor, op.firstCounter+uint32(i*len(da)))
	}
}
