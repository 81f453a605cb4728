package batch

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"

	"pgregory.net/rapid"

	"nmtx/internal/modelfile"
	"nmtx/internal/testenv"
	"nmtx/models/vocab"
)

const faultyID = 7

func newModel(sequence bool) *Model {
	words := vocab.New([]string{"a", "b", "c", "d", "e"})
	return &Model{Info: modelfile.Info{Source: words, Target: words, Sequence: sequence}, Name: "model"}
}

// gate is a session that copies its sources. It announces each batch, and ends it only when the test says so.
// It fails on a batch with faultyID.
type gate chan startedBatch

type startedBatch struct {
	size int
	end  chan struct{}
}

func (gate) Close() error { return nil }

func (g gate) Run(ctx context.Context, inputs Tensors) (Tensors, error) {
	source := inputs[modelfile.Source]
	b := startedBatch{int(source.Dims[0]), make(chan struct{})}
	g <- b
	select {
	case <-b.end:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if slices.Contains(source.Ints, faultyID) {
		return nil, errors.New("unlucky")
	}
	return Tensors{
		modelfile.Target:   source,
		modelfile.Attended: {Ints: make([]int64, len(source.Ints))},
		modelfile.Scores:   {Floats: make([]float32, b.size)},
	}, nil
}

// expect returns the next batch that has started, which must have the given size.
func (g gate) expect(t *testing.T, size int) startedBatch {
	t.Helper()
	b := <-g
	if b.size != size {
		t.Errorf("a batch has %d sentences, want %d", b.size, size)
	}
	return b
}

func (g gate) expectNone(t *testing.T) {
	t.Helper()
	synctest.Wait()
	if len(g) > 0 {
		t.Errorf("a batch of %d has started", (<-g).size)
	}
}

// starter begins a search of some sentences of one token, and returns once that can get no further.
type starter func(ctx context.Context, sentences int, id int32) chan error

// withGate runs a test, in virtual time, with a scheduler of one thread and batches of 16.
func withGate(t *testing.T, gpu bool, test func(*testing.T, gate, starter)) {
	synctest.Test(t, func(t *testing.T) {
		g := make(gate, 1000)
		s := NewScheduler(newModel(true), g, Options{Threads: 1, Batch: 16, GPU: gpu})
		test(t, g, func(ctx context.Context, count int, id int32) chan error {
			sentences := make([]*Sentence, count)
			for i := range sentences {
				sentences[i] = &Sentence{Source: []int32{id}, Search: Search{Beam: 1}}
			}
			result := make(chan error, 1)
			go func() { result <- s.Search(ctx, sentences) }()
			synctest.Wait()
			return result
		})
	})
}

func expectResult(t *testing.T, result chan error, want error) {
	t.Helper()
	if err := <-result; !errors.Is(err, want) {
		t.Errorf("got %v, want %v", err, want)
	}
}

func TestAShortRequestDoesNotWaitForTheBatchOfALongOne(t *testing.T) {
	withGate(t, false, func(t *testing.T, g gate, start starter) {
		ctx, leave := context.WithCancel(Bulk(t.Context()))
		long := start(ctx, 1600, 4)
		g.expect(t, 16) // which never ends by itself
		first := start(t.Context(), 1, 4)
		running := g.expect(t, 1)
		second, third := start(t.Context(), 2, 4), start(t.Context(), 3, 4)
		g.expectNone(t)
		close(running.end)
		expectResult(t, first, nil)
		close(g.expect(t, 5).end)
		expectResult(t, second, nil)
		expectResult(t, third, nil)

		// The batch of a call that leaves is stopped, and no other starts.
		leave()
		expectResult(t, long, context.Canceled)
		g.expectNone(t)
	})
}

func TestOnAGPUOneBatchRunsAtATimeAndRequestsTakeTurns(t *testing.T) {
	withGate(t, true, func(t *testing.T, g gate, start starter) {
		long := start(Bulk(t.Context()), 48, 4)
		running := g.expect(t, 16)
		short := start(t.Context(), 1, 4)
		g.expectNone(t)
		close(running.end)
		for _, size := range []int{16, 1, 16} {
			close(g.expect(t, size).end)
		}
		expectResult(t, short, nil)
		expectResult(t, long, nil)
	})
}

func TestTheCallsOfOneBulkRequestKeepToTheThreadsAndTheNearestToItsEndGoesFirst(t *testing.T) {
	withGate(t, false, func(t *testing.T, g gate, start starter) {
		ctx := Bulk(t.Context())
		large := start(ctx, 32, 4)
		running := g.expect(t, 16)
		small := start(ctx, 3, 4)
		g.expectNone(t)
		close(running.end)
		close(g.expect(t, 3).end)
		expectResult(t, small, nil)
		close(g.expect(t, 16).end)
		expectResult(t, large, nil)
	})
}

func TestACallThatLeavesOrFailsHarmsNoOther(t *testing.T) {
	withGate(t, false, func(t *testing.T, g gate, start starter) {
		early, leaveEarly := context.WithCancel(t.Context())
		late, leaveLate := context.WithCancel(t.Context())
		first := start(t.Context(), 1, 4)
		waiting, running := start(early, 1, 4), start(late, 1, 4)
		faulty, sound := start(t.Context(), 1, faultyID), start(t.Context(), 1, 4)
		leaveEarly()
		expectResult(t, waiting, context.Canceled)
		close(g.expect(t, 1).end)
		expectResult(t, first, nil)

		shared := g.expect(t, 3)
		leaveLate()
		synctest.Wait()
		close(shared.end)
		for range 3 {
			close(g.expect(t, 1).end)
		}
		expectResult(t, running, context.Canceled)
		testenv.ExpectError(t, <-faulty, "unlucky")
		expectResult(t, sound, nil)
	})
}

func TestOneLongSentenceDoesNotShrinkABatchOfShortRequests(t *testing.T) {
	s := NewScheduler(newModel(true), nil, Options{Threads: 1})
	for _, length := range append([]int{60}, slices.Repeat([]int{10}, 19)...) {
		sentence := &Sentence{Source: make([]int32, length), Search: Search{Beam: 1}}
		s.queue = append(s.queue, s.model.newCall(t.Context(), []*Sentence{sentence}))
	}
	if got, ofLong := len(s.takeBatch(s.next())), s.Capacity(1, 60); got != 20 || ofLong >= 20 {
		t.Errorf("the batch has %d of 20 sentences, with room for %d long ones", got, ofLong)
	}
}

func TestEverySentenceIsTakenOnceAndEveryRequestGetsItsTurn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		model := newModel(rapid.Bool().Draw(t, "sequence"))
		o := Options{Threads: rapid.IntRange(1, 3).Draw(t, "threads"), Batch: rapid.IntRange(0, 9).Draw(t, "batch")}
		s := NewScheduler(model, nil, o)
		left := map[*Sentence]bool{}
		for range rapid.IntRange(1, 12).Draw(t, "calls") {
			search := Search{Beam: rapid.IntRange(4, 5).Draw(t, "beam")}
			var sentences []*Sentence
			for _, length := range rapid.SliceOfN(rapid.IntRange(1, 300), 1, 40).Draw(t, "lengths") {
				sentences = append(sentences, &Sentence{Source: make([]int32, length), Search: search})
				left[sentences[len(sentences)-1]] = true
			}
			ctx := rapid.SampledFrom([]context.Context{t.Context(), Bulk(t.Context())}).Draw(t, "class")
			s.queue = append(s.queue, model.newCall(ctx, sentences))
		}
		calls, passedOver := len(s.queue), map[*call]int{}
		for len(s.queue) > 0 {
			parts := s.takeBatch(s.next())
			var batch []*Sentence
			for _, p := range parts {
				batch = append(batch, p.sentences...)
				passedOver[p.call] = -1
				if p.call.isShort() != parts[0].call.isShort() {
					t.Fatal("a batch mixes short and bulk requests")
				}
			}
			kinds := model.newCall(t.Context(), batch).waiting
			longest := kinds[0].sentences[0]
			length := max(countTokens(batch)/len(batch), len(longest.Source)/3)
			if len(kinds) != 1 || len(batch) > s.Capacity(longest.Search.Beam, length) {
				t.Fatalf("a batch of %d is too large, or mixes %d kinds", len(batch), len(kinds))
			}
			for _, sentence := range batch {
				if !left[sentence] {
					t.Fatal("a sentence is taken twice")
				}
				delete(left, sentence)
			}
			for _, c := range s.queue {
				passedOver[c]++
				if passedOver[c] >= calls {
					t.Fatalf("one of %d calls is passed over %d times", calls, passedOver[c])
				}
			}
		}
		if len(left) > 0 {
			t.Fatalf("%d sentences are never taken", len(left))
		}
	})
}

func TestOutputsThatDoNotFitAreAnError(t *testing.T) {
	sound := func() Tensors {
		return Tensors{
			modelfile.Target:   {Ints: []int64{4, 3}},
			modelfile.Attended: {Ints: []int64{0, 0}},
			modelfile.Scores:   {Floats: []float32{-1}},
		}
	}
	batch := []*Sentence{{Source: []int32{4}}}
	if err := newModel(true).readOutputs(batch, sound()); err != nil {
		t.Fatal(err)
	}
	for name, damaged := range map[string][]Tensor{
		modelfile.Target:   {{}, {Ints: []int64{99, 3}}, {Ints: []int64{0, 0}}},
		modelfile.Attended: {{}, {Ints: []int64{0, 1}}},
		modelfile.Scores:   {{}, {Floats: []float32{-1e9}}},
	} {
		for _, tensor := range damaged {
			outputs := sound()
			outputs[name] = tensor
			if err := newModel(true).readOutputs(batch, outputs); !errors.Is(err, errOutputs) {
				t.Errorf("%s %v: got %v", name, tensor, err)
			}
		}
	}
}
