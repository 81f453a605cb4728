package kernel

import (
	"slices"
	"sync"
)

// A shortlist multiplies by only some outputs of a layer. Those that all rows share are copied into a layer of their
// own. A sentence's few rows would not repay such a copy, so they take a dot product with each of their outputs.

// Subset returns a copy of b that has only the given outputs.
func (b *Int8Weights) Subset(outputs []int32) *Int8Weights {
	data := growBytes(nil, paddedOutputs(len(outputs))*b.inputs)
	scales, bias := make([]float32, len(outputs)), make([]float32, len(outputs))
	for i, output := range outputs {
		scales[i], bias[i] = b.scales[output], b.bias[output]
		source, target := b.wordsFrom(int(output)), wordsOf(data)[Int8Index(i, 0, b.inputs)/4:]
		for at := 0; at < b.inputs/4*Group; at += Group {
			target[at] = source[at]
		}
	}
	return NewInt8Weights(data, b.inputs, scales, bias)
}

// wordsFrom returns the weights from an output's first on. Every Group-th word is of that output.
func (b *Int8Weights) wordsFrom(output int) []uint32 {
	return wordsOf(b.data)[Int8Index(output, 0, b.inputs)/4:]
}

// copyOutput fills dst, [b.inputs], with the weights of one output.
func (b *Int8Weights) copyOutput(dst []byte, output int) {
	// Each word is on another cache line, and a short loop lets the misses overlap.
	words, source := wordsOf(dst[:b.inputs]), b.wordsFrom(output)
	for step := range words {
		words[step] = source[step*Group]
	}
}

// weightsByOutput holds a row of weights for each output that has been selected so far, in the order of their first
// use. So the memory of the other outputs is never touched. A row is padded with zeros to whole cache lines.
type weightsByOutput struct {
	mu     sync.Mutex
	data   []byte
	stride int
	rowOf  []int32 // by output, and 0 for one that has no row yet; row 0 stays zero
	rows   int32
	terms  []outputTerms // by row
}

// outputTerms is what a dot product needs of an output besides its weights.
type outputTerms struct {
	scale, bias float32
	sum         int32
}

// Selection is some outputs of a layer.
type Selection struct {
	Outputs []int32
	// Select fills these in for each output, and pads them to whole groups.
	layer        *Int8Weights
	rows, sums   []int32
	scales, bias []float32
}

// The dot kernel prefetches the weights of the output that lies this many after the one that it reads.
const outputsAhead = 24

// Select prepares s for MulSelected with the layer b.
func (s *Selection) Select(b *Int8Weights) {
	c := &b.byOutput
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.data == nil {
		c.stride = ceilDiv(b.inputs, stepBytes) * stepBytes
		c.data, c.rowOf = growBytes(nil, (1+b.outputs)*c.stride), make([]int32, b.outputs)
		c.terms = make([]outputTerms, 1+b.outputs)
	}
	size := Groups(len(s.Outputs))
	s.layer, s.rows, s.sums = b, Zeroed(s.rows, size+outputsAhead), Zeroed(s.sums, size)
	s.scales, s.bias = Zeroed(s.scales, size), Zeroed(s.bias, size)
	for i, output := range s.Outputs {
		if c.rowOf[output] == 0 {
			c.add(b, int(output))
		}
		s.rows[i] = c.rowOf[output]
		terms := &c.terms[s.rows[i]]
		s.scales[i], s.bias[i], s.sums[i] = terms.scale, terms.bias, terms.sum
	}
}

func (c *weightsByOutput) add(b *Int8Weights, output int) {
	row := c.data[int(c.rows+1)*c.stride:][:b.inputs]
	b.copyOutput(row, output)
	c.rows++
	c.rowOf[output], c.terms[c.rows] = c.rows, outputTerms{b.scales[output], b.bias[output], sumOfBytes(row)}
}

// sumOfBytes adds up signed bytes, a word at a time.
func sumOfBytes(weights []byte) int32 {
	const topBits, evenBytes = 0x80808080, 0x00ff00ff
	sum := -128 * int32(len(weights))
	for _, word := range wordsOf(weights) {
		word ^= topBits
		pairs := word&evenBytes + word>>8&evenBytes
		sum += int32(pairs&0xffff + pairs>>16)
	}
	return sum
}

// Zeroed returns n zero values, and reuses s if its capacity suffices.
func Zeroed[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}

// dotArgs describes one call of the dot kernel. For count of the rows of weights, it sets sums to the dot product with
// a, as an int32. A row has lines cache lines.
type dotArgs struct {
	a, weights      *byte
	rowBytes, lines int
	rows            *int32 // with outputsAhead more than count
	count           int
	sums            *float32
}

// MulSelected sets y to one row of a layer's result, for the selected outputs from first on. It gives the bits that
// MulInt8 does. y and first are whole groups, and what lies past the last output becomes 0.
func (w *Worker) MulSelected(y []float32, a *Int8Rows, row int, s *Selection, first int) {
	n, c := wholeGroups(y), &s.layer.byOutput
	if Groups(a.cols) != s.layer.inputs || a.form != denseRows || row >= a.rows || first+n > len(s.sums) {
		panic("kernel: the shapes of a product do not match")
	}
	t := &w.dotArgs
	t.a, t.weights, t.rowBytes, t.lines = &a.data[row*a.stride:][:c.stride][0], &c.data[0], c.stride, c.stride/stepBytes
	t.rows, t.count, t.sums = &s.rows[first], n, &y[0]
	w.inference.dots(t)
	sums := floatsOf(s.sums[first:])
	w.inference.dequantize(y, sums, s.scales[first:], s.bias[first:], a.scales[row], uint32(-a.zero))
}
