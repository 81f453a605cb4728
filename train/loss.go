package train

import (
	"math"
	"slices"

	"nmtx/internal/kernel"
	"nmtx/models/vocab"
)

// criterion is the cross-entropy (eq. 11), the embedding loss (eq. 12), or their sum,
// fused with the softmax. It implements graph.Criterion.
type criterion struct {
	engine  *kernel.Engine
	entropy bool
	// space is nil without the embedding loss.
	space *space
	// weight multiplies the embedding loss.
	weight float32

	references []int32
	// share scales the gradient: the loss of a batch is divided by its sentences.
	share float32
	// smoothing is the share of the target that is spread over ones, which has a 1 for each word.
	smoothing float32
	ones      []float32
	losses    []float64
}

func (c *criterion) begin(b *batch, smoothing float64) {
	c.smoothing = float32(smoothing)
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
	word, useEntropy, useDistances := c.terms(reference, len(logits))
	top, chosen, smooth := e.Max(logits), logits[word], useEntropy && c.smoothing > 0
	if smooth {
		chosen += c.smoothing * (e.Dot(logits, c.ones)/float32(len(logits)) - chosen)
	}
	sum := e.ExpSum(logits, top)
	var loss float64
	var entropy float32
	if useEntropy {
		loss, entropy = math.Log(float64(sum))+float64(top-chosen), 1
	}
	if scale := c.share / sum; useDistances {
		d := c.space.distancesFrom(reference)
		l := c.weight * e.Dot(logits, d) / sum
		e.MulAffine(logits, d, scale*(entropy-l), scale*c.weight)
		loss += float64(l)
	} else {
		e.Scale(logits, scale)
	}
	logits[word] -= entropy * c.share * (1 - c.smoothing)
	if smooth {
		e.Axpy(logits, c.ones, -c.share*c.smoothing/float32(len(logits)))
	}
	c.losses[position] = loss
}

// terms returns the token that the cross-entropy asks for, and says which losses apply. In the nearest
// form, a word outside the vocabulary asks for its stand-in, so that nothing asks for <unk>; if it has
// no vector, it gets the cross-entropy alone.
func (c *criterion) terms(reference int32, size int) (word int32, entropy, distances bool) {
	if word = known(reference, size); c.space == nil || c.space.standIns == nil || word == reference {
		return word, c.entropy, c.space != nil
	}
	word = c.space.standIns[reference]
	return word, c.entropy || word == vocab.Unknown, word != vocab.Unknown
}
