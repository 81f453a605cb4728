package learner

import (
	"math"
	"slices"

	"nmtx/internal/corpus"
	"nmtx/internal/kernel"
	"nmtx/models/vocab"
)

// criterion is the cross-entropy (eq. 11), the embedding loss (eq. 12), or their sum, fused with the softmax.
// It implements graph.Criterion.
type criterion struct {
	engine  *kernel.Engine
	entropy bool
	// space is nil without the embedding loss.
	space           *space
	embeddingWeight float32
	// ones has a 1 for each token of the vocabulary.
	ones []float32

	// The fields below belong to the current batch. references, losses and isMiss are [target positions].
	references []int32
	losses     []float64
	// isMiss says whether another token than the reference is the likeliest.
	isMiss []bool
	// perSentence scales the gradient, since the loss of a batch is divided by its sentences.
	perSentence float32
	smoothing   float32
}

func (c *criterion) begin(references []int32, sentences int, smoothing float64) {
	positions := len(references)
	c.references = references
	c.losses = slices.Grow(c.losses[:0], positions)[:positions]
	c.isMiss = slices.Grow(c.isMiss[:0], positions)[:positions]
	c.perSentence = 1 / float32(sentences)
	c.smoothing = float32(smoothing)
}

// total returns the loss summed over all positions.
func (c *criterion) total() float64 {
	var sum float64
	for _, loss := range c.losses {
		sum += loss
	}
	return sum
}

// Prepare computes the distances that the next positions need.
func (c *criterion) Prepare(first, count int) {
	if c.space != nil {
		c.space.measure(c.references[first : first+count])
	}
}

// Judge records the loss of a position, and turns its logits, [vocabulary], into their gradient.
// With p the softmax and d the distances to the reference, the gradient by logit k is
//
//	p_k − [k is the reference]  for the cross-entropy, and
//	p_k (d_k − l)               for the embedding loss l = Σ p_k d_k.
func (c *criterion) Judge(position int, logits []float32) {
	e := c.engine
	reference := c.references[position]
	target, useEntropy, useDistances := c.terms(reference, len(logits))
	smooth := useEntropy && c.smoothing > 0

	maxLogit := e.Max(logits)
	targetLogit := logits[target]
	c.isMiss[position] = targetLogit < maxLogit
	if smooth {
		meanLogit := e.Dot(logits, c.ones) / float32(len(logits))
		targetLogit += c.smoothing * (meanLogit - targetLogit)
	}
	// From here on, logits holds sum·p.
	sum := e.ExpSum(logits, maxLogit)

	var loss float64
	var entropyWeight float32
	if useEntropy {
		loss = math.Log(float64(sum)) + float64(maxLogit-targetLogit)
		entropyWeight = 1
	}
	scale := c.perSentence / sum
	if useDistances {
		distances := c.space.distancesFrom(reference)
		embeddingLoss := c.embeddingWeight * e.Dot(logits, distances) / sum
		e.MulAffine(logits, distances, scale*(entropyWeight-embeddingLoss), scale*c.embeddingWeight)
		loss += float64(embeddingLoss)
	} else {
		e.Scale(logits, scale)
	}
	logits[target] -= entropyWeight * c.perSentence * (1 - c.smoothing)
	if smooth {
		e.Axpy(logits, c.ones, -c.perSentence*c.smoothing/float32(len(logits)))
	}
	c.losses[position] = loss
}

// terms returns the cross-entropy's target for a reference token, and says which losses apply. With Form.StandIns,
// the target for a reference outside the vocabulary is its stand-in and not <unk>. If such a reference has no word
// vector, its target is <unk> and only the cross-entropy applies.
func (c *criterion) terms(reference int32, vocabSize int) (target int32, useEntropy, useDistances bool) {
	target = corpus.Known(reference, vocabSize)
	hasStandIns := c.space != nil && c.space.standIns != nil
	if target == reference || !hasStandIns {
		return target, c.entropy, c.space != nil
	}
	standIn := c.space.standIns[reference]
	if standIn == vocab.Unknown {
		return standIn, true, false
	}
	return standIn, c.entropy, true
}
