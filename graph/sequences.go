package graph

import (
	"slices"

	"nmtx/internal/kernel"
)

// sequenceLayout says where the tokens of a batch lie in a sequence for a Transformer: sentence after sentence,
// with no padding.
type sequenceLayout struct {
	spans []span
	// firstPosition is the position in its sentence of each span's first row. It is 0 unless NextTokens has
	// given the rows, whose earlier tokens are then in the caches.
	firstPosition int
	// longest is the number of tokens that the longest sentence has so far.
	longest int
}

// span is the rows of one sentence.
type span struct {
	sentence    int // its number in the batch
	first, rows int
}

// Sequences makes the sequences of a batch's source and target tokens for a Transformer, with the source's lengths.
// It follows Begin, in place of Source. Each sequence runs sentence after sentence with no padding, so that
// each Linear is one product. The caller has added all control tokens, and no sentence is empty.
//
// targets has a sentence for each source, or is nil if NextTokens will give them.
func (t *Tape) Sequences(sources, targets [][]int32) (source, lengths, target Value) {
	if targets != nil && len(targets) != len(sources) {
		panic("graph: the numbers of source and target sentences differ")
	}
	t.mode = wholeSequences
	t.source.arrange(sources)
	t.target.arrange(targets)
	lengths, _ = t.add(tensor{})
	return t.sequenceOf(sources, &t.source), lengths, t.sequenceOf(targets, &t.target)
}

func (l *sequenceLayout) arrange(sentences [][]int32) {
	*l = sequenceLayout{spans: l.spans[:0]}
	row := 0
	for i, sentence := range sentences {
		if len(sentence) == 0 {
			panic("graph: a sentence is empty")
		}
		l.spans = append(l.spans, span{sentence: i, first: row, rows: len(sentence)})
		l.longest = max(l.longest, len(sentence))
		row += len(sentence)
	}
}

// sequenceOf makes a value of the sentences' tokens, which have the layout l.
func (t *Tape) sequenceOf(sentences [][]int32, l *sequenceLayout) Value {
	first := len(t.tokens)
	for _, s := range l.spans {
		if len(sentences[s.sentence]) != s.rows {
			panic("graph: a sentence's labels and tokens differ in number")
		}
		t.tokens = append(t.tokens, sentences[s.sentence]...)
	}
	v, _ := t.add(tensor{tokens: t.tokens[first:], sequence: l})
	return v
}

// AddSinusoids implements Ops.
func (t *Tape) AddSinusoids(x Value, frequencies []float64) Value {
	in := t.materialize(t.at(x))
	if in.sequence == nil {
		panic("graph: AddSinusoids needs a value that comes from Sequences or NextTokens")
	}
	v, out := t.result(in, in.data.Cols)
	encodings := t.sinusoids.table(in.sequence.longest, frequencies)
	for _, s := range in.sequence.spans {
		for i := range s.rows {
			row := out.row(s.first + i)
			copy(row, in.row(s.first+i))
			t.engine.Axpy(row, kernel.Row(encodings, in.sequence.firstPosition+i), 1)
		}
	}
	// Adding a constant has the gradient of scaling by 1.
	t.record(newOperation(t, elementwise{function: scaling, a: in, out: out, factor: 1}), out)
	return v
}

// sinusoidCache holds the positional encodings that have been computed so far.
type sinusoidCache struct {
	frequencies []float64
	encodings   []float32 // [positions, 2·len(frequencies)]
}

// table returns the encodings of the first positions, [positions, 2·len(frequencies)].
func (c *sinusoidCache) table(positions int, frequencies []float64) kernel.Matrix {
	if !slices.Equal(c.frequencies, frequencies) {
		*c = sinusoidCache{frequencies: slices.Clone(frequencies)}
	}
	cols := 2 * len(frequencies)
	for position := len(c.encodings) / cols; position < positions; position++ {
		c.encodings = append(c.encodings, make([]float32, cols)...)
		Sinusoids(c.encodings[position*cols:], position, frequencies)
	}
	return kernel.Matrix{Rows: positions, Cols: cols, Stride: cols, Data: c.encodings}
}
