package fused

import (
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"nmtx/internal/onnx"
	"nmtx/internal/panics"
)

// damage changes one thing in an example: a shape, a type, an element or an attribute.
func damage(r *rand.Rand, e *example) {
	if e.before != nil && r.IntN(2) == 0 {
		e = e.before
	}
	hostile := []int{0, -1, 1, 2, 3, 5, 16, 17, 64, 1000, 1 << 31, math.MaxInt, math.MinInt}
	number := hostile[r.IntN(len(hostile))]
	list := e.calls[r.IntN(len(e.calls))]
	if len(e.constants) > 0 && r.IntN(2) == 0 {
		list = e.constants
	}
	t := &list[r.IntN(len(list))]
	t.Dims, t.Data = slices.Clone(t.Dims), slices.Clone(t.Data)
	switch choice := r.IntN(8); {
	case choice == 0:
		*t = list[r.IntN(len(list))]
	case choice == 1:
		t.Type = onnx.Type(r.IntN(10))
	case choice == 2 && len(e.attributes) > 0:
		names := slices.Sorted(maps.Keys(e.attributes))
		e.attributes[names[r.IntN(len(names))]] = number
	case choice == 3 && len(t.Dims) > 0:
		t.Dims[r.IntN(len(t.Dims))] = number
	case choice == 4 && len(t.Dims) > 0 && number >= 0 && number <= 64: // another shape, with data to match
		axis := r.IntN(len(t.Dims))
		if t.Dims[axis] > 0 {
			t.Data = slices.Repeat(t.Data, number)[:len(t.Data)/t.Dims[axis]*number]
			t.Dims[axis] = number
		}
	case choice == 5:
		slices.Reverse(t.Dims)
	case len(t.Data) >= 8 && t.Type == onnx.Int64:
		view[int64](t.Data)[r.IntN(len(t.Data)/8)] = int64(number)
	case len(t.Data) >= 4:
		extremes := []float64{math.NaN(), math.Inf(1), math.Inf(-1), 3e38, -3e38}
		view[float32](t.Data)[r.IntN(len(t.Data)/4)] = float32(extremes[r.IntN(len(extremes))])
	}
}

// FuzzDamagedNodes demands a result or a refusal. A panic would show a check that is missing. The plain Go kernels
// take half of the cases, so that -race, which checks their pointers, would also report a read out of bounds.
func FuzzDamagedNodes(f *testing.F) {
	f.Add(uint64(0))
	names := slices.Sorted(maps.Keys(examples))
	f.Fuzz(func(t *testing.T, seed uint64) {
		r := rand.New(rand.NewPCG(seed, 1))
		for trial := range 40 * len(names) {
			e := examples[names[trial%len(names)]](r, 6)
			for range 1 + r.IntN(2) {
				damage(r, e)
			}
			_, err := e.run(Options{Path: []string{"", "go"}[r.IntN(2)]})
			if _, panicked := errors.AsType[*panics.Error](err); panicked {
				t.Fatalf("%s: %v", names[trial%len(names)], err)
			}
		}
	})
}
