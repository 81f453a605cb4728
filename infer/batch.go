package infer

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"nmtx/internal/modelfile"
	"nmtx/models/vocab"
)

// session is a model in ONNX Runtime. run may be called from many goroutines.
type session interface {
	// run takes the source, and then each factor, as [sentences, length].
	run(ctx context.Context, source [][]int64, sentences int) (searched, error)
	close() error
}

// searched holds the model's outputs: [sentences, hypotheses, steps] and [sentences, hypotheses].
type searched struct {
	target, attended []int64
	scores           []float32
	steps            int
}

// sentence is a line, or a part of a long one.
type sentence struct {
	line           int
	source, target []int32
	factors        [][]int32 // each like source
	// words spells source, and attended holds a position in it for each of target.
	words    []string
	attended []int64
	score    float64
	// faults counts the forced tenses that a translation lacks. It is nil if none is forced.
	faults func(target []int32) int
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
	source := make([][]int64, 1+len(t.info.Factors))
	for k := range source {
		source[k] = make([]int64, len(batch)*length)
	}
	for i, sentence := range batch {
		for k, ids := range append([][]int32{sentence.source}, sentence.factors...) {
			for j, id := range ids {
				source[k][i*length+j] = int64(id)
			}
		}
	}
	found, err := s.run(ctx, source, len(batch))
	if err != nil {
		return err
	}
	hypotheses := len(found.scores) / len(batch)
	if hypotheses == 0 || len(found.target) != len(found.scores)*found.steps || len(found.attended) != len(found.target) {
		return errOutputs
	}
	if slices.ContainsFunc(found.target, func(id int64) bool { return id < 0 || id >= int64(t.info.Target.Size()) }) {
		return errOutputs
	}
	for i, sentence := range batch {
		best := found.winner(i*hypotheses, hypotheses, *t.options.LengthPenalty, sentence.faults)
		sentence.score = float64(found.scores[best])
		for j, id := range found.tokens(best) {
			place := found.attended[best*found.steps+j]
			if place < 0 || place >= int64(len(sentence.source)) {
				return errOutputs
			}
			sentence.target, sentence.attended = append(sentence.target, int32(id)), append(sentence.attended, place)
		}
	}
	return nil
}

// tokens returns a hypothesis without its padding.
func (s searched) tokens(hypothesis int) []int64 {
	ids := s.target[hypothesis*s.steps:][:s.steps]
	if end := slices.Index(ids, int64(vocab.Pad)); end >= 0 {
		return ids[:end]
	}
	return ids
}

// winner chooses among some hypotheses, of those with the fewest faults unless that is nil. One that was
// cut short is counted as if it had its </s>.
func (s searched) winner(first, count int, penalty float64, faults func([]int32) int) int {
	best, bestScore, fewest := first, math.Inf(-1), math.MaxInt
	for i := first; i < first+count; i++ {
		if s.scores[i] <= modelfile.Unused {
			continue
		}
		ids := s.tokens(i)
		length, n := len(ids), 0
		if !slices.Contains(ids, int64(vocab.End)) {
			length++
		}
		if faults != nil {
			target := make([]int32, len(ids))
			for j, id := range ids {
				target[j] = int32(id)
			}
			n = faults(target)
		}
		if score := float64(s.scores[i]) / math.Pow(float64(length), penalty); n < fewest || n == fewest && score > bestScore {
			best, bestScore, fewest = i, score, n
		}
	}
	return best
}
