package lstm

import (
	"encoding/binary"
	"errors"
	"maps"
	"math"
	"slices"
)

// Encode returns the stored form. It starts with little-endian uint32 values: the width of a state, the numbers of
// classes and of fields, and each field's width, number of values and values. Each matrix follows, as a float32 scale
// and int8 weights.
func (w *Weights) Encode() []byte {
	var data []byte
	put := func(n uint32) { data = binary.LittleEndian.AppendUint32(data, n) }
	put(uint32(w.Size))
	put(uint32(w.Output.Weight.Rows))
	put(uint32(len(w.Fields)))
	for _, f := range w.Fields {
		put(uint32(f.Table.Cols))
		put(uint32(len(f.Rows)))
		for _, value := range slices.Sorted(maps.Keys(f.Rows)) {
			put(value)
		}
	}
	for _, p := range w.Params.List {
		scale := max(slices.Max(p.Data), -slices.Min(p.Data), 1e-6) / math.MaxInt8
		put(math.Float32bits(scale))
		for _, value := range p.Data {
			data = append(data, byte(int8(math.Round(float64(value/scale)))))
		}
	}
	return data
}

// Decode decodes what Weights.Encode returned.
func Decode(data []byte) (*Model, error) {
	const (
		mostClasses  = 255
		mostFields   = 32
		widest       = 256 // of a field's embeddings
		largestScale = 10
	)
	damaged := errors.New("its network is damaged")
	// next reads a number, which is 0 past the end of the data.
	next := func() uint32 {
		if len(data) < 4 {
			return 0
		}
		n := binary.LittleEndian.Uint32(data)
		data = data[4:]
		return n
	}
	size := next()
	classes := next()
	fields := next()
	if size == 0 || size > maxSize || classes == 0 || classes > mostClasses || fields == 0 || fields > mostFields {
		return nil, damaged
	}
	known := make([][]uint32, fields)
	widths := make([]int, fields)
	var embeddingBytes uint64 // compared with the data's length before anything so large is allocated
	for i := range known {
		width := next()
		count := next()
		embeddingBytes += uint64(width) * uint64(count)
		if width == 0 || width > widest || embeddingBytes > uint64(len(data)) {
			return nil, damaged
		}
		widths[i] = int(width)
		for range count {
			known[i] = append(known[i], next())
		}
	}
	w := NewWeights(known, widths, int(size), int(classes))
	for _, p := range w.Params.List {
		scale := math.Float32frombits(next())
		validScale := scale > 0 && scale <= largestScale // false for NaN
		if !validScale || len(data) < len(p.Data) {
			return nil, damaged
		}
		for i := range p.Data {
			p.Data[i] = scale * float32(int8(data[i]))
		}
		data = data[len(p.Data):]
	}
	return newModel(w)
}
