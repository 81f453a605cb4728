package kernel

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"
)

// plainPath is the path in plain Go, for any CPU. Its tile is small enough that gonum starts no goroutines.
func plainPath() path {
	const height, width = 48, 128
	tiles := make([]func(*tileArgs), height)
	for i := range tiles {
		rows := i + 1
		tiles[i] = func(t *tileArgs) {
			for r := range rows {
				copy(t.c[r*t.cBytes/4:][:width], t.addend[r*t.addendBytes/4:])
			}
			aStride, cStride := t.aBytes/4, t.cBytes/4
			reference.Sgemm(blas.NoTrans, blas.NoTrans, rows, width, t.depth,
				1, t.a, aStride, t.panel, width, 1, t.c, cStride)
		}
	}
	p := path{name: "go", tiles: tiles, width: width, depth: 256, sparse: sparseGo, inference: &inferenceGo}
	p.routines = routines{
		lanes:      1,
		axpy:       axpyGo,
		scale:      scaleGo,
		dot:        dotGo,
		maximum:    maximumGo,
		expSum:     expSumGo,
		mulAffine:  mulAffineGo,
		distance:   distanceGo,
		tanh:       tanhGo,
		tanhBack:   tanhBackGo,
		sum:        sumGo,
		affine:     affineGo,
		addProduct: addProductGo,
		relu:       reluGo,
		reluBack:   reluBackGo,
		swish:      swishGo,
		swishBack:  swishBackGo,
		lstm:       lstmGo,
		lstmBack:   lstmBackGo,
		dropout:    dropoutGo,
		adam:       adamGo,
		pair:       pairGo,
	}
	return p
}

var reference gonum.Implementation

func axpyGo(y, x []float32, a float32) { reference.Saxpy(len(y), a, x, 1, y, 1) }
func scaleGo(x []float32, a float32)   { reference.Sscal(len(x), a, x, 1) }
func dotGo(x, y []float32) float32     { return reference.Sdot(len(x), x, 1, y, 1) }

func maximumGo(x []float32) float32 {
	top := float32(math.Inf(-1))
	for _, v := range x {
		top = max(top, v)
	}
	return top
}

func exp32(x float32) float32     { return float32(math.Exp(float64(min(max(x, -60), 60)))) }
func tanh32(x float32) float32    { return float32(math.Tanh(float64(x))) }
func sqrt32(x float32) float32    { return float32(math.Sqrt(float64(x))) }
func sigmoid32(x float32) float32 { return 1 / (1 + exp32(-x)) }

func expSumGo(x []float32, shift float32) (sum float32) {
	for i := range x {
		x[i] = exp32(x[i] - shift)
		sum += x[i]
	}
	return sum
}

func mulAffineGo(x, d []float32, a, b float32) {
	for i := range x {
		x[i] *= a + b*d[i]
	}
}

func distanceGo(d, squares []float32, square float32) {
	for i := range d {
		d[i] = sqrt32(max(0, square+squares[i]-2*d[i]))
	}
}

func tanhGo(y, x []float32) {
	for i := range y {
		y[i] = tanh32(x[i])
	}
}

func tanhBackGo(dx, dy, y []float32) {
	for i := range dx {
		dx[i] += dy[i] * (1 - y[i]*y[i])
	}
}

func sumGo(x []float32) (sum float32) {
	for _, v := range x {
		sum += v
	}
	return sum
}

func affineGo(y, x []float32, a, b float32) {
	for i := range y {
		y[i] = a*x[i] + b
	}
}

func addProductGo(y, a, b []float32) {
	for i := range y {
		y[i] += a[i] * b[i]
	}
}

func reluGo(y, x []float32) {
	for i := range y {
		y[i] = max(x[i], 0)
	}
}

func reluBackGo(dx, dy, x []float32) {
	for i := range dx {
		if x[i] > 0 {
			dx[i] += dy[i]
		}
	}
}

func swishGo(y, x []float32, a, b float32) {
	for i := range y {
		y[i] = x[i] * sigmoid32(x[i]*(a+b*x[i]*x[i]))
	}
}

func swishBackGo(dx, dy, x []float32, a, b float32) {
	for i := range dx {
		cubic := b * x[i] * x[i]
		gate := sigmoid32(x[i] * (a + cubic))
		dx[i] += dy[i] * (gate + x[i]*gate*(1-gate)*(a+3*cubic))
	}
}

func lstmGo(h, c, cPrev, in, forget, cell, out []float32) {
	for i := range h {
		in[i] = sigmoid32(in[i])
		forget[i] = sigmoid32(forget[i])
		cell[i] = tanh32(cell[i])
		out[i] = sigmoid32(out[i])
		c[i] = forget[i]*cPrev[i] + in[i]*cell[i]
		h[i] = out[i] * tanh32(c[i])
	}
}

func lstmBackGo(dcPrev, dh, dc, c, cPrev, in, forget, cell, out []float32) {
	for i := range dcPrev {
		tanhC := tanh32(c[i])
		d := dc[i] + dh[i]*out[i]*(1-tanhC*tanhC)
		dcPrev[i] += d * forget[i]
		inGate, candidate := in[i], cell[i]
		in[i] = d * candidate * inGate * (1 - inGate)
		cell[i] = d * inGate * (1 - candidate*candidate)
		forget[i] = d * cPrev[i] * forget[i] * (1 - forget[i])
		out[i] = dh[i] * tanhC * out[i] * (1 - out[i])
	}
}

// dropoutGo keeps an element if the top 24 bits of its counter's hash are below keep.
func dropoutGo(y, x []float32, gain float32, first, keep uint32) {
	for i := range y {
		h := first + uint32(i) // mixed below with the multipliers of MurmurHash3's finalizer
		h = (h ^ h>>15) * 0x85ebca6b
		h = (h ^ h>>15) * 0xc2b2ae35
		if h>>8 < keep {
			y[i] += gain * x[i]
		}
	}
}

// adamGo updates the weights w, the first moment m and the second moment v.
func adamGo(w, grad, m, v []float32, clip, decay, rate, epsilon float32) {
	for i := range w {
		g := clip*grad[i] + decay*w[i]
		m[i] = Beta1*m[i] + (1-Beta1)*g
		v[i] = Beta2*v[i] + (1-Beta2)*g*g
		w[i] -= rate * m[i] / (sqrt32(v[i]) + epsilon)
	}
}

// pairGo rounds low and high to bfloat16, ties to even, and stores the two in each word.
func pairGo(words, low, high []float32) {
	half := func(x float32) uint32 {
		bits := math.Float32bits(x)
		odd := bits >> 16 & 1
		return (bits + 0x7fff + odd) >> 16
	}
	for i := range words {
		words[i] = math.Float32frombits(half(high[i])<<16 | half(low[i]))
	}
}
