package kernel

import "math"

// groupArgs describes one call of a group tile: c = a·b, where a is [rows, depth] for a few rows, b is [depth, Group]
// and c is [rows, Group]. stepBytes is the stride of a's columns, and the other fields named Bytes are row strides.
type groupArgs struct {
	a                 *float32
	aBytes, stepBytes int
	b                 *float32
	bBytes, depth     int
	c                 *float32
	cBytes            int
}

// MulGroups sets c to a·b, or with transposeA to aᵀ·b, in float32. The columns of b are whole groups.
// It packs nothing, so it suits matrices that fit in the cache.
func (w *Worker) MulGroups(c, a, b Matrix, transposeA bool) {
	rows, depth := shapeOf(a, transposeA)
	if c.Rows != rows || c.Cols != b.Cols || depth != b.Rows || depth == 0 || b.Cols%Group != 0 {
		panic("kernel: the shapes of a product do not match")
	}
	checkBounds(a)
	checkBounds(b)
	checkBounds(c)
	rowStride, columnStride := a.Stride, 1
	if transposeA {
		rowStride, columnStride = 1, a.Stride
	}
	t, tiles := &w.groupArgs, w.inference.groupTiles
	t.aBytes, t.stepBytes, t.bBytes, t.cBytes, t.depth = 4*rowStride, 4*columnStride, 4*b.Stride, 4*c.Stride, depth
	for col := 0; col < b.Cols; col += Group {
		t.b = &b.Data[col]
		for row := 0; row < rows; row += len(tiles) {
			t.a, t.c = &a.Data[row*rowStride], &c.Data[row*c.Stride+col]
			tiles[min(len(tiles), rows-row)-1](t)
		}
	}
}

// Softmax replaces each lane of scores, [keys, Group], by the softmax over the keys of scores·scale + bias.
// bias has the shape of scores, or is nil.
func (w *Worker) Softmax(scores, bias []float32, scale float32) {
	if bias == nil {
		bias = w.Zeros(len(scores))
	}
	wholeGroups(scores, len(bias))
	for lane := range Group {
		w.top[lane], w.total[lane] = -math.MaxFloat32, 0
	}
	w.inference.laneScores(scores, bias, w.top[:], scale)
	w.inference.laneExp2(scores, w.top[:], w.total[:])
	w.inference.laneDivide(scores, w.total[:])
}

// CacheLayout describes the entries of a KV cache. An entry holds one token's keys for all heads and then its values,
// as words that hold one float32 or two float16 each.
type CacheLayout struct {
	// Heads counts the heads, and HeadSize is a multiple of Group.
	Heads, HeadSize int
	// Half stores float16. Shared says that the keys are the values too, and are stored once.
	Half, Shared bool
}

// words returns how many words hold that many elements.
func (l CacheLayout) words(elements int) int {
	if l.Half {
		return elements / 2
	}
	return elements
}

// Elements returns the number of elements in an entry.
func (l CacheLayout) Elements() int {
	if l.Shared {
		return l.Heads * l.HeadSize
	}
	return 2 * l.Heads * l.HeadSize
}

// EntryWords returns the length of an entry.
func (l CacheLayout) EntryWords() int { return l.words(l.Elements()) }

// Store fills an entry from x, [l.Elements()]. In float16, what is too large becomes the greatest number.
func (w *Worker) Store(entry, x []float32, l CacheLayout) {
	entry = entry[:l.words(wholeGroups(x, l.Elements()))]
	if l.Half {
		w.inference.narrow(x, entry)
	} else {
		copy(entry, x)
	}
}

// The kernel for scores prefetches the entry that lies this many after the one that it reads.
const entriesAhead = 6

// cacheArgs describes one call of a kernel that reads up to Group heads of each of count entries. A scores kernel
// sets scores, [count, Group], to the dot product of each head with that head of vector. A mix kernel adds to each head
// of vector that head of every entry, times its score.
type cacheArgs struct {
	entries       []*float32 // with entriesAhead more than count
	count         int
	offsetBytes   int // where in an entry the first head starts
	heads, groups int // groups counts those of one head
	vector        *float32
	scores        *float32
}

// Attend computes one query's attention over some entries of a cache, for the heads from firstHead on, at most Group
// of them. query and context are [l.Heads·l.HeadSize], and only those heads of context are written.
// weights, [len(entries), Group], receives the attention with a head in each lane; bias has that shape, or is nil.
func (w *Worker) Attend(
	context, weights, query []float32, entries [][]float32, l CacheLayout, firstHead int, bias []float32, scale float32,
) {
	width := wholeGroups(query, len(context), l.Heads*l.HeadSize)
	wholeGroups(weights, len(entries)*Group)
	if l.HeadSize < 1 || l.HeadSize%Group != 0 {
		panic("kernel: a head ends within a group")
	}
	t, words := &w.cacheArgs, l.EntryWords()
	t.entries = t.entries[:0]
	for _, entry := range entries {
		t.entries = append(t.entries, &entry[:words][0])
	}
	for range entriesAhead {
		t.entries = append(t.entries, &entries[len(entries)-1][0])
	}
	scores, mix := w.inference.scores, w.inference.mix
	if l.Half {
		scores, mix = w.inference.scoresHalf, w.inference.mixHalf
	}
	first := firstHead * l.HeadSize
	t.count, t.heads, t.groups = len(entries), min(l.Heads-firstHead, Group), l.HeadSize/Group
	t.vector, t.scores, t.offsetBytes = &query[first], &weights[0], 4*l.words(first)
	clear(weights) // the lanes without a head must not be denormal, which would be slow
	scores(t)
	w.Softmax(weights, bias, scale)
	clear(context[first:][:t.heads*l.HeadSize])
	t.vector, t.offsetBytes = &context[first], 4*l.words(l.Elements()-width+first)
	mix(t)
}
