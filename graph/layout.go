package graph

import (
	"slices"

	"nmtx/internal/kernel"
)

// stepLayout is the time-major layout of a recurrent network's source, like PyTorch's PackedSequence: all the
// first tokens, then all the second tokens, and so on, each time from the longest sentence to the shortest.
// So there is no padding, and the rows of one step of an LSTM are adjacent.
type stepLayout struct {
	lengths []int // by sentence
	rank    []int // by sentence: its place within each step
	order   []int // by rank: the sentence
	starts  []int // by step: its first row; then the number of rows
}

// Source makes the sequence of a batch's source tokens, and their lengths, for a recurrent network.
// A pass has one source, and none of its sentences is empty.
func (t *Tape) Source(sentences [][]int32) (words, lengths Value) {
	t.steps.arrange(sentences)
	lengths, _ = t.add(tensor{})
	return t.Labels(sentences), lengths
}

// Labels makes a sequence of ids, such as a factor's labels, with one for each token of the pass's source.
func (t *Tape) Labels(sentences [][]int32) Value {
	if t.mode != recurrentSteps {
		return t.sequenceOf(sentences, &t.source)
	}
	l := &t.steps
	first := len(t.tokens)
	for step := range l.count() {
		for _, sentence := range l.order[:l.width(step)] {
			t.tokens = append(t.tokens, sentences[sentence][step])
		}
	}
	return t.Words(t.tokens[first:])
}

func (l *stepLayout) arrange(sentences [][]int32) {
	l.lengths = l.lengths[:0]
	l.order = l.order[:0]
	for i, sentence := range sentences {
		l.lengths = append(l.lengths, len(sentence))
		l.order = append(l.order, i)
	}
	slices.SortStableFunc(l.order, func(a, b int) int { return l.lengths[b] - l.lengths[a] })

	l.rank = slices.Grow(l.rank[:0], len(sentences))[:len(sentences)]
	for rank, sentence := range l.order {
		l.rank[sentence] = rank
	}

	l.starts = append(l.starts[:0], 0)
	longest := l.lengths[l.order[0]]
	width := len(sentences)
	for step := range longest {
		for l.lengths[l.order[width-1]] <= step {
			width--
		}
		l.starts = append(l.starts, l.starts[step]+width)
	}
}

// count returns the number of steps, which is the length of the longest sentence.
func (l *stepLayout) count() int { return len(l.starts) - 1 }

// width returns how many sentences reach a step, which may lie outside the sequence.
func (l *stepLayout) width(step int) int {
	if step < 0 || step >= l.count() {
		return 0
	}
	return l.starts[step+1] - l.starts[step]
}

// token returns the row of the sequence m for one token of a sentence.
func (l *stepLayout) token(m kernel.Matrix, sentence, step int) []float32 {
	return kernel.Row(m, l.starts[step]+l.rank[sentence])
}

// stepRows returns the first n rows of one step of the sequence m.
func (l *stepLayout) stepRows(m kernel.Matrix, step, n int) kernel.Matrix {
	return rowsOf(m, l.starts[step], n)
}
