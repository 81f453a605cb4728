package train

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"nmtx/models"
	"nmtx/models/vocab"
)

// Each use of randomness has a stream of its own, made from the seed and the epoch or the step.
// So a checkpoint needs no random state.
const (
	streamWeights = iota << 56
	streamBatches
	streamDropout
	streamTenses
)

// batches groups pairs of like length, the longest target first in each batch. With a source of
// randomness, the order of the batches and of equal lengths is random; their number is not.
func (c *corpus) batches(pairs []int32, r *Recipe, random *rand.Rand) [][]int32 {
	pairs = slices.Clone(pairs)
	if random != nil {
		random.Shuffle(len(pairs), func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] })
	}
	type keyed struct{ lengths, place, pair int32 }
	keys := make([]keyed, len(pairs))
	for i, p := range pairs {
		keys[i] = keyed{int32(len(c.target.sentence(p))<<16 | len(c.source.sentence(p))), int32(i), p}
	}
	slices.SortFunc(keys, func(a, b keyed) int { return int(cmp.Or(a.lengths-b.lengths, a.place-b.place)) })
	for i, k := range keys {
		pairs[i] = k.pair
	}
	groups := slices.Collect(slices.Chunk(pairs, r.Batch))
	if r.BatchTokens > 0 {
		groups = c.byTokens(pairs, r.BatchTokens)
	}
	for _, group := range groups {
		slices.Reverse(group)
	}
	if random != nil {
		random.Shuffle(len(groups), func(i, j int) { groups[i], groups[j] = groups[j], groups[i] })
	}
	return groups
}

// byTokens cuts pairs into groups of at most so many tokens, or of one pair.
func (c *corpus) byTokens(pairs []int32, tokens int) (groups [][]int32) {
	start, longest := 0, 0
	for i, p := range pairs {
		length := max(len(c.source.sentence(p)), len(c.target.sentence(p))+1)
		if longest = max(longest, length); i > start && (i-start+1)*longest > tokens {
			groups, start, longest = append(groups, pairs[start:i]), i, length
		}
	}
	return append(groups, pairs[start:])
}

// batch is some pairs, laid out step by step. Its memory is reused.
type batch struct {
	sources [][]int32
	factors [][][]int32 // for each factor, like sources
	words   []int32     // behind both
	// inputs is [steps, sentences]: the word that the decoder reads.
	inputs []int32
	// rows says how many sentences, always the first ones, have a word to predict at each step.
	rows []int
	// references is that word, for each step and row. It may lie outside the vocabulary.
	references []int32
}

// fill lays out pairs that are sorted as batches sorts them.
func (b *batch) fill(c *corpus, pairs []int32, m *models.Translator) {
	b.words, b.inputs, b.rows, b.references = b.words[:0], b.inputs[:0], b.rows[:0], b.references[:0]
	b.sources = b.sentences(b.sources[:0], &c.source, pairs, m.Source)
	for i, f := range m.Factors {
		if i == len(b.factors) {
			b.factors = append(b.factors, nil)
		}
		b.factors[i] = b.sentences(b.factors[i][:0], &c.factors[i], pairs, f.Labels)
	}
	for step := range len(c.target.sentence(pairs[0])) + 1 {
		start := len(b.references)
		for _, p := range pairs {
			target, input := c.target.sentence(p), vocab.Pad
			if step == 0 {
				input = vocab.Start
			} else if step <= len(target) {
				input = known(target[step-1], m.Target.Size())
			}
			b.inputs = append(b.inputs, input)
			if step < len(target) {
				b.references = append(b.references, target[step])
			} else if step == len(target) {
				b.references = append(b.references, vocab.End)
			}
		}
		b.rows = append(b.rows, len(b.references)-start)
	}
}

// sentences appends the pairs' sentences on one side, as v knows them, to dst.
func (b *batch) sentences(dst [][]int32, s *side, pairs []int32, v *vocab.Vocab) [][]int32 {
	for _, p := range pairs {
		start := len(b.words)
		for _, id := range s.sentence(p) {
			b.words = append(b.words, known(id, v.Size()))
		}
		dst = append(dst, b.words[start:])
	}
	return dst
}

// feed makes the decoder read each reference word's stand-in, not <unk>. A model that no longer
// writes <unk> would otherwise meet inputs that it never trained on, and repeat itself.
func (b *batch) feed(standIns []int32) {
	references := b.references
	for step := 1; step < len(b.rows); step++ {
		for row := range b.rows[step] {
			b.inputs[step*len(b.sources)+row] = standIns[references[row]]
		}
		references = references[b.rows[step-1]:]
	}
}
