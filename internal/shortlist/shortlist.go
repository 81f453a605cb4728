// Package shortlist chooses the target tokens that a source sentence is likely to need, so that the output layer
// scores only those.
package shortlist

import (
	"cmp"
	"maps"
	"slices"
)

// Table gives each sentence a list of its own, which does not depend on the other sentences of a batch:
// the Common tokens, and the candidates of its source tokens.
type Table struct {
	// Common holds the target tokens that every sentence scores. It starts with the control tokens, in order.
	Common []int32
	// Candidates is [source tokens, Width]: target tokens outside Common, and then vocab.Pad.
	Candidates []int32
	Width      int
	// Votes is shaped like Candidates. A sentence keeps PerToken candidates for each of its tokens: the candidates
	// with the greatest sum of votes, and on a tie the lower id. Votes are integers, so that their sums are exact on
	// any device. If Votes is nil, a sentence keeps all its candidates.
	Votes    []uint8
	PerToken int
}

// Select returns the target tokens that are scored for a sentence whose translation must start with prefix.
func (t *Table) Select(source, prefix []int32) []int32 {
	votes := map[int32]int{}
	for _, token := range source {
		for i := int(token) * t.Width; i < int(token+1)*t.Width && t.Candidates[i] > 0; i++ {
			votes[t.Candidates[i]]++
			if t.Votes != nil {
				votes[t.Candidates[i]] += int(t.Votes[i]) - 1
			}
		}
	}
	own := slices.SortedFunc(maps.Keys(votes), func(a, b int32) int { return cmp.Or(votes[b]-votes[a], int(a-b)) })
	if t.Votes != nil {
		own = own[:min(len(own), t.PerToken*len(source))]
	}
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(t.Common, own, prefix))))
}
