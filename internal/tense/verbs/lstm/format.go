package lstm

import (
	"encoding/binary"
	"errors"
	"maps"
	"math"
	"os"
	"slices"

	"nmtx/internal/kernel"
)

func newEngine() (*kernel.Engine, error) { return kernel.New(os.Getenv(kernel.PathVariable), 1) }

// store writes, as 32-bit numbers, the size of a state, how many classes and fields there are, and each field's
// width, number of values and values. Each matrix follows as a scale and signed bytes. Only the first classes are kept.
func (w *weights) store(classes int) []byte {
	put := binary.LittleEndian.AppendUint32
	data := put(put(put(nil, uint32(w.size)), uint32(classes)), uint32(len(w.fields)))
	for _, f := range w.fields {
		data = put(put(data, uint32(f.table.Cols)), uint32(len(f.rows)))
		for _, value := range slices.Sorted(maps.Keys(f.rows)) {
			data = put(data, value)
		}
	}
	for _, p := range w.params() {
		values := p.Data
		switch p {
		case w.output.Weight:
			values = values[:classes*p.Cols]
		case w.output.Bias:
			values = values[:classes]
		}
		scale := max(slices.Max(values), -slices.Min(values), 1e-6) / math.MaxInt8
		data = put(data, math.Float32bits(scale))
		for _, value := range values {
			data = append(data, byte(int8(math.Round(float64(value/scale)))))
		}
	}
	return data
}

// Decode opens what Train returned.
func Decode(data []byte) (*Model, error) {
	const mostClasses, mostFields, widest, largestScale = 255, 32, 256, 10
	damaged := errors.New("its network is damaged")
	next := func() (n uint32) {
		if len(data) >= 4 {
			n, data = binary.LittleEndian.Uint32(data), data[4:]
		}
		return n
	}
	size, classes, fields := next(), next(), next()
	if size == 0 || size > maxSize || classes == 0 || classes > mostClasses || fields == 0 || fields > mostFields {
		return nil, damaged
	}
	known, widths, promised := make([][]uint32, fields), make([]int, fields), uint64(0)
	for i := range known {
		width, count := next(), next()
		if promised += uint64(width) * uint64(count); width == 0 || width > widest || promised > uint64(len(data)) {
			return nil, damaged
		}
		for widths[i] = int(width); count > 0; count-- {
			known[i] = append(known[i], next())
		}
	}
	w := newWeights(known, widths, int(size), int(classes))
	for _, p := range w.params() {
		scale := math.Float32frombits(next())
		if ok := scale > 0 && scale <= largestScale; !ok || len(data) < len(p.Data) {
			return nil, damaged
		}
		for i := range p.Data {
			p.Data[i] = scale * float32(int8(data[i]))
		}
		data = data[len(p.Data):]
	}
	return newModel(w)
}
