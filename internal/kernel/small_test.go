package kernel

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
)

func TestMulSmallAgreesWithGonum(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	// The sizes lie on both sides of a tile's height, a panel's width, taskRows and smallDepth.
	sizes := []int{1, 1, 2, 7, 8, 16, 21, 64, 67, 131}
	size := func() int { return sizes[random.IntN(len(sizes))] }
	operand := func(rows, cols int, transposed bool) (Matrix, blas.Transpose) {
		if transposed {
			return guarded(random, cols, rows), blas.Trans
		}
		return guarded(random, rows, cols), blas.NoTrans
	}
	for _, name := range Paths() {
		e := newEngine(t, name, 1)
		for round := range 160 {
			how := Small{TransposeA: round&1 != 0, TransposeB: round&2 != 0, Add: round&4 != 0}
			rows, depth, cols := size(), size(), size()
			a, aForm := operand(rows, depth, how.TransposeA)
			b, bForm := operand(depth, cols, how.TransposeB)
			got := guarded(random, rows, cols)
			want := clone(got)
			var kept float32
			if how.Add {
				kept = 1
			}
			blas32.Gemm(aForm, bForm, 1, a, b, kept, want)
			e.MulSmall(0, got, a, b, how)
			expectClose(t, fmt.Sprint(name, how, rows, depth, cols), got.Data, want.Data, 2e-5)
		}
	}
}
