package kernel

import (
	"math"
	"slices"
)

// Sparse is a matrix in the compressed sparse row format, for the activations after a ReLU, most of which are zero.
// The zero value is ready to be filled, and filling it again reuses its memory.
type Sparse struct {
	rows, cols int
	// The entries of row i lie from starts[i] up to starts[i+1] in columns and values, by ascending column.
	starts, columns []int32
	values          []float32
	// transposed[k] is the index that entry k has in the result of the last TransposeTo.
	transposed []int32
}

// Row returns the values of the entries in row i.
func (s *Sparse) Row(i int) []float32 { return s.values[s.starts[i]:s.starts[i+1]] }

func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// TransposeTo sets dst to the transpose of s.
func (s *Sparse) TransposeTo(dst *Sparse) {
	dst.rows, dst.cols = s.cols, s.rows
	dst.columns, dst.values = resized(dst.columns, len(s.values)), resized(dst.values, len(s.values))
	s.transposed = resized(s.transposed, len(s.values))
	// This is a counting sort. next[j] is the index of row j's next entry, and so ends as the start of row j+1.
	dst.starts = resized(dst.starts, s.cols+2)
	clear(dst.starts)
	for _, column := range s.columns {
		dst.starts[column+2]++
	}
	next := dst.starts[1:]
	for j := range s.cols {
		next[j+1] += next[j]
	}
	for i := range s.rows {
		for k := s.starts[i]; k < s.starts[i+1]; k++ {
			to := next[s.columns[k]]
			next[s.columns[k]]++
			s.transposed[k], dst.columns[to], dst.values[to] = to, int32(i), s.values[k]
		}
	}
}

// TakeValues gives s the values of its transpose, which the last TransposeTo made and which have changed since.
func (s *Sparse) TakeValues(transpose *Sparse) {
	for k, from := range s.transposed {
		s.values[k] = transpose.values[from]
	}
}

// sparseVectors is how many vectors of a dense row the sparse kernels take at a time. The generator has it too.
const sparseVectors = 8

// sparseKernels work on one sparse row, whose entries name rows of a dense matrix b.
type sparseKernels struct {
	// combineRows sets sparseVectors vectors of dense to addend + Σ values[k]·b[columns[k]].
	combineRows func(*sparseArgs)
	// dotRows sets each values[k] to the dot product of dense and b[columns[k]], over width elements.
	dotRows func(*sparseArgs)
}

type sparseArgs struct {
	count         int // the number of entries, which is positive
	columns       []int32
	values        []float32
	b             []float32
	bBytes        int // the stride of b
	dense, addend []float32
	width         int // a positive multiple of sparseVectors vectors
}

var sparseGo = sparseKernels{
	combineRows: func(t *sparseArgs) {
		copy(t.dense[:sparseVectors], t.addend)
		for k, column := range t.columns {
			axpyGo(t.dense[:sparseVectors], t.b[int(column)*t.bBytes/4:], t.values[k])
		}
	},
	dotRows: func(t *sparseArgs) {
		for k, column := range t.columns {
			t.values[k] = dotGo(t.dense[:t.width], t.b[int(column)*t.bBytes/4:])
		}
	},
}

// sparseWork is the state of whichever sparse job is running. Each job is a type of its own with these fields.
type sparseWork struct {
	e        *Engine
	s        *Sparse
	dense, b Matrix
	bias     []float32
	add      bool
	found    []int32      // for Positives: the columns of the entries of each row, [rows, cols]
	args     []paddedArgs // one for each thread
}

type paddedArgs struct {
	sparseArgs
	_ [64]byte // keeps the next thread's arguments off this one's cache lines
}

// sparseTaskRows is the number of sparse rows in a task. Rows differ in their work, so tasks are small.
const sparseTaskRows = 32

func (e *Engine) sparseJob(s *Sparse, dense, b Matrix) *sparseWork {
	w := &e.sparseWork
	w.e, w.s, w.dense, w.b = e, s, dense, b
	w.args = resized(w.args, e.threads)
	return w
}

func taskRange(task, rows int) (from, to int) {
	return task * sparseTaskRows, min((task+1)*sparseTaskRows, rows)
}

// argsFor returns a thread's arguments for row i of the sparse matrix, and the columns of b from first on.
func (w *sparseWork) argsFor(thread, i, first int) *sparseArgs {
	t := &w.args[thread].sparseArgs
	t.columns, t.values = w.s.columns[w.s.starts[i]:w.s.starts[i+1]], w.s.Row(i)
	t.count = len(t.columns)
	t.b, t.bBytes = w.b.Data[first:], 4*w.b.Stride
	return t
}

// Positives sets dst to the ReLU of m, in which a NaN stays. If more than maxShare of the elements are left, in
// all or in a sample of the rows, it reports false instead.
func (e *Engine) Positives(dst *Sparse, m Matrix, maxShare float64) bool {
	w := e.sparseJob(dst, m, Matrix{})
	w.found = resized(w.found, m.Rows*m.Cols)
	dst.rows, dst.cols, dst.starts = m.Rows, m.Cols, resized(dst.starts, m.Rows+1)
	const sampleRows = 8
	sampled := 0
	for i := range sampleRows {
		sampled += findColumns(w.found, Row(m, m.Rows*i/sampleRows))
	}
	if float64(sampled) > maxShare*float64(sampleRows*m.Cols) {
		return false
	}
	tasks := ceilDiv(m.Rows, sparseTaskRows)
	e.Run((*findPositives)(w), tasks)
	entries := 0
	for i, count := range dst.starts[:m.Rows] {
		dst.starts[i] = int32(entries)
		entries += int(count)
	}
	if float64(entries) > min(maxShare*float64(m.Rows*m.Cols), math.MaxInt32) {
		return false
	}
	dst.starts[m.Rows] = int32(entries)
	dst.columns, dst.values = resized(dst.columns, entries), resized(dst.values, entries)
	e.Run((*collectPositives)(w), tasks)
	return true
}

// findPositives lists the columns of each row's entries in found, and leaves their number in the row's start.
type findPositives sparseWork

func (w *findPositives) Do(_, task int) {
	from, to := taskRange(task, w.s.rows)
	for i := from; i < to; i++ {
		w.s.starts[i] = int32(findColumns(w.found[i*w.s.cols:], Row(w.dense, i)))
	}
}

// findColumns writes the indices of a row's positive elements to dst, and returns their number.
func findColumns(dst []int32, row []float32) (count int) {
	for j, x := range row {
		dst[count] = int32(j) // whatever x is, since a branch could not be predicted
		positive := 0
		if !(x <= 0) {
			positive = 1
		}
		count += positive
	}
	return count
}

type collectPositives sparseWork

func (w *collectPositives) Do(_, task int) {
	from, to := taskRange(task, w.s.rows)
	for i := from; i < to; i++ {
		row, values, columns := Row(w.dense, i), w.s.Row(i), w.s.columns[w.s.starts[i]:w.s.starts[i+1]]
		copy(columns, w.found[i*w.s.cols:])
		for k, column := range columns {
			values[k] = row[column]
		}
	}
}

// MulSparse sets c to a·b, with bias added to every row unless it is nil. With add, it adds a·b to c instead.
func (e *Engine) MulSparse(c Matrix, a *Sparse, b Matrix, bias []float32, add bool) {
	if c.Rows != a.rows || a.cols != b.Rows || c.Cols != b.Cols {
		panic("kernel: the shapes of a product do not match")
	}
	_ = Row(b, b.Rows-1) // checks the bounds, which the assembly does not
	w := e.sparseJob(a, c, b)
	w.bias, w.add = bias, add
	e.Run((*sparseProduct)(w), ceilDiv(a.rows, sparseTaskRows)*ceilDiv(c.Cols, sparseVectors*e.lanes))
}

// sparseProduct takes a band of the columns at a time, so that this band of b stays in the cache.
type sparseProduct sparseWork

func (p *sparseProduct) Do(thread, task int) {
	w, e := (*sparseWork)(p), p.e
	rowTasks, band := ceilDiv(w.s.rows, sparseTaskRows), sparseVectors*e.lanes
	first := task / rowTasks * band
	width := min(band, w.b.Cols-first)
	from, to := taskRange(task%rowTasks, w.s.rows)
	for i := from; i < to; i++ {
		t := w.argsFor(thread, i, first)
		t.dense, t.addend = Row(w.dense, i)[first:][:width], zeros[:]
		if w.add {
			t.addend = t.dense
		} else if w.bias != nil {
			t.addend = w.bias[first:][:width]
		}
		if t.count > 0 && width == band {
			e.sparse.combineRows(t)
			continue
		}
		copy(t.dense, t.addend)
		for k, column := range t.columns {
			e.Axpy(t.dense, Row(w.b, int(column))[first:], t.values[k])
		}
	}
}

// SampleProduct sets each entry of c to that element of a·bᵀ, and computes no others.
func (e *Engine) SampleProduct(c *Sparse, a, b Matrix) {
	if c.rows != a.Rows || c.cols != b.Rows || a.Cols != b.Cols {
		panic("kernel: the shapes of a product do not match")
	}
	_ = Row(b, b.Rows-1) // checks the bounds, which the assembly does not
	e.Run((*sampledProduct)(e.sparseJob(c, a, b)), ceilDiv(c.rows, sparseTaskRows))
}

type sampledProduct sparseWork

func (p *sampledProduct) Do(thread, task int) {
	w, e := (*sparseWork)(p), p.e
	whole := w.b.Cols - w.b.Cols%(sparseVectors*e.lanes)
	from, to := taskRange(task, w.s.rows)
	for i := from; i < to; i++ {
		t := w.argsFor(thread, i, 0)
		t.dense, t.width = Row(w.dense, i), whole
		if t.count > 0 && whole > 0 {
			e.sparse.dotRows(t)
		} else {
			clear(t.values)
		}
		for k := 0; k < t.count && whole < w.b.Cols; k++ {
			t.values[k] += e.Dot(t.dense[whole:], Row(w.b, int(t.columns[k]))[whole:])
		}
	}
}

// TransposeLarge sets dst to the transpose of src, on all threads.
func (e *Engine) TransposeLarge(dst, src Matrix) {
	if dst.Rows != src.Cols || dst.Cols != src.Rows {
		panic("kernel: the shapes of a transposition do not match")
	}
	e.Run((*transposition)(e.sparseJob(nil, dst, src)), ceilDiv(dst.Rows, sparseTaskRows))
}

type transposition sparseWork

func (w *transposition) Do(_, task int) {
	const blockCols = 128 // so that the lines that a block writes in part are still in the cache when it fills them
	from, to := taskRange(task, w.dense.Rows)
	for first := 0; first < w.dense.Cols; first += blockCols {
		cols := min(blockCols, w.dense.Cols-first)
		w.e.Transpose(View(w.dense, from, to-from, first, cols), View(w.b, first, cols, from, to-from))
	}
}
