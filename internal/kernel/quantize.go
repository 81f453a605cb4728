package kernel

import (
	"slices"
	"unsafe"
)

// NormKind says which statistics of a row a Norm divides out. Files store these numbers.
type NormKind int

// The kinds of norm.
const (
	// GainOnly applies the gain and the bias to the row as it is.
	GainOnly NormKind = iota
	// RMSNorm divides the row by its root mean square.
	RMSNorm
	// LayerNorm subtracts the row's mean, and divides by its standard deviation.
	LayerNorm
)

// Norm normalizes rows of one width, and then applies a gain and a bias to each column.
type Norm struct {
	kind       NormKind
	epsilon    float32
	width      int
	gain, bias []float32 // padded with zeros to whole groups
}

// NewNorm returns a norm for rows as long as gain. bias may be nil.
func NewNorm(kind NormKind, epsilon float32, gain, bias []float32) *Norm {
	size := Groups(len(gain))
	n := &Norm{kind: kind, epsilon: epsilon, width: len(gain), gain: Floats(size), bias: Floats(size)}
	copy(n.gain, gain)
	copy(n.bias[:n.width], bias)
	return n
}

// Width returns the length of the rows that the norm applies to.
func (n *Norm) Width() int { return n.width }

// Normalize applies a norm to a row, in place.
func (w *Worker) Normalize(x []float32, n *Norm) {
	y := w.padded(x)
	w.normalizeGroups(y, y, len(x), n)
	if len(y) > len(x) {
		copy(x, y)
	}
}

// normalizeGroups takes a row x of the given width that is padded with zeros, and may overwrite that padding.
// It returns the greatest magnitude in the result y, whose padding is zero.
func (w *Worker) normalizeGroups(y, x []float32, width int, n *Norm) float32 {
	if width != n.width {
		panic("kernel: a row does not fit its norm")
	}
	k := w.inference
	mean, inverse := float32(0), float32(1)
	if n.kind == LayerNorm {
		mean = k.groupSum(x) / float32(width)
		for i := width; i < len(x); i++ {
			x[i] = mean
		}
	}
	if n.kind != GainOnly {
		inverse = 1 / sqrt32(k.squares(x, mean)/float32(width)+n.epsilon)
	}
	return k.normalize(y[:len(x)], x, n.gain, n.bias, mean, inverse)
}

// Int8Rows is a matrix of activations in bytes, each row with a scale of its own, so that no row affects another.
// The zero value is ready for Quantize, and quantizing again reuses its memory.
type Int8Rows struct {
	rows, cols int
	data       []byte // an element stands for (byte − zero)·scale
	stride     int
	zero       int32
	scales     []float32

	form rowForm
	// turns holds each row's number of turns, unless the rows are dense.
	turns []int
	// In sparse rows, each row of data holds only those of its 4-byte words that are not zero, and the same row of
	// offsets says where in a panel the weights for each word lie. A turn takes 4 words.
	offsets []uint32
	// In listed rows, list holds the turns of one row after another.
	list []listTurn
}

// Cols returns the length of a row.
func (a *Int8Rows) Cols() int { return a.cols }

// rowForm says which tiles multiply some rows. All give the same sums.
type rowForm int

const (
	denseRows rowForm = iota
	sparseRows
	listedRows
)

// leastMagnitude keeps the scale of a row of zeros positive.
const leastMagnitude = 1e-10

// Quantize applies a norm, which may be nil, to each row of x, and rounds the row to the integers within ±127.
func (w *Worker) Quantize(dst *Int8Rows, x Matrix, n *Norm) {
	zero := int32(128)
	if w.inference.signedBytes {
		zero = 0
	}
	w.quantizeRows(dst, x, n, 127, zero)
}

// QuantizeRectified rounds each row of x, which has no negative element, to the integers from 0 to 255.
// If most are zero, their product with next will skip them. They must be multiplied by no other layer.
func (w *Worker) QuantizeRectified(dst *Int8Rows, x Matrix, next *Int8Weights) {
	k := w.inference
	if k.listTile != nil {
		byInput := next.byInput.after(x.Rows*next.outputs, next.outputs, next.copyByInput)
		if byInput != nil && w.listRows(dst, x, byInput.tags) {
			return
		}
	}
	zero := int32(0)
	if k.signedBytes {
		zero = -128
	}
	w.quantizeRows(dst, x, nil, 255, zero)
	if k.sparseTile != nil && dst.density() < maxSparseDensity(k) {
		dst.dropZeros()
	}
}

// reset makes room for the rows of x.
func (a *Int8Rows) reset(x Matrix, form rowForm, zero int32) {
	a.rows, a.cols, a.form, a.zero = x.Rows, x.Cols, form, zero
	a.stride = 4 * Stride(Groups(x.Cols)/4)
	a.data = growBytes(a.data, x.Rows*a.stride)
	a.scales = Grow(a.scales, x.Rows)
	a.turns = a.turns[:0]
}

// setScale makes a row's greatest magnitude that many levels, and returns the inverse of the scale.
func (a *Int8Rows) setScale(row int, magnitude, levels float32) float32 {
	magnitude = max(magnitude, leastMagnitude)
	a.scales[row] = magnitude / levels
	return levels / magnitude
}

// Adding rounder to a small float32 leaves the nearest integer in its low bits.
const rounder = 3 << 22

func (w *Worker) quantizeRows(dst *Int8Rows, x Matrix, n *Norm, levels float32, zero int32) {
	width := Groups(x.Cols)
	dst.reset(x, denseRows, zero)
	w.row = Grow(w.row, width)
	for i := range x.Rows {
		row := w.padded(Row(x, i))
		var magnitude float32
		if n == nil {
			magnitude = w.inference.magnitude(row)
		} else {
			magnitude = w.normalizeGroups(w.row, row, x.Cols, n)
			row = w.row
		}
		inverse := dst.setScale(i, magnitude, levels)
		w.inference.quantize(row, dst.data[i*dst.stride:][:width], inverse, float32(rounder+zero))
	}
}

// growBytes is Grow for bytes.
func growBytes(s []byte, n int) []byte {
	if n > cap(s) {
		s = bytesOf(Floats(ceilDiv(max(n, 2*cap(s)), 4)))
	}
	return s[:n]
}

func bytesOf(words []float32) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), 4*len(words))
}

// floatsOf returns integers as the words that a routine takes.
func floatsOf(integers []int32) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(integers))), len(integers))
}

// wordsOf returns bytes as words of four.
func wordsOf(bytes []byte) []uint32 {
	return unsafe.Slice((*uint32)(unsafe.Pointer(unsafe.SliceData(bytes))), len(bytes)/4)
}

func (a *Int8Rows) words(row int) []uint32 { return wordsOf(a.data[row*a.stride:][:Groups(a.cols)]) }

// maxSparseDensity is the share of nonzero words below which the sparse tile is faster than the dense ones.
// It loads a vector of weights for each multiplication, which costs most where a multiplication is cheapest.
func maxSparseDensity(k *inference) float64 {
	if k.int8Width > Group {
		return 0.4
	}
	return 0.5
}

// density estimates the share of nonzero words from a few rows. Either tile gives the same sums, so this estimate
// decides only the speed.
func (a *Int8Rows) density() float64 {
	const samples = 3
	nonzero, all := 0, 0
	for i := range min(samples, a.rows) {
		words := a.words(i * a.rows / min(samples, a.rows))
		for _, word := range words {
			nonzero += int((uint64(word) + 1<<32 - 1) >> 32)
		}
		all += len(words)
	}
	return float64(nonzero) / float64(all)
}

// dropZeros makes the rows sparse.
func (a *Int8Rows) dropZeros() {
	a.form = sparseRows
	a.offsets = slices.Grow(a.offsets[:0], a.rows*a.stride/4)[:a.rows*a.stride/4]
	for i := range a.rows {
		words := a.words(i)
		offsets := a.offsets[i*a.stride/4:][:len(words)]
		kept := 0
		for step, word := range words {
			words[kept], offsets[kept] = word, uint32(step*stepBytes)
			kept += int((uint64(word) + 1<<32 - 1) >> 32) // 1 unless the word is zero, without a branch
		}
		turns := max(ceilDiv(kept, stepsPerTurn), 1)
		for ; kept < turns*stepsPerTurn; kept++ {
			words[kept], offsets[kept] = 0, 0
		}
		a.turns = append(a.turns, turns)
	}
}
