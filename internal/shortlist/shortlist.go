// Package shortlist learns which target words a source sentence is likely to need.
package shortlist

import (
	"cmp"
	"context"
	"math"
	"slices"

	"nmtx/models"
	"nmtx/models/vocab"
)

const (
	// Candidates is the number of target words that each source word votes for.
	Candidates = 24
	// DefaultSize suits sentences of ordinary length.
	DefaultSize = 384
	// MinSize leaves room for the control tokens and some words.
	MinSize = 16
	// One in commonShare places of a list goes to the commonest words, whatever the sentence.
	commonShare = 3
)

// Table chooses a sentence's list: the Size words with the most votes, the commoner of equals.
// Votes are whole numbers, so that their sums are exact in any order and on any device.
type Table struct {
	Size int
	// Words and Votes are [source words, Candidates].
	Words []int32
	Votes []uint8
	// Base is the votes that each target word starts with.
	Base []float32
}

// Learn makes a table for lists of the given size from a corpus. Vocabularies list their
// commonest words first.
func Learn(ctx context.Context, t *models.Translator, pairs []models.Pair, size int) (*Table, error) {
	lexicon, err := learnLexicon(ctx, pairs, t.Source.Size())
	if err != nil {
		return nil, err
	}
	table := &Table{
		Size: min(size, t.Target.Size()), Base: make([]float32, t.Target.Size()),
		Words: make([]int32, t.Source.Size()*Candidates), Votes: make([]uint8, t.Source.Size()*Candidates),
	}
	common := max(int32(table.Size/commonShare), vocab.Controls)
	for word := range common {
		table.Base[word] = 1 << 22 // more than any sentence's votes
	}
	for source, entries := range lexicon {
		if int32(source) == nullWord {
			continue
		}
		entries = slices.DeleteFunc(entries, func(e entry) bool { return e.target < common })
		slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(b.probability, a.probability) })
		for i, e := range entries[:min(len(entries), Candidates)] {
			table.Words[source*Candidates+i] = e.target
			table.Votes[source*Candidates+i] = uint8(math.Ceil(math.MaxUint8 * math.Sqrt(float64(min(e.probability, 1)))))
		}
	}
	return table, nil
}

// Select returns the list for a sentence, the most votes first.
func (t *Table) Select(source []int32) []int32 {
	votes, words := slices.Clone(t.Base), make([]int32, len(t.Base))
	for _, word := range source {
		for i := int(word) * Candidates; i < int(word+1)*Candidates; i++ {
			votes[t.Words[i]] += float32(t.Votes[i])
		}
	}
	for i := range words {
		words[i] = int32(i)
	}
	slices.SortStableFunc(words, func(a, b int32) int { return cmp.Compare(votes[b], votes[a]) })
	return words[:t.Size]
}
