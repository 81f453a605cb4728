package infer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"nmtx/internal/store/modelfile"
	"nmtx/internal/text/codec"
	"nmtx/models/vocab"
)

// session is a model in ONNX Runtime. run may be called from many goroutines.
type session interface {
	// run takes the source and then each factor as [sentences, length], and last any prefix as [sentences, steps].
	run(ctx context.Context, inputs [][]int64, sentences int) (searched, error)
	close() error
}

// searched holds the model's outputs: [sentences, hypotheses, steps] and [sentences, hypotheses].
type searched struct {
	target, attended []int64
	scores           []float32
	steps            int
}

// sentence is a line, or a part of one.
type sentence struct {
	codec.Sentence
	line    int
	source  []int32
	factors [][]int32 // each like source
	// prefix is what its translation must start with.
	prefix []int32
	// faults counts the forced tenses that a translation lacks. It is nil if none is forced.
	faults func(target []int32) int
	// found holds the best translations, at least one.
	found []candidate
}

// candidate is a translation of a sentence. attended holds a position in the source for each of target.
type candidate struct {
	target   []int32
	attended []int64
	score    float64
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

// searchAll fills in what is found for each sentence.
func (t *Translator) searchAll(ctx context.Context, sentences []*sentence) error {
	t.open.RLock()
	defer t.open.RUnlock()
	if t.session == nil {
		return errors.New("the translator is closed")
	}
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

// inputs lays out a batch as session.run takes it.
func (t *Translator) inputs(batch []*sentence) (inputs [][]int64) {
	add := func(length int, ids func(*sentence) []int32) {
		padded := make([]int64, len(batch)*length)
		for i, s := range batch {
			for j, id := range ids(s) {
				padded[i*length+j] = int64(id)
			}
		}
		inputs = append(inputs, padded)
	}
	add(batch[0].padded(), func(s *sentence) []int32 { return s.source })
	for k := range t.info.Factors {
		add(batch[0].padded(), func(s *sentence) []int32 { return s.factors[k] })
	}
	if t.takesPrefix {
		longest := slices.MaxFunc(batch, func(a, b *sentence) int { return len(a.prefix) - len(b.prefix) })
		add(max(len(longest.prefix), 1), func(s *sentence) []int32 { return s.prefix })
	}
	return inputs
}

func (t *Translator) run(ctx context.Context, s session, batch []*sentence) error {
	found, err := s.run(ctx, t.inputs(batch), len(batch))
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
		ranked := found.ranked(i*hypotheses, hypotheses, *t.options.LengthPenalty, sentence.faults)
		for _, h := range ranked[:min(len(ranked), max(t.options.NBest, 1))] {
			c := candidate{target: found.tokens(h), score: float64(found.scores[h])}
			c.attended = slices.Clone(found.attended[h*found.steps:][:len(c.target)])
			if len(c.target) < max(len(sentence.prefix), 1) || slices.Min(c.attended) < 0 || slices.Max(c.attended) >= int64(len(sentence.source)) {
				return errOutputs
			}
			sentence.found = append(sentence.found, c)
		}
		if sentence.found == nil {
			return errOutputs
		}
	}
	return nil
}

// tokens returns a hypothesis without its padding.
func (s searched) tokens(hypothesis int) (ids []int32) {
	for _, id := range s.target[hypothesis*s.steps:][:s.steps] {
		if id == int64(vocab.Pad) {
			break
		}
		ids = append(ids, int32(id))
	}
	return ids
}

// ranked orders some hypotheses, the best first, and those with fewer faults before all others unless
// that is nil. One that was cut short is counted as if it had its </s>.
func (s searched) ranked(first, count int, penalty float64, faults func([]int32) int) (order []int) {
	scores, lacks := make([]float64, count), make([]int, count)
	for i := range count {
		if !(s.scores[first+i] > modelfile.Unused && s.scores[first+i] < -modelfile.Unused) {
			continue
		}
		ids := s.tokens(first + i)
		length := len(ids)
		if !slices.Contains(ids, vocab.End) {
			length++
		}
		if faults != nil {
			lacks[i] = faults(ids)
		}
		order, scores[i] = append(order, first+i), float64(s.scores[first+i])/math.Pow(float64(length), penalty)
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(lacks[a-first]-lacks[b-first], cmp.Compare(scores[b-first], scores[a-first]))
	})
	return order
}
