package train

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"testing"

	"nmtx/internal/corpus/corpustest"
	"nmtx/internal/kernel"
	"nmtx/internal/runfolder"
	"nmtx/internal/testenv"
	"nmtx/models/arch"
)

func TestInterruptedRunEndsBitForBitAsAnUnbrokenOne(t *testing.T) {
	whole := tiny(t)
	whole.Loss = LossBoth
	whole.Epochs = 4
	whole.PretrainEpochs = 2
	whole.Rate = 0.3
	whole.Average = 0.9
	whole.Warmup = 3
	whole.Vectors = ""
	run(t, whole)
	for _, step := range []int{1, 5, 9, 10, 11, 19} {
		broken := elsewhere(t, whole)
		broken.Threads = 1 + step%3
		interrupt(t, broken, step)
		run(t, broken)
		for _, name := range []string{runfolder.LastFile, runfolder.BestFile, runfolder.PretrainedFile} {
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
	alone.Loss = LossBoth
	alone.Vectors = ""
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
		if lastOf(t, o) != lastOf(t, alone) {
			t.Errorf("run %d differs", i)
		}
	}
}

func TestStepsCountsAllUpdatesAndCanBeRaised(t *testing.T) {
	whole := tiny(t)
	whole.Steps = 13
	whole.Epochs = 9
	run(t, whole)
	parts := elsewhere(t, whole)
	for _, steps := range []int{7, 7, 13} {
		parts.Steps = steps
		run(t, parts)
	}
	if lastOf(t, parts) != lastOf(t, whole) {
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
	other.Seed = 2
	run(t, other)
	if lastOf(t, other) == lastOf(t, whole) {
		t.Error("another seed gives the same weights")
	}
}

func TestPretrainingEndsInAFreshStartFromItsBestWeights(t *testing.T) {
	for _, loss := range []string{LossEntropy, LossBoth} {
		o := tiny(t)
		o.Loss = loss
		o.Epochs = 9
		o.PretrainEpochs = 8
		worsenValidation(t, &o)
		interrupt(t, o, 48)
		if log := logOf(o.Run); log[7].Best || log[7].Rate == o.Rate {
			t.Fatalf("validation should have worsened: %+v", log[7])
		}
		tr := started(t, o)
		s := tr.schedule
		_, secondMoments, _ := tr.learner.State()
		if s.Rate != o.Rate/4 || s.Best != nil || s.PhaseStart != 48 || slices.Max(secondMoments[3]) != 0 {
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
	s := schedule{recipe: &Recipe{Rate: 1, Schedule: SchedulePlateau}, perEpoch: 2, period: 2}
	s.startPhase()
	for i, c := range []struct {
		loss      float64
		endsEpoch bool
		rate      float64
		best      bool
	}{
		{loss: 5, endsEpoch: true, rate: 1, best: true},
		{loss: 6, endsEpoch: true, rate: 1 / math.Sqrt2},
		{loss: 5.5, endsEpoch: true, rate: 1 / math.Sqrt2},
		{loss: 9, endsEpoch: false, rate: 1 / math.Sqrt2},
		{loss: 5.6, endsEpoch: true, rate: 0.5},
		{loss: 4, endsEpoch: true, rate: 0.5, best: true},
	} {
		if s.Step++; c.endsEpoch {
			s.Step += s.Step % 2
		}
		v := s.record(Validation{ValidLoss: c.loss})
		if math.Abs(s.Rate-c.rate) > 1e-12 || v.Best != c.best {
			t.Errorf("validation %d: rate %g, best %v", i, s.Rate, v.Best)
		}
	}
}

func TestAnotherRunsFolderIsLeftAlone(t *testing.T) {
	first := tiny(t)
	run(t, first)
	before := lastOf(t, first)
	for want, change := range map[string]func(*Options){
		"Dim 10 (not 12)":     func(o *Options) { o.Dim = 12 },
		`Preset "paper" (not`: func(o *Options) { o.Preset = PresetAuto },
		"Seed 1 (not 2)":      func(o *Options) { o.Seed = 2 },
		"other data":          func(o *Options) { o.Source, o.Target = o.Target, o.Source },
		`Loss "ent" (not`:     func(o *Options) { o.Loss = LossBoth },
		"another Init":        func(o *Options) { o.Init = o.Run },
	} {
		o := first
		o.Epochs++
		change(&o)
		testenv.ExpectError(t, Run(t.Context(), o), want, first.Run, "another Run")
	}
	unlock := testenv.Must(runfolder.Folder(first.Run).Lock())
	testenv.ExpectError(t, Run(t.Context(), first), "another nmtx train is using")
	unlock()
	if lastOf(t, first) != before {
		t.Error("the checkpoint changed")
	}
	if err := os.Remove(filepath.Join(first.Run, runfolder.LastFile)); err != nil {
		t.Fatal(err)
	}
	testenv.ExpectError(t, Run(t.Context(), first), "cannot resume without")
}

func TestInitInheritsWeightsAndVocabularies(t *testing.T) {
	first := tiny(t)
	first.Rate = 0.02
	run(t, first)
	next := elsewhere(t, tiny(t))
	next.Init = first.Run
	next.Model = Model{}
	next.Rate = 1e-20
	next.Steps = 1
	write(t, next.Source, "The cat\nnew words\n")
	write(t, next.Target, "Le chat\nmots nouveaux\n")
	run(t, next)
	a, b := testenv.Must(Load(first.Run)), testenv.Must(Load(next.Run))
	sameWeights := a.stored.Checksum == b.stored.Checksum
	if !sameWeights || !slices.Equal(a.Target.Words(), b.Target.Words()) || !reflect.DeepEqual(a.Text, b.Text) {
		t.Error("the model was not taken over")
	}
	next = elsewhere(t, next)
	next.Dim = 12
	testenv.ExpectError(t, Run(t.Context(), next), "Init", "Dim 10 (not 12)")
}

func TestEmbeddingLossAloneWarnsOnlyFromRandomWeights(t *testing.T) {
	for pretrain, want := range []bool{true, false} {
		o := tiny(t)
		o.Loss = LossEmbedding
		o.PretrainEpochs = pretrain
		warnings := countNotes(&o, "the paper found")
		run(t, o)
		if warned := *warnings > 0; warned != want {
			t.Errorf("%d pre-training epochs: warned %v", pretrain, warned)
		}
	}
}

func TestDivergenceKeepsTheLastGoodCheckpoint(t *testing.T) {
	o := tiny(t)
	o.Epochs = 1
	run(t, o)
	before := lastOf(t, o)
	o.Epochs = 2
	o.SaveEvery = 1
	tr := started(t, o)
	tr.model.Network.Output().Weight.Data[7] = float32(math.NaN())
	if err := tr.train(t.Context()); !errors.Is(err, ErrDiverged) || lastOf(t, o) != before {
		t.Errorf("got %v", err)
	}
}

func TestOptionsOutOfRangeAreNamed(t *testing.T) {
	for want, change := range map[string]func(*Options){
		"Dim is 7":               func(o *Options) { o.Dim = 7 },
		"Layers is 99":           func(o *Options) { o.Layers = 99 },
		"Batch is 0":             func(o *Options) { o.Batch = 0 },
		"Dropout is NaN":         func(o *Options) { o.Dropout = math.NaN() },
		"Rate is +Inf":           func(o *Options) { o.Rate = math.Inf(1) },
		"Loss is":                func(o *Options) { o.Loss = "mse" },
		"BPE cuts them":          func(o *Options) { o.BPE = 10 },
		"less than Epochs":       func(o *Options) { o.PretrainEpochs = o.Epochs },
		"both Source and Target": func(o *Options) { o.Target = "" },
		"an ONNX file holds":     func(o *Options) { o.Dim = 4096 },
	} {
		o := tiny(t)
		change(&o)
		testenv.ExpectError(t, Run(t.Context(), o), want)
		if _, err := os.Stat(o.Run); err == nil {
			t.Errorf("%s: a run folder was made", want)
		}
	}
}

func TestACreatedRunCanBeStartedFromButNotOverwritten(t *testing.T) {
	model := testenv.Model(1, 6, 1, 9)
	settings := arch.Settings{Dim: 6, Layers: 1, Tokenizer: "space"}.Or(arch.Defaults())
	model.Text = settings.Text(20, nil)
	created := runfolder.Folder(t.TempDir())
	description := runfolder.Description{Architecture: arch.LSTM, Settings: settings}
	if err := created.Create(t.Context(), model, description); err != nil {
		t.Fatal(err)
	}
	o := tiny(t)
	o.Init = string(created)
	o.Model = Model{}
	o.Rate = 1e-20
	o.Steps = 1
	run(t, o)
	if got := testenv.Must(Load(o.Run)); got.Step != 1 || !reflect.DeepEqual(got.Network, model.Network) {
		t.Error("the model was not taken over")
	}
	o.Run = string(created)
	testenv.ExpectError(t, Run(t.Context(), o), "holds an imported model")
}

func TestSteadyUpdateAllocatesNothing(t *testing.T) {
	o := tiny(t)
	o.Loss = LossBoth
	o.Average = 0.9
	o.LabelSmoothing = 0.1
	o.Factors = []Factor{{Name: "length", Labels: corpustest.LengthLabels(t, o.Source)}}
	tr := started(t, o)
	batches := tr.data.Batches(tr.data.Train, tr.batchSize(), nil)
	allocations := testing.AllocsPerRun(3, func() {
		for _, pairs := range batches {
			if err := tr.updateOn(pairs); err != nil {
				t.Fatal(err)
			}
		}
	})
	if allocations != 0 {
		t.Errorf("%g allocations in an epoch", allocations)
	}
}

func TestEveryPathWithoutBF16SaysThatItUsesFloat32(t *testing.T) {
	o := tiny(t)
	o.Precision = "bf16"
	for _, path := range kernel.Paths() {
		t.Setenv(kernel.PathVariable, path)
		notes := countNotes(&o, "using float32")
		hasBF16 := started(t, o).engine.HasBF16()
		if said := *notes > 0; said == hasBF16 {
			t.Errorf("%s: has bfloat16 %v, and said that it falls back %v", path, hasBF16, said)
		}
	}
}
