// Package lstm scores the classes of each word of a sentence by a small bidirectional LSTM.
// The input for a word is a few hashed features, called fields, whose embeddings are concatenated.
package lstm

import (
	"os"

	"nmtx/graph"
	"nmtx/internal/kernel"
)

// Layers is the number of bidirectional layers.
const Layers = 2

const maxSize = 256 // the largest width of one direction's state

// Weights are the parameters of a network.
type Weights struct {
	Size   int // the width of one direction's state
	Fields []Field
	Cells  [Layers][2]graph.Dense // forward and backward, each [4*Size, inputs+Size]
	Output graph.Dense            // [classes, 2*Size]
	Params graph.Params           // all of those, in the order in which they are stored
}

// Field is the embedding table of one input feature. Row 0 is for all the values that Rows lacks.
type Field struct {
	Rows  map[uint32]int32
	Table *graph.Param // [len(Rows)+1, width]
}

// NewWeights returns weights of zero. Field i has an embedding of widths[i] numbers for each value in known[i].
func NewWeights(known [][]uint32, widths []int, size, classes int) *Weights {
	w := &Weights{Size: size}
	dense := func(outputs, inputs int) graph.Dense {
		return graph.Dense{Weight: w.Params.New("weight", outputs, inputs), Bias: w.Params.New("bias", 1, outputs)}
	}
	inputs := 0
	for i, values := range known {
		f := Field{Rows: make(map[uint32]int32, len(values)), Table: w.Params.New("table", len(values)+1, widths[i])}
		for row, value := range values {
			f.Rows[value] = int32(row + 1)
		}
		w.Fields = append(w.Fields, f)
		inputs += widths[i]
	}
	for i := range w.Cells {
		w.Cells[i] = [2]graph.Dense{dense(4*size, inputs+size), dense(4*size, inputs+size)}
		inputs = 2 * size
	}
	w.Output = dense(classes, 2*size)
	return w
}

// Model is a trained network. It is safe for concurrent use.
type Model struct {
	*Weights
	path         string                   // the kernel path that the weights are packed for
	input, state [Layers][2]kernel.Packed // each cell's weights for its input, and for its previous state
	last         kernel.Packed            // the output layer
}

func newModel(w *Weights) (*Model, error) {
	e, err := kernel.New(os.Getenv(kernel.PathVariable), 1)
	if err != nil {
		return nil, err
	}
	defer e.Close()
	m := &Model{Weights: w, path: e.Path()}
	size := w.Size
	for i, pair := range w.Cells {
		for direction, cell := range pair {
			inputs := cell.Weight.Cols - size
			e.PackTransposed(&m.input[i][direction], false, kernel.View(cell.Weight.General, 0, 4*size, 0, inputs))
			e.PackTransposed(&m.state[i][direction], false, kernel.View(cell.Weight.General, 0, 4*size, inputs, size))
		}
	}
	e.PackTransposed(&m.last, false, w.Output.Weight.General)
	return m, nil
}

// Shape returns how many fields a word has, and how many classes are scored.
func (m *Model) Shape() (fields, classes int) { return len(m.Fields), m.Output.Weight.Rows }

// State is the working memory of Score. The zero value is ready, and it can be used again.
type State struct {
	engine    *kernel.Engine
	sequences [2][]float32        // a layer's input and output
	gates     []float32           // [words, 4*size], and at the end the logits
	cells     [2][maxSize]float32 // the cell state before and after a step, by turns
}

// Score runs the network without a tape, which would pack the weights again for each sentence.
// It returns the logits, [words, classes], which are valid until s is used again. values is [words, fields].
func (m *Model) Score(s *State, values []uint32) kernel.Matrix {
	if s.engine == nil || s.engine.Path() != m.path {
		s.engine, _ = kernel.New(m.path, 1) // the path has been opened before, and one thread needs no Close
	}
	fields, size := len(m.Fields), m.Size
	words := len(values) / fields
	x := matrixIn(&s.sequences[0], words, m.Cells[0][0].Weight.Cols-size) // each word's embeddings, side by side
	for i := range words {
		rest := kernel.Row(x, i)
		for j, f := range m.Fields {
			row := f.Rows[values[i*fields+j]]
			embedding := kernel.Row(f.Table.General, int(row))
			copy(rest, embedding)
			rest = rest[len(embedding):]
		}
	}
	for i, pair := range m.Cells {
		out := matrixIn(&s.sequences[(i+1)%2], words, 2*size)
		gates := matrixIn(&s.gates, words, 4*size)
		for direction, cell := range pair {
			s.engine.Mul(gates, x, &m.input[i][direction], cell.Bias.Data)
			s.recur(kernel.View(out, 0, words, direction*size, size), gates, &m.state[i][direction], direction)
		}
		x = out
	}
	logits := matrixIn(&s.gates, words, m.Output.Weight.Rows)
	s.engine.Mul(logits, x, &m.last, m.Output.Bias.Data)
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
