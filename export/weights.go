package export

import (
	"fmt"

	"nmtx/graph"
	"nmtx/internal/fused"
	"nmtx/internal/kernel"
	"nmtx/internal/onnx"
)

// Each parameter is stored under a name that starts with its own, by which package restore finds it.

// paramKey includes the file, since Split writes two.
type paramKey struct {
	file  *onnx.Graph
	param *graph.Param
}

// vector stores a parameter of one row, unless the file has it already. It returns "" for nil.
func (e *emitter) vector(p *graph.Param) string {
	key := paramKey{e.Outermost().Graph, p}
	if p != nil && e.vectors[key] == "" {
		e.vectors[key] = e.floats(p.Name, p.Data)
	}
	return e.vectors[key]
}

// floats stores a vector.
func (e *emitter) floats(name string, data []float32) string {
	return e.Weights(name, onnx.NewTensor(data, len(data)))
}

// storedWeight is a matrix in the file. In float32, data is [rows, cols]. In int8 it has the layout of fused.Pack,
// which the kernels read in place, and scales is [rows].
//
// The standard operators that undo that layout read only constants, so a runtime computes them as it loads the file.
type storedWeight struct {
	data, scales string
	rows, cols   int
}

// The narrow form of kernel.QuantizeWeights gives up about a bit of precision for speed on AVX2.
// That pays only where much of the time goes: in a matrix of minNarrowWeights elements, and in an output layer
// that scores minNarrowTokens. Using it everywhere costs a small model up to 0.4 BLEU.
const minNarrowWeights, minNarrowTokens = 1 << 18, 1 << 13

// weight stores the matrix of a layer.
func (e *emitter) weight(name string, m kernel.Matrix) storedWeight {
	return e.matrix(name, m, m.Rows*m.Cols >= minNarrowWeights)
}

func (e *emitter) matrix(name string, m kernel.Matrix, narrow bool) storedWeight {
	w := storedWeight{rows: m.Rows, cols: m.Cols}
	if !e.int8 {
		w.data = e.Weights(name, onnx.NewTensor(m.Data, m.Rows, m.Cols))
		return w
	}
	integers, scales := kernel.QuantizeWeights(m, narrow)
	w.data = e.Weights(name, fused.Pack(integers, m.Rows, m.Cols))
	w.scales = e.floats(fmt.Sprint(name, ".scale", m.Cols), scales) // the padding of data hides its columns
	return w
}

// transposed returns the integers of an int8 weight as [cols, rows].
func (w storedWeight) transposed(b *onnx.Builder) string {
	shape := kernel.Int8Shape(w.rows, w.cols) // [panels, groups, rows of a panel, columns of a group]
	padded := b.Reshape(b.Transpose(w.data, 1, 3, 0, 2), shape[1]*shape[3], shape[0]*shape[2])
	return b.Op("Slice", padded, b.Ints(0, 0), b.Ints(w.cols, w.rows), b.Ints(0, 1))
}

// rowMajor returns a weight as [rows, cols], in int8 without its scales.
func (w storedWeight) rowMajor(b *onnx.Builder) string {
	if w.scales == "" {
		return w.data
	}
	shape := kernel.Int8Shape(w.rows, w.cols)
	padded := b.Reshape(b.Transpose(w.data, 0, 2, 1, 3), shape[0]*shape[2], shape[1]*shape[3])
	return b.Op("Slice", padded, b.Ints(0, 0), b.Ints(w.rows, w.cols), b.Ints(0, 1))
}

// widened returns a weight as [rows, cols] in float32.
func (w storedWeight) widened(b *onnx.Builder) string {
	if w.scales == "" {
		return w.data
	}
	return b.Op("Mul", b.Cast(w.rowMajor(b), onnx.Float), b.Unsqueeze(w.scales, 1))
}
