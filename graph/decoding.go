package graph

import "nmtx/internal/kernel"

// decoding is what a decoder that runs a token at a time keeps from step to step. Its matrices lie in the
// memory of the pass, while the values of a step lie in memory that the next step reuses.
type decoding struct {
	step int // from 0
	// encoderValues counts the values that were made before the first step. They last for the whole pass.
	encoderValues int
	nextStep      []int // by sentence: the step at which it may next have a token
	projections   []projection
	caches        []cache // one for each CausalAttention of a step, in their order
	cachesUsed    int     // in this step
}

// projection is the result of a Linear whose input comes from the encoder, such as a layer's keys and values.
type projection struct {
	input  Value
	layer  Dense
	result kernel.Matrix
}

// cache holds the keys and values of the target tokens so far.
type cache struct {
	keysAndValues kernel.Matrix // [sentences·capacity, 2·heads·size], sentence after sentence
	capacity      int           // in tokens for each sentence
}

// firstCapacity is the number of tokens that a cache has room for at first. It doubles when it is full.
const firstCapacity = 16

// NextTokens starts a step of decoding, in a pass that does not learn and has encoded the source of Sequences.
// It makes the target sequence of one new token for each of the sentences, which are numbers in the batch.
// A sentence that is left out is finished, and cannot come back. The same operations follow in each step, and
// give the rows that they would give for these tokens in the whole sequence.
//
// It ends the life of the values of the step before. tokens must last until they have been embedded.
func (t *Tape) NextTokens(sentences []int, tokens []int32) Value {
	switch {
	case t.mode == recurrentSteps || t.pass.Learn:
		panic("graph: NextTokens needs a pass over Sequences that does not learn")
	case len(sentences) != len(tokens) || len(tokens) == 0:
		panic("graph: NextTokens needs one token for each of one or more sentences")
	}
	d := &t.decoding
	if t.mode == wholeSequences {
		t.startDecoding()
	} else {
		d.step++
	}
	d.cachesUsed = 0
	t.tensors.used = d.encoderValues
	t.operations.reset()
	t.stepMemory.reset()

	t.target = sequenceLayout{spans: t.target.spans[:0], firstPosition: d.step, longest: d.step + 1}
	for row, sentence := range sentences {
		if d.nextStep[sentence] != d.step {
			panic("graph: NextTokens got a sentence twice, or one that had finished")
		}
		d.nextStep[sentence]++
		t.target.spans = append(t.target.spans, span{sentence: sentence, first: row, rows: 1})
	}
	v, _ := t.add(tensor{tokens: tokens, sequence: &t.target})
	return v
}

func (t *Tape) startDecoding() {
	t.mode = tokenByToken
	t.memory = &t.stepMemory
	d := &t.decoding
	*d = decoding{
		encoderValues: t.tensors.used,
		nextStep:      d.nextStep[:0],
		projections:   d.projections[:0],
		caches:        d.caches[:0],
	}
	for range t.source.spans {
		d.nextStep = append(d.nextStep, 0)
	}
}

// sameInEveryStep reports whether a step of decoding is running, and x was made before the first.
func (t *Tape) sameInEveryStep(x Value) bool {
	return t.mode == tokenByToken && int(x) < t.decoding.encoderValues
}

// projectOnce is Linear for an input that is the same in every step. Only the first step computes it.
func (t *Tape) projectOnce(x Value, layer Dense) Value {
	in := t.at(x)
	v, out := t.add(tensor{sequence: in.sequence})
	for _, p := range t.decoding.projections {
		if p.input == x && p.layer == layer {
			out.data = p.result
			return v
		}
	}
	out.data = t.passMemory.matrix(in.data.Rows, layer.Weight.Rows)
	op := linear{layer: layer, x: in, out: out}
	op.forwardPart(t, in, 0, false)
	t.decoding.projections = append(t.decoding.projections, projection{x, layer, out.data})
	return v
}

// extendCache appends a step's keys and values, [rows, 2·heads·size], to the cache of the CausalAttention
// whose turn it is, and returns that cache.
func (t *Tape) extendCache(keysAndValues kernel.Matrix) cache {
	d := &t.decoding
	if d.step == 0 {
		d.caches = append(d.caches, cache{})
	}
	c := &d.caches[d.cachesUsed]
	d.cachesUsed++
	if d.step == c.capacity {
		*c = t.enlarged(*c, keysAndValues.Cols)
	}
	for _, s := range t.target.spans {
		copy(c.row(s.sentence, d.step), kernel.Row(keysAndValues, s.first))
	}
	return *c
}

// enlarged returns a larger cache, with what the full one holds of the unfinished sentences.
func (t *Tape) enlarged(full cache, cols int) cache {
	larger := cache{capacity: max(2*full.capacity, firstCapacity)}
	larger.keysAndValues = t.passMemory.matrix(len(t.source.spans)*larger.capacity, cols)
	for _, s := range t.target.spans {
		for position := range full.capacity {
			copy(larger.row(s.sentence, position), full.row(s.sentence, position))
		}
	}
	return larger
}

func (c cache) row(sentence, position int) []float32 {
	return kernel.Row(c.keysAndValues, sentence*c.capacity+position)
}
