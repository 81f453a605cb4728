package train

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"nmtx/internal/store/tensorfile"
	"nmtx/internal/testenv"
)

// stored returns the checksum of a checkpoint's tensors.
func stored(t testing.TB, run, name string) (sum string) {
	t.Helper()
	if err := readCheckpoint(folder(run).path(name), func(_ *header, f *tensorfile.File) error {
		sum = f.TensorsChecksum()
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	return sum
}

func logOf(run string) (log []Validation) {
	for line := range strings.Lines(string(testenv.Must(os.ReadFile(folder(run).path(logFile))))) {
		log = append(log, Validation{})
		if err := json.Unmarshal([]byte(line), &log[len(log)-1]); err != nil {
			panic(err)
		}
	}
	return log
}

func elsewhere(t testing.TB, o Options) Options {
	o.Run = filepath.Join(t.TempDir(), "run")
	return o
}

func interrupt(t testing.TB, o Options, step int) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	o.Progress = func(p Progress) {
		if p.Step == step {
			cancel()
		}
	}
	if err := Run(ctx, o); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want an interruption", err)
	}
}

func TestInterruptedRunEndsBitForBitAsAnUnbrokenOne(t *testing.T) {
	whole := tiny(t)
	whole.Loss, whole.Epochs, whole.PretrainEpochs, whole.Rate = LossBoth, 4, 2, 0.3
	whole.Average, whole.Warmup, whole.Vectors = 0.9, 3, ""
	run(t, whole)
	for _, step := range []int{1, 5, 9, 10, 11, 19} {
		broken := elsewhere(t, whole)
		broken.Threads = 1 + step%3
		interrupt(t, broken, step)
		run(t, broken)
		for _, name := range []string{lastFile, bestFile, pretrainedFile} {
			if stored(t, broken.Run, name) != stored(t, whole.Run, name) {
				t.Errorf("stopped at step %d: %s differs", step, name)
			}
		}
		if !slices.EqualFunc(logOf(broken.Run), logOf(whole.Run), func(a, b Validation) bool {
			return a.Step == b.Step && a.ValidLoss == b.ValidLoss && a.TrainLoss == b.TrainLoss
		}) {
			t.Errorf("stopped at step %d: the log differs", step)
		}
	}
}

func TestRunsAtOnceEndAsOneAlone(t *testing.T) {
	alone := tiny(t)
	alone.Loss, alone.Vectors = LossBoth, ""
	run(t, alone)
	var running sync.WaitGroup
	others := []Options{elsewhere(t, alone), elsewhere(t, alone), elsewhere(t, alone)}
	for _, o := range others {
		running.Go(func() {
			if err := Run(t.Context(), o); err != nil {
				t.Error(err)
			}
		})
	}
	running.Wait()
	for i, o := range others {
		if stored(t, o.Run, lastFile) != stored(t, alone.Run, lastFile) {
			t.Errorf("run %d differs", i)
		}
	}
}

func TestStepsCountsAllUpdatesAndCanBeRaised(t *testing.T) {
	whole := tiny(t)
	whole.Steps, whole.Epochs = 13, 9
	run(t, whole)
	parts := elsewhere(t, whole)
	for _, parts.Steps = range []int{7, 7, 13} {
		run(t, parts)
	}
	if stored(t, parts.Run, lastFile) != stored(t, whole.Run, lastFile) {
		t.Error("7 and 6 more steps differ from 13")
	}
	var steps []int
	for _, v := range logOf(parts.Run) {
		steps = append(steps, v.Step)
	}
	if !slices.Equal(steps, []int{5, 7, 10, 13}) {
		t.Errorf("validated at %v", steps)
	}
	other := elsewhere(t, whole)
	other.Seed++
	if run(t, other); stored(t, other.Run, lastFile) == stored(t, whole.Run, lastFile) {
		t.Error("another seed gives the same weights")
	}
}

func TestPretrainingEndsInAFreshStartFromItsBestWeights(t *testing.T) {
	for _, loss := range []string{LossEntropy, LossBoth} {
		o := tiny(t)
		o.Loss, o.Epochs, o.PretrainEpochs, o.Rate, o.TargetVocab = loss, 9, 8, 0.01, 1000
		// Training makes <unk> ever less likely, so validation worsens.
		o.ValidSource, o.ValidTarget = write(t, o.Source+".valid", "The\n"), write(t, o.Target+".valid", "zz zz zz zz\n")
		interrupt(t, o, 48)
		if log := logOf(o.Run); log[7].Best || log[7].Rate == o.Rate {
			t.Fatalf("validation should have worsened: %+v", log[7])
		}
		tr := started(t, o)
		if err := tr.resume(); err != nil {
			t.Fatal(err)
		}
		if s := tr.Schedule; s.Rate != o.Rate || s.Best != nil || s.PhaseStart != 48 || slices.Max(tr.adam.second[3].Data) != 0 {
			t.Errorf("not reset: %+v", s)
		}
		best := testenv.Must(Load(o.Run))
		if best.Step == 48 || !slices.Equal(best.Network.Params()[3].Data, tr.model.Network.Params()[3].Data) {
			t.Error("the weights are not the best of pre-training")
		}
		run(t, o)
		if last := logOf(o.Run)[8]; testenv.Must(Load(o.Run)).Step != 54 || last.Loss != loss || !last.Best {
			t.Errorf("the best checkpoint is not the last phase's: %+v", last)
		}
	}
}

func TestRateIsCutWhenAnEpochIsWorseThanTheOneBefore(t *testing.T) {
	var s schedule
	s.startPhase(1)
	for i, c := range []struct {
		loss      float64
		endsEpoch bool
		rate      float64
		best      bool
	}{{5, true, 1, true}, {6, true, 1 / math.Sqrt2, false}, {5.5, true, 1 / math.Sqrt2, false}, {9, false, 1 / math.Sqrt2, false},
		{5.6, true, 0.5, false}, {4, true, 0.5, true}} {
		if v := s.validated(c.loss, nil, LossEntropy, i, c.endsEpoch); math.Abs(s.Rate-c.rate) > 1e-12 || v.Best != c.best {
			t.Errorf("validation %d: rate %g, best %v", i, s.Rate, v.Best)
		}
	}
}

func TestAnotherRunsFolderIsLeftAlone(t *testing.T) {
	first := tiny(t)
	run(t, first)
	before := stored(t, first.Run, lastFile)
	for want, change := range map[string]func(*Options){
		"--dim 10 (not 12)":  func(o *Options) { o.Dim = 12 },
		"--dim 10 (not 512)": func(o *Options) { o.Dim = 0 },
		"--seed 1 (not 2)":   func(o *Options) { o.Seed = 2 },
		"other data":         func(o *Options) { o.Source, o.Target = o.Target, o.Source },
		"other word vectors": func(o *Options) { o.Loss = LossBoth },
		"another --init":     func(o *Options) { o.Init = o.Run },
	} {
		o := first
		o.Epochs++
		change(&o)
		testenv.ExpectError(t, Run(t.Context(), o), want, first.Run, "another --run")
	}
	unlock := testenv.Must(folder(first.Run).lock())
	testenv.ExpectError(t, Run(t.Context(), first), "another nmtx train is using")
	unlock()
	if stored(t, first.Run, lastFile) != before {
		t.Error("the checkpoint changed")
	}
	if err := os.Remove(folder(first.Run).path(lastFile)); err != nil {
		t.Fatal(err)
	}
	testenv.ExpectError(t, Run(t.Context(), first), "cannot resume without")
}

func TestInitInheritsWeightsAndVocabularies(t *testing.T) {
	first := tiny(t)
	first.Rate = 0.02
	run(t, first)
	next := elsewhere(t, tiny(t))
	next.Init, next.Model, next.Rate, next.Steps = first.Run, Model{}, 1e-20, 1
	write(t, next.Source, "The cat\nnew words\n")
	write(t, next.Target, "Le chat\nmots nouveaux\n")
	run(t, next)
	a, b := testenv.Must(Load(first.Run)), testenv.Must(Load(next.Run))
	if a.checksum != b.checksum || !slices.Equal(a.Target.Words(), b.Target.Words()) || !reflect.DeepEqual(a.Text, b.Text) {
		t.Error("the model was not taken over")
	}
	next.Dim = 12
	testenv.ExpectError(t, Run(t.Context(), next), "--init", "--dim 10 (not 12)")
}

func TestEmbeddingLossAloneWarnsOnlyFromRandomWeights(t *testing.T) {
	for pretrain, want := range []bool{true, false} {
		o, warned := tiny(t), false
		o.Loss, o.PretrainEpochs = LossEmbedding, pretrain
		o.Note = func(message string) { warned = warned || strings.Contains(message, "the paper found") }
		if run(t, o); warned != want {
			t.Errorf("%d pre-training epochs: warned %v", pretrain, warned)
		}
	}
}

func TestDivergenceKeepsTheLastGoodCheckpoint(t *testing.T) {
	o := tiny(t)
	o.Epochs = 1
	run(t, o)
	before := stored(t, o.Run, lastFile)
	o.Epochs, o.SaveEvery = 2, 1
	tr := started(t, o)
	if err := tr.resume(); err != nil {
		t.Fatal(err)
	}
	tr.model.Network.Output().Weight.Data[7] = float32(math.NaN())
	if err := tr.train(t.Context()); !errors.Is(err, ErrDiverged) || stored(t, o.Run, lastFile) != before {
		t.Errorf("got %v", err)
	}
}

func TestOptionsOutOfRangeAreNamed(t *testing.T) {
	for want, change := range map[string]func(*Options){
		"--dim is 7":           func(o *Options) { o.Dim = 7 },
		"--layers is 99":       func(o *Options) { o.Layers = 99 },
		"--batch is 0":         func(o *Options) { o.Batch = 0 },
		"--dropout is NaN":     func(o *Options) { o.Dropout = math.NaN() },
		"--lr is +Inf":         func(o *Options) { o.Rate = math.Inf(1) },
		"--loss is":            func(o *Options) { o.Loss = "mse" },
		"--bpe cuts them":      func(o *Options) { o.BPE = 10 },
		"less than --epochs":   func(o *Options) { o.PretrainEpochs = o.Epochs },
		"both --src and --tgt": func(o *Options) { o.Target = "" },
		"an ONNX file holds":   func(o *Options) { o.Dim = 4096 },
	} {
		o := tiny(t)
		change(&o)
		testenv.ExpectError(t, Run(t.Context(), o), want)
		if _, err := os.Stat(o.Run); err == nil {
			t.Errorf("%s: a run folder was made", want)
		}
	}
}
