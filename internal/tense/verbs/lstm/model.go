// Package lstm scores the classes of each word of a sentence by a small bidirectional LSTM.
// A word is a few hashed values, its fields.
package lstm

import (
	"os"

	"nmtx/graph"
	"nmtx/internal/kernel"
)

const (
	layers  = 2
	maxSize = 256 // of each direction's state
)

// weights is a network as it is learned and stored.
type weights struct {
	size   int // of each direction's state
	fields []field
	cells  [layers][2]graph.Dense // forward and backward, each [4*size, inputs+size]
	output graph.Dense            // [classes, 2*size]
}

// field has a vector for each value that it knows. Row 0 stands for all others.
type field struct {
	rows  map[uint32]int32
	table *graph.Param // [len(rows)+1, width]
}

// newWeights returns zeros. Each field knows the given values, and has vectors of the given width.
func newWeights(known [][]uint32, widths []int, size, classes int) *weights {
	param := func(rows, cols int) *graph.Param { return &graph.Param{General: kernel.NewMatrix(rows, cols)} }
	dense := func(outputs, inputs int) graph.Dense {
		return graph.Dense{Weight: param(outputs, inputs), Bias: param(1, outputs)}
	}
	w := &weights{size: size, output: dense(classes, 2*size)}
	inputs := 0
	for i, values := range known {
		f := field{rows: make(map[uint32]int32, len(values)), table: param(len(values)+1, widths[i])}
		for row, value := range values {
			f.rows[value] = int32(row + 1)
		}
		w.fields = append(w.fields, f)
		inputs += widths[i]
	}
	for i := range w.cells {
		w.cells[i] = [2]graph.Dense{dense(4*size, inputs+size), dense(4*size, inputs+size)}
		inputs = 2 * size
	}
	return w
}

func (w *weights) params() (all []*graph.Param) {
	for _, f := range w.fields {
		all = append(all, f.table)
	}
	for _, pair := range w.cells {
		all = append(all, pair[0].Weight, pair[0].Bias, pair[1].Weight, pair[1].Bias)
	}
	return append(all, w.output.Weight, w.output.Bias)
}

// encode is the network up to its output layer. Each field is [words], and the result is [words, 2*size].
// Model.Score does the same without a tape, which would pack the weights anew for each sentence.
func (w *weights) encode(g graph.Ops, fields []graph.Value, lengths graph.Value) graph.Value {
	x := g.Embed(w.fields[0].table, fields[0])
	for i := 1; i < len(fields); i++ {
		x = g.Concat(x, g.Embed(w.fields[i].table, fields[i]))
	}
	for _, pair := range w.cells {
		x, _ = g.BiLSTM(g.Dropout(x), lengths, pair[0], pair[1])
	}
	return g.Dropout(x)
}

// Model is a trained network. It is safe for concurrent use.
type Model struct {
	*weights
	path         string                   // of the kernels that the weights are packed for
	input, state [layers][2]kernel.Packed // each cell's weights for its input, and for its previous state
	last         kernel.Packed            // the output layer
}

func newModel(w *weights) (*Model, error) {
	e, err := newEngine()
	if err != nil {
		return nil, err
	}
	defer e.Close()
	m := &Model{weights: w, path: e.Path()}
	size := w.size
	for i, pair := range w.cells {
		for direction, cell := range pair {
			inputs := cell.Weight.Cols - size
			e.PackTransposed(&m.input[i][direction], false, kernel.View(cell.Weight.General, 0, 4*size, 0, inputs))
			e.PackTransposed(&m.state[i][direction], false, kernel.View(cell.Weight.General, 0, 4*size, inputs, size))
		}
	}
	e.PackTransposed(&m.last, false, w.output.Weight.General)
	return m, nil
}

// Shape returns how many fields a word has, and how many classes are scored.
func (m *Model) Shape() (fields, classes int) { return len(m.fields), m.output.Weight.Rows }

// State is the working memory of Score. The zero value is ready, and it can be used again.
type State struct {
	engine    *kernel.Engine
	sequences [2][]float32        // a layer's input and output
	gates     []float32           // [words, 4*size], and at the end the logits
	cells     [2][maxSize]float32 // the cell state before and after a step, by turns
}

// Score returns the logits, [words, classes], which are valid until s is used again. values is [words, fields].
func (m *Model) Score(s *State, values []uint32) kernel.Matrix {
	if s.engine == nil || s.engine.Path() != m.path {
		s.engine, _ = kernel.New(m.path, 1) // the path has been opened before, and one thread needs no Close
	}
	fields, size := len(m.fields), m.size
	words := len(values) / fields
	x := matrixIn(&s.sequences[0], words, m.cells[0][0].Weight.Cols-size) // each word's embeddings, side by side
	for i := range words {
		rest := kernel.Row(x, i)
		for j, f := range m.fields {
			row := f.rows[values[i*fields+j]]
			embedding := kernel.Row(f.table.General, int(row))
			copy(rest, embedding)
			rest = rest[len(embedding):]
		}
	}
	for i, pair := range m.cells {
		out := matrixIn(&s.sequences[(i+1)%2], words, 2*size)
		gates := matrixIn(&s.gates, words, 4*size)
		for direction, cell := range pair {
			s.engine.Mul(gates, x, &m.input[i][direction], cell.Bias.Data)
			s.recur(kernel.View(out, 0, words, direction*size, size), gates, &m.state[i][direction], direction)
		}
		x = out
	}
	logits := matrixIn(&s.gates, words, m.output.Weight.Rows)
	s.engine.Mul(logits, x, &m.last, m.output.Bias.Data)
	return logits
}

// recur fills the hidden states h, [words, size], from the first word if direction is 0 and else from the last.
// gates, [words, 4*size], holds the input's share of each gate.
func (s *State) recur(h, gates kernel.Matrix, weight *kernel.Packed, direction int) {
	size := h.Cols
	clear(s.cells[0][:size])
	for step := range h.Rows {
		i, before := step, step-1
		if direction == 1 {
			i, before = h.Rows-1-step, h.Rows-step
		}
		if step > 0 {
			s.engine.AddMul(kernel.View(gates, i, 1, 0, 4*size), kernel.View(h, before, 1, 0, size), weight)
		}
		previous, next := s.cells[step%2][:size], s.cells[1-step%2][:size]
		s.engine.LSTM(kernel.Row(h, i), next, kernel.Row(gates, i), previous)
	}
}

// matrixIn returns a matrix that uses the buffer's memory, which it grows if need be.
func matrixIn(buffer *[]float32, rows, cols int) kernel.Matrix {
	stride := kernel.Stride(cols)
	*buffer = kernel.Grow(*buffer, rows*stride)
	return kernel.Matrix{Rows: rows, Cols: cols, Stride: stride, Data: *buffer}
}

// newEngine returns a one-thread engine, on the kernel path that the environment names.
func newEngine() (*kernel.Engine, error) { return kernel.New(os.Getenv(kernel.PathVariable), 1) }
