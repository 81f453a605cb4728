package fused

import (
	"slices"

	"nmtx/internal/kernel"
	"nmtx/internal/onnx"
)

// none is passed in place of the index of a constant that a kind of operator never has.
const none = -1

// vector returns a constant vector of that size, or nil if it is absent.
func (n *node) vector(i, size int) []float32 {
	if !n.has(i) {
		return nil
	}
	return n.floats(i, size)
}

// layer returns the dense layer whose constants have these indices: w, scale [outputs] and bias? [outputs].
func (n *node) layer(w, scale, bias int) *kernel.Int8Weights {
	data := read[byte](n.tensors, w, onnx.Int8, []int{anySize, anySize, kernel.Group, 4})
	scales := n.floats(scale, anySize)
	shape := n.tensors[w].Dims
	inputs := 4 * shape[1]
	if inputs > kernel.MaxInt8Inputs || !slices.Equal(shape, kernel.Int8Shape(len(scales), inputs)) {
		refuse("weights of the shape %v do not fit %d outputs", shape, len(scales))
	}
	return kernel.NewInt8Weights(data, inputs, scales, n.vector(bias, len(scales)))
}

// norm returns the norm whose kind is in the named attribute, and whose gain and bias are the constants at these
// indices. It returns nil if the node has no such norm.
func (n *node) norm(name string, gain, bias int) *kernel.Norm {
	kind := kernel.NormKind(attribute[int](n, name))
	if kind == kernel.GainOnly && !n.has(gain) && !n.has(bias) {
		return nil
	}
	if kind < kernel.GainOnly || kind > kernel.LayerNorm {
		refuse("its %s is %d, which is no kind of norm", name, kind)
	}
	gains := n.floats(gain, anySize)
	return kernel.NewNorm(kind, attribute[float32](n, "epsilon"), gains, n.vector(bias, len(gains)))
}

func checkNorm(n *kernel.Norm, width int) {
	if n != nil && n.Width() != width {
		refuse("a norm of %d columns does not fit rows of %d", n.Width(), width)
	}
}

func checkInputs(layer *kernel.Int8Weights, width int) {
	if kernel.Groups(width) != layer.Inputs() {
		refuse("weights for %d inputs, padding included, do not fit rows of %d", layer.Inputs(), width)
	}
}

// normalize applies a norm, which may be nil, to each row of x in place.
func (t *thread) normalize(x kernel.Matrix, n *kernel.Norm) {
	if n == nil {
		return
	}
	for i := range x.Rows {
		t.Normalize(kernel.Row(x, i), n)
	}
}

// rowsOf returns the rows [from, to) of m. If m has no rows, as an absent residual does, it returns m.
func rowsOf(m kernel.Matrix, from, to int) kernel.Matrix {
	if m.Rows == 0 {
		return m
	}
	return kernel.View(m, from, to-from, 0, m.Cols)
}

// blockRows is the most rows that go through a layer together. They and their results should stay in the
// second-level cache, while all the weights pass through it once.
const blockRows = 144

// blocks cuts some rows into ranges of equal size, of at most blockRows each.
func blocks(rows int) func(yield func(from, to int) bool) {
	return func(yield func(from, to int) bool) {
		count := (rows + blockRows - 1) / blockRows
		for i := 0; i < count && yield(kernel.Share(rows, count, i)); i++ {
		}
	}
}

// loadCost is the time that fetching a weight from memory takes, in multiplications. So a product of fewer rows
// takes as long as one of loadCost rows.
const loadCost = 8

// multiply sets y to the layer's result for the rows of a. Idle threads each take some of y's columns.
func (r *Run) multiply(y kernel.Matrix, a *kernel.Int8Rows, layer *kernel.Int8Weights, then kernel.Epilogue) {
	pieces := (y.Cols + kernel.Int8Block - 1) / kernel.Int8Block
	shares := r.shares(max(y.Rows, loadCost)*y.Cols*layer.Inputs(), pieces)
	if shares == 1 {
		r.product(r.thread, y, a, 0, layer, 0, then)
		return
	}
	r.split(shares, func(t *thread, share int) {
		from, to := kernel.Share(pieces, shares, share)
		from, to = from*kernel.Int8Block, min(to*kernel.Int8Block, y.Cols)
		part := then
		if then.Addend.Rows > 0 {
			part.Addend = kernel.View(then.Addend, 0, y.Rows, from, to-from)
		}
		r.product(t, kernel.View(y, 0, y.Rows, from, to-from), a, 0, layer, from, part)
	})
}

// product calls MulInt8 on one thread, and adds its time to the profile.
func (r *Run) product(
	t *thread, y kernel.Matrix, a *kernel.Int8Rows, firstRow int,
	layer *kernel.Int8Weights, firstOutput int, then kernel.Epilogue,
) {
	start := r.program.profile.now()
	t.MulInt8(y, a, firstRow, layer, firstOutput, then)
	r.program.profile.addProduct(y.Rows*y.Cols*layer.Inputs(), start)
}
