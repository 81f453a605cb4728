package kernel

// routines are the loops over slices of one path. The assembly takes only whole vectors, of lanes elements each,
// so the methods below leave the last few elements to the plain Go version of each routine.
type routines struct {
	lanes      int
	axpy       func(y, x []float32, a float32)
	scale      func(x []float32, a float32)
	dot        func(x, y []float32) float32
	maximum    func(x []float32) float32
	expSum     func(x []float32, shift float32) float32
	mulAffine  func(x, d []float32, a, b float32)
	distance   func(d, squares []float32, square float32)
	tanh       func(y, x []float32)
	tanhBack   func(dx, dy, y []float32)
	sum        func(x []float32) float32
	affine     func(y, x []float32, a, b float32)
	addProduct func(y, a, b []float32)
	relu       func(y, x []float32)
	reluBack   func(dx, dy, x []float32)
	swish      func(y, x []float32, a, b float32)
	swishBack  func(dx, dy, x []float32, a, b float32)
	lstm       func(h, c, cPrev, in, forget, cell, out []float32)
	lstmBack   func(dcPrev, dh, dc, c, cPrev, in, forget, cell, out []float32)
	dropout    func(y, x []float32, gain float32, first, keep uint32)
	adam       func(w, grad, m, v []float32, clip, decay, rate, epsilon float32)
	pair       func(words, low, high []float32)
}

// whole rounds length down to whole vectors. It panics unless the other lengths equal it.
func (r *routines) whole(length int, others ...int) int {
	for _, other := range others {
		if other != length {
			panic("kernel: slices of different lengths")
		}
	}
	return length &^ (r.lanes - 1)
}

// Axpy adds a·x to y.
func (r *routines) Axpy(y, x []float32, a float32) {
	n := r.whole(len(y), len(x))
	r.axpy(y[:n], x, a)
	if n < len(y) {
		axpyGo(y[n:], x[n:], a)
	}
}

// Scale multiplies x by a.
func (r *routines) Scale(x []float32, a float32) {
	n := r.whole(len(x))
	r.scale(x[:n], a)
	scaleGo(x[n:], a)
}

// Dot returns the dot product of x and y.
func (r *routines) Dot(x, y []float32) float32 {
	n := r.whole(len(x), len(y))
	return r.dot(x[:n], y) + dotGo(x[n:], y[n:])
}

// Max returns the largest element of x.
func (r *routines) Max(x []float32) float32 {
	n := r.whole(len(x))
	return max(r.maximum(x[:n]), maximumGo(x[n:]))
}

// ExpSum replaces x by exp(x − shift) and returns its sum. The exponent is clamped to ±60.
func (r *routines) ExpSum(x []float32, shift float32) float32 {
	n := r.whole(len(x))
	return r.expSum(x[:n], shift) + expSumGo(x[n:], shift)
}

// MulAffine multiplies x by a + b·d.
func (r *routines) MulAffine(x, d []float32, a, b float32) {
	n := r.whole(len(x), len(d))
	r.mulAffine(x[:n], d, a, b)
	mulAffineGo(x[n:], d[n:], a, b)
}

// Distance turns d, the dot products of a query vector with other vectors, into their Euclidean distances from it.
// square is the squared norm of the query, and squares holds those of the others.
func (r *routines) Distance(d, squares []float32, square float32) {
	n := r.whole(len(d), len(squares))
	r.distance(d[:n], squares, square)
	distanceGo(d[n:], squares[n:], square)
}

// Tanh sets y to tanh(x).
func (r *routines) Tanh(y, x []float32) {
	n := r.whole(len(y), len(x))
	r.tanh(y[:n], x)
	tanhGo(y[n:], x[n:])
}

// TanhBack adds to dx the gradient through y = tanh(x).
func (r *routines) TanhBack(dx, dy, y []float32) {
	n := r.whole(len(dx), len(dy), len(y))
	r.tanhBack(dx[:n], dy, y)
	tanhBackGo(dx[n:], dy[n:], y[n:])
}

// Sum returns the sum of x.
func (r *routines) Sum(x []float32) float32 {
	n := r.whole(len(x))
	return r.sum(x[:n]) + sumGo(x[n:])
}

// Affine sets y to a·x + b. y may be x.
func (r *routines) Affine(y, x []float32, a, b float32) {
	n := r.whole(len(y), len(x))
	r.affine(y[:n], x, a, b)
	affineGo(y[n:], x[n:], a, b)
}

// AddProduct adds to each element of y the product of those of a and b.
func (r *routines) AddProduct(y, a, b []float32) {
	n := r.whole(len(y), len(a), len(b))
	r.addProduct(y[:n], a, b)
	addProductGo(y[n:], a[n:], b[n:])
}

// ReLU sets y to max(x, 0).
func (r *routines) ReLU(y, x []float32) {
	n := r.whole(len(y), len(x))
	r.relu(y[:n], x)
	reluGo(y[n:], x[n:])
}

// ReLUBack adds to dx the gradient through y = max(x, 0).
func (r *routines) ReLUBack(dx, dy, x []float32) {
	n := r.whole(len(dx), len(dy), len(x))
	r.reluBack(dx[:n], dy, x)
	reluBackGo(dx[n:], dy[n:], x[n:])
}

// Swish sets y to x·sigmoid(a·x + b·x³). The cubic term makes it serve for GELU too.
func (r *routines) Swish(y, x []float32, a, b float32) {
	n := r.whole(len(y), len(x))
	r.swish(y[:n], x, a, b)
	swishGo(y[n:], x[n:], a, b)
}

// SwishBack adds to dx the gradient through Swish.
func (r *routines) SwishBack(dx, dy, x []float32, a, b float32) {
	n := r.whole(len(dx), len(dy), len(x))
	r.swishBack(dx[:n], dy, x, a, b)
	swishBackGo(dx[n:], dy[n:], x[n:], a, b)
}

// splitGates cuts an LSTM's gates, [4·size], into the input, forget, cell and output gates.
func splitGates(gates []float32, size int) (in, forget, cell, out []float32) {
	return gates[:size], gates[size : 2*size], gates[2*size : 3*size], gates[3*size : 4*size]
}

// LSTM computes the output h and the cell c from the previous cell cPrev and the gates' pre-activations,
// [4·len(h)], which it replaces by their activations.
func (r *routines) LSTM(h, c, gates, cPrev []float32) {
	n := r.whole(len(h), len(c), len(cPrev))
	in, forget, cell, out := splitGates(gates, len(h))
	r.lstm(h[:n], c, cPrev, in, forget, cell, out)
	lstmGo(h[n:], c[n:], cPrev[n:], in[n:], forget[n:], cell[n:], out[n:])
}

// LSTMBack takes the gradients dh and dc of LSTM's results. It adds the previous cell's gradient to dcPrev, and
// replaces the activations that LSTM left in gates by the gradients of the pre-activations.
func (r *routines) LSTMBack(dcPrev, gates, dh, dc, c, cPrev []float32) {
	n := r.whole(len(dcPrev), len(dh), len(dc), len(c), len(cPrev))
	in, forget, cell, out := splitGates(gates, len(dh))
	r.lstmBack(dcPrev[:n], dh, dc, c, cPrev, in, forget, cell, out)
	lstmBackGo(dcPrev[n:], dh[n:], dc[n:], c[n:], cPrev[n:], in[n:], forget[n:], cell[n:], out[n:])
}

// Dropout adds x/(1−rate) to y, leaving out each element with probability rate. The choice for
// element i depends on first+i alone, so the same call on gradients is the backward pass.
func (r *routines) Dropout(y, x []float32, rate float32, first uint32) {
	n := r.whole(len(y), len(x))
	gain := 1 / (1 - rate)
	keep := uint32((1 - rate) * (1 << 24)) // the threshold for a 24-bit hash
	r.dropout(y[:n], x, gain, first, keep)
	dropoutGo(y[n:], x[n:], gain, first+uint32(n), keep)
}

// The decay rates of Adam's two moments.
const (
	Beta1 = 0.9
	Beta2 = 0.999
)

// AdamStep holds the factors of one update. Rate and Epsilon include the bias corrections.
type AdamStep struct {
	Clip, Decay, Rate, Epsilon float32
}

// Adam updates the weights w and the first and second moments m and v with the gradient Clip·grad + Decay·w.
func (r *routines) Adam(w, grad, m, v []float32, s AdamStep) {
	n := r.whole(len(w), len(grad), len(m), len(v))
	r.adam(w[:n], grad, m, v, s.Clip, s.Decay, s.Rate, s.Epsilon)
	adamGo(w[n:], grad[n:], m[n:], v[n:], s.Clip, s.Decay, s.Rate, s.Epsilon)
}

// roundToBF16Pairs rounds low and high to bfloat16, and stores one of each in every word.
func (r *routines) roundToBF16Pairs(words, low, high []float32) {
	n := r.whole(len(words), len(low), len(high))
	r.pair(words[:n], low, high)
	pairGo(words[n:], low[n:], high[n:])
}
