// Package shortlist learns which target words a source sentence is likely to need.
package shortlist

import (
	"cmp"
	"context"
	"math"
	"slices"

	"nmtx/models"
)

const (
	// Candidates is the number of target words that each source word votes for.
	Candidates = 24
	// DefaultSize and MinSize are values for Learn's size.
	DefaultSize, MinSize = 256, 8
	// A list gets one more place for each source word for every commonPerPlace common words.
	commonPerPlace = 32
)

// Table chooses a sentence's list: the Common first tokens of the vocabulary, and PerWord more for
// each word of the sentence. Those are the ones with the most votes, the commoner of equals.
// Votes are whole numbers, so that their sums are exact in any order and on any device.
type Table struct {
	Common, PerWord, TargetWords int
	// Words and Votes are [source words, Candidates]. Words holds each id less Common.
	Words []int32
	Votes []uint8
	// Order lists the target's ids, the commonest first, if the vocabulary is not in that order. Common and Words
	// then count places in it. The control tokens keep theirs.
	Order []int32
}

// Ranking returns Order or, if there is none, the ids as they are.
func (t *Table) Ranking() []int32 {
	if t.Order != nil {
		return t.Order
	}
	ids := make([]int32, t.TargetWords)
	for i := range ids {
		ids[i] = int32(i)
	}
	return ids
}

// Learn makes a table from a corpus. size is its Common, and is less than the target vocabulary's.
func Learn(ctx context.Context, t *models.Translator, pairs []models.Pair, size int) (*Table, error) {
	lexicon, err := learnLexicon(ctx, pairs, t.Source.Size())
	if err != nil {
		return nil, err
	}
	table := &Table{
		Common: size, PerWord: max(size/commonPerPlace, 1), TargetWords: t.Target.Size(),
		Words: make([]int32, t.Source.Size()*Candidates), Votes: make([]uint8, t.Source.Size()*Candidates),
	}
	lexicon[nullWord] = nil // it is the padding, which must not vote
	for source, entries := range lexicon {
		entries = slices.DeleteFunc(entries, func(e entry) bool { return int(e.target) < size })
		slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(b.probability, a.probability) })
		for i, e := range entries[:min(len(entries), Candidates)] {
			table.Words[source*Candidates+i] = e.target - int32(size)
			share := math.Sqrt(float64(min(e.probability, 1)))
			table.Votes[source*Candidates+i] = uint8(math.Ceil(math.MaxUint8 * share))
		}
	}
	return table, nil
}

// Select returns the list for a sentence.
func (t *Table) Select(source []int32) []int32 {
	votes, words := make([]int, t.TargetWords), make([]int32, t.TargetWords)
	for _, word := range source {
		for i := int(word) * Candidates; i < int(word+1)*Candidates; i++ {
			votes[t.Common+int(t.Words[i])] += int(t.Votes[i])
		}
	}
	for i := range words {
		words[i] = int32(i)
	}
	slices.SortStableFunc(words[t.Common:], func(a, b int32) int { return votes[b] - votes[a] })
	return words[:min(t.Common+t.PerWord*len(source), len(words))]
}
