package train

import (
	"math"
	"slices"

	"nmtx/internal/kernel"
)

// criterion is the cross-entropy (eq. 11), the embedding loss (eq. 12), or their sum,
// fused with the softmax. It implements graph.Criterion.
type criterion struct {
	engine  *kernel.Engine
	entropy bool
	// space is nil without the embedding loss.
	space *space

	references []int32
	// share scales the gradient: the loss of a batch is divided by its sentences.
	share  float32
	losses []float64
}

func (c *criterion) begin(b *batch) {
	c.references, c.share = b.references, 1/float32(len(b.sources))
	c.losses = slices.Grow(c.losses[:0], len(b.references))[:len(b.references)]
}

// total returns the loss summed over all positions.
func (c *criterion) total() (sum float64) {
	for _, loss := range c.losses {
		sum += loss
	}
	return sum
}

func (c *criterion) Prepare(first, count int) {
	if c.space != nil {
		c.space.measure(c.references[first : first+count])
	}
}

// Judge uses these gradients by logit k, with p the softmax and d the distances to the reference:
// p_k − [k is the reference] for the cross-entropy, and p_k (d_k − l) for l = Σ p_k d_k.
func (c *criterion) Judge(position int, logits []float32) {
	e, reference := c.engine, c.references[position]
	word := known(reference, len(logits))
	top, chosen := e.Max(logits), logits[word]
	sum := e.ExpSum(logits, top)
	var loss float64
	var entropy float32
	if c.entropy {
		loss, entropy = math.Log(float64(sum))+float64(top-chosen), 1
	}
	if scale := c.share / sum; c.space == nil {
		e.Scale(logits, scale)
	} else {
		d := c.space.distancesFrom(reference)
		l := e.Dot(logits, d) / sum
		e.MulAffine(logits, d, scale*(entropy-l), scale)
		loss += float64(l)
	}
	logits[word] -= entropy * c.share
	c.losses[position] = loss
}
