package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
)

// operands are what a routine is tested on.
type operands struct {
	s      [][]float32 // five slices of one length
	gates  []float32   // of four times that length
	result float32     // of a reduction
}

var calls = map[string]func(r *routines, o *operands){
	"Axpy":       func(r *routines, o *operands) { r.Axpy(o.s[0], o.s[1], 0.3) },
	"Scale":      func(r *routines, o *operands) { r.Scale(o.s[0], -1.7) },
	"Dot":        func(r *routines, o *operands) { o.result = r.Dot(o.s[0], o.s[1]) / 100 },
	"Max":        func(r *routines, o *operands) { o.result = r.Max(o.s[0]) },
	"ExpSum":     func(r *routines, o *operands) { o.result = r.ExpSum(o.s[0], 0.5) },
	"MulAffine":  func(r *routines, o *operands) { r.MulAffine(o.s[0], o.s[1], 0.2, 0.7) },
	"Distance":   func(r *routines, o *operands) { r.Distance(o.s[0], o.s[1], 14) },
	"Tanh":       func(r *routines, o *operands) { r.Tanh(o.s[0], o.s[1]) },
	"TanhBack":   func(r *routines, o *operands) { r.TanhBack(o.s[0], o.s[1], o.s[2]) },
	"Sum":        func(r *routines, o *operands) { o.result = r.Sum(o.s[0]) / 100 },
	"Affine":     func(r *routines, o *operands) { r.Affine(o.s[0], o.s[1], 0.2, 0.7) },
	"AddProduct": func(r *routines, o *operands) { r.AddProduct(o.s[0], o.s[1], o.s[2]) },
	"ReLU":       func(r *routines, o *operands) { r.ReLU(o.s[0], o.s[1]) },
	"ReLUBack":   func(r *routines, o *operands) { r.ReLUBack(o.s[0], o.s[1], o.s[2]) },
	"Swish":      func(r *routines, o *operands) { r.Swish(o.s[0], o.s[1], 1.6, 0.07) },
	"SwishBack":  func(r *routines, o *operands) { r.SwishBack(o.s[0], o.s[1], o.s[2], 1, 0.07) },
	"LSTM":       func(r *routines, o *operands) { r.LSTM(o.s[0], o.s[1], o.gates, o.s[2]) },
	"LSTMBack": func(r *routines, o *operands) {
		r.Scale(o.gates, 0.25) // activations lie within ±1
		r.LSTMBack(o.s[0], o.gates, o.s[1], o.s[2], o.s[3], o.s[4])
	},
	"Dropout": func(r *routines, o *operands) {
		r.Dropout(o.s[0], o.s[1], 0.3, math.MaxUint32-20) // the counter wraps around
	},
	"Adam": func(r *routines, o *operands) {
		r.ExpSum(o.s[3], 0) // the second moment is positive
		r.Adam(o.s[0], o.s[1], o.s[2], o.s[3], AdamStep{Clip: 0.5, Decay: 0.01, Rate: 0.1, Epsilon: 1e-3})
	},
}

func TestRoutinesAgreeWithPlainGo(t *testing.T) {
	plain := plainPath()
	for _, p := range nativePaths() {
		for name, call := range calls {
			for _, n := range []int{1, 3, 4, 8, 15, 16, 17, 33, 250} {
				run := func(r *routines) []float32 {
					m := guarded(rand.New(rand.NewPCG(5, uint64(n))), 6, 4*n)
					s := make([][]float32, 5)
					for i := range m.Rows {
						scaleGo(Row(m, i), 4)
					}
					for i := range s {
						s[i] = Row(m, i)[1 : 1+n]
					}
					o := operands{s: s, gates: Row(m, 5)}
					call(r, &o)
					return append(m.Data, o.result)
				}
				expectClose(t, fmt.Sprint(p.name, " ", name, " ", n), run(&p.routines), run(&plain.routines), 4e-6)
			}
		}
	}
}

func TestExtremesSaturateAndNaNComesThrough(t *testing.T) {
	for _, p := range paths() {
		inf := float32(math.Inf(1))
		x := slices.Repeat([]float32{-inf, -1e30, -100, 0, 100, 1e30, inf, float32(math.NaN())}, 2)
		y := make([]float32, len(x))
		p.Tanh(y, x)
		expectClose(t, p.name, y, []float32{-1, -1, -1, 0, 1, 1, 1}, 0)
		if sum := p.ExpSum(x, 0); !math.IsNaN(float64(y[7])) || !math.IsNaN(float64(sum)) {
			t.Errorf("%s: NaN became %g and %g", p.name, y[7], sum)
		}
	}
}

func TestDropoutKeepsItsShareIndependently(t *testing.T) {
	const n = 1 << 16
	y := make([]float32, n)
	newEngine(t, "", 1).Dropout(y, slices.Repeat([]float32{1}, n), 0.3, 77)
	kept := make([]float64, n)
	for i, v := range y {
		kept[i] = float64(v)
	}
	if mean := stat.Mean(kept, nil); math.Abs(mean-1) > 0.01 {
		t.Errorf("mean %g, want 1", mean)
	}
	for _, lag := range []int{1, 2, 16, 256, 512} {
		if c := stat.Correlation(kept[lag:], kept[:n-lag], nil); math.Abs(c) > 0.02 {
			t.Errorf("correlation %g at distance %d", c, lag)
		}
	}
}
