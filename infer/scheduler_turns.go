package infer

import "slices"

// turnSentences is the most sentences that a call puts in a batch in one turn. A short paragraph needs only one turn.
const turnSentences = 4

// batchKind is what the sentences of one batch must agree in.
type batchKind struct {
	beam, nBest int
	margin      float64
	// paddedLength is 0 for a Transformer, whose batches mix lengths.
	paddedLength int
}

// group is the waiting sentences of one call that are of one kind, the longest first. It is never empty.
type group struct {
	kind      batchKind
	sentences []*sentence
}

func sortLongestFirst(sentences []*sentence) {
	slices.SortStableFunc(sentences, func(a, b *sentence) int { return len(b.source) - len(a.source) })
}

func (t *Translator) groupByKind(sentences []*sentence) []group {
	sentences = slices.Clone(sentences)
	sortLongestFirst(sentences)
	var groups []group
	for _, s := range sentences {
		kind := batchKind{beam: t.options.Beam, nBest: t.options.NBest, margin: t.margin(s)}
		if !t.info.Sequence {
			kind.paddedLength = s.paddedLength()
		}
		i := placeOfKind(groups, kind)
		if i < 0 {
			i = len(groups)
			groups = append(groups, group{kind: kind})
		}
		groups[i].sentences = append(groups[i].sentences, s)
	}
	return groups
}

func placeOfKind(groups []group, kind batchKind) int {
	return slices.IndexFunc(groups, func(g group) bool { return g.kind == kind })
}

// batchRoom tells whether a batch that is being filled can take another sentence.
type batchRoom struct {
	translator *Translator
	kind       batchKind
	maxSize    int
	// size counts the sentences so far, and longest is the most tokens in one.
	size, longest int
}

// admit counts a sentence in, if it fits. The first one always does.
func (r *batchRoom) admit(s *sentence) bool {
	longest := max(r.longest, len(s.source))
	limit := r.maxSize
	if r.translator.batchTokens > 0 {
		limit = min(limit, r.translator.fitting(longest))
	}
	if r.size >= max(limit, 1) {
		return false
	}
	r.size++
	r.longest = longest
	return true
}

// takeBatch takes a batch of at most maxSize sentences from the calls of a queue, and returns it with the next queue.
//
// The first call sets the batch's kind, and the calls take turns to fill it. They go round again only while no call
// has put in its last sentence, since that one would have to wait for all that is added. A call that has had a turn
// goes to the back.
func takeBatch(queue []*call, maxSize int) (parts []batchPart, next []*call) {
	t := queue[0].translator
	room := &batchRoom{
		translator: t,
		kind:       queue[0].waiting[0].kind,
		maxSize:    min(maxSize, t.options.Batch, int(t.batchSize.Load())),
	}
	taken := make([][]*sentence, len(queue))
	for again := true; again; {
		sizeBefore := room.size
		for i, c := range queue {
			taken[i] = append(taken[i], c.takeTurn(room)...)
		}
		completesCall := slices.ContainsFunc(queue, func(c *call) bool { return len(c.waiting) == 0 })
		again = room.size > sizeBefore && !completesCall
	}
	var served []*call
	for i, c := range queue {
		if len(taken[i]) == 0 {
			next = append(next, c)
			continue
		}
		parts = append(parts, batchPart{call: c, sentences: taken[i]})
		if len(c.waiting) > 0 {
			served = append(served, c)
		}
	}
	return parts, append(next, served...)
}

// takeTurn removes and returns the next few waiting sentences that a batch has room for.
func (c *call) takeTurn(room *batchRoom) []*sentence {
	i := placeOfKind(c.waiting, room.kind)
	if i < 0 {
		return nil
	}
	sentences := c.waiting[i].sentences
	count := 0
	for count < min(len(sentences), turnSentences) && room.admit(sentences[count]) {
		count++
	}
	c.waiting[i].sentences = sentences[count:]
	if count == len(sentences) {
		c.waiting = slices.Delete(c.waiting, i, i+1)
	}
	return sentences[:count]
}
