package infer

import (
	"cmp"
	"math"
	"slices"

	"nmtx/internal/guard/review"
	"nmtx/internal/modelfile"
	"nmtx/models/vocab"
)

// beams holds the model's outputs: the hypotheses that the search ended with, for each sentence of a batch.
// A hypothesis is numbered through the whole batch.
type beams struct {
	target   []int64   // [sentences, beam, steps]: the tokens, and then padding
	attended []int64   // [sentences, beam, steps]: the source position that got most attention
	scores   []float32 // [sentences, beam]: log-probabilities
	steps    int
}

// candidate is a translation of a sentence.
type candidate struct {
	target []int32
	// attended holds a position in the source for each of target.
	attended []int64
	score    float64

	// Once the candidates are ranked, flags says what is wrong with this one. faults counts that and the slots
	// that it lacks, but not the forced tenses, which missingTenses counts.
	flags                 review.Flags
	faults, missingTenses int
}

// fits reports whether the shapes agree, and every token is in a vocabulary of the given size.
func (b beams) fits(vocabulary int) bool {
	if len(b.target) != len(b.scores)*b.steps || len(b.attended) != len(b.target) {
		return false
	}
	return !slices.ContainsFunc(b.target, func(id int64) bool { return id < 0 || id >= int64(vocabulary) })
}

// fits reports whether the candidate has a token, covers the sentence's prefix, and attends only to its tokens.
func (c candidate) fits(s *sentence) bool {
	if len(c.target) < max(len(s.prefix), 1) {
		return false
	}
	return slices.Min(c.attended) >= 0 && slices.Max(c.attended) < int64(len(s.source))
}

// tokens returns a hypothesis without its padding.
func (b beams) tokens(hypothesis int) []int32 {
	var ids []int32
	for _, id := range b.target[hypothesis*b.steps:][:b.steps] {
		if id == int64(vocab.Pad) {
			break
		}
		ids = append(ids, int32(id))
	}
	return ids
}

func (b beams) candidate(hypothesis int) candidate {
	target := b.tokens(hypothesis)
	attended := slices.Clone(b.attended[hypothesis*b.steps:][:len(target)])
	return candidate{target: target, attended: attended, score: float64(b.scores[hypothesis])}
}

// used reports whether a place in the beam holds a hypothesis. One whose score is NaN or infinite does not.
func (b beams) used(hypothesis int) bool {
	score := b.scores[hypothesis]
	return score > modelfile.Unused && score < -modelfile.Unused
}

// ranked orders the count hypotheses from first on, the best first, and leaves out the unused ones.
// Those with fewer faults come before all others; faults may be nil. Among equals, the best has the highest
// log-probability divided by its length to the power of lengthPenalty.
func (b beams) ranked(first, count int, lengthPenalty float64, faults func(target []int32) int) []int {
	var order []int
	scores := make([]float64, count)
	faultCounts := make([]int, count)
	for i := range count {
		if !b.used(first + i) {
			continue
		}
		ids := b.tokens(first + i)
		length := len(ids)
		if !slices.Contains(ids, vocab.End) {
			length++ // a hypothesis that was cut short is counted as if it had its </s>
		}
		scores[i] = float64(b.scores[first+i]) / math.Pow(float64(length), lengthPenalty)
		if faults != nil {
			faultCounts[i] = faults(ids)
		}
		order = append(order, first+i)
	}
	slices.SortStableFunc(order, func(x, y int) int {
		i, j := x-first, y-first
		return cmp.Or(faultCounts[i]-faultCounts[j], cmp.Compare(scores[j], scores[i]))
	})
	return order
}
