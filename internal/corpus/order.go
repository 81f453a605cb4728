package corpus

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// BatchSize limits a batch. Tokens is the most tokens on its longer side, with padding. If Tokens is 0, the limit
// is Sentences.
type BatchSize struct {
	Sentences, Tokens int
}

// Batches groups pairs of like length, the longest target first in each batch. With a source of randomness,
// the order of the batches and of equal lengths is random; the number of batches is not.
//
// A stored run resumes by computing its order again, so the same arguments must always give the same order.
func (c *Corpus) Batches(pairs []int32, size BatchSize, random *rand.Rand) [][]int32 {
	pairs = slices.Clone(pairs)
	if random != nil {
		shuffle(pairs, random)
	}
	c.sortByLength(pairs)
	var batches [][]int32
	if size.Tokens > 0 {
		batches = c.chunkByTokens(pairs, size.Tokens)
	} else {
		batches = slices.Collect(slices.Chunk(pairs, size.Sentences))
	}
	for _, batch := range batches {
		slices.Reverse(batch)
	}
	if random != nil {
		shuffle(batches, random)
	}
	return batches
}

func shuffle[T any](items []T, random *rand.Rand) {
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
}

// sortByLength sorts by the target's length, then by the source's, and keeps the order of the rest.
// It looks each length up once, since a stable sort that does so in every comparison is slow on millions of pairs.
func (c *Corpus) sortByLength(pairs []int32) {
	type key struct {
		lengths  int32 // the target's in the upper 16 bits, and the source's in the lower
		position int32
		pair     int32
	}
	keys := make([]key, len(pairs))
	for i, pair := range pairs {
		lengths := len(c.Target.Sentence(pair))<<16 | len(c.Source.Sentence(pair))
		keys[i] = key{lengths: int32(lengths), position: int32(i), pair: pair}
	}
	slices.SortFunc(keys, func(a, b key) int { return int(cmp.Or(a.lengths-b.lengths, a.position-b.position)) })
	for i, k := range keys {
		pairs[i] = k.pair
	}
}

// chunkByTokens cuts pairs into batches of at most maxTokens, or of one pair.
func (c *Corpus) chunkByTokens(pairs []int32, maxTokens int) [][]int32 {
	var batches [][]int32
	start, longest := 0, 0
	for i, pair := range pairs {
		length := max(len(c.Source.Sentence(pair)), len(c.Target.Sentence(pair))+1) // with </s>
		longest = max(longest, length)
		padded := (i - start + 1) * longest
		if i > start && padded > maxTokens {
			batches = append(batches, pairs[start:i])
			start = i
			longest = length
		}
	}
	return append(batches, pairs[start:])
}
