package fused

import (
	"slices"

	"nmtx/internal/kernel"
)

// heads describes the columns of multi-head attention. The kernels need each head padded to whole groups.
type heads struct{ count, size int }

// headsOf returns the heads of rows of that width. A row holds some equal parts side by side, such as the queries,
// keys and values, and each part has count heads.
func headsOf(width, parts, count int) heads {
	if count < 1 || count > width || width%(parts*count) != 0 {
		refuse("%d columns are not %d times %d heads", width, parts, count)
	}
	return heads{count, width / parts / count}
}

func (h heads) width() int      { return h.count * h.size }
func (h heads) paddedSize() int { return kernel.Groups(h.size) }

// pad returns x with each head padded with zeros: x itself, or a copy in a buffer of t.
func (h heads) pad(t *thread, buffer int, x kernel.Matrix) kernel.Matrix {
	padded := h.paddedLike(t, buffer, x)
	if padded.Cols != x.Cols {
		clear(padded.Data)
		copyHeads(padded, x, x.Cols/h.size)
	}
	return padded
}

// paddedLike returns the matrix in which to compute y with padded heads: y itself if its heads need no padding, and
// otherwise a buffer of t, which unpad copies to y.
func (h heads) paddedLike(t *thread, buffer int, y kernel.Matrix) kernel.Matrix {
	if h.size == h.paddedSize() {
		return y
	}
	return t.scratch(buffer, y.Rows, y.Cols/h.size*h.paddedSize())
}

func (h heads) unpad(y, padded kernel.Matrix) {
	if padded.Cols != y.Cols {
		copyHeads(y, padded, h.count)
	}
}

// copyHeads copies between matrices whose rows have count heads of different sizes, up to the smaller size.
func copyHeads(dst, src kernel.Matrix, count int) {
	dstSize, srcSize := dst.Cols/count, src.Cols/count
	for i := range dst.Rows {
		for head := range count {
			copy(kernel.Row(dst, i)[head*dstSize:][:dstSize], kernel.Row(src, i)[head*srcSize:][:srcSize])
		}
	}
}

// attention holds what the kinds of attention share.
type attention struct {
	heads int
	scale float32
	// distances is [buckets, heads], and is added to the scores. It has no rows if there is no such bias.
	distances kernel.Matrix
}

func (n *node) attention() attention {
	a := attention{heads: attribute[int](n, "heads"), scale: attribute[float32](n, "scale")}
	if n.has(0) {
		a.distances = n.matrix(0, anySize, max(a.heads, 0))
	}
	return a
}

// distance returns a head's bias in a bucket, or in the nearest one that exists.
func (a *attention) distance(bucket, head int) float32 {
	return a.distances.Data[min(max(bucket, 0), a.distances.Rows-1)*a.heads+head]
}

// sentenceStarts returns the first row of each sentence and then the number of rows, from input i, the lengths [S].
func (c *call) sentenceStarts(i, rows int) (starts []int, longest int) {
	lengths := c.indices(i, anySize, rows+1)
	starts = make([]int, 1, len(lengths)+1)
	for s, length := range lengths {
		starts = append(starts, starts[s]+int(length))
	}
	if starts[len(lengths)] != rows || slices.Contains(lengths, 0) {
		refuse("the sentences' lengths must be positive, and add up to the %d rows", rows)
	}
	return starts, int(slices.Max(lengths))
}

// floatCost is the time of a float32 multiplication in attention, softmax included, in int8 multiplications.
const floatCost = 8

// SelfAttention(qkv [T, 3D], lengths [S]; distance_bias? [2F+1, heads]; heads, scale) → [T, D]. Each token attends to
// all of its sentence. The bias's row F is for a key at the query's own position, and the later rows for later keys.
var selfAttentionKind = kind{inputs: 2, outputs: floatOutputs(1), build: func(n *node) operator {
	return &selfAttention{n.attention()}
}}

type selfAttention struct{ attention }

func (a *selfAttention) compute(c *call) {
	given := c.matrix(0, anySize, anySize)
	h := headsOf(given.Cols, 3, a.heads)
	starts, longest := c.sentenceStarts(1, given.Rows)
	y := c.outputMatrix(0, given.Rows, h.width())
	qkv, context := h.pad(&c.shared, 0, given), h.paddedLike(&c.shared, 1, y)
	bias := a.biasByLane(&c.shared, longest)
	size := h.paddedSize()
	shares := c.shares(2*floatCost*given.Rows*longest*h.width(), h.count)
	c.split(shares, func(t *thread, share int) {
		from, to := kernel.Share(h.count, shares, share)
		for s, start := range starts[:len(starts)-1] {
			length := starts[s+1] - start
			for head := from; head < to; head++ {
				part := func(i int) kernel.Matrix {
					return kernel.View(qkv, start, length, (i*h.count+head)*size, size)
				}
				var ofHead []float32
				if bias.Rows > 0 {
					ofHead = kernel.Row(bias, head)[(longest-length)*kernel.Group:]
				}
				a.attendHead(t, kernel.View(context, start, length, head*size, size), part(0), part(1), part(2), ofHead)
			}
		}
	})
	h.unpad(y, context)
}

// biasByLane lays the distance bias out for attendHead. Each head's row is [2·longest − 1, Group], where element
// [i, lane] is for a key that lies i − (longest − 1) − lane tokens after its query.
func (a *selfAttention) biasByLane(t *thread, longest int) kernel.Matrix {
	if a.distances.Rows == 0 {
		return kernel.Matrix{}
	}
	bias := t.scratch(2, a.heads, elements(2*longest-1, kernel.Group))
	for head := range a.heads {
		row := kernel.Row(bias, head)
		for i := range row {
			row[i] = a.distance(a.distances.Rows/2+i/kernel.Group-(longest-1)-i%kernel.Group, head)
		}
	}
	return bias
}

// attendHead computes one head of one sentence. All matrices are [length, size]. It takes a group of queries at a time,
// one in each lane, so that the softmax needs no sum across lanes. bias is nil, or a row of biasByLane for that length.
func (a *selfAttention) attendHead(t *thread, context, queries, keys, values kernel.Matrix, bias []float32) {
	length, size := queries.Rows, queries.Cols
	transposed := t.scratch(0, size, kernel.Group)
	scores := t.scratch(1, length, kernel.Group)
	for first := 0; first < length; first += kernel.Group {
		count := min(kernel.Group, length-first)
		if count == length {
			clear(transposed.Data) // stale numbers in the unused lanes could be denormal, which would be slow
		}
		t.Transpose(transposed, kernel.View(queries, first, count, 0, size))
		t.MulGroups(scores, keys, transposed, false)
		var ofGroup []float32
		if bias != nil {
			ofGroup = bias[(length-1-first)*kernel.Group:][:len(scores.Data)]
		}
		t.Softmax(scores.Data, ofGroup, a.scale)
		t.MulGroups(kernel.View(context, first, count, 0, size), kernel.View(scores, 0, length, 0, count), values, true)
	}
}
