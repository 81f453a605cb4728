package graph

import (
	"math"

	"nmtx/internal/kernel"
)

// multiHead is multi-head attention (Vaswani et al. 2017, section 3.2). It is a job with a task for each
// sentence and head, whose products are small enough for one thread.
type multiHead struct {
	Attention
	engine *kernel.Engine
	causal bool
	// The queries are the first columns of query, and the keys and then the values are the last columns of kv.
	// In self-attention the two are one tensor.
	query, kv, out *tensor
	cache          cache // replaces kv in incremental decoding
	// weights has the softmax of the scores: for each sentence and head a block of [queries, keys].
	weights kernel.Matrix
	// biases is [heads, offsets]: the DistanceBias for each offset from a query to a key. See biasesFrom.
	biases kernel.Matrix

	// The remaining fields are for the backward pass.
	inBackward                  bool
	dScores                     kernel.Matrix // laid out like weights
	dBiases                     kernel.Matrix // [sentences·heads, offsets]
	overwriteQuery, overwriteKV bool          // the gradient is to be overwritten, and not added to
}

// SelfAttention implements Ops.
func (t *Tape) SelfAttention(qkv Value, a Attention) Value {
	x := t.materialize(t.at(qkv))
	return t.attend(multiHead{Attention: a, query: x, kv: x}, x.data.Cols/3)
}

// CausalAttention implements Ops.
func (t *Tape) CausalAttention(qkv Value, a Attention) Value {
	x := t.materialize(t.at(qkv))
	width := x.data.Cols / 3
	op := multiHead{Attention: a, causal: true, query: x, kv: x}
	if t.mode == tokenByToken {
		op.cache = t.extendCache(columnsOf(x.data, width, 2*width))
	}
	return t.attend(op, width)
}

// CrossAttention implements Ops.
func (t *Tape) CrossAttention(query, kv Value, a Attention) Value {
	op := multiHead{Attention: a, query: t.materialize(t.at(query)), kv: t.materialize(t.at(kv))}
	if op.kv.data.Cols != 2*op.query.data.Cols {
		panic("graph: the keys and values do not fit the queries")
	}
	return t.attend(op, op.query.data.Cols)
}

// attend runs attention whose result has the given width, heads·size.
func (t *Tape) attend(attention multiHead, width int) Value {
	op := newOperation(t, attention)
	if op.query.sequence == nil || op.kv.sequence == nil {
		panic("graph: multi-head attention needs values that come from Sequences or NextTokens")
	}
	if width%op.Heads != 0 {
		panic("graph: the heads do not divide the width of the queries")
	}
	v, out := t.result(op.query, width)
	out.needsGrad = op.query.needsGrad || op.kv.needsGrad || t.trains(op.Distances.Table)
	op.engine = t.engine
	op.out = out
	op.weights = t.arena.matrix(out.data.Rows*op.Heads, padToCacheLine(op.kv.sequence.longest))
	if op.Distances.Table != nil {
		op.lookUpBiases(t)
	}
	t.engine.Run(op, op.tasks())
	t.record(op, out)
	return v
}

func (op *multiHead) tasks() int { return len(op.query.sequence.spans) * op.Heads }

// maxOffset returns the greatest distance between a query and a key in the batch.
func (op *multiHead) maxOffset() int { return op.query.sequence.longest - 1 }

// lookUpBiases fills op.biases. A row has one more cache line than it has offsets, since the scores that it is
// added to are padded to whole lines.
func (op *multiHead) lookUpBiases(t *Tape) {
	maxOffset := op.maxOffset()
	op.biases = t.arena.zeros(op.Heads, 2*maxOffset+1+kernel.LineFloats)
	for offset := -maxOffset; offset <= maxOffset; offset++ {
		bucket := op.Distances.Bucket(offset, op.causal)
		for head, bias := range kernel.Row(op.Distances.Table.General, bucket) {
			kernel.Row(op.biases, head)[maxOffset+offset] = bias
		}
	}
}

// biasesFrom returns the biases between the query at a position and the first n keys. row is one head's row of
// op.biases, or of op.dBiases.
func (op *multiHead) biasesFrom(row []float32, position, n int) []float32 {
	return row[op.maxOffset()-position:][:n]
}

// head is one task: one head in one sentence.
type head struct {
	number        int
	queries, keys span
	size, width   int // the columns of one head, and of all heads
	firstScore    int // the first row of its block of the weights
}

func (op *multiHead) head(task int) head {
	h := head{number: task % op.Heads, queries: op.query.sequence.spans[task/op.Heads], width: op.out.data.Cols}
	h.size = h.width / op.Heads
	h.firstScore = h.queries.first*op.Heads + h.number*h.queries.rows
	if op.cache.capacity > 0 {
		h.keys = span{first: h.queries.sentence * op.cache.capacity, rows: op.query.sequence.longest}
	} else {
		h.keys = op.kv.sequence.spans[h.queries.sentence]
	}
	return h
}

// queriesIn returns the head's part of the queries, of the result, or of their gradients: [queries, size].
func (h *head) queriesIn(m kernel.Matrix) kernel.Matrix {
	return kernel.View(m, h.queries.first, h.queries.rows, h.number*h.size, h.size)
}

// keysIn and valuesIn return the head's part of the keys and values, or of their gradients: [keys, size].
func (h *head) keysIn(m kernel.Matrix) kernel.Matrix {
	return kernel.View(m, h.keys.first, h.keys.rows, m.Cols-2*h.width+h.number*h.size, h.size)
}

func (h *head) valuesIn(m kernel.Matrix) kernel.Matrix {
	return kernel.View(m, h.keys.first, h.keys.rows, m.Cols-h.width+h.number*h.size, h.size)
}

// scoresIn returns the head's block of the weights or of the scores' gradients: [queries, keys].
func (h *head) scoresIn(m kernel.Matrix) kernel.Matrix {
	return kernel.View(m, h.firstScore, h.queries.rows, 0, h.keys.rows)
}

// paddedRow returns row i of that block, padded to whole cache lines so that only vector loops run over it.
func (h *head) paddedRow(m kernel.Matrix, i int) []float32 {
	return kernel.Row(m, h.firstScore+i)[:padToCacheLine(h.keys.rows)]
}

func (op *multiHead) Do(thread, task int) {
	if op.inBackward {
		op.backwardHead(thread, task)
	} else {
		op.forwardHead(thread, task)
	}
}

// forwardHead computes softmax(scale·Q·Kᵀ + biases)·V.
func (op *multiHead) forwardHead(thread, task int) {
	e := op.engine
	h := op.head(task)
	kv := op.kv.data
	if op.cache.capacity > 0 {
		kv = op.cache.keysAndValues
	}
	weights := h.scoresIn(op.weights)
	e.MulSmall(thread, weights, h.queriesIn(op.query.data), h.keysIn(kv), kernel.Small{TransposeB: true})
	for i := range h.queries.rows {
		position := op.query.sequence.firstPosition + i
		visible := h.keys.rows
		if op.causal {
			visible = position + 1
		}
		row := h.paddedRow(op.weights, i)
		clear(row[visible:])
		scores := row[:padToCacheLine(visible)]
		e.Scale(scores, op.Scale)
		if op.Distances.Table != nil {
			e.Axpy(scores, op.biasesFrom(kernel.Row(op.biases, h.number), position, len(scores)), 1)
		}
		maskedSoftmax(e, scores, visible)
	}
	e.MulSmall(thread, h.queriesIn(op.out.data), weights, h.valuesIn(kv), kernel.Small{})
}

// maskedSoftmax replaces scores[:visible] by their softmax, and the masked scores after them by zeros.
func maskedSoftmax(e *kernel.Engine, scores []float32, visible int) {
	masked := scores[visible:]
	for j := range masked {
		masked[j] = -math.MaxFloat32
	}
	total := e.ExpSum(scores, e.Max(scores))
	clear(masked)
	e.Scale(scores, 1/total)
}

func (op *multiHead) backward(t *Tape) {
	op.inBackward = true
	t.grad(op.out)
	op.dScores = t.arena.matrix(op.weights.Rows, op.weights.Cols)
	op.overwriteQuery = op.query.needsGrad && t.allocateGrad(op.query)
	op.overwriteKV = op.overwriteQuery
	if op.kv != op.query {
		op.overwriteKV = op.kv.needsGrad && t.allocateGrad(op.kv)
	}
	trainsBiases := t.trains(op.Distances.Table)
	if trainsBiases {
		op.dBiases = t.arena.zeros(op.tasks(), op.biases.Cols)
	}
	t.engine.Run(op, op.tasks())
	if trainsBiases {
		op.backwardBiases(t)
	}
	t.arena.recycle(op.weights)
	t.arena.recycle(op.dScores)
	t.arena.recycle(op.out.grad)
}

func (op *multiHead) backwardHead(thread, task int) {
	e := op.engine
	h := op.head(task)
	dOut := h.queriesIn(op.out.grad)
	dScores := h.scoresIn(op.dScores)

	// The gradient of the weights, dOut·Vᵀ, goes back through the softmax in place.
	e.MulSmall(thread, dScores, dOut, h.valuesIn(op.kv.data), kernel.Small{TransposeB: true})
	for i := range h.queries.rows {
		weights := h.paddedRow(op.weights, i)
		d := h.paddedRow(op.dScores, i)
		clear(d[h.keys.rows:])
		e.Affine(d, d, 1, -e.Dot(weights, d))
		e.MulAffine(d, weights, 0, 1)
		if op.dBiases.Data != nil {
			e.Axpy(op.biasesFrom(kernel.Row(op.dBiases, task), i, len(d)), d, 1)
		}
		e.Scale(d, op.Scale)
	}

	if op.query.needsGrad {
		plain := kernel.Small{Add: !op.overwriteQuery}
		e.MulSmall(thread, h.queriesIn(op.query.grad), dScores, h.keysIn(op.kv.data), plain)
	}
	if op.kv.needsGrad {
		transposed := kernel.Small{TransposeA: true, Add: !op.overwriteKV}
		e.MulSmall(thread, h.keysIn(op.kv.grad), dScores, h.queriesIn(op.query.data), transposed)
		e.MulSmall(thread, h.valuesIn(op.kv.grad), h.scoresIn(op.weights), dOut, transposed)
	}
}

// backwardBiases sums the tasks' gradients of the biases into that of the table, always in the same order.
func (op *multiHead) backwardBiases(t *Tape) {
	// The sums over all sentences go into the first sentence's rows.
	for task := op.Heads; task < op.tasks(); task++ {
		t.engine.Axpy(kernel.Row(op.dBiases, task%op.Heads), kernel.Row(op.dBiases, task), 1)
	}
	table := op.Distances.Table
	dTable := t.arena.zeros(1, table.Rows*op.Heads) // the table's rows side by side
	maxOffset := op.maxOffset()
	for offset := -maxOffset; offset <= maxOffset; offset++ {
		bucket := op.Distances.Bucket(offset, op.causal)
		for head := range op.Heads {
			dTable.Data[bucket*op.Heads+head] += kernel.Row(op.dBiases, head)[maxOffset+offset]
		}
	}
	t.addColumnSums(table, dTable)
	t.arena.recycle(dTable)
	t.arena.recycle(op.dBiases)
}
