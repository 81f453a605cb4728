package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
)

// Each call gets slices of one length, and gates of four times that length.
var calls = map[string]func(r *routines, s [][]float32, gates []float32) float32{
	"Axpy":      func(r *routines, s [][]float32, _ []float32) float32 { r.Axpy(s[0], s[1], 0.3); return 0 },
	"Scale":     func(r *routines, s [][]float32, _ []float32) float32 { r.Scale(s[0], -1.7); return 0 },
	"Dot":       func(r *routines, s [][]float32, _ []float32) float32 { return r.Dot(s[0], s[1]) / 100 },
	"Max":       func(r *routines, s [][]float32, _ []float32) float32 { return r.Max(s[0]) },
	"ExpSum":    func(r *routines, s [][]float32, _ []float32) float32 { return r.ExpSum(s[0], 0.5) },
	"MulAffine": func(r *routines, s [][]float32, _ []float32) float32 { r.MulAffine(s[0], s[1], 0.2, 0.7); return 0 },
	"Distance":  func(r *routines, s [][]float32, _ []float32) float32 { r.Distance(s[0], s[1], 14); return 0 },
	"Tanh":      func(r *routines, s [][]float32, _ []float32) float32 { r.Tanh(s[0], s[1]); return 0 },
	"TanhBack":  func(r *routines, s [][]float32, _ []float32) float32 { r.TanhBack(s[0], s[1], s[2]); return 0 },
	"LSTM":      func(r *routines, s [][]float32, g []float32) float32 { r.LSTM(s[0], s[1], g, s[2]); return 0 },
	"LSTMBack": func(r *routines, s [][]float32, g []float32) float32 {
		r.Scale(g, 0.25)
		r.LSTMBack(s[0], g, s[1], s[2], s[3], s[4])
		return 0
	},
	"Dropout": func(r *routines, s [][]float32, _ []float32) float32 {
		r.Dropout(s[0], s[1], 0.3, math.MaxUint32-20)
		return 0
	},
	"Adam": func(r *routines, s [][]float32, _ []float32) float32 {
		r.ExpSum(s[3], 0)
		r.Adam(s[0], s[1], s[2], s[3], AdamStep{Clip: 0.5, Decay: 0.01, Rate: 0.1, Epsilon: 1e-3})
		return 0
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
					result := call(r, s, Row(m, 5))
					return append(m.Data, result)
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
