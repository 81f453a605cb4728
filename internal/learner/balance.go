package learner

import (
	"slices"

	"nmtx/internal/corpus"
)

// balancer redistributes the pairs of an update among its micro-batches, so that those take equally long and no rank
// waits. Each call reuses its memory.
type balancer struct {
	pairs   []int32
	batches [][]int32
	tokens  []int // by micro-batch
}

// balance gives each pair in turn, the longest target first, to the micro-batch that has the fewest tokens.
func (d *balancer) balance(c *corpus.Corpus, batches [][]int32) [][]int32 {
	d.pairs = d.pairs[:0]
	d.tokens = d.tokens[:0]
	for i, pairs := range batches {
		d.pairs = append(d.pairs, pairs...)
		d.tokens = append(d.tokens, 0)
		if i == len(d.batches) {
			d.batches = append(d.batches, nil)
		}
		d.batches[i] = d.batches[i][:0]
	}
	longerFirst := func(a, b int32) int { return len(c.Target.Sentence(b)) - len(c.Target.Sentence(a)) }
	slices.SortStableFunc(d.pairs, longerFirst)
	for _, pair := range d.pairs {
		i := slices.Index(d.tokens, slices.Min(d.tokens))
		d.batches[i] = append(d.batches[i], pair)
		d.tokens[i] += tokensOf(c, pair)
	}
	return d.batches[:len(batches)]
}

func tokensOf(c *corpus.Corpus, pair int32) int {
	return len(c.Source.Sentence(pair)) + len(c.Target.Sentence(pair))
}
