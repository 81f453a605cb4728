package infer

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"nmtx/export"
	"nmtx/infer/internal/batch"
	"nmtx/infer/internal/pipeline"
	"nmtx/internal/testenv"
	"nmtx/models/vocab"
)

// words is the size of the test model's vocabularies: s0 to s49, and t0 to t49.
const words = 50

func modelPath(t testing.TB) string {
	return testenv.File(t, "model.onnx", export.Encode(testenv.Model(1, 8, 1, words), export.Options{}))
}

// openWithEndBias opens the test model with a bias on </s>, which makes it end at once or never.
func openWithEndBias(t testing.TB, bias float32, o Options) *Translator {
	model := testenv.Model(1, 8, 1, words)
	model.Network.Output().Bias.Data[vocab.End] = bias
	return openFile(t, testenv.File(t, "model.onnx", export.Encode(model, export.Options{})), o)
}

func open(t testing.TB, o Options) *Translator { return openFile(t, modelPath(t), o) }

func openFile(t testing.TB, path string, o Options) *Translator {
	translator := testenv.Must(Open(path, o))
	t.Cleanup(func() { _ = translator.Close() })
	return translator
}

const allocationFailure = "BFCArena::AllocateRawInternal Failed to allocate memory for requested buffer of size 9"

// echo translates s7 as t7, and runs out of memory above a size.
type echo struct{ most int }

func (echo) Close() error { return nil }

func (e echo) Run(_ context.Context, r batch.Tensors) (batch.Tensors, error) {
	source, sentences := r["source"].Ints, int(r["source"].Dims[0])
	if sentences > e.most {
		return nil, errors.New(allocationFailure)
	}
	var target []int64
	for row := range slices.Chunk(source, len(source)/sentences) {
		row = append(slices.Clone(row), int64(vocab.Pad))
		row[slices.Index(row, int64(vocab.Pad))] = int64(vocab.End)
		target = append(target, row...)
	}
	return batch.Tensors{
		"target":   {Ints: target},
		"attended": {Ints: make([]int64, len(target))},
		"scores":   {Floats: make([]float32, sentences)},
	}, nil
}

// echoing returns a translator whose session is an echo for batches of up to most sentences.
func echoing(t *testing.T, o Options, most int) *Translator {
	translator := open(t, o)
	_ = translator.Close()
	m := &translator.models[0]
	m.Pipeline = testenv.Must(pipeline.New(m.Model, echo{most}, translator.options.batching(), pipeline.Options{}))
	if err := translator.setUpEngine(); err != nil {
		t.Fatal(err)
	}
	return translator
}

// echoed returns what an echo writes for some lines.
func echoed(lines []string) (want string) {
	translate := strings.NewReplacer(fmt.Sprint("s", words), "<unk>", "s", "t")
	for _, line := range lines {
		want += translate.Replace(line) + "\n"
	}
	return want
}

func stream(t *testing.T, translator *Translator, input string) (string, error) {
	var out strings.Builder
	_, err := translator.Run(t.Context(), Job{Stdin: strings.NewReader(input), Stdout: &out})
	return out.String(), err
}

func TestEachLineGetsOneLineInOrder(t *testing.T) {
	translator := echoing(t, Options{Batch: 2, Threads: 3}, 2)
	many := testenv.Lines(1000, 70, words)
	for input, want := range map[string]string{
		"":                              "",
		"s1\n\n \ns2":                   "t1\n\n\nt2\n",
		"\ufeffs1\r\ns2\rs3\u2028s4":    "t1\nt2 t3 t4\n",
		"</s> <pad> s1\n":               "</s> <pad> t1\n",
		strings.Join(many, "\n"):        echoed(many),
		strings.Repeat("s1 s2 ", 20000): echoed([]string{strings.Repeat("s1 s2 ", 20000)}),
	} {
		if got, err := stream(t, translator, input); got != want || err != nil {
			t.Errorf("%.40q: got %.40q, %v", input, got, err)
		}
	}
	got, err := stream(t, translator, "s1\ns2\ncaf\xe9\ns3\n")
	testenv.ExpectError(t, err, "standard input:3", "Encoding")
	if got != "t1\nt2\n" {
		t.Errorf("before the bad line: %q", got)
	}
}

func TestAPipeIsAnsweredLineByLine(t *testing.T) {
	translator := echoing(t, Options{}, 99)
	in, questions := io.Pipe()
	answers, out := io.Pipe()
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() {
		_, err := translator.Run(ctx, Job{Stdin: in, Stdout: out})
		done <- err
	}()
	reader := bufio.NewReader(answers)
	for i := range 3 {
		fmt.Fprintf(questions, "s%d\n", i)
		if got := testenv.Must(reader.ReadString('\n')); got != fmt.Sprintf("t%d\n", i) {
			t.Errorf("got %q", got)
		}
	}
	cancel()
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// endless gives lines for ever, and its writer fails after some. It counts the lines read and written,
// and the most by which the first count has been ahead.
type endless struct{ read, written, ahead atomic.Int64 }

func (e *endless) Read(p []byte) (int, error) {
	e.read.Add(1)
	return copy(p, "s1 s2\n"), nil
}

func (e *endless) Write(p []byte) (int, error) {
	e.ahead.Store(max(e.ahead.Load(), e.read.Load()-e.written.Load()))
	if e.written.Add(int64(strings.Count(string(p), "\n"))) > 20000 {
		return 0, io.ErrClosedPipe
	}
	return len(p), nil
}

func TestReadingStaysAFewWindowsAheadOfWriting(t *testing.T) {
	var e endless
	_, err := echoing(t, Options{Batch: 2, Threads: 2}, 2).Run(t.Context(), Job{Stdin: &e, Stdout: &e})
	if !errors.Is(err, io.ErrClosedPipe) || e.ahead.Load() > 4*32*2*2 {
		t.Errorf("%d lines ahead, %v", e.ahead.Load(), err)
	}
}

func TestBatchShrinksWhenMemoryRunsOut(t *testing.T) {
	var warning atomic.Value
	lines := testenv.Lines(200, 8, words)
	options := Options{Batch: 64, Warn: func(message string) { warning.Store(message) }}
	got, err := stream(t, echoing(t, options, 5), strings.Join(lines, "\n"))
	if got != echoed(lines) || err != nil || !strings.Contains(fmt.Sprint(warning.Load()), "ran out of memory") {
		t.Errorf("%v, %v", warning.Load(), err)
	}
	_, err = stream(t, echoing(t, Options{}, 0), "s1")
	testenv.ExpectError(t, err, "model.onnx", "Failed to allocate")
}

func TestGoroutinesShareATranslator(t *testing.T) {
	translator := open(t, Options{Batch: 4})
	lines := testenv.Lines(30, 12, words)
	want := testenv.Must(translator.Translate(t.Context(), lines))
	same := func(a, b Translation) bool { return a.Text == b.Text && a.Score == b.Score }
	var running sync.WaitGroup
	for i := range 8 {
		running.Go(func() {
			got, err := translator.Translate(t.Context(), lines[i:])
			if err != nil || !slices.EqualFunc(got, want[i:], same) {
				t.Errorf("goroutine %d: other translations, or %v", i, err)
			}
		})
	}
	running.Wait()
	if err := translator.Close(); err != nil {
		t.Fatal(err)
	}
	_, err := translator.Translate(t.Context(), lines)
	testenv.ExpectError(t, err, "closed")
}

func TestTenThousandBatchesLeaveNoMemoryBehind(t *testing.T) {
	translator := openWithEndBias(t, 50, Options{Batch: 1, Beam: 1, NoProtect: true})
	residentAfter := func(batches int) (bytes int) {
		job := Job{Stdin: strings.NewReader(strings.Repeat("s1\n", batches)), Stdout: io.Discard}
		testenv.Must(translator.Run(t.Context(), job))
		debug.FreeOSMemory()
		statm, err := os.ReadFile("/proc/self/statm")
		if err != nil {
			t.Skip("only Linux tells the resident memory, which includes the runtime's")
		}
		var virtualPages, pages int
		testenv.Must(fmt.Sscan(string(statm), &virtualPages, &pages))
		return pages * os.Getpagesize()
	}
	// A leak grows in every round. A new thread, with its own heap in C, makes one round grow.
	const rounds, batches, mostPerBatch = 4, 2500, 800
	var growth []int
	before := residentAfter(500)
	for range rounds {
		after := residentAfter(batches)
		growth, before = append(growth, after-before), after
	}
	if slices.Min(growth) > batches*mostPerBatch {
		t.Errorf("the rounds grew by %v bytes", growth)
	}
}

func TestTheLengthLimitIsEachSentencesOwn(t *testing.T) {
	translator := openWithEndBias(t, -50, Options{Threads: 1})
	got := testenv.Must(translator.Translate(t.Context(), []string{"s1", "s1 s2 s3 s4 s5"}))
	if len(got[0].IDs) != 12 || len(got[1].IDs) != 20 {
		t.Errorf("got %v", got)
	}
}

func TestBadOptionsAndMissingProvidersAreErrors(t *testing.T) {
	path := modelPath(t)
	present := testenv.Must(LoadRuntime("")).Providers
	cases := map[string]Options{
		"Beam is 1001":         {Beam: 1001},
		"NBest is -1":          {NBest: -1},
		"Batch is -1":          {Batch: -1},
		"LengthPenalty is NaN": {LengthPenalty: new(math.NaN())},
		"it must be cpu":       {Provider: "gpu"},
		"Device works with":    {Device: 1},
	}
	advice := map[string]string{CUDA: "cuDNN", TensorRT: "TensorRT", CoreML: "macOS", DirectML: "DirectX"}
	for provider, advice := range advice {
		if !slices.Contains(present, provider) {
			cases[advice] = Options{Provider: provider}
		}
	}
	for want, o := range cases {
		_, err := Open(path, o)
		testenv.ExpectError(t, err, want)
	}
}

func TestTheModelsOwnBeamAppliesUnlessOneIsGiven(t *testing.T) {
	model := testenv.Model(1, 8, 1, words)
	model.Search.Beam = 1
	greedy := testenv.File(t, "model.onnx", export.Encode(model, export.Options{}))
	for _, c := range []struct {
		path string
		o    Options
		call CallOptions
		want int
	}{
		{greedy, Options{}, CallOptions{}, 1},
		{greedy, Options{Beam: 4}, CallOptions{}, 4},
		{greedy, Options{}, CallOptions{NBest: 3}, 1},
		{greedy, Options{Beam: 4}, CallOptions{Beam: 2}, 2},
		{greedy, Options{Beam: 2}, CallOptions{NBest: 4}, 2},
		{"../cli/testdata/formats/1/model.onnx", Options{}, CallOptions{}, 5},
	} {
		if got := testenv.Must(openFile(t, c.path, c.o).With(c.call)).engine.Beam(); got != c.want {
			t.Errorf("%+v: the beam is %d", c, got)
		}
	}
}
