package export

import (
	"math"

	"nmtx/graph"
	"nmtx/internal/onnx"
)

// Attention does little arithmetic for each number that it reads, so its time is that of reading the keys and
// the values. An int8 search therefore keeps them in bytes, with a scale for each head of each token.
// Both sides of these products are unsigned, which no CPU multiplies with saturation.

// vectors holds keys or values as [sentences, heads, tokens, size].
type vectors struct {
	data   string
	scales string // [sentences, heads, tokens, 1], or "" if data is in floats
}

// keyValues is what queries attend to, laid out for the products.
type keyValues struct {
	keys   string // [sentences, heads, size, tokens]
	values string // [sentences, heads, tokens, size]
	// The scales are [sentences, heads, 1, tokens], or "".
	keyScales, valueScales string
}

// cached returns keys or values in the form in which the search holds them.
func (e *emitter) cached(b *onnx.Builder, x string) vectors {
	if !e.int8 {
		return vectors{data: x}
	}
	bytes, largest := headBytes(b, x, true)
	return vectors{data: bytes, scales: b.Op("Mul", largest, b.Float(1.0/levels))}
}

// headBytes quantizes along the last of four axes, and also returns the magnitude that the last level stands for.
func headBytes(b *onnx.Builder, x string, signed bool) (bytes, largest string) {
	magnitudes := x
	if signed {
		magnitudes = b.Op("Abs", x)
	}
	largest = b.Op("Add", b.With("ReduceMax", attrs{"axes": []int{3}}, magnitudes), b.Float(leastMagnitude))
	step, zero := unitGrid(b, signed)
	return b.Op("QuantizeLinear", b.Op("Div", x, largest), step, zero), largest
}

// unitGrid returns the scale and the zero point of bytes that cover -1 to 1, or 0 to 1.
func unitGrid(b *onnx.Builder, signed bool) (step, zero string) {
	if signed {
		return b.Float(1.0 / levels), b.Constant(onnx.NewTensor([]uint8{zeroPoint}))
	}
	return b.Float(1.0 / math.MaxUint8), b.Constant(onnx.NewTensor([]uint8{0}))
}

func newKeyValues(b *onnx.Builder, keys, values vectors) keyValues {
	m := keyValues{keys: b.Transpose(keys.data, 0, 1, 3, 2), values: values.data}
	if keys.scales != "" {
		m.keyScales = b.Reshape(keys.scales, 0, 0, 1, -1)
		m.valueScales = b.Reshape(values.scales, 0, 0, 1, -1)
	}
	return m
}

// of returns the part of the given sentences.
func (m keyValues) of(b *onnx.Builder, sentences string) keyValues {
	for _, tensor := range []*string{&m.keys, &m.values, &m.keyScales, &m.valueScales} {
		if *tensor != "" {
			*tensor = b.Op("Gather", *tensor, sentences)
		}
	}
	return m
}

// scores returns the scaled dot products of the queries and the keys: [sentences, heads, queries, tokens].
func (e *emitter) scores(queries string, m keyValues, a graph.Attention) string {
	var products string
	if m.keyScales == "" {
		products = e.Op("MatMul", queries, m.keys)
	} else {
		products = e.byteProduct(queries, true, m.keys, m.keyScales)
	}
	if a.Scale == 1 {
		return products
	}
	return e.Op("Mul", products, e.Float(a.Scale))
}

// mix returns the weighted sums of the values: [sentences, heads, queries, size].
func (e *emitter) mix(weights string, m keyValues) string {
	if m.valueScales == "" {
		return e.Op("MatMul", weights, m.values)
	}
	return e.byteProduct(e.Op("Mul", weights, m.valueScales), false, m.values, e.Float(1))
}

// byteProduct multiplies floats by signed bytes, whose columns have the given scales.
func (e *emitter) byteProduct(x string, signed bool, bytes, scales string) string {
	left, largest := headBytes(e.Builder, x, signed)
	step, zero := unitGrid(e.Builder, signed)
	_, rightZero := unitGrid(e.Builder, true)
	return e.Op("Mul", e.MicrosoftOp("MatMulIntegerToFloat", nil, left, bytes, step, scales, zero, rightZero), largest)
}

// floatKeyValues is for keys and values that are read only once. ONNX Runtime makes one operator of
// the transposition and the product, which reads the keys where they lie.
func floatKeyValues(b *onnx.Builder, keys, values string) keyValues {
	return newKeyValues(b, vectors{data: keys}, vectors{data: values})
}
