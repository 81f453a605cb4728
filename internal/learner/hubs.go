package learner

import (
	"cmp"
	"slices"

	"nmtx/internal/corpus"
	"nmtx/models/vocab"
)

const (
	// A token is a hub if its mean distance to the common tokens is below hubShare times the median token's. In
	// skip-gram vectors of a small corpus that ratio is about 0.8 for the full stop; after standardizing, it is over
	// 0.95 for every token.
	hubShare = 0.85
	maxHubs  = 5
)

// Hubs returns the common tokens whose vectors are unusually near to all other common tokens, the nearest first.
// A model that is unsure minimizes the embedding loss by writing a hub. It needs UseVectors.
func (l *Learner) Hubs(target *corpus.Side) (hubs []string) {
	s := l.space
	tokens := commonestTokens(target, s.vocabSize)
	if len(tokens) == 0 {
		return nil
	}
	const tokensAtOnce = 64
	totals := make([]float64, s.vocabSize) // by token: the sum of its distances
	for some := range slices.Chunk(tokens, tokensAtOnce) {
		s.measure(some)
		for _, from := range some {
			distances := s.distancesFrom(from)
			for _, to := range tokens {
				totals[from] += float64(distances[to])
			}
		}
	}
	slices.SortStableFunc(tokens, func(a, b int32) int { return cmp.Compare(totals[a], totals[b]) })
	median := totals[tokens[len(tokens)/2]]
	for _, token := range tokens[:min(len(tokens), maxHubs)] {
		if totals[token] < hubShare*median {
			hubs = append(hubs, l.model.Target.Word(token))
		}
	}
	return hubs
}

// commonestTokens returns up to commonWords tokens that a side has and that lie inside its vocabulary.
func commonestTokens(side *corpus.Side, vocabSize int) (tokens []int32) {
	counts := make([]int, vocabSize)
	for _, id := range side.IDs {
		counts[corpus.Known(id, vocabSize)]++
	}
	for id := vocab.Controls; int(id) < vocabSize; id++ {
		if counts[id] > 0 {
			tokens = append(tokens, id)
		}
	}
	slices.SortStableFunc(tokens, func(a, b int32) int { return counts[b] - counts[a] })
	return tokens[:min(len(tokens), commonWords)]
}
