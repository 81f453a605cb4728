package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
)

func newWorker(t testing.TB, name string) *Worker {
	t.Helper()
	w, err := NewWorker(name)
	if err != nil {
		t.Skip(err)
	}
	return w
}

// onEveryPath runs compute with the same random numbers on each path, and demands the bits of the plain Go twins,
// guard values included. compute checks its own results against a reference.
func onEveryPath(t *testing.T, compute func(t *testing.T, w *Worker, r *rand.Rand) []float32) {
	var want []float32
	for _, name := range slices.Backward(Paths()) {
		t.Run(name, func(t *testing.T) {
			got := compute(t, newWorker(t, name), rand.New(rand.NewPCG(7, 8)))
			if want == nil {
				want = got
			}
			for i := range want {
				if math.Float32bits(got[i]) != math.Float32bits(want[i]) {
					t.Fatalf("element %d is %g, and %g in plain Go", i, got[i], want[i])
				}
			}
		})
	}
}

// randomLayer returns a layer and its weights in float32. Every output has a sum near the limit that AVX2 sets.
func randomLayer(r *rand.Rand, outputs, inputs int, narrow bool) (layer *Int8Weights, weights Matrix, bias []float32) {
	data := make([]byte, paddedOutputs(outputs)*Groups(inputs))
	weights = guarded(r, outputs, inputs)
	integers, scales := QuantizeWeights(weights, narrow)
	for i, weight := range integers {
		o := i / inputs
		data[Int8Index(o, i%inputs, inputs)], Row(weights, o)[i%inputs] = byte(weight), float32(weight)*scales[o]
	}
	bias = Row(guarded(r, 1, outputs), 0)
	return NewInt8Weights(data, Groups(inputs), scales, bias), weights, bias
}

// skipDeferral makes the next product with a layer use the tiles of a long run.
func skipDeferral(layer *Int8Weights) {
	layer.narrow.results.Store(int64(rowsToDefer * layer.outputs))
	layer.byInput.results.Store(int64(rowsToDefer * layer.outputs))
}

func TestWeightsAreNarrowUpToTheLimitOfEachSum(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, narrow := range []bool{false, true} {
		if layer, _, _ := randomLayer(r, 70, 50, narrow); isNarrow(layer.data) != narrow {
			t.Errorf("weights quantized with narrow = %v count as the opposite", narrow)
		}
	}
	for _, sign := range []int{1, -1} {
		for other := range 2 * Group {
			data := make([]byte, Int8Block*2*Group)
			data[Int8Index(37, other, 2*Group)] = byte(29 * sign)
			data[Int8Index(37, 22, 2*Group)] = byte(100 * sign)
			if sameSum := other >= Group && other%4 >= 2 && other != 22; isNarrow(data) == sameSum {
				t.Errorf("with the sign %d and input %d, narrow is %v", sign, other, sameSum)
			}
		}
	}
}

// wholeNumbers returns rows that quantizing leaves exact: multiples of a row's step, whose greatest is levels steps.
// density is the share of the others that are not zero.
func wholeNumbers(r *rand.Rand, rows, cols, least, levels int, density float64) Matrix {
	x := guarded(r, rows, cols)
	for i := range rows {
		step := float32(1+i%3) / 256
		for j := range cols {
			Row(x, i)[j] = 0
			if r.Float64() < density {
				Row(x, i)[j] = step * float32(min(least+r.IntN(2*levels), levels))
			}
		}
		Row(x, i)[r.IntN(cols)] = step * float32(levels)
	}
	return x
}

func TestInt8ProductsAgreeWithGonum(t *testing.T) {
	onEveryPath(t, func(t *testing.T, w *Worker, r *rand.Rand) (all []float32) {
		var a Int8Rows
		for trial := range 100 {
			rows, inputs, outputs := 1+r.IntN(15), 1+r.IntN(150), 1+r.IntN(200)
			layer, weights, bias := randomLayer(r, outputs, inputs, trial%2 == 0)
			if trial%5 > 1 {
				skipDeferral(layer)
			}
			var x Matrix
			if trial%3 == 0 {
				x = wholeNumbers(r, rows, inputs, -127, 127, 1)
				w.Quantize(&a, x, nil)
			} else {
				x = wholeNumbers(r, rows, inputs, 0, 255, []float64{1, 0.3, 0.03}[r.IntN(3)])
				w.QuantizeRectified(&a, x, layer)
			}
			firstRow, firstOutput := r.IntN(rows), r.IntN(outputs)/Int8Block*Int8Block
			got := guarded(r, rows-firstRow, outputs-firstOutput)
			want := clone(got)
			then := Epilogue{ReLU: r.IntN(2) == 0}
			if r.IntN(2) == 0 {
				then.Addend = guarded(r, got.Rows, got.Cols)
			}
			w.MulInt8(got, &a, firstRow, layer, firstOutput, then)

			blas32.Gemm(blas.NoTrans, blas.Trans, 1,
				View(x, firstRow, got.Rows, 0, inputs), View(weights, firstOutput, got.Cols, 0, inputs), 0, want)
			for i := range want.Rows {
				row := Row(want, i)
				axpyGo(row, bias[firstOutput:], 1)
				if then.ReLU {
					reluGo(row, row)
				}
				if then.Addend.Rows > 0 {
					axpyGo(row, Row(then.Addend, i), 1)
				}
			}
			expectClose(t, fmt.Sprint("trial ", trial), got.Data, want.Data, 2e-5)
			all = append(all, got.Data...)
		}
		return all
	})
}

func TestAListedRowCannotOverflowWhateverItsWeights(t *testing.T) {
	onEveryPath(t, func(t *testing.T, w *Worker, _ *rand.Rand) (all []float32) {
		const inputs, listed = 512, 21
		for _, weight := range []int8{-128, -17, 16, 17, 127} {
			// Only every fourth input is active, so that the dense and the sparse tiles add no two products in 16 bits.
			data, x := slices.Repeat([]byte{byte(weight)}, Int8Block*inputs), NewMatrix(2, inputs)
			for i := range listed {
				x.Data[4*i] = 255
			}
			layer := NewInt8Weights(data, inputs, slices.Repeat([]float32{1}, Int8Block), nil)
			skipDeferral(layer)
			var a Int8Rows
			w.QuantizeRectified(&a, x, layer)
			if w.inference.listTile != nil && a.form != listedRows {
				t.Fatal("the rows are not listed")
			}
			y := NewMatrix(2, Int8Block)
			w.MulInt8(y, &a, 0, layer, 0, Epilogue{})
			expectClose(t, "a sum", Row(y, 0), slices.Repeat([]float32{listed * 255 * float32(weight)}, Int8Block), 0)
			expectClose(t, "an empty row", Row(y, 1), w.Zeros(Int8Block), 0)
			all = append(all, y.Data...)
		}
		return all
	})
}

func TestSelectedOutputsAndWidenedRowsAreTheLayers(t *testing.T) {
	onEveryPath(t, func(t *testing.T, w *Worker, r *rand.Rand) (all []float32) {
		for _, inputs := range []int{3, 40, 64, 150} {
			layer, weights, _ := randomLayer(r, 150, inputs, inputs == 40)
			var a Int8Rows
			w.Quantize(&a, guarded(r, 2, inputs), nil)
			whole, subset := NewMatrix(1, 150), NewMatrix(1, 20)
			w.MulInt8(whole, &a, 1, layer, 0, Epilogue{})
			var selected Selection
			for range 2 { // the second time, some outputs have their rows already
				selected.Outputs = nil
				for _, id := range r.Perm(150)[:subset.Cols] {
					selected.Outputs = append(selected.Outputs, int32(id))
				}
				selected.Select(layer)
				dots := guarded(r, 1, 2*Group)
				w.MulSelected(Row(dots, 0)[:Group], &a, 1, &selected, 0)
				w.MulSelected(Row(dots, 0)[Group:], &a, 1, &selected, Group)
				w.MulInt8(subset, &a, 1, layer.Subset(selected.Outputs), 0, Epilogue{})
				for i, id := range selected.Outputs {
					got := []float32{dots.Data[i], subset.Data[i]}
					expectClose(t, "a selected output", got, []float32{whole.Data[id], whole.Data[id]}, 0)
					row := make([]float32, inputs)
					w.Widen(row, layer, int(id), slices.Repeat([]float32{1}, inputs))
					expectClose(t, "a widened row", row, Row(weights, int(id)), 0)
				}
				all = append(all, dots.Data...)
			}
		}
		return all
	})
}

func TestNormsAgreeWithTheirFormulas(t *testing.T) {
	onEveryPath(t, func(t *testing.T, w *Worker, r *rand.Rand) (all []float32) {
		for _, kind := range []NormKind{GainOnly, RMSNorm, LayerNorm} {
			for _, width := range []int{2, 16, 37, 256} {
				m := guarded(r, 3, width)
				x, gain, bias := Row(m, 0), Row(m, 1), Row(m, 2)
				want := clone(m)
				var mean, square float64
				for _, v := range x {
					mean += float64(v) / float64(width) * float64(kind/LayerNorm)
				}
				for _, v := range x {
					square += (float64(v) - mean) * (float64(v) - mean) / float64(width)
				}
				if kind == GainOnly {
					square = 0.99
				}
				for i, v := range x {
					want.Data[i] = float32((float64(v)-mean)/math.Sqrt(square+0.01))*gain[i] + bias[i]
				}
				norm := NewNorm(kind, 0.01, gain, bias)
				var a Int8Rows
				w.Quantize(&a, View(m, 0, 1, 0, width), norm)
				for i, v := range Row(want, 0) {
					got := float32(int8(a.data[i]-byte(a.zero))) * a.scales[0]
					if max(got-v, v-got) > 0.501*a.scales[0] {
						t.Fatalf("kind %d: %g is quantized to %g", kind, v, got)
					}
					all = append(all, float32(a.data[i]-byte(a.zero)))
				}
				w.Normalize(x, norm)
				expectClose(t, fmt.Sprint(kind, width), m.Data, want.Data, 2e-6)
				all = append(all, m.Data...)
			}
		}
		return all
	})
}

func TestGroupProductsAgreeWithGonum(t *testing.T) {
	onEveryPath(t, func(t *testing.T, w *Worker, r *rand.Rand) (all []float32) {
		for rows := 1; rows < 20; rows++ {
			depth, cols := 1+r.IntN(40), Group*(1+r.IntN(3))
			a, transpose := guarded(r, rows, depth), blas.NoTrans
			if rows%3 == 0 {
				a, transpose = guarded(r, depth, rows), blas.Trans
			}
			b, got := guarded(r, depth, cols), guarded(r, rows, cols)
			want := clone(got)
			w.MulGroups(got, a, b, transpose == blas.Trans)
			blas32.Gemm(transpose, blas.NoTrans, 1, a, b, 0, want)
			expectClose(t, fmt.Sprint(rows, " rows"), got.Data, want.Data, 1e-5)
			all = append(all, got.Data...)
		}
		return all
	})
}

func TestAttentionOverACacheAgreesWithItsFormula(t *testing.T) {
	onEveryPath(t, func(t *testing.T, w *Worker, r *rand.Rand) (all []float32) {
		for trial := range 24 {
			l := CacheLayout{Heads: []int{1, 8, 19}[trial%3], HeadSize: Group * (1 + r.IntN(9))}
			l.Half, l.Shared = trial&4 != 0, trial&8 != 0
			tokens, width := 1+r.IntN(9), l.Heads*l.HeadSize
			kv, stored := guarded(r, tokens, l.Elements()), guarded(r, tokens, l.EntryWords())
			var entries [][]float32
			for i := range tokens {
				entries = append(entries, Row(stored, i))
				w.Store(entries[i], Row(kv, i), l)
			}
			query, bias := Row(guarded(r, 1, width), 0), Row(guarded(r, 1, tokens*Group), 0)
			got, weights := guarded(r, 1, width), guarded(r, 1, tokens*Group)
			want := clone(got)
			for head := range l.Heads {
				if head%Group == 0 {
					w.Attend(Row(got, 0), Row(weights, 0), query, entries, l, head, bias, 0.5)
				}
				at := head * l.HeadSize
				context, total := want.Data[at:][:l.HeadSize], float32(0)
				clear(context)
				for i := range tokens {
					weight := exp32(0.5*dotGo(query[at:][:l.HeadSize], Row(kv, i)[at:]) + bias[i*Group+head%Group])
					axpyGo(context, Row(kv, i)[l.Elements()-width+at:], weight)
					total += weight
				}
				scaleGo(context, 1/total)
			}
			expectClose(t, fmt.Sprint(l), got.Data, want.Data, map[bool]float64{false: 1e-5, true: 2e-3}[l.Half])
			all = slices.Concat(all, got.Data, weights.Data, stored.Data)
		}
		return all
	})
}

func TestHalvesRoundAndSaturate(t *testing.T) {
	x := []float32{0, -1, 1 + 0x1p-11, 1 + 0x3p-11, 65504, 1e9, -1e9, 0x1p-24, 0x1p-25, 0x3p-25, 0x1p-14, 0.1}
	want := []uint16{0, 0xbc00, 0x3c00, 0x3c02, 0x7bff, 0x7bff, 0xfbff, 1, 0, 2, 0x400, 0x2e66}
	onEveryPath(t, func(t *testing.T, w *Worker, _ *rand.Rand) []float32 {
		entry := make([]float32, Group/2)
		w.Store(entry, w.padded(x), CacheLayout{Heads: 1, HeadSize: Group, Half: true, Shared: true})
		for i := range want {
			if got := uint16(math.Float32bits(entry[i/2]) >> (i % 2 * 16)); got != want[i] {
				t.Errorf("%g became %#x, want %#x", x[i], got, want[i])
			}
		}
		return entry
	})
}

func TestMaximaExponentialsAndTheSSRU(t *testing.T) {
	onEveryPath(t, func(t *testing.T, w *Worker, r *rand.Rand) []float32 {
		logits := Row(guarded(r, 1, 5*Group), 0)
		scaleGo(logits, 20)
		logits[3] = -1e30
		lanes, top := w.LaneMax(logits)
		var want float64
		for _, x := range logits {
			want += math.Exp(float64(x)) * 0x1p-25
		}
		total := w.ExpTotal(logits, -25)
		expectClose(t, "the total", []float32{total, top}, []float32{float32(want), slices.Max(logits)}, 1e-5)

		m := guarded(r, 6, 37)
		scaleGo(Row(m, 4), 30)
		Row(m, 4)[0], Row(m, 4)[1] = 1e30, -1e30
		formula := clone(m)
		for i := range m.Cols {
			f := sigmoid32(Row(m, 4)[i])
			Row(formula, 1)[i] = f*Row(m, 2)[i] + (1-f)*Row(m, 3)[i]
			Row(formula, 0)[i] = Row(m, 5)[i] + max(Row(formula, 1)[i], 0)
		}
		w.SSRU(Row(m, 0), Row(m, 1), Row(m, 2), Row(m, 3), Row(m, 4), Row(m, 5))
		expectClose(t, "the SSRU", m.Data, formula.Data, 1e-5)
		return slices.Concat(m.Data, lanes[:], []float32{total})
	})
}

// BenchmarkInt8 times products whose weights, like a model's, are too many for the second-level cache.
// The first are narrow.
func BenchmarkInt8(b *testing.B) {
	w, r := newWorker(b, os.Getenv(PathVariable)), rand.New(rand.NewPCG(1, 1))
	for _, s := range []struct{ inputs, outputs, megabytes int }{{256, 1536, 6}, {512, 2048, 40}, {2048, 512, 40}} {
		var layers []*Int8Weights
		first, _, _ := randomLayer(r, s.outputs, s.inputs, s.inputs == 256)
		for range s.megabytes << 20 / len(first.data) {
			data := growBytes(nil, len(first.data))
			copy(data, first.data)
			layers = append(layers, NewInt8Weights(data, s.inputs, first.scales, nil))
		}
		for _, rows := range []int{1, 4, 18, 72} {
			var a Int8Rows
			w.Quantize(&a, guarded(r, rows, s.inputs), nil)
			y := View(NewMatrix(rows, Stride(s.outputs)), 0, rows, 0, s.outputs)
			b.Run(fmt.Sprintf("%dx%dx%d", rows, s.inputs, s.outputs), func(b *testing.B) {
				for i := 0; b.Loop(); i++ {
					w.MulInt8(y, &a, 0, layers[i%len(layers)], 0, Epilogue{})
				}
				b.ReportMetric(1e-9*float64(b.N*rows*s.inputs*s.outputs)/b.Elapsed().Seconds(), "GMAC/s")
			})
		}
	}
}
