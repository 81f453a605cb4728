package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
)

const guard = 12345

func newEngine(t testing.TB, name string, threads int) *Engine {
	t.Helper()
	e, err := New(name, threads)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(e.Close)
	return e
}

// guarded returns a random matrix with guard values after each row, and a row of them at the end.
func guarded(r *rand.Rand, rows, cols int) Matrix {
	stride := cols + 3
	m := Matrix{Rows: rows, Cols: cols, Stride: stride, Data: slices.Repeat([]float32{guard}, (rows+1)*stride)}
	for i := range rows {
		for j := range cols {
			Row(m, i)[j] = 2*r.Float32() - 1
		}
	}
	return m
}

func clone(m Matrix) Matrix {
	m.Data = slices.Clone(m.Data)
	return m
}

// rounded keeps 8 significant bits of each element, without the bit tricks under test.
func rounded(m Matrix, bf16 bool) Matrix {
	m = clone(m)
	if bf16 {
		for i, v := range m.Data {
			fraction, exponent := math.Frexp(float64(v))
			m.Data[i] = float32(math.Ldexp(math.RoundToEven(fraction*256), exponent-8))
		}
	}
	return m
}

func expectClose(t *testing.T, what string, got, want []float32, tolerance float64) {
	t.Helper()
	for i := range want {
		if !(math.Abs(float64(got[i]-want[i])) <= tolerance*max(1, math.Abs(float64(want[i])))) {
			t.Fatalf("%s: element %d is %g, want %g", what, i, got[i], want[i])
		}
	}
}

func eachPrecision(t *testing.T, test func(t *testing.T, name string, bf16 bool)) {
	for _, p := range paths() {
		t.Run(p.name, func(t *testing.T) { test(t, p.name, false) })
		if p.bf16Tiles != nil {
			t.Run(p.name+"/bf16", func(t *testing.T) { test(t, p.name, true) })
		}
	}
}

func TestProductsAgreeWithGonum(t *testing.T) {
	eachPrecision(t, func(t *testing.T, name string, bf16 bool) {
		r := rand.New(rand.NewPCG(1, 2))
		// Rows, depth and columns, at and around the edges of tiles, blocks and tasks.
		shapes := [][3]int{
			{1, 1, 1}, {6, 8, 64}, {7, 513, 17}, {5, 1031, 65}, {199, 9, 3}, {13, 24, 531}, {64, 256, 128},
		}
		for range 20 {
			shapes = append(shapes, [3]int{1 + r.IntN(20), 1 + r.IntN(70), 1 + r.IntN(140)})
		}
		e := newEngine(t, name, 3)
		var packed Packed
		for _, shape := range shapes {
			m, k, n := shape[0], shape[1], shape[2]
			a, aT := guarded(r, m, k), guarded(r, k, m)
			b, bT := guarded(r, k, n), guarded(r, n, k)
			bias := Row(guarded(r, 1, n), 0)
			// check compares run with gonum's c = a·b + beta·c + bias, where tA and tB transpose a and b.
			check := func(
				what string, tA, tB blas.Transpose, a, b Matrix, beta float32, bias []float32, run func(c Matrix),
			) {
				got := guarded(r, m, n)
				want := clone(got)
				blas32.Gemm(tA, tB, 1, rounded(a, bf16), rounded(b, bf16), beta, want)
				for i := range m {
					axpyGo(Row(want, i)[:len(bias)], bias, 1)
				}
				run(got)
				expectClose(t, fmt.Sprint(what, shape), got.Data, want.Data, 5e-5)
			}
			e.Pack(&packed, bf16, b)
			check("Mul", blas.NoTrans, blas.NoTrans, a, b, 0, nil, func(c Matrix) { e.Mul(c, a, &packed, nil) })
			check("AddMul", blas.NoTrans, blas.NoTrans, a, b, 1, nil, func(c Matrix) { e.AddMul(c, a, &packed) })
			e.PackTransposed(&packed, bf16, bT)
			check("bias", blas.NoTrans, blas.Trans, a, bT, 0, bias, func(c Matrix) { e.Mul(c, a, &packed, bias) })
			cut := func(x Matrix) []Matrix {
				return []Matrix{View(x, 0, k/3, 0, x.Cols), View(x, k/3, k-k/3, 0, x.Cols)}
			}
			as, bs := cut(aT), cut(b)
			check("Outer", blas.Trans, blas.NoTrans, aT, b, 0, nil, func(c Matrix) { e.Outer(c, as, bs, false, bf16) })
			check("Outer adding", blas.Trans, blas.NoTrans, aT, b, 1, nil, func(c Matrix) {
				e.Outer(c, as, bs, true, bf16)
			})
		}
	})
}

// Any bfloat16 tile can run with the padding that AMX needs, so that is tested on CPUs without AMX too.
func TestPaddingTheDepthChangesNoProduct(t *testing.T) {
	eachPrecision(t, func(t *testing.T, name string, bf16 bool) {
		r := rand.New(rand.NewPCG(5, 6))
		e := newEngine(t, name, 2)
		e.bf16DepthStep = 16
		for _, depth := range []int{1, 15, 17, 32, 33, 530, 1100} {
			a, aT, b := guarded(r, 9, depth), guarded(r, depth, 9), guarded(r, depth, 70)
			got, want := NewMatrix(9, 70), NewMatrix(9, 70)
			var packed Packed
			e.Pack(&packed, bf16, b)
			e.Mul(got, a, &packed, nil)
			e.Outer(got, []Matrix{aT}, []Matrix{b}, true, bf16)
			blas32.Gemm(blas.NoTrans, blas.NoTrans, 1, rounded(a, bf16), rounded(b, bf16), 0, want)
			blas32.Gemm(blas.Trans, blas.NoTrans, 1, rounded(aT, bf16), rounded(b, bf16), 1, want)
			expectClose(t, fmt.Sprint("depth ", depth), got.Data, want.Data, 1e-4)
		}
	})
}

func TestThreadsChangeNoBitAndShareEvenly(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	a, b := guarded(r, 64, 40), guarded(r, 40, 512)
	var want []float32
	for _, threads := range []int{1, 2, 3, 7, 16} {
		e := newEngine(t, "", threads)
		c := NewMatrix(64, 512)
		var packed Packed
		e.Pack(&packed, false, b)
		e.Mul(c, a, &packed, nil)
		if want == nil {
			want = c.Data
		}
		if !slices.Equal(c.Data, want) {
			t.Errorf("%d threads give another result than one", threads)
		}
		if tasks := e.product.tasks(); tasks%threads != 0 && e.Path() != "go" {
			t.Errorf("%d tasks for %d threads", tasks, threads)
		}
	}
}

func TestUnknownPathNamesTheChoices(t *testing.T) {
	_, err := New("sse", 1)
	if err == nil || !strings.HasPrefix(err.Error(), PathVariable+"=sse") {
		t.Errorf("got %v", err)
	}
}
