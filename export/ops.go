package export

import (
	"math"
	"slices"

	"nmtx/graph"
)

// These types describe the operations that the emitter can fuse. value.op holds one of them.
type (
	addOp struct{}
	// concatOp has as its operands all the parts, none of which is a concatenation.
	concatOp struct{}
	// gatherOp selects the rows of its operand that the tensor index lists. A row may be listed several times.
	gatherOp    struct{ index string }
	scaleOp     struct{ factor float32 }
	activateOp  struct{ graph.Activation }
	normalizeOp struct{ graph.Norm }
	linearOp    struct{ graph.Dense }
	embedOp     struct{ table *graph.Param }
	sinusoidsOp struct{ frequencies []float64 }
	ssruOp      struct{}
)

// tanh lets graph.Ops.Tanh be fused like the other activations.
const tanh graph.Activation = "tanh"

// elementwise adds an operation whose result has the shape of its first operand.
func (e *emitter) elementwise(op any, write func(args []string) string, args ...graph.Value) graph.Value {
	var operands []*value
	for _, arg := range args {
		operands = append(operands, e.values[arg])
	}
	return e.add(e.operation(op, operands[0].cols, write, operands...))
}

func (e *emitter) Add(a, b graph.Value) graph.Value {
	return e.elementwise(addOp{}, func(x []string) string { return e.Op("Add", x...) }, a, b)
}

func (e *emitter) Mul(a, b graph.Value) graph.Value {
	return e.elementwise(nil, func(x []string) string { return e.Op("Mul", x...) }, a, b)
}

func (e *emitter) Scale(x graph.Value, factor float32) graph.Value {
	return e.elementwise(scaleOp{factor}, func(x []string) string { return e.Op("Mul", x[0], e.Float(factor)) }, x)
}

func (e *emitter) ZerosLike(x graph.Value) graph.Value {
	return e.elementwise(nil, func(x []string) string { return e.Fill(e.Float(0), x[0]) }, x)
}

func (e *emitter) Dropout(x graph.Value) graph.Value { return x }

func (e *emitter) Tanh(x graph.Value) graph.Value { return e.Activate(x, tanh) }

func (e *emitter) Activate(x graph.Value, f graph.Activation) graph.Value {
	write := func(x []string) string { return e.settle(e.activate(deferred{raw: x[0]}, f)) }
	return e.elementwise(activateOp{f}, write, x)
}

// activate applies f, or nothing if f is "".
func (e *emitter) activate(x deferred, f graph.Activation) deferred {
	if f == "" || f == graph.ReLU {
		x.relu = f == graph.ReLU
		return x
	}
	input := e.settle(x)
	argument := input
	switch f {
	case tanh:
		return deferred{raw: e.Op("Tanh", input)}
	case graph.GELU:
		// (1 + tanh(z)) / 2 is sigmoid(2z).
		factor := float32(2 * math.Sqrt(2/math.Pi))
		square := e.Op("Mul", input, input)
		argument = e.Op("Mul", input, e.Op("Add", e.Op("Mul", square, e.Float(0.044715*factor)), e.Float(factor)))
	}
	return deferred{raw: e.Op("Mul", input, e.Op("Sigmoid", argument))}
}

func (e *emitter) Normalize(x graph.Value, norm graph.Norm) graph.Value {
	return e.elementwise(normalizeOp{norm}, func(x []string) string { return e.settle(e.normalize(x[0], norm)) }, x)
}

// normalize applies a norm, or nothing if the norm has no gain.
func (e *emitter) normalize(x string, norm graph.Norm) deferred {
	gain, bias := e.vector(norm.Gain), e.vector(norm.Bias)
	switch {
	case gain == "":
		return deferred{raw: x}
	case bias != "":
		return deferred{raw: e.With("LayerNormalization", attrs{"epsilon": norm.Epsilon}, x, gain, bias)}
	}
	// ReduceSumSquare would be shorter, but ONNX Runtime has no vector loop for it.
	meanSquare := e.With("ReduceMean", attrs{"axes": []int{1}}, e.Op("Mul", x, x))
	inverse := e.Op("Div", e.Float(1), e.Op("Sqrt", e.Op("Add", meanSquare, e.Float(norm.Epsilon))))
	return deferred{raw: e.Op("Mul", x, gain), rowScales: inverse}
}

// normKind returns the attribute that tells a fused operator the kind of a norm: 0 for none, 1 for RMS
// normalization and 2 for layer normalization.
func normKind(norm graph.Norm) int {
	switch {
	case norm.Gain == nil:
		return 0
	case norm.Bias == nil:
		return 1
	}
	return 2
}

func (e *emitter) Concat(a, b graph.Value) graph.Value {
	return e.add(e.concat(slices.Concat(e.values[a].parts(), e.values[b].parts())))
}

func (e *emitter) concat(parts []*value) *value {
	if len(parts) == 1 {
		return parts[0]
	}
	cols := 0
	for _, part := range parts {
		cols += part.cols
	}
	return e.operation(concatOp{}, cols, func(x []string) string { return e.Join(1, x...) }, parts...)
}

// parts returns the operands of a concatenation, or else v alone.
func (v *value) parts() []*value {
	if _, ok := v.op.(concatOp); ok {
		return v.args
	}
	return []*value{v}
}

// gather returns the rows of distinct that index lists. With no index it returns distinct.
func (e *emitter) gather(distinct *value, index string) *value {
	if index == "" {
		return distinct
	}
	write := func(x []string) string { return e.Op("Gather", x[0], index) }
	return e.operation(gatherOp{index}, distinct.cols, write, distinct)
}

// distinctRows returns the operand and the index of a gather, so that a row-wise operation can run on the fewer,
// distinct rows. For any other value it returns v and "".
func (v *value) distinctRows() (distinct *value, index string) {
	if op, ok := v.op.(gatherOp); ok {
		return v.args[0], op.index
	}
	return v, ""
}
