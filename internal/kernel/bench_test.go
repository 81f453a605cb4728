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
	e, r := newEngine(b, os.Getenv(PathVariable), runtime.GOMAXPROCS(0)), rand.New(rand.NewPCG(1, 1))
	random := func(rows, cols int) Matrix {
		m := View(NewMatrix(rows, Stride(cols)), 0, rows, 0, cols)
		for i := range m.Data {
			m.Data[i] = r.Float32()
		}
		return m
	}
	for _, s := range [][3]int{{64, 1024, 2048}, {960, 512, 2048}, {960, 512, 10000}} {
		x, w, y := random(s[0], s[1]), random(s[2], s[1]), random(s[0], s[2])
		dx, dw, dy := random(s[0], s[1]), random(s[2], s[1]), random(s[0], s[2])
		var forward, backward Packed
		e.PackTransposed(&forward, false, w)
		e.Pack(&backward, false, w)
		run := func(name string, product func()) {
			b.Run(fmt.Sprintf("%s/%dx%dx%d", name, s[0], s[1], s[2]), func(b *testing.B) {
				for b.Loop() {
					product()
				}
				b.ReportMetric(2e-9*float64(b.N*s[0]*s[1]*s[2])/b.Elapsed().Seconds(), "GFLOP/s")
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
