package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
)

// shiftedNormal returns a matrix with gaps between its rows, which hold NaN.
func shiftedNormal(random *rand.Rand, rows, cols int, mean float32) Matrix {
	m := View(NewMatrix(rows, cols+3), 0, rows, 0, cols)
	for i := range m.Data {
		m.Data[i] = float32(math.NaN())
		if i%m.Stride < cols {
			m.Data[i] = mean + float32(random.NormFloat64())
		}
	}
	return m
}

func expectSameMatrix(t *testing.T, what string, got, want Matrix) {
	t.Helper()
	for i := range want.Rows {
		for j, w := range Row(want, i) {
			if g := Row(got, i)[j]; !(math.Abs(float64(g-w)) < 1e-3) {
				t.Fatalf("%s: element %d, %d is %g, want %g", what, i, j, g, w)
			}
		}
	}
}

// expanded returns a sparse matrix as a dense one.
func expanded(s *Sparse) Matrix {
	m := NewMatrix(s.rows, s.cols)
	for i := range s.rows {
		for k, value := range s.Row(i) {
			Row(m, i)[s.columns[int(s.starts[i])+k]] = value
		}
	}
	return m
}

func TestSparseProductsEqualDenseOnes(t *testing.T) {
	for _, path := range Paths() {
		e, err := New(path, 2)
		if err != nil {
			t.Fatal(err)
		}
		defer e.Close()
		var s, transpose Sparse
		for _, size := range [][3]int{{70, 150, 300}, {1, 1, 1}, {33, 9, 128}, {5, 40, 7}} {
			rows, units, dim := size[0], size[1], size[2]
			what := fmt.Sprint(path, size)
			random := rand.New(rand.NewPCG(1, uint64(rows)))
			x := shiftedNormal(random, rows, units, -1.2)
			hidden := NewMatrix(rows, units)
			for i := range rows {
				reluGo(Row(hidden, i), Row(x, i))
			}
			if !e.Positives(&s, x, 1) {
				t.Fatal(what, ": too many positives")
			}
			expectSameMatrix(t, what+" positives", expanded(&s), hidden)

			weight, bias := shiftedNormal(random, units, dim, 0), Row(shiftedNormal(random, 1, dim, 0), 0)
			got, want := shiftedNormal(random, rows, dim, 0), NewMatrix(rows, dim)
			for i := range rows {
				copy(Row(want, i), bias)
			}
			blas32.Gemm(blas.NoTrans, blas.NoTrans, 2, hidden, weight, 1, want)
			e.MulSparse(got, &s, weight, bias, false)
			e.MulSparse(got, &s, weight, nil, true)
			expectSameMatrix(t, what+" product", got, want)

			dy := shiftedNormal(random, rows, dim, 0)
			got, want = shiftedNormal(random, units, dim, 0), NewMatrix(dim, units)
			blas32.Gemm(blas.Trans, blas.NoTrans, 1, dy, hidden, 0, want)
			s.TransposeTo(&transpose)
			e.MulSparse(got, &transpose, dy, nil, false)
			turned := shiftedNormal(random, dim, units, 0)
			e.TransposeLarge(turned, got)
			expectSameMatrix(t, what+" transposed product", turned, want)

			want = NewMatrix(rows, units)
			blas32.Gemm(blas.NoTrans, blas.Trans, 1, dy, weight, 0, want)
			for i, h := range hidden.Data {
				if h == 0 {
					want.Data[i] = 0
				}
			}
			e.SampleProduct(&transpose, weight, dy)
			s.TakeValues(&transpose)
			expectSameMatrix(t, what+" sampled product", expanded(&s), want)
		}
	}
}

func TestPositivesKeepsNaNAndRefusesADenseMatrix(t *testing.T) {
	e, err := New("", 1)
	if err != nil {
		t.Fatal(err)
	}
	defer e.Close()
	var s Sparse
	m := Matrix{Rows: 1, Cols: 4, Stride: 4, Data: []float32{0, float32(math.NaN()), -1, 2}}
	if !e.Positives(&s, m, 0.5) || fmt.Sprint(s.Row(0)) != "[NaN 2]" || e.Positives(&s, m, 0.4) {
		t.Errorf("got %v", s.Row(0))
	}
}
