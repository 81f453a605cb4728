// Package shortlist learns which target words a source sentence is likely to need.
package shortlist

import "slices"

// Candidates is the number of target words that each source word votes for.
const Candidates = 24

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

// Select returns the list for a sentence.
func (t *Table) Select(source []int32) []int32 {
	votes := make([]int, t.TargetWords)
	for _, word := range source {
		for i := int(word) * Candidates; i < int(word+1)*Candidates; i++ {
			votes[t.Common+int(t.Words[i])] += int(t.Votes[i])
		}
	}
	places := make([]int32, t.TargetWords)
	for i := range places {
		places[i] = int32(i)
	}
	slices.SortStableFunc(places[t.Common:], func(a, b int32) int { return votes[b] - votes[a] })
	list := places[:min(t.Common+t.PerWord*len(source), len(places))]
	ranking := t.Ranking()
	for i, place := range list {
		list[i] = ranking[place]
	}
	return list
}
