package graph

import (
	"slices"

	"nmtx/internal/kernel"
)

// layout says where the words of the source sentences lie in a sequence: all the first words,
// then all the second words, and so on, each time from the longest sentence to the shortest.
// So there is no padding, and the rows of one step of an LSTM are adjacent.
type layout struct {
	lengths []int // by sentence
	rank    []int // by sentence: its place within each step
	order   []int // the inverse of rank
	starts  []int // by step: its first row; then the number of rows
	words   []int32
}

// Source makes the sequence of a batch's source words, and their lengths. A pass has one source,
// and none of its sentences is empty.
func (t *Tape) Source(sentences [][]int32) (words, lengths Value) {
	l := &t.source
	l.lengths, l.order, l.starts, l.words = l.lengths[:0], l.order[:0], l.starts[:0], l.words[:0]
	for i, s := range sentences {
		l.lengths, l.order = append(l.lengths, len(s)), append(l.order, i)
	}
	slices.SortStableFunc(l.order, func(a, b int) int { return l.lengths[b] - l.lengths[a] })
	l.rank = append(l.rank[:0], l.order...)
	for rank, sentence := range l.order {
		l.rank[sentence] = rank
	}
	l.starts = append(l.starts, 0)
	for step, width := 0, len(sentences); step < l.lengths[l.order[0]]; step++ {
		for l.lengths[l.order[width-1]] <= step {
			width--
		}
		l.starts = append(l.starts, l.starts[step]+width)
	}
	lengths, _ = t.add(tensor{})
	return t.Labels(sentences), lengths
}

// Labels makes a sequence that has a number for each word of the pass's source.
func (t *Tape) Labels(sentences [][]int32) Value {
	l := &t.source
	first := len(l.words)
	for step := range l.steps() {
		for _, sentence := range l.order[:l.width(step)] {
			l.words = append(l.words, sentences[sentence][step])
		}
	}
	return t.Words(l.words[first:])
}

func (l *layout) steps() int { return len(l.starts) - 1 }

// width returns how many sentences reach a step, which may lie outside the sequence.
func (l *layout) width(step int) int {
	if step < 0 || step >= l.steps() {
		return 0
	}
	return l.starts[step+1] - l.starts[step]
}

// word returns the row of the sequence m for one word of a sentence.
func (l *layout) word(m kernel.Matrix, sentence, step int) []float32 {
	return kernel.Row(m, l.starts[step]+l.rank[sentence])
}

// block returns the first rows of one step of the sequence m.
func (l *layout) block(m kernel.Matrix, step, rows int) kernel.Matrix {
	return kernel.View(m, l.starts[step], rows, 0, m.Cols)
}
