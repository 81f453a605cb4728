// Package batch runs the beam searches of many callers on one model, in shared batches. No result depends on
// which sentences share a batch.
//
// Requests take turns, a batch at a time. A batch of a large request can take seconds, so a short request does not
// wait for it: its own batch starts at once, and shares the cores. See [Bulk].
package batch

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"nmtx/internal/panics"
)

// The callers of a batch of short requests often come straight back with more. If the next batch started at once,
// it would hold only the first of them, and a step of a small batch costs nearly as much as that of a large one.
// So the next batch waits for them, for at most 1/lingerShare of the time that theirs took.
const (
	lingerShare = 8
	maxLinger   = 30 * time.Millisecond
)

// Scheduler owns a model's session, and decides which sentences run on it next. It is safe for concurrent use.
type Scheduler struct {
	model   *Model
	options Options
	// memoryLimit is the most sentences in a batch. It is lowered when memory runs out.
	memoryLimit atomic.Int64

	// sessionLock is held for reading by each Search, so that Close waits for them.
	sessionLock sync.RWMutex
	session     Session // nil once closed

	// lock guards the fields below, and the calls.
	lock sync.Mutex
	// queue holds the calls that have waiting sentences, in the order of their turns.
	queue       []*call
	short, bulk load
	// returning counts the short calls that have just ended, and whose callers are awaited until lingerEnd.
	returning int
	lingerEnd time.Time
}

// load counts what is running for one class of requests.
type load struct{ batches, sentences int }

// sharedBatch is a running batch, with sentences of one or more calls.
type sharedBatch struct {
	parts  []part
	cancel context.CancelFunc
}

// NewScheduler takes over a session. The options must have passed Check.
func NewScheduler(model *Model, session Session, o Options) *Scheduler {
	s := &Scheduler{model: model, session: session, options: o}
	s.memoryLimit.Store(math.MaxInt32)
	return s
}

// Close waits for the searches under way, and closes the session.
func (s *Scheduler) Close() error {
	s.sessionLock.Lock()
	defer s.sessionLock.Unlock()
	session := s.session
	s.session = nil
	if session == nil {
		return nil
	}
	return session.Close()
}

// Idle reports whether a thread has nothing to do.
func (s *Scheduler) Idle() bool {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.hasIdleThread()
}

func (s *Scheduler) hasIdleThread() bool { return s.short.batches+s.bulk.batches < s.options.Threads }

func (s *Scheduler) load(c *call) *load {
	if c.isShort() {
		return &s.short
	}
	return &s.bulk
}

// Search fills in the Hypotheses of each sentence. If ctx ends, it still waits for any batch that it shares
// with another call, so that no sentence is in use once it returns.
func (s *Scheduler) Search(ctx context.Context, sentences []*Sentence) error {
	s.sessionLock.RLock()
	defer s.sessionLock.RUnlock()
	if s.session == nil {
		return errors.New("the translator is closed")
	}
	if len(sentences) == 0 || ctx.Err() != nil {
		return ctx.Err()
	}
	c := s.model.newCall(ctx, sentences)
	s.update(func() {
		s.queue = append(s.queue, c)
		s.returning = max(s.returning-1, 0)
	})
	stop := context.AfterFunc(ctx, func() { s.update(func() { s.fail(c, ctx.Err()) }) })
	defer stop()
	<-c.done
	return c.err
}

// update makes a change under the lock, and then starts all the batches that may start.
func (s *Scheduler) update(change func()) {
	s.lock.Lock()
	defer s.lock.Unlock()
	change()
	for next := s.next(); next != nil; next = s.next() {
		s.start(s.takeBatch(next))
	}
}

// next returns the first call in the queue that may start a batch now, or nil.
func (s *Scheduler) next() *call {
	lingering := s.returning > 0 && time.Now().Before(s.lingerEnd)
	shortMayStart := s.hasIdleThread() || !s.options.GPU && s.short.batches < s.options.Threads
	for _, c := range s.queue {
		if c.isShort() && shortMayStart && !lingering || !c.isShort() && s.hasIdleThread() {
			return c
		}
	}
	return nil
}

// fail drops the waiting sentences of a call, and stops each of its batches that no other call needs.
// The lock must be held.
func (s *Scheduler) fail(c *call, err error) {
	if c.err != nil || c.ended() {
		return
	}
	c.err = err
	c.waiting = nil
	s.queue = slices.DeleteFunc(s.queue, func(other *call) bool { return other == c })
	for _, b := range c.running {
		if needed := slices.ContainsFunc(b.parts, func(p part) bool { return p.call.err == nil }); !needed {
			b.cancel()
		}
	}
	if c.ended() {
		close(c.done)
	}
}

// start runs a batch on a new goroutine. The lock must be held.
func (s *Scheduler) start(parts []part) {
	ctx, cancel := context.WithCancel(context.Background())
	b := &sharedBatch{parts: parts, cancel: cancel}
	running := s.load(parts[0].call)
	running.batches++
	for _, p := range parts {
		p.call.running = append(p.call.running, b)
		running.sentences += len(p.sentences)
	}
	go func() {
		defer cancel()
		start := time.Now()
		errs := s.searchParts(ctx, parts)
		s.update(func() { s.finish(b, errs, time.Since(start)) })
	}()
}

// finish hands the results of a batch to its calls. The lock must be held.
func (s *Scheduler) finish(b *sharedBatch, errs []error, took time.Duration) {
	running := s.load(b.parts[0].call)
	running.batches--
	ended := 0
	for i, p := range b.parts {
		c := p.call
		if errs[i] != nil {
			s.fail(c, errs[i])
		}
		running.sentences -= len(p.sentences)
		c.running = slices.DeleteFunc(c.running, func(other *sharedBatch) bool { return other == b })
		if c.ended() {
			close(c.done)
			ended++
		}
	}
	if running == &s.short && ended > 0 {
		linger := min(took/lingerShare, maxLinger)
		s.returning, s.lingerEnd = ended, time.Now().Add(linger)
		time.AfterFunc(linger, func() { s.update(func() {}) })
	}
}

// searchParts searches a batch, and returns an error or nil for each part. If the batch fails, each part is searched
// alone, so that no call fails for the fault of another.
func (s *Scheduler) searchParts(ctx context.Context, parts []part) []error {
	var batch []*Sentence
	for _, p := range parts {
		batch = append(batch, p.sentences...)
	}
	sortLongestFirst(batch)
	err := panics.Catch(func() error { return s.run(ctx, batch) })
	errs := slices.Repeat([]error{err}, len(parts))
	if err != nil && len(parts) > 1 && ctx.Err() == nil {
		for i := range parts {
			errs[i] = s.searchParts(ctx, parts[i:i+1])[0]
		}
	}
	return errs
}

// run searches a batch on the session, in smaller batches if memory runs out.
func (s *Scheduler) run(ctx context.Context, batch []*Sentence) error {
	for len(batch) > 0 {
		limit := s.memoryLimit.Load()
		next := batch[:min(len(batch), int(limit))]
		outputs, err := s.session.Run(ctx, s.model.Inputs(next))
		if err == nil {
			err = s.model.readOutputs(next, outputs)
		}
		switch {
		case err == nil:
			batch = batch[len(next):]
		case ctx.Err() != nil:
			return ctx.Err()
		case outOfMemory(err) && len(next) > 1:
			s.shrink(limit, int64(len(next)/2))
		default:
			return fmt.Errorf("%s: %w", s.model.Name, err)
		}
	}
	return nil
}
