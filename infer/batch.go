package infer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"nmtx/internal/panics"
)

// paddedLength returns the length that a sentence is padded to. It depends on no other sentence,
// because padding changes the order of sums, and int8 can turn the last bit into another word.
func (s *sentence) paddedLength() int {
	const multiple = 8
	return divideUp(len(s.source), multiple) * multiple
}

func divideUp(a, b int) int { return (a + b - 1) / b }

// batches groups sentences of one padded length and one margin, the longest first, into batches of at most maxSize.
func (t *Translator) batches(sentences []*sentence, maxSize int) [][]*sentence {
	if t.info.Sequence {
		return t.mixedBatches(sentences, maxSize)
	}
	compare := func(a, b *sentence) int {
		return cmp.Or(b.paddedLength()-a.paddedLength(), cmp.Compare(t.margin(a), t.margin(b)))
	}
	sentences = slices.Clone(sentences)
	slices.SortStableFunc(sentences, func(a, b *sentence) int {
		return cmp.Or(compare(a, b), len(b.source)-len(a.source))
	})
	var all [][]*sentence
	for len(sentences) > 0 {
		alike := 1
		for alike < len(sentences) && compare(sentences[alike], sentences[0]) == 0 {
			alike++
		}
		// They make the fewest batches that hold them, of nearly equal sizes.
		count := divideUp(alike, maxSize)
		for i := range count {
			all = append(all, sentences[alike*i/count:alike*(i+1)/count])
		}
		sentences = sentences[alike:]
	}
	return all
}

// mixedBatches is batches for a Transformer, whose file pads in a way that changes no sum. Lengths may then mix,
// and a batch is bounded by its tokens too, which its memory grows with.
func (t *Translator) mixedBatches(sentences []*sentence, maxSize int) (all [][]*sentence) {
	sentences = slices.Clone(sentences)
	slices.SortStableFunc(sentences, func(a, b *sentence) int {
		return cmp.Or(cmp.Compare(t.margin(a), t.margin(b)), len(b.source)-len(a.source))
	})
	for len(sentences) > 0 {
		longest := sentences[0]
		limit := min(maxSize, len(sentences))
		if t.batchTokens > 0 {
			fitting := t.fitting(len(longest.source))
			// The last batches are smaller, so that the threads end together.
			share := divideUp(len(sentences), t.options.Threads)
			if share < fitting/3 {
				share = len(sentences)
			}
			limit = min(limit, fitting, share)
		}
		size := 1
		for size < limit && t.margin(sentences[size]) == t.margin(longest) {
			size++
		}
		all = append(all, sentences[:size])
		sentences = sentences[size:]
	}
	return all
}

// fitting returns how many sentences batchTokens allows in a batch whose longest has so many tokens.
func (t *Translator) fitting(longest int) int {
	// The frame, and the padding and the dead ends in the decoder's cache, count about this many tokens more.
	const overhead = 16
	return t.batchTokens / (longest + overhead)
}

// searchAll fills in the candidates of each sentence. Each batch runs on a thread of its own, once one is idle.
func (t *Translator) searchAll(ctx context.Context, sentences []*sentence) error {
	t.sessionLock.RLock()
	defer t.sessionLock.RUnlock()
	if t.session == nil {
		return errors.New("the translator is closed")
	}
	if t.scheduled {
		return t.scheduler.search(ctx, t, sentences)
	}
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	perThread := divideUp(len(sentences), t.options.Threads)
	var running sync.WaitGroup
	for _, batch := range t.batches(sentences, min(int(t.batchSize.Load()), perThread)) {
		select {
		case <-ctx.Done():
		case <-t.idleThreads:
			running.Go(func() {
				if err := panics.Catch(func() error { return t.search(ctx, batch) }); err != nil {
					fail(err)
				}
				t.idleThreads <- struct{}{}
			})
		}
	}
	running.Wait()
	return context.Cause(ctx)
}

// search translates one batch, in smaller ones if memory runs out.
func (t *Translator) search(ctx context.Context, batch []*sentence) error {
	for len(batch) > 0 {
		size := t.batchSize.Load()
		part := batch[:min(len(batch), int(size))]
		err := t.runBatch(ctx, t.session, part)
		switch {
		case err == nil:
			batch = batch[len(part):]
		case ctx.Err() != nil:
			return ctx.Err()
		case outOfMemory(err) && len(part) > 1:
			t.shrinkBatches(size, int64(len(part)/2))
		default:
			return fmt.Errorf("%s: %w", t.path, err)
		}
	}
	return nil
}

// shrinkBatches changes the batch size, unless another thread has just done so.
func (t *Translator) shrinkBatches(from, to int64) {
	changed := t.batchSize.CompareAndSwap(from, to)
	if changed {
		t.options.Warn(fmt.Sprintf("%s ran out of memory: going on with --batch %d", t.options.Provider, to))
	}
}

// outOfMemorySigns are parts of the messages of the runtime's allocators and of the GPU libraries, in lower case.
var outOfMemorySigns = []string{
	"out of memory", "out_of_memory", "outofmemory", "failed to allocate", "alloc_failed", "bad_alloc",
	"available memory of", "8007000e", "exceeds the max buffer size",
}

func outOfMemory(err error) bool {
	message := strings.ToLower(err.Error())
	return slices.ContainsFunc(outOfMemorySigns, func(sign string) bool { return strings.Contains(message, sign) })
}
