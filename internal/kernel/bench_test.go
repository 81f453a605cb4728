package kernel

import (
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"testing"
	"time"
)

// BenchmarkProducts times the three products of a layer, for one decoder step and for the output layer.
func BenchmarkProducts(b *testing.B) {
	e := newEngine(b, os.Getenv(PathVariable), runtime.GOMAXPROCS(0))
	r := rand.New(rand.NewPCG(1, 1))
	random := func(rows, cols int) Matrix {
		m := View(NewMatrix(rows, Stride(cols)), 0, rows, 0, cols)
		for i := range m.Data {
			m.Data[i] = r.Float32()
		}
		return m
	}
	for _, s := range []struct{ rows, in, out int }{{64, 1024, 2048}, {960, 512, 2048}, {960, 512, 10000}} {
		x, dx := random(s.rows, s.in), random(s.rows, s.in)
		w, dw := random(s.out, s.in), random(s.out, s.in)
		y, dy := random(s.rows, s.out), random(s.rows, s.out)
		var forward, backward Packed
		e.PackTransposed(&forward, false, w)
		e.Pack(&backward, false, w)
		run := func(name string, product func()) {
			b.Run(fmt.Sprintf("%s/%dx%dx%d", name, s.rows, s.in, s.out), func(b *testing.B) {
				for b.Loop() {
					product()
				}
				b.ReportMetric(2e-9*float64(b.N*s.rows*s.in*s.out)/b.Elapsed().Seconds(), "GFLOP/s")
			})
		}
		run("forward", func() { e.Mul(y, x, &forward, nil) })
		run("backward", func() { e.Mul(dx, dy, &backward, nil) })
		run("weights", func() { e.Outer(dw, []Matrix{dy}, []Matrix{x}, false, false) })
	}
}

// BenchmarkPeak gives the limit of all products on the path that PathVariable names.
func BenchmarkPeak(b *testing.B) {
	e := newEngine(b, os.Getenv(PathVariable), runtime.GOMAXPROCS(0))
	for b.Loop() {
		b.ReportMetric(e.Peak(false, 300*time.Millisecond)/1e9, "fp32-GFLOP/s")
		b.ReportMetric(e.Peak(true, 300*time.Millisecond)/1e9, "bf16-GFLOP/s")
	}
}
