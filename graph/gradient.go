package graph

import "nmtx/internal/kernel"

// Gradient is the gradient of one parameter, valid from Backward to the next Begin.
type Gradient struct {
	param *Param
	// A parameter has a whole matrix of gradients if it is a weight or a bias. One that is only
	// looked up has just the rows that the batch touched.
	whole kernel.Matrix
	rows  [][]float32
	bands []*band
	sums  columnSums
}

// Gradient returns the gradient of p. The same one is returned in every pass.
func (t *Tape) Gradient(p *Param) *Gradient {
	g := t.params[p]
	if g == nil {
		g = &Gradient{param: p}
		t.params[p], t.gradients = g, append(t.gradients, g)
	}
	return g
}

// Row returns row i, or nil if it is all zero.
func (g *Gradient) Row(i int) []float32 {
	switch {
	case g.whole.Data != nil:
		return kernel.Row(g.whole, i)
	case g.rows != nil:
		return g.rows[i]
	}
	return nil
}

func (g *Gradient) matrix() kernel.Matrix {
	if g.whole.Data == nil {
		g.whole = kernel.NewMatrix(g.param.Rows, g.param.Cols)
	}
	return g.whole
}

// writableRow is Row, never nil.
func (g *Gradient) writableRow(t *Tape, i int) []float32 {
	if row := g.Row(i); row != nil {
		return row
	}
	if g.rows == nil {
		g.rows = make([][]float32, g.param.Rows)
	}
	g.rows[i] = t.memory.floats(g.param.Cols)
	clear(g.rows[i])
	return g.rows[i]
}

func (g *Gradient) reset() {
	clear(g.rows)
	for _, b := range g.bands {
		b.packed, b.packedBack, b.written = false, false, false
	}
	g.sums.written = false
}

// gather adds up the uses of a weight or a bias that have been noted since the last call.
func (g *Gradient) gather(t *Tape) {
	for _, b := range g.bands {
		b.gather(t, g.matrix())
	}
	if g.sums.bias {
		g.sums.gather(t.engine, g.matrix().Data)
	}
}

// band is the columns of a weight that multiply one input. A recurrent net uses it at every
// step, so it is packed once in a pass, and its gradient is one product after the last step.
type band struct {
	first              int
	weight             kernel.Matrix
	forth, back        kernel.Packed
	packed, packedBack bool
	inputs, outGrads   []kernel.Matrix
	written            bool
}

func (t *Tape) band(weight *Param, first, cols int) *band {
	g := t.Gradient(weight)
	for _, b := range g.bands {
		if b.first == first && b.weight.Cols == cols {
			return b
		}
		if b.first < first+cols && first < b.first+b.weight.Cols {
			panic("graph: the inputs of " + weight.Name + " are cut in two different ways")
		}
	}
	b := &band{first: first, weight: kernel.View(weight.General, 0, weight.Rows, first, cols)}
	g.bands = append(g.bands, b)
	return b
}

// transposed returns the band as the operand of the forward pass.
func (b *band) transposed(t *Tape) *kernel.Packed {
	if !b.packed {
		t.engine.PackTransposed(&b.forth, t.bf16, b.weight)
		b.packed = true
	}
	return &b.forth
}

// backward adds to dx, and notes this use for the weight's gradient. x and dy must last until then.
func (b *band) backward(t *Tape, dx, x, dy kernel.Matrix) {
	if !b.packedBack {
		t.engine.Pack(&b.back, t.bf16, b.weight)
		b.packedBack = true
	}
	t.engine.AddMul(dx, dy, &b.back)
	b.inputs, b.outGrads = append(b.inputs, x), append(b.outGrads, dy)
}

func (b *band) gather(t *Tape, whole kernel.Matrix) {
	grad := kernel.View(whole, 0, whole.Rows, b.first, b.weight.Cols)
	if len(b.inputs) > 0 {
		t.engine.Outer(grad, b.outGrads, b.inputs, b.written, t.bf16)
	} else if !b.written { // the recurrent weights, when every sentence has one word
		for i := range grad.Rows {
			clear(kernel.Row(grad, i))
		}
	}
	b.inputs, b.outGrads, b.written = b.inputs[:0], b.outGrads[:0], true
}

// columnSums is the job that finds the gradient of a bias.
type columnSums struct {
	bias, written bool
	outGrads      []kernel.Matrix
	engine        *kernel.Engine
	sums          []float32
}

func (t *Tape) backwardBias(bias *Param, dy kernel.Matrix) {
	s := &t.Gradient(bias).sums
	s.bias, s.outGrads = true, append(s.outGrads, dy)
}

func (s *columnSums) gather(e *kernel.Engine, sums []float32) {
	if !s.written {
		clear(sums)
	}
	s.engine, s.sums = e, sums
	e.Run(s, e.Threads())
	s.outGrads, s.written = s.outGrads[:0], true
}

func (s *columnSums) Do(_, task int) {
	const line = kernel.LineFloats
	from, to := kernel.Share((len(s.sums)+line-1)/line, s.engine.Threads(), task)
	from, to = from*line, min(to*line, len(s.sums))
	for _, dy := range s.outGrads {
		for i := range dy.Rows {
			s.engine.Axpy(s.sums[from:to], kernel.Row(dy, i)[from:to], 1)
		}
	}
}
