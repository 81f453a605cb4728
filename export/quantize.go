package export

import (
	"math"

	"nmtx/internal/kernel"
	"nmtx/internal/onnx"
)

// A signed activation x within ±bound is stored as the byte zeroPoint + levels·x/bound.
const (
	zeroPoint = 128
	levels    = 127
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

// quantized is a matrix of integers with a scale for each row.
type quantized struct {
	rows, cols int
	data       []int8
	scales     []float32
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
	q := quantizePairs(rows, rows.Rows, nil)
	scales := e.Weights(hint+".scale", onnx.NewTensor(q.scales, append(dims[:last:last], 1)...))
	return e.Op("Mul", e.Cast(e.Weights(hint, onnx.NewTensor(q.data, dims...)), onnx.Float), scales)
}
