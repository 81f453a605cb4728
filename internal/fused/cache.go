package fused

import (
	"slices"

	"nmtx/internal/kernel"
)

// The functions' bodies pass KV caches around as tensors. Here a cache stays in place in the Run, and such a tensor
// has one element: for SourceCache the cache's index in Run.sources, and for CausalAttention a dummy.

func (n *node) cacheLayout() kernel.CacheLayout {
	return kernel.CacheLayout{Half: attribute[int](n, "half") != 0, Shared: attribute[int](n, "shared") != 0}
}

func withHeads(l kernel.CacheLayout, h heads) kernel.CacheLayout {
	l.Heads, l.HeadSize = h.count, h.paddedSize()
	return l
}

// SourceCache(kv [T, 2D], lengths [S]; ; heads, half, shared) → keys, values, which only CrossAttention can read.
// half stores them in float16. With shared, kv is [T, D], and is both the keys and the values.
var sourceCacheKind = kind{inputs: 2, outputs: floatOutputs(2), build: func(n *node) operator {
	return &storeSource{attribute[int](n, "heads"), n.cacheLayout()}
}}

type storeSource struct {
	heads  int
	layout kernel.CacheLayout
}

// sourceCache has an entry for each source token.
type sourceCache struct {
	heads
	layout  kernel.CacheLayout
	entries [][]float32
	starts  []int // as sentenceStarts returns them
	longest int
}

func (s *storeSource) compute(c *call) {
	given := c.matrix(0, anySize, anySize)
	parts := 2
	if s.layout.Shared {
		parts = 1
	}
	cache := state[sourceCache](c)
	if slices.Contains(c.sources, cache) {
		refuse("it is called twice in one run")
	}
	cache.heads = headsOf(given.Cols, parts, s.heads)
	cache.layout = withHeads(s.layout, cache.heads)
	cache.starts, cache.longest = c.sentenceStarts(1, given.Rows)
	cache.entries = cache.entries[:0]
	kv := cache.pad(&c.shared, 0, given)
	for i := range kv.Rows {
		cache.entries = append(cache.entries, c.arena.take(cache.layout.EntryWords()))
		c.Store(cache.entries[i], kernel.Row(kv, i), cache.layout)
	}
	for i := range 2 {
		output[float32](c, i, 1)[0] = float32(len(c.sources))
	}
	c.sources = append(c.sources, cache)
}

// CrossAttention(q [R, D], keys, values, sentence_of_row [R]; ; scale, link_heads) → context [R, D],
// weights? [R, longest sentence]. weights is the sum of the first link_heads heads' attention, or with 0 of all heads'.
var crossAttentionKind = kind{inputs: 4, outputs: floatOutputs(2), build: func(n *node) operator {
	return &crossAttention{attribute[float32](n, "scale"), attribute[int](n, "link_heads")}
}}

type crossAttention struct {
	scale     float32
	linkHeads int
}

func (a *crossAttention) compute(c *call) {
	number := c.floats(1, 1)[0]
	if !(number >= 0 && number < float32(len(c.sources))) {
		refuse("its keys do not come from SourceCache")
	}
	cache := c.sources[int(number)]
	given := c.matrix(0, anySize, cache.width())
	sentences := c.indices(3, given.Rows, len(cache.starts)-1)
	y := c.outputMatrix(0, given.Rows, given.Cols)
	var links kernel.Matrix
	linkHeads := 0
	if c.outputs > 1 {
		links = c.outputMatrix(1, given.Rows, cache.longest)
		clear(links.Data)
		linkHeads = cache.count
		if a.linkHeads > 0 {
			linkHeads = min(a.linkHeads, cache.count)
		}
	}
	queries, context := cache.pad(&c.shared, 0, given), cache.paddedLike(&c.shared, 1, y)
	c.splitRows(y, cache.longest, func(t *thread, row int) {
		entries := cache.entries[cache.starts[sentences[row]]:cache.starts[sentences[row]+1]]
		weights := t.scratch(0, len(entries), kernel.Group)
		query := kernel.Row(queries, row)
		for first := 0; first < cache.count; first += kernel.Group {
			t.Attend(kernel.Row(context, row), weights.Data, query, entries, cache.layout, first, nil, a.scale)
			for lane := range min(linkHeads-first, kernel.Group) {
				sums := kernel.Row(links, row)[:len(entries)]
				for token := range sums {
					sums[token] += weights.Data[token*kernel.Group+lane]
				}
			}
		}
	})
	cache.unpad(y, context)
}

// splitRows calls attend for each row of y, on idle threads too. entries, the most cache entries that a row attends
// to, serves to estimate the work.
func (r *Run) splitRows(y kernel.Matrix, entries int, attend func(t *thread, row int)) {
	shares := r.shares(2*floatCost*y.Rows*entries*y.Cols, y.Rows)
	r.split(shares, func(t *thread, share int) {
		from, to := kernel.Share(y.Rows, shares, share)
		for row := from; row < to; row++ {
			attend(t, row)
		}
	})
}

// CausalAttention(qkv [R, 3D], keys, values, parent [R], step; distance_bias? [F+1, heads]; heads, scale, half) →
// context [R, D], keys, values. Each row attends to itself and to its ancestors:
// parent is its row in the previous step. Row i of the bias is for a key that is i steps old.
var causalAttentionKind = kind{inputs: 5, outputs: floatOutputs(3), build: func(n *node) operator {
	return &causalAttention{n.attention(), kernel.CacheLayout{Half: n.cacheLayout().Half}}
}}

type causalAttention struct {
	attention
	layout kernel.CacheLayout
}

// targetCache is the tree of the live hypotheses' tokens. A token's keys and values never move, and hypotheses share
// those of their common ancestors. The entry of a token that no live hypothesis descends from is reused.
type targetCache struct {
	heads   heads
	steps   int // how many have been taken in this run
	tokens  []cachedToken
	entries [][]float32 // by token
	latest  []int32     // the token of each row of the last step
	spare   []int32     // the memory of the next step's latest
	unused  []int32     // the tokens whose entries can be reused
}

type cachedToken struct {
	parent   int32 // −1 for none
	children int32
}

func (t *targetCache) reset() {
	*t = targetCache{
		tokens: t.tokens[:0], entries: t.entries[:0], latest: t.latest[:0], spare: t.spare, unused: t.unused[:0],
	}
}

// extend takes a step: it adds a token for each of the rows, whose entry has that many words and is yet to be filled.
// parents holds each row's row in the previous step, and is nil at the first step.
func (t *targetCache) extend(rows int, parents []int64, memory *arena, words int) {
	for _, row := range parents {
		t.tokens[t.latest[row]].children++
	}
	for _, token := range t.latest {
		for token >= 0 && t.tokens[token].children == 0 {
			t.unused = append(t.unused, token)
			if token = t.tokens[token].parent; token >= 0 {
				t.tokens[token].children--
			}
		}
	}
	next := t.spare[:0]
	for row := range rows {
		if len(t.unused) == 0 {
			t.unused = append(t.unused, int32(len(t.tokens)))
			t.tokens, t.entries = append(t.tokens, cachedToken{}), append(t.entries, memory.take(words))
		}
		token := t.unused[len(t.unused)-1]
		t.unused = t.unused[:len(t.unused)-1]
		t.tokens[token].parent = -1
		if parents != nil {
			t.tokens[token].parent = t.latest[parents[row]]
		}
		next = append(next, token)
	}
	t.latest, t.spare = next, t.latest
	t.steps++
}

// lineage fills entries, [steps], with the cache entries of a row's hypothesis, the oldest first.
func (t *targetCache) lineage(entries [][]float32, row int) {
	token := t.latest[row]
	for step := len(entries) - 1; step >= 0; step-- {
		entries[step], token = t.entries[token], t.tokens[token].parent
	}
}

func (a *causalAttention) compute(c *call) {
	given := c.matrix(0, anySize, anySize)
	h := headsOf(given.Cols, 3, a.heads)
	layout := withHeads(a.layout, h)
	cache := state[targetCache](c)
	if step := c.integer(4); step != cache.steps || step > 0 && h != cache.heads {
		refuse("step %d does not follow from the %d before it", step, cache.steps)
	}
	var parents []int64
	if cache.steps > 0 {
		parents = c.indices(3, given.Rows, len(cache.latest))
	}
	cache.heads = h
	cache.extend(given.Rows, parents, &c.arena, layout.EntryWords())

	y := c.outputMatrix(0, given.Rows, h.width())
	output[float32](c, 1, 1)[0] = 0
	output[float32](c, 2, 1)[0] = 0
	qkv, context := h.pad(&c.shared, 0, given), h.paddedLike(&c.shared, 1, y)
	bias := a.biasByLane(&c.shared, cache.steps)
	c.splitRows(y, cache.steps, func(t *thread, row int) {
		t.entries = slices.Grow(t.entries[:0], cache.steps)[:cache.steps]
		cache.lineage(t.entries, row)
		query, kv := kernel.Row(qkv, row)[:context.Cols], kernel.Row(qkv, row)[context.Cols:]
		t.Store(t.entries[cache.steps-1], kv, layout)
		weights := t.scratch(0, cache.steps, kernel.Group)
		for first := 0; first < h.count; first += kernel.Group {
			var ofGroup []float32
			if bias.Rows > 0 {
				ofGroup = kernel.Row(bias, first/kernel.Group)
			}
			t.Attend(kernel.Row(context, row), weights.Data, query, t.entries, layout, first, ofGroup, a.scale)
		}
	})
	h.unpad(y, context)
}

// biasByLane lays the distance bias out for Attend: a row for each group of heads, which is [steps, Group].
func (a *causalAttention) biasByLane(t *thread, steps int) kernel.Matrix {
	if a.distances.Rows == 0 {
		return kernel.Matrix{}
	}
	bias := t.scratch(2, kernel.Groups(a.heads)/kernel.Group, elements(steps, kernel.Group))
	clear(bias.Data)
	for head := range a.heads {
		row := kernel.Row(bias, head/kernel.Group)
		for step := range steps {
			row[step*kernel.Group+head%kernel.Group] = a.distance(steps-1-step, head)
		}
	}
	return bias
}
