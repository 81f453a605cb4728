package bpe

import (
	"cmp"
	"container/heap"
	"context"
	"slices"
)

// candidate is a pair with the count that it had when it was queued.
type candidate struct {
	pair  [2]string
	count int
}

// queue has the commonest pair first, and of equals the first in the alphabet.
type queue []candidate

func (q queue) Len() int      { return len(q) }
func (q queue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(x any)   { *q = append(*q, x.(candidate)) }

func (q queue) Less(i, j int) bool {
	return cmp.Or(q[j].count-q[i].count, slices.Compare(q[i].pair[:], q[j].pair[:])) < 0
}

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

// Learn returns up to n merges for New, given how often each word occurs. It stops early when no
// pair occurs twice.
func Learn(ctx context.Context, counts map[string]int, n int) (merges []string, err error) {
	type word struct {
		pieces []string
		count  int
	}
	pairs, holders, changed := map[[2]string]int{}, map[[2]string][]*word{}, map[[2]string]bool{}
	// tally adds a word's pairs with a sign. A word may be listed twice, or no longer hold the pair.
	tally := func(w *word, sign int) {
		for i := 1; i < len(w.pieces); i++ {
			pair := [2]string{w.pieces[i-1], w.pieces[i]}
			if pairs[pair], changed[pair] = pairs[pair]+sign*w.count, true; sign > 0 {
				holders[pair] = append(holders[pair], w)
			}
		}
	}
	for spelling, count := range counts {
		for _, pieces := range characters(spelling) {
			tally(&word{pieces, count}, 1)
		}
	}
	var q queue
	for len(merges) < n && ctx.Err() == nil {
		for pair := range changed {
			if pairs[pair] > 1 {
				heap.Push(&q, candidate{pair, pairs[pair]})
			}
		}
		changed = map[[2]string]bool{}
		if len(q) == 0 {
			break
		}
		best := heap.Pop(&q).(candidate)
		if best.count != pairs[best.pair] {
			continue
		}
		merges = append(merges, best.pair[0]+" "+best.pair[1])
		for _, w := range holders[best.pair] {
			if merged := merge(slices.Clone(w.pieces), best.pair); len(merged) < len(w.pieces) {
				tally(w, -1)
				w.pieces = merged
				tally(w, 1)
			}
		}
		delete(holders, best.pair)
	}
	return merges, ctx.Err()
}
