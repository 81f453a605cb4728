package graph

import (
	"math"

	"nmtx/internal/kernel"
)

// ZerosLike implements Ops.
func (t *Tape) ZerosLike(x Value) Value {
	like := t.at(x)
	v, _ := t.add(tensor{data: t.arena.zeros(like.data.Rows, like.data.Cols), sequence: like.sequence})
	return v
}

// unaryOperands are the input of an elementwise operation and its result, which have one shape.
type unaryOperands struct {
	x, out *tensor
}

func (t *Tape) unary(x Value) (Value, unaryOperands) {
	in := t.materialize(t.at(x))
	v, out := t.result(in, in.data.Cols)
	return v, unaryOperands{in, out}
}

// binaryOperands are the two inputs of an elementwise operation and its result, which all have one shape.
type binaryOperands struct {
	a, b, out *tensor
}

func (t *Tape) binary(a, b Value) (Value, binaryOperands) {
	second := t.materialize(t.at(b))
	v, first := t.unary(a)
	first.out.needsGrad = first.x.needsGrad || second.needsGrad
	return v, binaryOperands{first.x, second, first.out}
}

type sum struct {
	binaryOperands
	sharesGrad bool // a's gradient is the result's own matrix, so there is nothing to add to it
}

// Add implements Ops.
func (t *Tape) Add(a, b Value) Value {
	v, values := t.binary(a, b)
	t.apply(newOperation(t, sum{binaryOperands: values}), values.out)
	return v
}

func (op *sum) forwardRow(e *kernel.Engine, i int) {
	copy(op.out.row(i), op.a.row(i))
	e.Axpy(op.out.row(i), op.b.row(i), 1)
}

func (op *sum) backward(t *Tape) {
	op.sharesGrad = op.a.grad.Data == nil && op.a != op.b
	if !op.sharesGrad {
		t.backwardFrom(op, op.out, op.a, op.b)
		return
	}
	op.a.grad = t.grad(op.out)
	t.backwardRows(op, op.out.data.Rows, op.b)
}

func (op *sum) backwardRow(e *kernel.Engine, i int) {
	if !op.sharesGrad {
		e.Axpy(op.a.gradRow(i), op.out.gradRow(i), 1)
	}
	e.Axpy(op.b.gradRow(i), op.out.gradRow(i), 1)
}

type product struct{ binaryOperands }

// Mul implements Ops.
func (t *Tape) Mul(a, b Value) Value {
	v, values := t.binary(a, b)
	t.apply(newOperation(t, product{values}), values.out)
	return v
}

func (op *product) forwardRow(e *kernel.Engine, i int) {
	clear(op.out.row(i))
	e.AddProduct(op.out.row(i), op.a.row(i), op.b.row(i))
}

func (op *product) backward(t *Tape) { t.backwardFrom(op, op.out, op.a, op.b) }

func (op *product) backwardRow(e *kernel.Engine, i int) {
	e.AddProduct(op.a.gradRow(i), op.out.gradRow(i), op.b.row(i))
	e.AddProduct(op.b.gradRow(i), op.out.gradRow(i), op.a.row(i))
}

type scaling struct {
	unaryOperands
	factor float32
}

// Scale implements Ops.
func (t *Tape) Scale(x Value, factor float32) Value {
	v, values := t.unary(x)
	t.apply(newOperation(t, scaling{values, factor}), values.out)
	return v
}

func (op *scaling) forwardRow(e *kernel.Engine, i int) {
	e.Affine(op.out.row(i), op.x.row(i), op.factor, 0)
}

func (op *scaling) backward(t *Tape) { t.backwardFrom(op, op.out, op.x) }

func (op *scaling) backwardRow(e *kernel.Engine, i int) {
	e.Axpy(op.x.gradRow(i), op.out.gradRow(i), op.factor)
}

type tanh struct{ unaryOperands }

// Tanh implements Ops.
func (t *Tape) Tanh(x Value) Value {
	v, values := t.unary(x)
	t.apply(newOperation(t, tanh{values}), values.out)
	return v
}

func (op *tanh) forwardRow(e *kernel.Engine, i int) { e.Tanh(op.out.row(i), op.x.row(i)) }

func (op *tanh) backward(t *Tape) { t.backwardFrom(op, op.out, op.x) }

func (op *tanh) backwardRow(e *kernel.Engine, i int) {
	e.TanhBack(op.x.gradRow(i), op.out.gradRow(i), op.out.row(i))
}

// activation is ReLU, or else x·sigmoid(linear·x + cubic·x³). That is Swish and, since
// (1 + tanh(u))/2 = sigmoid(2u), also GELU.
type activation struct {
	unaryOperands
	relu          bool
	linear, cubic float32
}

// Activate implements Ops.
func (t *Tape) Activate(x Value, f Activation) Value {
	v, values := t.unary(x)
	op := newOperation(t, activation{unaryOperands: values})
	switch f {
	case ReLU:
		op.relu = true
	case Swish:
		op.linear = 1
	case GELU:
		op.linear = 2 * math.Sqrt2 / math.SqrtPi
		op.cubic = 0.044715 * op.linear
	default:
		panic("graph: unknown activation " + string(f))
	}
	op.x.savedForBackward = op.x.savedForBackward || !op.relu
	t.apply(op, op.out)
	return v
}

func (op *activation) forwardRow(e *kernel.Engine, i int) {
	if op.relu {
		e.ReLU(op.out.row(i), op.x.row(i))
	} else {
		e.Swish(op.out.row(i), op.x.row(i), op.linear, op.cubic)
	}
}

func (op *activation) backward(t *Tape) { t.backwardFrom(op, op.out, op.x) }

func (op *activation) backwardRow(e *kernel.Engine, i int) {
	if op.relu {
		e.ReLUBack(op.x.gradRow(i), op.out.gradRow(i), op.out.row(i)) // the result is positive just where x is
	} else {
		e.SwishBack(op.x.gradRow(i), op.out.gradRow(i), op.x.row(i), op.linear, op.cubic)
	}
}

// dropout stores no mask: the kernel draws the same one again from the same counters.
type dropout struct {
	unaryOperands
	rate         float32
	firstCounter uint32 // the random generator's counter for the first element
}

// Dropout implements Ops.
func (t *Tape) Dropout(x Value) Value {
	if t.pass.Dropout == 0 {
		return x
	}
	v, values := t.unary(x)
	op := newOperation(t, dropout{values, t.pass.Dropout, t.pass.Seed + t.randomDrawn})
	t.randomDrawn += uint32(op.x.data.Rows * op.x.data.Cols)
	t.apply(op, op.out)
	return v
}

// addKept adds to dst the elements of src that the mask of row i keeps, scaled up.
func (op *dropout) addKept(e *kernel.Engine, dst, src []float32, i int) {
	e.Dropout(dst, src, op.rate, op.firstCounter+uint32(i*len(dst)))
}

func (op *dropout) forwardRow(e *kernel.Engine, i int) {
	clear(op.out.row(i))
	op.addKept(e, op.out.row(i), op.x.row(i), i)
}

func (op *dropout) backward(t *Tape) { t.backwardFrom(op, op.out, op.x) }

func (op *dropout) backwardRow(e *kernel.Engine, i int) {
	op.addKept(e, op.x.gradRow(i), op.out.gradRow(i), i)
}
