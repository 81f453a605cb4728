package infer

import (
	"context"
	"slices"
	"sync"
	"time"

	"nmtx/internal/panics"
)

// When a batch ends, its callers often come straight back with more. If the next batch started at once, it would have
// only the first of them, and a small batch costs nearly as much for each step as a large one. So the next batch waits
// for them, for at most this share of the time that theirs took. No call waits for that on an idle model.
const (
	lingerShare = 50
	maxLinger   = 30 * time.Millisecond
)

// scheduler batches the sentences of many calls of one model. It has a goroutine only while sentences wait.
type scheduler struct {
	idleThreads chan struct{}
	// arrived wakes a dispatcher that lingers.
	arrived chan struct{}

	// lock guards the fields below, and those of the calls and batches that change.
	lock sync.Mutex
	// queue holds the calls that have waiting sentences, in the order of their turns.
	queue []*call
	// running counts the sentences in the batches under way.
	running     int
	dispatching bool
	// returning is the number of answered calls whose callers may yet come back, until lingerEnd.
	returning int
	lingerEnd time.Time
}

// call is some sentences that one goroutine waits for.
type call struct {
	translator *Translator
	// waiting holds the sentences that are in no batch yet, and batches those under way that have others.
	waiting []group
	batches []*sharedBatch
	err     error
	// done is closed once nothing waits and nothing is under way.
	done chan struct{}
}

// sharedBatch is a batch with sentences of one or more calls.
type sharedBatch struct {
	parts  []batchPart
	cancel context.CancelFunc
}

// batchPart is what one call has in a batch.
type batchPart struct {
	call      *call
	sentences []*sentence
}

func newScheduler(idleThreads chan struct{}) *scheduler {
	return &scheduler{idleThreads: idleThreads, arrived: make(chan struct{}, 1)}
}

// search fills in the candidates of each sentence. Once it returns, no batch holds any of them.
func (s *scheduler) search(ctx context.Context, t *Translator, sentences []*sentence) error {
	if len(sentences) == 0 || ctx.Err() != nil {
		return ctx.Err()
	}
	c := &call{translator: t, waiting: t.groupByKind(sentences), done: make(chan struct{})}
	s.add(c)
	select {
	case <-c.done:
	case <-ctx.Done():
		s.lock.Lock()
		s.fail(c, ctx.Err())
		s.lock.Unlock()
		<-c.done
	}
	return c.err
}

func (s *scheduler) add(c *call) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.queue = append(s.queue, c)
	s.returning = max(s.returning-1, 0)
	select {
	case s.arrived <- struct{}{}:
	default:
	}
	if !s.dispatching {
		s.dispatching = true
		go s.dispatch()
	}
}

// fail drops the waiting sentences of a call, and stops each of its batches that no other call needs.
// The lock must be held.
func (s *scheduler) fail(c *call, err error) {
	if c.err != nil || c.ended() {
		return
	}
	c.err = err
	c.waiting = nil
	s.queue = slices.DeleteFunc(s.queue, func(other *call) bool { return other == c })
	for _, b := range c.batches {
		needed := slices.ContainsFunc(b.parts, func(p batchPart) bool { return p.call.err == nil })
		if !needed {
			b.cancel()
		}
	}
	if c.ended() {
		close(c.done)
	}
}

func (c *call) ended() bool { return len(c.waiting) == 0 && len(c.batches) == 0 }

// dispatch starts a batch whenever a thread is idle, until no sentence waits.
func (s *scheduler) dispatch() {
	for {
		<-s.idleThreads
		s.linger()
		if !s.startBatch() {
			s.idleThreads <- struct{}{}
			return
		}
	}
}

// linger waits a moment for the callers of the batch that has just ended.
func (s *scheduler) linger() {
	for {
		s.lock.Lock()
		left := time.Until(s.lingerEnd)
		expected := s.returning > 0 && left > 0 && len(s.queue) > 0
		s.lock.Unlock()
		if !expected {
			return
		}
		select {
		case <-s.arrived:
		case <-time.After(left):
		}
	}
}

// startBatch gives the dispatcher's thread to a new batch. If no sentence waits, it reports false, and the
// dispatcher must end.
func (s *scheduler) startBatch() bool {
	s.lock.Lock()
	defer s.lock.Unlock()
	if len(s.queue) == 0 {
		s.dispatching = false
		return false
	}
	ctx, cancel := context.WithCancel(context.Background())
	b := &sharedBatch{cancel: cancel}
	b.parts, s.queue = takeBatch(s.queue, s.threadShare())
	for _, p := range b.parts {
		p.call.batches = append(p.call.batches, b)
		s.running += len(p.sentences)
	}
	go func() {
		defer cancel()
		start := time.Now()
		errs := searchParts(ctx, b.parts)
		s.finish(b, errs, time.Since(start))
		s.idleThreads <- struct{}{}
	}()
	return true
}

// threadShare is one thread's share of all the sentences at hand. A larger batch would leave other threads idle.
func (s *scheduler) threadShare() int {
	sentences := s.running
	for _, c := range s.queue {
		for _, g := range c.waiting {
			sentences += len(g.sentences)
		}
	}
	return divideUp(sentences, cap(s.idleThreads))
}

// searchParts searches a batch, and returns an error or nil for each part. If the batch fails, each part is searched
// alone, so that no call fails for the fault of another.
func searchParts(ctx context.Context, parts []batchPart) []error {
	var batch []*sentence
	for _, p := range parts {
		batch = append(batch, p.sentences...)
	}
	sortLongestFirst(batch)
	err := panics.Catch(func() error { return parts[0].call.translator.search(ctx, batch) })
	errs := slices.Repeat([]error{err}, len(parts))
	if err == nil || len(parts) == 1 || ctx.Err() != nil {
		return errs
	}
	for _, s := range batch {
		s.candidates = nil
	}
	for i := range parts {
		errs[i] = searchParts(ctx, parts[i:i+1])[0]
	}
	return errs
}

// finish hands the results of a batch to its calls.
func (s *scheduler) finish(b *sharedBatch, errs []error, took time.Duration) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.returning = 0
	s.lingerEnd = time.Now().Add(min(took/lingerShare, maxLinger))
	for i, p := range b.parts {
		c := p.call
		if errs[i] != nil {
			s.fail(c, errs[i])
		}
		s.running -= len(p.sentences)
		c.batches = slices.DeleteFunc(c.batches, func(other *sharedBatch) bool { return other == b })
		if c.ended() {
			close(c.done)
			s.returning++
		}
	}
}
