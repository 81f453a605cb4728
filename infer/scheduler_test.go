package infer

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"sync"
	"testing"
	"testing/synctest"

	"pgregory.net/rapid"

	"nmtx/export"
	"nmtx/infer/internal/batch"
	"nmtx/internal/testenv"
)

func TestScheduledCallsGetWhatTheirOwnTranslatorsWould(t *testing.T) {
	glossary := testenv.File(t, "terms.tsv", []byte("s3\tt9 t9\n"))
	choices := []struct {
		call CallOptions
		own  Options
	}{
		{CallOptions{}, Options{}},
		{CallOptions{Beam: 1}, Options{Beam: 1}},
		{CallOptions{NBest: 3}, Options{NBest: 3}},
		{CallOptions{NBest: 7}, Options{NBest: 7}},
		{CallOptions{Terms: map[string]string{" s3": "t9\nt9"}}, Options{Glossary: glossary}},
	}
	files := map[string][]byte{
		"lstm":        export.Encode(testenv.Model(1, 8, 1, words), export.Options{Int8: true}),
		"transformer": export.Encode(testenv.Transformer(1, "t5", words), export.Options{Int8: true}),
	}
	lines := append(testenv.Lines(11, 11, words), "")
	for name, file := range files {
		t.Run(name, func(t *testing.T) {
			path := testenv.File(t, "model.onnx", file)
			shared := openFile(t, path, Options{Threads: 2})
			var calls sync.WaitGroup
			expect := func(want []Translation, do func() ([]Translation, error)) {
				calls.Go(func() {
					if got, err := do(); err != nil || !slices.EqualFunc(got, want, sameButForRounding) {
						t.Errorf("got %+v, %v\nwant %+v", got, err, want)
					}
				})
			}
			wanted := make([][]Translation, len(choices))
			for i, c := range choices {
				wanted[i] = testenv.Must(openFile(t, path, c.own).Translate(t.Context(), lines))
			}
			pairs := []Line{{Text: "s1 s2 s3", Reference: "t4 t5"}}
			scores := testenv.Must(shared.Score(t.Context(), pairs))
			for i, c := range choices {
				view := testenv.Must(shared.With(c.call))
				expect(wanted[i], func() ([]Translation, error) { return view.Translate(t.Context(), lines) })
				for j := range lines {
					one := lines[j : j+1]
					expect(wanted[i][j:j+1], func() ([]Translation, error) { return view.Translate(t.Context(), one) })
				}
				if i == 0 {
					expect(scores, func() ([]Translation, error) { return view.Score(t.Context(), pairs) })
				}
			}
			calls.Wait()
		})
	}
}

// sameButForRounding allows for the last bit of a score, which in greedy search depends on the place in the batch.
func sameButForRounding(a, b Translation) bool {
	if math.Abs(a.Score-b.Score) > 1e-4 || !slices.EqualFunc(a.NBest, b.NBest, sameButForRounding) {
		return false
	}
	a.Score = b.Score
	a.NBest = b.NBest
	return reflect.DeepEqual(a, b)
}

func TestBadCallOptionsAreRefused(t *testing.T) {
	translator := open(t, Options{})
	for want, c := range map[string]CallOptions{
		"--beam is -1":         {Beam: -1},
		"--n-best is 3":        {Beam: 2, NBest: 3},
		"no tense factor":      {Tense: "futur"},
		"neither may be blank": {Terms: map[string]string{"s1": " "}},
	} {
		_, err := translator.With(c)
		testenv.ExpectError(t, err, want)
	}
}

// gate is an echo that announces the sentences of each batch, and ends it only when the test says so.
// It fails on a batch with the word s13.
type gate struct {
	started chan int
	proceed chan struct{}
	faulty  int64
}

func (gate) Close() error { return nil }

func (g gate) Run(ctx context.Context, r batch.Tensors) (batch.Tensors, error) {
	g.started <- int(r["source"].Dims[0])
	select {
	case <-g.proceed:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if slices.Contains(r["source"].Ints, g.faulty) {
		return nil, errors.New("unlucky")
	}
	return echo{most: maxBatch}.Run(ctx, r)
}

// withGate runs a test, in virtual time, with a scheduled translator of one thread whose session is a gate.
// start begins a call, and returns once that can get no further.
func withGate(t *testing.T, test func(t *testing.T, g gate, start func(context.Context, ...string) chan error)) {
	path := modelPath(t)
	synctest.Test(t, func(t *testing.T) {
		translator := openFile(t, path, Options{Threads: 1, Batch: 16, NoProtect: true})
		_ = translator.session.Close()
		g := gate{make(chan int, 1000), make(chan struct{}), int64(translator.info.Source.ID("s13"))}
		translator.session = g
		test(t, g, func(ctx context.Context, lines ...string) chan error {
			result := make(chan error, 1)
			go func() {
				_, err := testenv.Must(translator.With(CallOptions{})).Translate(ctx, lines)
				result <- err
			}()
			synctest.Wait()
			return result
		})
	})
}

func (g gate) expectBatch(t *testing.T, size int) {
	t.Helper()
	if got := <-g.started; got != size {
		t.Errorf("a batch has %d sentences, want %d", got, size)
	}
}

func (g gate) pass(t *testing.T, size int) {
	t.Helper()
	g.expectBatch(t, size)
	g.proceed <- struct{}{}
}

func expectResult(t *testing.T, result chan error, want error) {
	t.Helper()
	if err := <-result; !errors.Is(err, want) {
		t.Errorf("got %v, want %v", err, want)
	}
}

func TestShortCallsShareTheNextBatchWithALongOne(t *testing.T) {
	withGate(t, func(t *testing.T, g gate, start func(context.Context, ...string) chan error) {
		ctx, leave := context.WithCancel(t.Context())
		long := start(ctx, slices.Repeat([]string{"s1 s2"}, 1000)...)
		first, second := start(t.Context(), "s3"), start(t.Context(), "s4", "s5")
		g.pass(t, 16)
		g.pass(t, turnSentences+3)
		expectResult(t, first, nil)
		expectResult(t, second, nil)

		// The batch of a call that leaves is stopped, and no other starts.
		g.expectBatch(t, 16)
		leave()
		expectResult(t, long, context.Canceled)
		synctest.Wait()
		if len(g.started) > 0 {
			t.Error("a batch started for a call that had left")
		}
	})
}

func TestACallThatLeavesOrFailsHarmsNoOther(t *testing.T) {
	withGate(t, func(t *testing.T, g gate, start func(context.Context, ...string) chan error) {
		early, leaveEarly := context.WithCancel(t.Context())
		late, leaveLate := context.WithCancel(t.Context())
		first := start(t.Context(), "s1")
		waiting, running := start(early, "s2"), start(late, "s3")
		faulty, sound := start(t.Context(), "s13"), start(t.Context(), "s4")
		leaveEarly()
		expectResult(t, waiting, context.Canceled)
		g.pass(t, 1)
		expectResult(t, first, nil)

		g.expectBatch(t, 3)
		leaveLate()
		synctest.Wait()
		close(g.proceed)
		expectResult(t, running, context.Canceled)
		testenv.ExpectError(t, <-faulty, "unlucky")
		expectResult(t, sound, nil)
	})
}

func TestEverySentenceIsTakenOnceAndEveryCallGetsItsTurn(t *testing.T) {
	path := testenv.File(t, "model.onnx", export.Encode(testenv.Transformer(1, "t5", words), export.Options{}))
	translators := []*Translator{open(t, Options{Batch: 9}), openFile(t, path, Options{})}
	rapid.Check(t, func(t *rapid.T) {
		shared := rapid.SampledFrom(translators).Draw(t, "model")
		var queue []*call
		left := map[*sentence]bool{}
		for range rapid.IntRange(1, 12).Draw(t, "calls") {
			view := testenv.Must(shared.With(CallOptions{Beam: rapid.IntRange(4, 5).Draw(t, "beam")}))
			var sentences []*sentence
			for _, length := range rapid.SliceOfN(rapid.IntRange(1, 300), 1, 40).Draw(t, "lengths") {
				s := &sentence{source: make([]int32, length)}
				sentences = append(sentences, s)
				left[s] = true
			}
			queue = append(queue, &call{translator: view, waiting: view.groupByKind(sentences)})
		}
		maxSize := rapid.IntRange(1, 50).Draw(t, "size")
		calls, passedOver := len(queue), map[*call]int{}
		for len(queue) > 0 {
			var parts []batchPart
			parts, queue = takeBatch(queue, maxSize)
			var batch []*sentence
			for _, p := range parts {
				batch = append(batch, p.sentences...)
				passedOver[p.call] = -1
			}
			view := parts[0].call.translator
			sortLongestFirst(batch)
			overTokens := view.batchTokens > 0 && len(batch) > max(view.fitting(len(batch[0].source)), 1)
			if len(batch) > min(maxSize, view.options.Batch) || overTokens || len(view.groupByKind(batch)) != 1 {
				t.Fatalf("a batch of %d is too large, or mixes lengths that it must not", len(batch))
			}
			hasOtherBeam := func(p batchPart) bool { return p.call.translator.options.Beam != view.options.Beam }
			if slices.ContainsFunc(parts, hasOtherBeam) {
				t.Fatal("a batch mixes beams")
			}
			for _, s := range batch {
				if !left[s] {
					t.Fatal("a sentence is taken twice")
				}
				delete(left, s)
			}
			for _, c := range queue {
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
