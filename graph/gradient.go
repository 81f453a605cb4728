package graph

import "nmtx/internal/kernel"

// Gradient is the gradient of one parameter, valid from Backward to the next Begin.
type Gradient struct {
	param  *Param
	frozen bool
	// frozenRows counts the first rows of a table that do not learn, while the others do.
	frozenRows int
	// A parameter has a whole matrix of gradients if it is a weight or a bias. One that is only
	// looked up has just the rows that the batch touched.
	whole kernel.Matrix
	rows  [][]float32
	parts []*weightPart // if it is a weight
	sums  columnSums    // if it is a bias, a gain or a table of distances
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
// Freeze is called between passes.
func (t *Tape) Freeze(p *Param) {
	*t.Gradient(p) = Gradient{param: p, frozen: true}
}

// FreezeRows is Freeze for the first rows of a weight or an embedding, such as those a vocabulary had before it grew.
func (t *Tape) FreezeRows(p *Param, rows int) {
	*t.Gradient(p) = Gradient{param: p, frozen: rows == p.Rows, frozenRows: rows}
}

// learns reports whether this pass finds the gradient of p, which may be nil.
func (t *Tape) learns(p *Param) bool {
	return t.pass.Learn && p != nil && !t.Gradient(p).frozen
}

func (t *Tape) learnsLayer(layer Dense) bool { return t.learns(layer.Weight) || t.learns(layer.Bias) }

// Row returns row i, or nil if it is all zero.
func (g *Gradient) Row(i int) []float32 {
	switch {
	case i < g.frozenRows:
		return nil
	case g.whole.Data != nil:
		return kernel.Row(g.whole, i)
	case g.rows != nil:
		return g.rows[i]
	}
	return nil
}

// Scratch lends the gradient's memory, which has the size of the parameter, until the next pass that learns.
// It returns nil if the gradient has no memory of its own.
func (g *Gradient) Scratch() []float32 { return g.whole.Data }

// matrix returns the whole gradient, which has no gaps between its rows.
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
	for _, part := range g.parts {
		part.reset()
	}
	g.sums.written = false
}

// gather adds up the uses of a weight or a bias that have been noted since the last call.
func (g *Gradient) gather(t *Tape) {
	if g.frozen {
		return
	}
	for _, part := range g.parts {
		part.gather(t)
	}
	if g.sums.used {
		g.sums.gather(t.engine, g.matrix().Data)
	}
}

// columnSums is the job that finds the gradient of a parameter that acts alike on every row, such as a bias:
// it sums the rows of some matrices.
type columnSums struct {
	used    bool // in any pass so far
	written bool // in this pass
	terms   []kernel.Matrix
	engine  *kernel.Engine
	sums    []float32
}

// noteColumnSums notes that the sum of the rows of m belongs to the gradient of p, unless p is nil or frozen.
// m must last until that gradient is gathered.
func (t *Tape) noteColumnSums(p *Param, m kernel.Matrix) {
	if t.learns(p) {
		s := &t.Gradient(p).sums
		s.used = true
		s.terms = append(s.terms, m)
	}
}

// addColumnSums is noteColumnSums for a matrix that does not last: it gathers the gradient at once.
func (t *Tape) addColumnSums(p *Param, m kernel.Matrix) {
	if t.learns(p) {
		t.noteColumnSums(p, m)
		t.Gradient(p).gather(t)
	}
}

func (s *columnSums) gather(e *kernel.Engine, sums []float32) {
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
	lines := wholeLines(len(s.sums)) / kernel.LineFloats
	firstLine, endLine := kernel.Share(lines, s.engine.Threads(), task)
	from := firstLine * kernel.LineFloats
	to := min(endLine*kernel.LineFloats, len(s.sums))
	for _, m := range s.terms {
		for i := range m.Rows {
			s.engine.Axpy(s.sums[from:to], kernel.Row(m, i)[from:to], 1)
		}
	}
}
