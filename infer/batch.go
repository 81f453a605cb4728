package infer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"nmtx/models/vocab"
)

// session is a model in ONNX Runtime. run may be called from many goroutines.
type session interface {
	// run takes source as [sentences, length].
	run(ctx context.Context, source []int64, sentences, beam int) (searched, error)
	close() error
}

// searched holds the model's outputs: [sentences, hypotheses, steps] and [sentences, hypotheses].
type searched struct {
	target []int64
	scores []float32
	steps  int
}

// sentence is a line, or a part of a long one.
type sentence struct {
	line           int
	source, target []int32
	score          float64
}

// padded returns the length that a sentence is padded to. It depends on no other sentence,
// because padding changes the order of sums, and int8 can turn the last bit into another word.
func (s *sentence) padded() int {
	const multiple = 8
	return (len(s.source) + multiple - 1) / multiple * multiple
}

// batches groups sentences of one padded length, the longest first.
func batches(sentences []*sentence, size int) (all [][]*sentence) {
	sentences = slices.Clone(sentences)
	slices.SortStableFunc(sentences, func(a, b *sentence) int { return len(b.source) - len(a.source) })
	for len(sentences) > 0 {
		alike := 1
		for alike < len(sentences) && sentences[alike].padded() == sentences[0].padded() {
			alike++
		}
		for i, parts := 0, (alike+size-1)/size; i < parts; i++ {
			all = append(all, sentences[alike*i/parts:alike*(i+1)/parts])
		}
		sentences = sentences[alike:]
	}
	return all
}

// searchAll fills in the target and the score of each sentence.
func (t *Translator) searchAll(ctx context.Context, sentences []*sentence) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	share := (len(sentences) + t.options.Threads - 1) / t.options.Threads
	var running sync.WaitGroup
	for _, batch := range batches(sentences, min(int(t.batch.Load()), share)) {
		select {
		case <-ctx.Done():
		case <-t.free:
			running.Go(func() {
				if err := t.search(ctx, batch); err != nil {
					fail(err)
				}
				t.free <- struct{}{}
			})
		}
	}
	running.Wait()
	return context.Cause(ctx)
}

// outOfMemory recognizes the messages of the runtime's allocators and of the GPU libraries.
func outOfMemory(err error) bool {
	message := strings.ToLower(err.Error())
	return slices.ContainsFunc([]string{
		"out of memory", "out_of_memory", "outofmemory", "failed to allocate", "alloc_failed", "bad_alloc",
		"available memory of", "8007000e", "exceeds the max buffer size",
	}, func(sign string) bool { return strings.Contains(message, sign) })
}

// search translates one batch, in smaller ones if memory runs out.
func (t *Translator) search(ctx context.Context, batch []*sentence) error {
	for len(batch) > 0 {
		size := t.batch.Load()
		part := batch[:min(len(batch), int(size))]
		switch err := t.run(ctx, t.session, part); {
		case err == nil:
			batch = batch[len(part):]
		case ctx.Err() != nil:
			return ctx.Err()
		case !outOfMemory(err) || len(part) == 1:
			return fmt.Errorf("%s: %w", t.path, err)
		case t.batch.CompareAndSwap(size, int64(len(part)/2)):
			t.options.Warn(fmt.Sprintf("%s ran out of memory: going on with --batch %d", t.options.Provider, len(part)/2))
		}
	}
	return nil
}

var errOutputs = errors.New("its outputs do not fit its vocabulary; export it again")

func (t *Translator) run(ctx context.Context, s session, batch []*sentence) error {
	length := batch[0].padded()
	source := make([]int64, len(batch)*length)
	for i, sentence := range batch {
		for j, id := range sentence.source {
			source[i*length+j] = int64(id)
		}
	}
	found, err := s.run(ctx, source, len(batch), t.options.Beam)
	if err != nil {
		return err
	}
	hypotheses := len(found.scores) / len(batch)
	if hypotheses == 0 || len(found.target) != len(found.scores)*found.steps {
		return errOutputs
	}
	for i, sentence := range batch {
		sentence.score = float64(found.scores[i*hypotheses])
		for _, id := range found.target[i*hypotheses*found.steps:][:found.steps] {
			if id < 0 || id >= int64(t.info.Target.Size()) {
				return errOutputs
			}
			if int32(id) != vocab.Pad {
				sentence.target = append(sentence.target, int32(id))
			}
		}
	}
	return nil
}
