package export

import (
	"math"

	"nmtx/graph"
	"nmtx/internal/kernel"
	"nmtx/internal/onnx"
)

// A Transformer's activations have no known bounds. So in int8 each row gets a scale of its own, which the graph
// computes. One scale for the whole tensor would make a line's translation depend on its batch.

// pending is a value whose last steps are put off, since quantizing it does them for nothing.
type pending struct {
	raw string // [rows, cols]
	// rowScales is [rows, 1] and positive, and multiplies raw. Empty: nothing does.
	rowScales string
	// rectify replaces what is negative by zero.
	rectify bool
}

// asPending returns a value that has a name or is pending.
func (v *value) asPending() *pending {
	if v.pending != nil {
		return v.pending
	}
	return &pending{raw: v.name}
}

// settle takes the steps that were put off.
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

// rowBytes is a matrix that stands for (bytes − zero) · scales.
type rowBytes struct {
	bytes  string // [rows, cols]
	zero   string // a scalar
	scales string // [rows, 1]
}

// leastMagnitude keeps the step of a row of zeros positive.
const leastMagnitude = 1e-10

// quantizeRows returns v in bytes. A rectified row uses all 256 values, and the saturation at zero is its ReLU.
func (e *emitter) quantizeRows(v *value) *rowBytes {
	if v.rowBytes != nil {
		return v.rowBytes
	}
	p := v.asPending()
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
	q := &rowBytes{zero: e.Constant(onnx.NewTensor([]uint8{zero})), scales: step}
	var zeros string // left out, they are 0
	if zero != 0 {
		if e.zeroPoints[v.scope] == "" {
			e.zeroPoints[v.scope] = e.Op("Expand", q.zero, e.Size(p.raw, 0))
		}
		zeros = e.zeroPoints[v.scope]
	}
	q.bytes = e.With("QuantizeLinear", attrs{"axis": 0}, p.raw, e.Flat(step), zeros)
	if p.rowScales != "" {
		q.scales = e.Op("Mul", step, p.rowScales)
	}
	v.rowBytes = q
	return q
}

// rawProduct multiplies by integer weights, [cols, outputs], with a scale for each output, and adds bias unless
// that is "". The result still lacks the scales of x's rows.
func (e *emitter) rawProduct(x *rowBytes, integers, scales, bias string) string {
	if !e.standard {
		return e.MicrosoftOp("MatMulIntegerToFloat", nil, x.bytes, integers, e.Float(1), scales, x.zero, "", bias)
	}
	product := e.Op("Mul", e.Cast(e.Op("MatMulInteger", x.bytes, integers, x.zero), onnx.Float), scales)
	if bias != "" {
		product = e.Op("Add", product, bias)
	}
	return product
}

// pairLevels bounds the sum of two neighbouring weights of one sign. CPUs without VNNI add their products with
// two bytes in 16 bits, with saturation: 255·128 < 32768. That leaves a lone large weight all of its 8 bits.
const pairLevels = 128

// quantizePairs quantizes each row of a weight as finely as pairLevels allows, and pads it with rows of zeros.
// Unless offsets is nil, it holds less than half a step for each column, which is added before rounding.
func quantizePairs(weight kernel.Matrix, rows int, offsets []float32) quantized {
	q := quantized{rows: rows, cols: weight.Cols, data: make([]int8, rows*weight.Cols), scales: make([]float32, rows)}
	for i := range weight.Rows {
		row := kernel.Row(weight, i)
		var largest, largestPair float32
		for j, w := range row {
			largest = max(largest, magnitude(w))
			if j%2 == 1 {
				largestPair = max(largestPair, magnitude(row[j-1]+w))
			}
		}
		// Rounding may add 1 to the sum of a pair.
		q.scales[i] = max(stepFor(largest, levels), stepFor(largestPair, pairLevels-1))
		for j, w := range row {
			if offsets != nil {
				w += offsets[j] * q.scales[i]
			}
			q.data[i*q.cols+j] = int8(divide(w, q.scales[i]))
		}
	}
	return q
}

// storedTable is an embedding or an output weight in the file, padded to whole blocks of words.
type storedTable struct {
	rows   string // [tokens, cols], in int8 or float32
	scales string // [tokens]; in int8 only
}

// tableKey tells the tables of one file from those of another, since Split writes two.
type tableKey struct {
	file  *onnx.Graph
	param *graph.Param
}

// table stores a parameter once, however many embeddings and output layers share it.
func (e *emitter) table(p *graph.Param) storedTable {
	key := tableKey{e.Outermost().Graph, p}
	stored, ok := e.tables[key]
	if ok {
		return stored
	}
	rows := paddedWords(p.Rows)
	if e.int8 {
		var q quantized
		if e.splits(p) {
			q = e.outliers.quantize(rows)
		} else {
			q = quantizePairs(p.General, rows, nil)
		}
		stored.rows = e.Weights(p.Name, onnx.NewTensor(q.data, rows, q.cols))
		stored.scales = e.Weights(p.Name+".scale", q.scaleTensor())
	} else {
		data := make([]float32, rows*p.Cols)
		copy(data, p.Data)
		stored.rows = e.Weights(p.Name, onnx.NewTensor(data, rows, p.Cols))
	}
	e.tables[key] = stored
	return stored
}
