package graph

import "nmtx/internal/kernel"

// decoding is the state of incremental decoding, which lasts from step to step. Its matrices come from the
// tape's passArena, while the values of a step come from stepArena, which the next step resets.
type decoding struct {
	step int // from 0
	// encoderValues counts the values that were made before the first step. They last for the whole pass.
	encoderValues int
	nextStep      []int // by sentence: the step at which it may next have a token
	projections   []projection
	caches        slab[cache]         // one for each CausalAttention of a step, in their order
	cells         slab[kernel.Matrix] // one for each SSRU of a step, in their order: [sentences, dim]
}

// projection is the result of a Linear whose input comes from the encoder, such as a layer's keys and values.
type projection struct {
	input  Value
	layer  Dense
	result kernel.Matrix
}

// cache is the KV cache of one layer: the keys and values of the target tokens so far.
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
// It invalidates the values of the step before. tokens must stay unchanged until they have been embedded.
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
	d.caches.reset()
	d.cells.reset()
	t.tensors.used = d.encoderValues
	t.resetOperations()
	t.stepArena.reset()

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
	t.arena = &t.stepArena
	d := &t.decoding
	d.step, d.encoderValues = 0, t.tensors.used
	d.nextStep, d.projections = d.nextStep[:0], d.projections[:0]
	for range t.source.spans {
		d.nextStep = append(d.nextStep, 0)
	}
}

// fromEncoder reports whether a step of decoding is running, and x was made before the first.
func (t *Tape) fromEncoder(x Value) bool {
	return t.mode == tokenByToken && int(x) < t.decoding.encoderValues
}

// projectOnce applies a layer to a value of the encoder. The first step computes it, and later ones reuse it.
func (t *Tape) projectOnce(x Value, layer Dense) Value {
	in := t.at(x)
	v, out := t.add(tensor{sequence: in.sequence})
	for _, p := range t.decoding.projections {
		if p.input == x && p.layer == layer {
			out.data = p.result
			return v
		}
	}
	out.data = t.passArena.matrix(in.data.Rows, layer.Weight.Rows)
	op := linear{layer: layer, x: in, out: out}
	op.forwardBlock(t, in, 0, false)
	t.decoding.projections = append(t.decoding.projections, projection{x, layer, out.data})
	return v
}

// extendCache appends a step's keys and values, [rows, 2·heads·size], to the next KV cache, and returns that
// cache. Every step calls CausalAttention in the same order, which tells the layers' caches apart.
func (t *Tape) extendCache(keysAndValues kernel.Matrix) cache {
	d := &t.decoding
	c := d.caches.next()
	if d.step == 0 {
		*c = cache{}
	}
	if d.step == c.capacity {
		*c = t.enlarged(*c, keysAndValues.Cols)
	}
	for _, s := range t.target.spans {
		copy(c.row(s.sentence, d.step), kernel.Row(keysAndValues, s.first))
	}
	return *c
}

// nextCells returns the state of the step's next SSRU: each sentence's latest cell.
func (t *Tape) nextCells(dim int) kernel.Matrix {
	cells := t.decoding.cells.next()
	if t.decoding.step == 0 {
		*cells = t.passArena.zeros(len(t.source.spans), dim)
	}
	return *cells
}

// enlarged returns a cache of twice the capacity, with a copy of the unfinished sentences' entries.
func (t *Tape) enlarged(full cache, cols int) cache {
	larger := cache{capacity: max(2*full.capacity, firstCapacity)}
	larger.keysAndValues = t.passArena.matrix(len(t.source.spans)*larger.capacity, cols)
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
