package fused

import (
	"slices"

	"nmtx/internal/kernel"
)

// previous returns a function that gives each of some rows its state from the previous step. Input i is that state,
// [previous rows, width], and input i+1 holds each row's parent in it. If that is absent, each row has its own.
func (c *call) previous(i, rows, width int) func(row int) []float32 {
	if !c.has(i + 1) {
		states := c.matrix(i, rows, width)
		return func(row int) []float32 { return kernel.Row(states, row) }
	}
	states := c.matrix(i, anySize, width)
	parents := c.indices(i+1, rows, states.Rows)
	return func(row int) []float32 { return kernel.Row(states, int(parents[row])) }
}

// SSRU(gates [R, 2D], c, parent? [R], x [R, D]; post_gain?, post_bias?; post_norm, epsilon) → post(x + relu(c)), c.
// gates holds the candidate, and then the forget gate's logits.
var ssruKind = kind{inputs: 4, outputs: floatOutputs(2), build: func(n *node) operator {
	return &ssru{n.norm("post_norm", 0, 1)}
}}

type ssru struct{ post *kernel.Norm }

func (s *ssru) compute(c *call) {
	x := c.matrix(3, anySize, anySize)
	gates := c.matrix(0, x.Rows, 2*x.Cols)
	previous := c.previous(1, x.Rows, x.Cols)
	checkNorm(s.post, x.Cols)
	y, cell := c.outputMatrix(0, x.Rows, x.Cols), c.outputMatrix(1, x.Rows, x.Cols)
	for i := range x.Rows {
		row := kernel.Row(gates, i)
		c.SSRU(kernel.Row(y, i), kernel.Row(cell, i), previous(i), row[:x.Cols], row[x.Cols:], kernel.Row(x, i))
	}
	c.normalize(y, s.post)
}

// LSTMCell(gates [R, 4D], c, parent? [R]) → h, c, both [R, D]. The gates are input, forget, cell and output.
var lstmCellKind = kind{inputs: 3, outputs: floatOutputs(2), build: func(*node) operator { return lstmCell{} }}

type lstmCell struct{}

func (lstmCell) compute(c *call) {
	gates := c.matrix(0, anySize, anySize)
	size := headsOf(gates.Cols, 4, 1).size
	previous := c.previous(1, gates.Rows, size)
	h, cell := c.outputMatrix(0, gates.Rows, size), c.outputMatrix(1, gates.Rows, size)
	scratch := kernel.Row(c.scratch(0, 1, gates.Cols), 0) // the kernel overwrites its gates
	for i := range gates.Rows {
		copy(scratch, kernel.Row(gates, i))
		c.LSTM(kernel.Row(h, i), kernel.Row(cell, i), scratch, previous(i))
	}
}

// BiLSTM(x [T, K], lengths [S]; w, scale, bias, pre_gain?, w_forward, scale_forward, w_backward, scale_backward) →
// y [T, 2H], and the last h and c, [S, 2H], each with the forward direction first. w, [8H, K], multiplies x for both
// directions, and the other two weights, [4H, H], multiply the previous h.
var biLSTMKind = kind{inputs: 2, outputs: floatOutputs(3), build: func(n *node) operator {
	l := &biLSTM{
		input:     linear{pre: n.norm("pre_norm", 3, none), first: n.layer(0, 1, 2)},
		recurrent: [2]*kernel.Int8Weights{n.layer(4, 5, none), n.layer(6, 7, none)},
	}
	l.size = headsOf(l.input.first.Outputs(), 8, 1).size
	for _, layer := range l.recurrent {
		checkInputs(layer, l.size)
		if layer.Outputs() != 4*l.size {
			refuse("%d recurrent outputs do not fit a size of %d", layer.Outputs(), l.size)
		}
	}
	return l
}}

type biLSTM struct {
	input     linear
	recurrent [2]*kernel.Int8Weights
	size      int
}

func (l *biLSTM) compute(c *call) {
	x := c.matrix(0, anySize, anySize)
	l.input.check(x.Cols, 8*l.size)
	starts, _ := c.sentenceStarts(1, x.Rows)
	sentences := len(starts) - 1
	y := c.outputMatrix(0, x.Rows, 2*l.size)
	lastH, lastC := c.outputMatrix(1, sentences, 2*l.size), c.outputMatrix(2, sentences, 2*l.size)
	clear(lastH.Data)
	clear(lastC.Data)
	fromInput := c.shared.scratch(1, x.Rows, 8*l.size)
	l.input.apply(c.Run, fromInput, x, kernel.Matrix{})

	shares := c.shares(loadCost*x.Rows*8*l.size*l.size, 2)
	c.split(shares, func(t *thread, share int) {
		from, to := kernel.Share(2, shares, share)
		for direction := from; direction < to; direction++ {
			half := func(m kernel.Matrix) kernel.Matrix {
				return kernel.View(m, 0, m.Rows, direction*m.Cols/2, m.Cols/2)
			}
			l.scan(c.Run, t, direction, starts, half(fromInput), half(y), half(lastH), half(lastC))
		}
	})
}

// scan runs one direction along all sentences at once. fromInput is the input's part of the gates, [T, 4H]. It writes
// y, [T, H], and updates the sentences' states h and cell, [S, H].
func (l *biLSTM) scan(r *Run, t *thread, direction int, starts []int, fromInput, y, h, cell kernel.Matrix) {
	unfinished := make([]int, h.Rows)
	for s := range unfinished {
		unfinished[s] = s
	}
	for step := 0; len(unfinished) > 0; step++ {
		previous, gates := t.scratch(0, len(unfinished), l.size), t.scratch(1, len(unfinished), 4*l.size)
		for i, s := range unfinished {
			copy(kernel.Row(previous, i), kernel.Row(h, s))
		}
		t.Quantize(&t.rows, previous, nil)
		r.product(t, gates, &t.rows, 0, l.recurrent[direction], 0, kernel.Epilogue{})
		for i, s := range unfinished {
			token := [2]int{starts[s] + step, starts[s+1] - 1 - step}[direction]
			t.Axpy(kernel.Row(gates, i), kernel.Row(fromInput, token), 1)
			t.LSTM(kernel.Row(h, s), kernel.Row(cell, s), kernel.Row(gates, i), kernel.Row(cell, s))
			copy(kernel.Row(y, token), kernel.Row(h, s))
		}
		unfinished = slices.DeleteFunc(unfinished, func(s int) bool { return starts[s]+step+1 == starts[s+1] })
	}
}
