package fused

import (
	"math"
	"slices"
	"sync"

	"nmtx/internal/kernel"
	"nmtx/internal/onnx"
	"nmtx/models/vocab"
)

// NextTokens(hidden [R, K], sentence_of_row [R], step, ban_unk, width, forced?, own? [S, places];
// w, scale, bias?, pre_gain?, pre_bias?, common? [C]; pre_norm, epsilon) → log_probs [R, width], tokens [R, width].
//
// It is the output layer, its log-softmax and the top-k, with the likeliest token first and the lower id on a tie.
// The softmax covers all tokens or, with a shortlist, the common ones and the sentence's own, which are padded with 0
// and must not change during a run. It leaves out <pad> and <s>, </s> at step 0, and <unk> if ban_unk is 1.
// forced is [S], or [S, steps] with a column for each step. Where it is not 0, that token is the row's only candidate.
// A place without a candidate holds impossible and token 0.
var nextTokensKind = kind{inputs: 7, outputs: []onnx.Type{onnx.Float, onnx.Int64}, build: func(n *node) operator {
	o := &nextTokens{table: n.layer(0, 1, 2), pre: n.norm("pre_norm", 3, 4)}
	o.columnOf = slices.Repeat([]int32{unlisted}, o.table.Outputs())
	for column, id := range n.commonTokens(5, o.table.Outputs()) {
		if id < 0 || int(id) >= len(o.columnOf) || o.columnOf[id] != unlisted {
			refuse("the common token %d is repeated, or is not among the %d", id, len(o.columnOf))
		}
		o.columnOf[id] = int32(column)
		o.commonIDs = append(o.commonIDs, int32(id))
	}
	return o
}}

// commonTokens returns a constant vector of int32 or int64, or all ids of a vocabulary if it is absent.
func (n *node) commonTokens(i, vocabulary int) (ids []int64) {
	switch {
	case !n.has(i):
		for id := range int64(vocabulary) {
			ids = append(ids, id)
		}
	case n.tensors[i].Type == onnx.Int32:
		for _, id := range read[int32](n.tensors, i, onnx.Int32, []int{anySize}) {
			ids = append(ids, int64(id))
		}
	default:
		ids = n.ints(i, anySize)
	}
	return ids
}

const (
	// impossible is the log-probability that marks an unused place.
	impossible = -1e9
	// leastForced is the least log-probability of a forced token, which must not count as impossible.
	leastForced = -69
	// unlisted marks a token that is not common.
	unlisted = -1
	// The logits are computed and scanned this many columns at a time, so that they stay in the cache.
	chunkColumns = 512
)

type nextTokens struct {
	table     *kernel.Int8Weights
	pre       *kernel.Norm
	commonIDs []int32
	common    *kernel.Int8Weights // the weights of those tokens
	columnOf  []int32             // each token's place in commonIDs, or unlisted
	gathered  sync.Once
}

// gatherCommon copies the weights of the common tokens into a layer of their own. If they are the first rows of
// the table, it uses the table itself.
func (o *nextTokens) gatherCommon() {
	o.common = o.table
	if !slices.IsSorted(o.commonIDs) || int(slices.Max(o.commonIDs)) >= len(o.commonIDs) {
		o.common = o.table.Subset(o.commonIDs)
	}
}

// ranking is the state and the scratch memory that a NextTokens node keeps in a run.
type ranking struct {
	own []kernel.Selection // by sentence; empty until the first call of a run
	// These describe the current call.
	hidden kernel.Int8Rows
	banned []int32
	forced []candidate // by row. The id is 0 for none; the logit is filled in when its chunk is scored.
	// sums, [R, chunks + 1], holds the parts of each row's softmax denominator: one for each chunk of the common
	// tokens, and then one for the sentence's own tokens.
	sums   []expSum
	chunks int
	best   []topK // [shares, R]: each thread's candidates for each row
}

func (k *ranking) reset() { k.own = k.own[:0] }

func (o *nextTokens) compute(c *call) {
	hidden := c.matrix(0, anySize, anySize)
	checkNorm(o.pre, hidden.Cols)
	checkInputs(o.table, hidden.Cols)
	o.gathered.Do(o.gatherCommon)
	k := state[ranking](c)
	if c.has(6) && len(k.own) == 0 {
		o.gatherOwn(c, k)
	}
	rows, width := hidden.Rows, c.integer(4)
	sentences := c.ints(1, rows)
	if len(k.own) > 0 {
		c.indices(1, rows, len(k.own))
	}
	logProbs, tokens := output[float32](c, 0, rows, width), output[int64](c, 1, rows, width)

	k.chunks = (len(o.commonIDs) + chunkColumns - 1) / chunkColumns
	shares := c.shares(max(rows, loadCost)*len(o.commonIDs)*hidden.Cols, k.chunks)
	k.prepare(c, rows, shares, min(width, len(o.columnOf)), len(o.columnOf))
	c.Quantize(&k.hidden, hidden, o.pre)
	c.split(shares, func(t *thread, share int) {
		best := k.best[share*rows:][:rows]
		from, to := kernel.Share(k.chunks, shares, share)
		for chunk := from; chunk < to; chunk++ {
			o.scoreCommon(c.Run, t, k, chunk, best)
		}
		for from, to := 0, 0; from < rows && len(k.own) > 0; from = to {
			for to < rows && sentences[to] == sentences[from] {
				to++
			}
			if int(sentences[from])%shares == share {
				k.scoreOwn(c.Run, t, &k.own[sentences[from]], from, to, best)
			}
		}
	})
	for row := range rows {
		k.finish(row, shares, logProbs[row*width:][:width], tokens[row*width:][:width])
	}
}

// gatherOwn selects the weights of each sentence's own tokens, leaving out any common ones.
func (o *nextTokens) gatherOwn(c *call, k *ranking) {
	given := c.ints(6, anySize, anySize)
	sentences, places := c.tensors[6].Dims[0], c.tensors[6].Dims[1]
	checkIndices(6, given, len(o.columnOf))
	k.own = slices.Grow(k.own, sentences)[:sentences]
	for s := range k.own {
		ids := k.own[s].Outputs[:0]
		for _, id := range given[s*places:][:places] {
			if id >= int64(vocab.Controls) && o.columnOf[id] == unlisted {
				ids = append(ids, int32(id))
			}
		}
		slices.Sort(ids)
		k.own[s].Outputs = slices.Compact(ids)
		k.own[s].Select(o.table)
	}
}

// prepare reads the bans and the forced tokens of a call, and empties the results.
func (k *ranking) prepare(c *call, rows, shares, width, vocabulary int) {
	step := c.integer(2)
	k.banned = append(k.banned[:0], vocab.Pad, vocab.Start)
	if step == 0 {
		k.banned = append(k.banned, vocab.End)
	}
	if c.integer(3) != 0 {
		k.banned = append(k.banned, vocab.Unknown)
	}
	k.forced = kernel.Zeroed(k.forced, rows)
	if c.has(5) {
		forced := c.ints(5)
		checkIndices(5, forced, vocabulary)
		sentences, column := len(forced), 0
		if dims := c.tensors[5].Dims; len(dims) == 2 {
			sentences, column = dims[0], step
		}
		steps := len(forced) / sentences
		for row, sentence := range c.indices(1, rows, sentences) {
			if column >= 0 && column < steps {
				k.forced[row] = candidate{id: int32(forced[int(sentence)*steps+column]), logit: ruledOut}
			}
		}
	}
	k.sums = kernel.Zeroed(k.sums, elements(rows, k.chunks+1))
	k.best = slices.Grow(k.best[:0], shares*rows)[:shares*rows]
	for i := range k.best {
		k.best[i].reset(width)
	}
}

// chunkOf returns the ids from first on, as many as are scored at a time.
func chunkOf(ids []int32, first int) []int32 { return ids[first:min(first+chunkColumns, len(ids))] }

// ruleOutPadding sets the logits past those of ids.
func ruleOutPadding(logits []float32, ids []int32) {
	for i := len(ids); i < len(logits); i++ {
		logits[i] = ruledOut
	}
}

// scoreCommon scores one chunk of the common tokens for all rows, and offers them to best, [R].
func (o *nextTokens) scoreCommon(r *Run, t *thread, k *ranking, chunk int, best []topK) {
	first := chunk * chunkColumns
	ids := chunkOf(o.commonIDs, first)
	// placeOf returns where a token lies in this chunk's logits, if it does.
	placeOf := func(id int32) (int, bool) {
		if int(id) >= len(o.columnOf) {
			return 0, false
		}
		place := int(o.columnOf[id]) - first
		return place, place >= 0 && place < chunkColumns
	}
	for from, to := range blocks(len(best)) {
		logits := t.scratch(0, to-from, (len(ids)+kernel.Int8Block-1)&^(kernel.Int8Block-1))
		r.product(t, logits, &k.hidden, from, o.common, first, kernel.Epilogue{})
		for _, id := range k.banned {
			if place, ok := placeOf(id); ok {
				for i := range logits.Rows {
					kernel.Row(logits, i)[place] = ruledOut
				}
			}
		}
		for row := from; row < to; row++ {
			ofRow := kernel.Row(logits, row-from)
			ruleOutPadding(ofRow, ids)
			if place, ok := placeOf(k.forced[row].id); ok {
				k.forced[row].logit = ofRow[place]
			}
			k.sums[row*(k.chunks+1)+chunk] = best[row].scan(t, ofRow, ids)
		}
	}
}

// scoreOwn scores the own tokens of the sentence that has the rows [from, to).
func (k *ranking) scoreOwn(r *Run, t *thread, own *kernel.Selection, from, to int, best []topK) {
	for first := 0; first < len(own.Outputs); first += chunkColumns {
		ids := chunkOf(own.Outputs, first)
		ofRow := kernel.Row(t.scratch(0, 1, kernel.Groups(len(ids))), 0)
		for row := from; row < to; row++ {
			start := r.program.profile.now()
			t.MulSelected(ofRow, &k.hidden, row, own, first)
			r.program.profile.addProduct(len(ids)*k.hidden.Cols(), start)
			ruleOutPadding(ofRow, ids)
			if forced := &k.forced[row]; forced.id != vocab.Pad {
				if place, ok := slices.BinarySearch(ids, forced.id); ok {
					forced.logit = ofRow[place]
				}
			}
			k.sums[row*(k.chunks+1)+k.chunks].add(best[row].scan(t, ofRow, ids))
		}
	}
}

// finish writes a row's results. It adds the chunks' sums in their order, so the threads change no bit.
func (k *ranking) finish(row, shares int, logProbs []float32, tokens []int64) {
	var all expSum
	for _, sum := range k.sums[row*(k.chunks+1):][:k.chunks+1] {
		all.add(sum)
	}
	logTotal := all.log()
	best := &k.best[row]
	for share := 1; share < shares; share++ {
		for _, c := range k.best[share*len(k.forced)+row].candidates {
			best.offer(c)
		}
	}
	candidates, least := best.candidates, float32(impossible)
	if k.forced[row].id != vocab.Pad {
		candidates, least = k.forced[row:row+1], leastForced
	}
	for i := range logProbs {
		logProbs[i], tokens[i] = impossible, 0
		if i < len(candidates) && !math.IsNaN(logTotal) {
			logProbs[i] = max(float32(min(float64(candidates[i].logit)-logTotal, 0)), least)
			tokens[i] = int64(candidates[i].id)
		}
	}
}
