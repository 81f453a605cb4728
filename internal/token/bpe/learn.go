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

// queue is a heap with the most frequent pair on top. Ties go to the pair that is first in alphabetical order.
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

// word is a word of the corpus in its present pieces, and how often it occurs.
type word struct {
	pieces []string
	count  int
}

// learner keeps the counts of neighbouring pieces up to date, so that a merge visits only the words that it changes.
type learner struct {
	counts map[[2]string]int
	// holders lists the words that hold a pair. A word may be listed twice, or no longer hold the pair.
	holders map[[2]string][]*word
	// changed holds the pairs whose count has changed since they were last queued.
	changed map[[2]string]bool
	// queue may hold a pair several times. Only a candidate with the present count is valid.
	queue queue
}

// Learn returns up to n merges for New, given how often each word occurs. It stops early when no
// pair occurs twice.
func Learn(ctx context.Context, counts map[string]int, n int) (merges []string, err error) {
	l := learner{counts: map[[2]string]int{}, holders: map[[2]string][]*word{}, changed: map[[2]string]bool{}}
	for spelling, count := range counts {
		for _, pieces := range characters(spelling) {
			l.add(&word{pieces, count})
		}
	}
	for len(merges) < n && ctx.Err() == nil {
		pair, found := l.commonest()
		if !found {
			break
		}
		merges = append(merges, pair[0]+" "+pair[1])
		l.mergeEverywhere(pair)
	}
	return merges, ctx.Err()
}

// add counts the pairs of a word.
func (l *learner) add(w *word) {
	for i := 1; i < len(w.pieces); i++ {
		pair := [2]string{w.pieces[i-1], w.pieces[i]}
		l.counts[pair] += w.count
		l.changed[pair] = true
		l.holders[pair] = append(l.holders[pair], w)
	}
}

// remove takes the pairs of a word out of the counts.
func (l *learner) remove(w *word) {
	for i := 1; i < len(w.pieces); i++ {
		pair := [2]string{w.pieces[i-1], w.pieces[i]}
		l.counts[pair] -= w.count
		l.changed[pair] = true
	}
}

// commonest returns the pair to merge next, unless none occurs twice.
func (l *learner) commonest() (pair [2]string, found bool) {
	for pair := range l.changed {
		if l.counts[pair] > 1 {
			heap.Push(&l.queue, candidate{pair, l.counts[pair]})
		}
	}
	l.changed = map[[2]string]bool{} // a cleared map would stay as slow to walk as it was at its largest
	for len(l.queue) > 0 {
		best := heap.Pop(&l.queue).(candidate)
		if best.count == l.counts[best.pair] {
			return best.pair, true
		}
	}
	return [2]string{}, false
}

// mergeEverywhere joins a pair in every word that holds it.
func (l *learner) mergeEverywhere(pair [2]string) {
	for _, w := range l.holders[pair] {
		merged := merge(slices.Clone(w.pieces), pair)
		if len(merged) < len(w.pieces) {
			l.remove(w)
			w.pieces = merged
			l.add(w)
		}
	}
	delete(l.holders, pair)
}
