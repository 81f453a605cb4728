package export

import (
	"cmp"
	"math"

	"nmtx/graph"
	"nmtx/internal/kernel"
	"nmtx/internal/onnx"
)

// Linear multiplies the parts of x that have repeated rows before it repeats them.
func (e *emitter) Linear(x graph.Value, layer graph.Dense) graph.Value {
	defer e.enter(e.values[x])()
	result := value{cols: layer.Weight.Rows, scope: e.values[x].scope}
	bias := e.vector(layer.Bias)
	firstColumn := 0
	for parts := e.values[x].leaves(); len(parts) > 0; {
		// Adjacent parts whose rows are repeated alike share a product.
		index := parts[0].index
		var alike []*value
		for len(parts) > 0 && parts[0].index == index {
			alike = append(alike, cmp.Or(parts[0].distinct, parts[0]))
			parts = parts[1:]
		}
		input := joined(alike)
		term := e.product(input, columns(layer.Weight, firstColumn, input.cols), bias)
		if index != "" {
			term = &pending{raw: e.Op("Gather", e.settle(term), index)}
		}
		if result.pending != nil {
			term = &pending{raw: e.Op("Add", e.settle(result.pending), e.settle(term))}
		}
		result.pending = term
		firstColumn += input.cols
		bias = "" // only the first term has it
	}
	return e.add(result)
}

// columns copies some columns of p.
func columns(p *graph.Param, first, cols int) *graph.Param {
	part := &graph.Param{Name: p.Name, General: kernel.NewMatrix(p.Rows, cols)}
	for i := range p.Rows {
		copy(kernel.Row(part.General, i), kernel.Row(p.General, i)[first:])
	}
	return part
}

// packable returns a stored matrix in a form that ONNX Runtime packs for products once, as it loads the file. It does
// not do so for a tensor from two graphs further out; but it computes a Reshape of one then, and packs the result.
func (e *emitter) packable(stored string) string {
	if e.Builder == e.Outermost() || e.source == nil {
		return stored
	}
	return e.Reshape(stored, 0, -1)
}

// product returns x·weightᵀ, plus bias unless that is "".
func (e *emitter) product(x *value, weight *graph.Param, bias string) *pending {
	if !e.int8 {
		stored := e.Weights(weight.Name, onnx.NewTensor(weight.Data, weight.Rows, weight.Cols))
		return &pending{raw: e.With("Gemm", attrs{"transB": 1}, e.floats(x), e.packable(stored), bias)}
	}
	q := quantizePairs(weight.General, weight.Rows, nil)
	integers := e.packable(e.Weights(weight.Name, q.transposed()))
	return e.integerProduct(e.quantizeRows(x), integers, e.Weights(weight.Name+".scale", q.scaleTensor()), bias, true)
}

// integerProduct is rawProduct with the scales of x's rows. Unless exactBias is set, they may multiply the bias too.
func (e *emitter) integerProduct(x *rowBytes, integers, scales, bias string, exactBias bool) *pending {
	if bias == "" || x.scales == "" || !exactBias {
		return &pending{raw: e.rawProduct(x, integers, scales, bias), rowScales: x.scales}
	}
	return &pending{raw: e.Op("Add", e.Op("Mul", e.rawProduct(x, integers, scales, ""), x.scales), bias)}
}

// pending is a value whose ReLU and row scales are deferred, since quantizing applies them at no extra cost.
type pending struct {
	raw string // [rows, cols]
	// rowScales is [rows, 1] and positive, and multiplies raw. Empty: nothing does.
	rowScales string
	// rectify replaces what is negative by zero.
	rectify bool
}

// asPending returns any value in that form.
func (e *emitter) asPending(v *value) *pending {
	if v.pending != nil {
		return v.pending
	}
	return &pending{raw: e.floats(v)}
}

// settle applies the deferred ReLU and row scales.
func (e *emitter) settle(p *pending) string {
	x := p.raw
	if p.rectify {
		x = e.Op("Relu", x)
	}
	if p.rowScales != "" {
		x = e.Op("Mul", x, p.rowScales)
	}
	return x
}

// rowBytes is a matrix that stands for (bytes − zero) · step · scales.
type rowBytes struct {
	bytes  string // [rows, cols]
	zero   string // a scalar
	step   float32
	scales string // [rows, 1]; "" stands for ones
}

// leastMagnitude keeps the step of a row of zeros positive.
const leastMagnitude = 1e-10

// quantizeRows returns v in bytes. Unless v is bounded, each row gets a scale of its own: one scale for the whole
// tensor would make a line's translation depend on its batch. A rectified row uses all 256 values,
// and the saturation at zero is its ReLU.
func (e *emitter) quantizeRows(v *value) *rowBytes {
	if v.quantized != nil {
		return v.quantized
	}
	if v.bounded {
		step, zero := unitGrid(e.Builder, true)
		v.quantized = &rowBytes{bytes: e.Op("QuantizeLinear", e.floats(v), step, zero), zero: zero, step: 1.0 / levels}
		return v.quantized
	}
	p := e.asPending(v)
	magnitudes := p.raw
	var zero uint8
	steps := float32(math.MaxUint8)
	if !p.rectify {
		magnitudes = e.Op("Abs", p.raw)
		zero = zeroPoint
		steps = levels
	}
	largest := e.With("ReduceMax", attrs{"axes": []int{1}}, magnitudes)
	step := e.Op("Mul", e.Op("Max", largest, e.Float(leastMagnitude)), e.Float(1/steps))
	q := &rowBytes{zero: e.Constant(onnx.NewTensor([]uint8{zero})), step: 1, scales: step}
	var zeros string // left out, they are 0
	if zero != 0 {
		if e.zeroPoints[v.scope] == "" || e.source == nil { // without a source layout, products share rows
			e.zeroPoints[v.scope] = e.Op("Expand", q.zero, e.Size(p.raw, 0))
		}
		zeros = e.zeroPoints[v.scope]
	}
	q.bytes = e.With("QuantizeLinear", attrs{"axis": 0}, p.raw, e.Flat(step), zeros)
	if p.rowScales != "" {
		q.scales = e.Op("Mul", step, p.rowScales)
	}
	v.quantized = q
	return q
}

// rawProduct multiplies by integer weights, [cols, outputs], with a scale for each output, and adds bias unless
// that is "". The result still lacks the scales of x's rows.
func (e *emitter) rawProduct(x *rowBytes, integers, scales, bias string) string {
	if !e.standard {
		return e.MicrosoftOp("MatMulIntegerToFloat", nil, x.bytes, integers, e.Float(x.step), scales, x.zero, "", bias)
	}
	scales = e.Op("Mul", scales, e.Float(x.step))
	product := e.Op("Mul", e.Cast(e.Op("MatMulInteger", x.bytes, integers, x.zero), onnx.Float), scales)
	if bias != "" {
		product = e.Op("Add", product, bias)
	}
	return product
}
