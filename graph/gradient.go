package graph

import "nmtx/internal/kernel"

// Gradient is the gradient of one parameter, valid from Backward to the next Begin.
type Gradient struct {
	param  *Param
	frozen bool
	// frozenRows counts the first rows of a table that do not learn, while the others do.
	frozenRows int
	// A weight or a bias has a dense gradient. An embedding that is only looked up has a sparse one, in which
	// the rows of the tokens that are not in the batch are nil.
	dense  kernel.Matrix
	rows   [][]float32
	blocks []*weightBlock // if it is a weight
	sums   columnSums     // if it is a bias, a gain or a table of distances
}

// Gradient returns the gradient of p. The same one is returned in every pass.
func (t *Tape) Gradient(p *Param) *Gradient {
	g := t.params[p]
	if g == nil {
		g = &Gradient{param: p}
		t.params[p] = g
		t.gradients = append(t.gradients, g)
	}
	return g
}

// Freeze keeps p from learning in all later passes. It gets no gradient and no memory for one, so all its
// gradient's rows are nil, and Backward skips the operations that depend on frozen parameters alone.
// Freeze is called between passes, and p must not change after the next one, since the tape may keep a packed copy.
func (t *Tape) Freeze(p *Param) {
	*t.Gradient(p) = Gradient{param: p, frozen: true}
}

// FreezeRows is Freeze for the first rows of a weight or an embedding, such as those a vocabulary had before it grew.
func (t *Tape) FreezeRows(p *Param, rows int) {
	*t.Gradient(p) = Gradient{param: p, frozen: rows == p.Rows, frozenRows: rows}
}

// trains reports whether this pass computes the gradient of p, which may be nil.
func (t *Tape) trains(p *Param) bool {
	return t.pass.Learn && p != nil && !t.Gradient(p).frozen
}

func (t *Tape) trainsLayer(layer Dense) bool { return t.trains(layer.Weight) || t.trains(layer.Bias) }

// Row returns row i, or nil if it is all zero.
func (g *Gradient) Row(i int) []float32 {
	switch {
	case i < g.frozenRows:
		return nil
	case g.dense.Data != nil:
		return kernel.Row(g.dense, i)
	case g.rows != nil:
		return g.rows[i]
	}
	return nil
}

// Scratch lends the gradient's memory, which has the size of the parameter, until the next pass that learns.
// It returns nil if the gradient has no memory of its own.
func (g *Gradient) Scratch() []float32 { return g.dense.Data }

// matrix returns the dense gradient, which has no gaps between its rows.
func (g *Gradient) matrix() kernel.Matrix {
	if g.dense.Data == nil {
		g.dense = kernel.NewMatrix(g.param.Rows, g.param.Cols)
	}
	return g.dense
}

// writableRow is like Row, but allocates a row of zeros in place of nil.
func (g *Gradient) writableRow(t *Tape, i int) []float32 {
	if row := g.Row(i); row != nil {
		return row
	}
	if g.rows == nil {
		g.rows = make([][]float32, g.param.Rows)
	}
	g.rows[i] = t.arena.floats(g.param.Cols)
	clear(g.rows[i])
	return g.rows[i]
}

func (g *Gradient) reset() {
	clear(g.rows)
	for _, block := range g.blocks {
		block.reset()
	}
	g.sums.written = false
}

// accumulate adds to the gradient of a weight or a bias the terms that have been deferred since the last call.
func (g *Gradient) accumulate(t *Tape) {
	if g.frozen {
		return
	}
	for _, block := range g.blocks {
		block.accumulate(t)
	}
	if g.sums.used {
		g.sums.accumulate(t.engine, g.matrix().Data)
	}
}

// columnSums is the parallel job that computes the gradient of a parameter that is broadcast over the rows, such
// as a bias. It sums the rows of the terms, each [rows, cols], into sums, [cols].
type columnSums struct {
	used    bool // in any pass so far
	written bool // in this pass
	terms   []kernel.Matrix
	engine  *kernel.Engine
	sums    []float32
}

// deferColumnSums queues the sum of the rows of m to be added to the gradient of p, unless p is nil or frozen.
// m must stay valid until that gradient is accumulated.
func (t *Tape) deferColumnSums(p *Param, m kernel.Matrix) {
	if t.trains(p) {
		s := &t.Gradient(p).sums
		s.used = true
		s.terms = append(s.terms, m)
	}
}

// addColumnSums adds the sum of the rows of m to the gradient of p at once, so that m can be freed.
func (t *Tape) addColumnSums(p *Param, m kernel.Matrix) {
	if t.trains(p) {
		t.deferColumnSums(p, m)
		t.Gradient(p).accumulate(t)
	}
}

func (s *columnSums) accumulate(e *kernel.Engine, sums []float32) {
	if !s.written {
		clear(sums)
	}
	if len(s.terms) > 0 {
		s.engine = e
		s.sums = sums
		e.Run(s, e.Threads())
	}
	s.terms = s.terms[:0]
	s.written = true
}

// Do sums one thread's share of the columns, which is whole cache lines.
func (s *columnSums) Do(_, task int) {
	lines := padToCacheLine(len(s.sums)) / kernel.LineFloats
	firstLine, endLine := kernel.Share(lines, s.engine.Threads(), task)
	from := firstLine * kernel.LineFloats
	to := min(endLine*kernel.LineFloats, len(s.sums))
	for _, m := range s.terms {
		for i := range m.Rows {
			s.engine.Axpy(s.sums[from:to], kernel.Row(m, i)[from:to], 1)
		}
	}
}
