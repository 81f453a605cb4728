package export

import (
	"math"
	"slices"

	"nmtx/internal/kernel"
	"nmtx/internal/onnx"
)

// An activation x whose column lies within ±bound is stored as the byte zeroPoint + levels·x/bound.
// The bounds are known from the model, so nothing is calibrated and no row affects another.
const (
	zeroPoint = 128
	levels    = 127
	// CPUs without VNNI add two products of a byte and a weight in 16 bits, with saturation.
	// Weights within ±64 cannot reach it: 2·255·64 < 32768.
	productLevels = 64
)

func magnitude(x float32) float32 { return max(x, -x) }

// divide rounds x/step, where a step of zero means that x is zero.
func divide(x, step float32) int {
	if step == 0 {
		return 0
	}
	return int(math.RoundToEven(float64(x) / float64(step)))
}

// tiny is a bound below which a row or a column counts as zero; its step would be denormal.
const tiny = 1e-30

func stepFor(bound float32, levels int) float32 {
	if bound < tiny {
		return 0
	}
	return bound / float32(levels)
}

// quantizeTable stores a table's rows as activations.
func quantizeTable(table kernel.Matrix) (bytes onnx.Tensor, bounds []float32) {
	bounds = make([]float32, table.Cols)
	for i, x := range table.Data {
		bounds[i%table.Cols] = max(bounds[i%table.Cols], magnitude(x))
	}
	data := make([]uint8, len(table.Data))
	for i, x := range table.Data {
		data[i] = uint8(zeroPoint + divide(x, stepFor(bounds[i%table.Cols], levels)))
	}
	return onnx.NewTensor(data, table.Rows, table.Cols), bounds
}

// quantized is a matrix of integers with a scale for each row.
type quantized struct {
	rows, cols int
	data       []int8
	scales     []float32
}

// quantizeWeight quantizes a weight whose columns are first multiplied by its input's bounds.
func quantizeWeight(weight kernel.Matrix, bounds []float32, levels int) quantized {
	q := quantized{rows: weight.Rows, cols: weight.Cols}
	for i := range weight.Rows {
		var largest float32
		for j, w := range kernel.Row(weight, i) {
			largest = max(largest, magnitude(w*bounds[j]))
		}
		q.scales = append(q.scales, stepFor(largest, levels))
		for j, w := range kernel.Row(weight, i) {
			q.data = append(q.data, int8(divide(w*bounds[j], q.scales[i])))
		}
	}
	return q
}

func (q quantized) scaleTensor() onnx.Tensor { return onnx.NewTensor(q.scales, q.rows) }

func (q quantized) transposed() onnx.Tensor {
	data := make([]int8, len(q.data))
	for i, w := range q.data {
		data[i%q.cols*q.rows+i/q.cols] = w
	}
	return onnx.NewTensor(data, q.cols, q.rows)
}

// stored adds float weights. An int8 file holds them in bytes, which the runtime turns back into
// floats when it loads the file.
func (e *emitter) stored(hint string, data []float32, dims ...int) string {
	if !e.int8 {
		return e.Weights(hint, onnx.NewTensor(data, dims...))
	}
	last := len(dims) - 1
	rows := kernel.Matrix{Rows: len(data) / dims[last], Cols: dims[last], Stride: dims[last], Data: data}
	q := quantizeWeight(rows, slices.Repeat([]float32{1}, rows.Cols), levels)
	scales := e.Weights(hint+".scale", onnx.NewTensor(q.scales, append(dims[:last:last], 1)...))
	return e.Op("Mul", e.Cast(e.Weights(hint, onnx.NewTensor(q.data, dims...)), onnx.Float), scales)
}

func (e *emitter) zeroPoint() string { return e.Constant(onnx.NewTensor([]uint8{zeroPoint})) }

// quantize returns a bounded value as bytes. One that comes from no table is bounded by 1.
func (e *emitter) quantize(v *value) string {
	var names []string
	for _, part := range v.leaves() {
		if part.bytes == "" {
			part.bytes = e.Op("QuantizeLinear", e.floats(part), e.Float(1.0/levels), e.zeroPoint())
		}
		names = append(names, part.bytes)
	}
	return e.Join(-1, names...)
}

func (e *emitter) dequantize(v *value) string {
	steps := make([]float32, v.cols)
	for i, bound := range v.bounds {
		steps[i] = stepFor(bound, levels)
	}
	centred := e.Op("Sub", e.Cast(v.bytes, onnx.Float), e.Float(zeroPoint))
	return e.Op("Mul", centred, e.Weights("steps", onnx.NewTensor(steps, v.cols)))
}

// integerProduct multiplies bytes by integer weights with a scale for each output, and adds bias unless it is "".
func (e *emitter) integerProduct(bytes, weight, scales, bias string) string {
	if e.standard {
		sums := e.Cast(e.Op("MatMulInteger", bytes, weight, e.zeroPoint()), onnx.Float)
		return e.Op("Add", e.Op("Mul", sums, e.Op("Mul", scales, e.Float(1.0/levels))), bias)
	}
	step := e.Float(1.0 / levels)
	return e.MicrosoftOp("MatMulIntegerToFloat", nil, bytes, weight, step, scales, e.zeroPoint(), "", bias)
}
