package batch

import (
	"context"
	"slices"
)

type bulkKey struct{}

// Bulk marks the searches under the returned context as those of one large request, such as a job.
// Other requests then need not wait for its batches to end. A context that has the mark is returned as it is.
func Bulk(ctx context.Context) context.Context {
	if ctx.Value(bulkKey{}) != nil {
		return ctx
	}
	return context.WithValue(ctx, bulkKey{}, new(int))
}

// call is one call of Search.
type call struct {
	// bulk is the same for all the calls of one bulk request, and nil for a short request.
	bulk any
	// waiting holds the sentences that are in no batch yet, and running the unfinished batches with its others.
	waiting []group
	running []*sharedBatch
	err     error
	// done is closed once the call has ended.
	done chan struct{}
}

// kind is what the sentences of one batch must agree in.
type kind struct {
	Search
	paddedLength int
}

// group holds the waiting sentences of one call that are of one kind, the longest first. It is never empty.
type group struct {
	kind      kind
	sentences []*Sentence
}

// part is what one call has in a batch.
type part struct {
	call      *call
	sentences []*Sentence
}

func sortLongestFirst(sentences []*Sentence) {
	slices.SortStableFunc(sentences, func(a, b *Sentence) int { return len(b.Source) - len(a.Source) })
}

func countTokens(sentences []*Sentence) (n int) {
	for _, s := range sentences {
		n += len(s.Source)
	}
	return n
}

func (m *Model) newCall(ctx context.Context, sentences []*Sentence) *call {
	c := &call{bulk: ctx.Value(bulkKey{}), done: make(chan struct{})}
	sentences = slices.Clone(sentences)
	sortLongestFirst(sentences)
	for _, s := range sentences {
		k := kind{s.Search, m.paddedLength(s)}
		i := c.find(k)
		if i < 0 {
			i = len(c.waiting)
			c.waiting = append(c.waiting, group{kind: k})
		}
		c.waiting[i].sentences = append(c.waiting[i].sentences, s)
	}
	return c
}

// find returns the index of the call's waiting group of a kind, or -1.
func (c *call) find(k kind) int {
	return slices.IndexFunc(c.waiting, func(g group) bool { return g.kind == k })
}

func (c *call) isShort() bool { return c.bulk == nil }

func (c *call) ended() bool { return len(c.waiting) == 0 && len(c.running) == 0 }

func (c *call) countWaiting() (n int) {
	for _, g := range c.waiting {
		n += len(g.sentences)
	}
	return n
}

// take removes the first n sentences of the i-th waiting group.
func (c *call) take(i, n int) part {
	sentences := c.waiting[i].sentences
	c.waiting[i].sentences = sentences[n:]
	if n == len(sentences) {
		c.waiting = slices.Delete(c.waiting, i, i+1)
	}
	return part{call: c, sentences: sentences[:n]}
}

// takeBatch removes the next batch from the queue, for the request of the given call. The lock must be held.
//
// The batch starts with the longest waiting sentences of that request. Other calls then join it if all their
// sentences of that kind fit, so that it does not mix the long sentences of one large call with the short ones
// of another. Short and bulk requests never share a batch, since a batch ends only with its longest sentence.
func (s *Scheduler) takeBatch(first *call) []part {
	sameRequest := func(c *call) bool { return c == first || !c.isShort() && c.bulk == first.bulk }
	// Within a request, the call that is nearest its end goes first, so that its results can be written.
	lead, waiting := first, 0
	for _, c := range s.queue {
		if sameRequest(c) && c.countWaiting() < lead.countWaiting() {
			lead = c
		}
		if c.isShort() == first.isShort() {
			waiting += c.countWaiting()
		}
	}
	g := lead.waiting[0]
	longest := len(g.sentences[0].Source)
	// A batch above one thread's share of the running and waiting sentences would leave other threads idle.
	limit := divideUp(s.load(first).sentences+waiting, s.options.Threads)
	capacity := s.Capacity(g.kind.Beam, longest)
	if !first.isShort() {
		// The last batches are smaller, so that the threads end together. Under a third of the capacity is wasteful.
		limit = min(limit, max(divideUp(waiting, s.options.Threads), capacity/3))
	}
	size := divideUp(len(g.sentences), divideUp(len(g.sentences), min(limit, capacity))) // to leave no tiny remainder
	parts := []part{lead.take(0, size)}
	tokens := countTokens(parts[0].sentences)
	for _, c := range s.queue {
		i := c.find(g.kind)
		if c == lead || i < 0 || c.isShort() != first.isShort() {
			continue
		}
		more := c.waiting[i].sentences
		newSize, newTokens, longer := size+len(more), tokens+countTokens(more), max(longest, len(more[0].Source))
		// The CPU's operators pad nothing, so the mean length counts. The bound is for a model that runs without them.
		length := max(divideUp(newTokens, newSize), longer/3)
		if s.options.GPU {
			length = longer
		}
		if newSize <= min(limit, s.Capacity(g.kind.Beam, length)) {
			parts = append(parts, c.take(i, len(more)))
			size, tokens, longest = newSize, newTokens, longer
		}
	}
	// The request has had its turn, and goes to the back of the queue.
	s.queue = slices.DeleteFunc(s.queue, func(c *call) bool { return len(c.waiting) == 0 })
	served := slices.DeleteFunc(slices.Clone(s.queue), func(c *call) bool { return !sameRequest(c) })
	s.queue = append(slices.DeleteFunc(s.queue, sameRequest), served...)
	return parts
}
