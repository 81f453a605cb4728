package train

import (
	"math"
	"strings"
	"testing"

	"nmtx/internal/corpus/corpustest"
	"nmtx/internal/machine"
	"nmtx/internal/runfolder"
	"nmtx/internal/testenv"
	"nmtx/internal/token/codec"
	"nmtx/models/arch"
)

// smallPreset returns PresetAuto with a network that is quick to train.
func smallPreset(t testing.TB) Options {
	o := tuning(t, "")
	o.Preset = PresetAuto
	o.Model = Model{Arch: arch.Transformer, Dim: 16, Layers: 1}
	o.BatchTokens = 150
	o.Warmup = 2
	o.Epochs = 3
	return o
}

func TestFlagsOverrideAPreset(t *testing.T) {
	o := tuning(t, "")
	o.Preset = PresetSmall
	o.Dim = 24
	o.Given = []string{"dropout", "batch", "tie-weights"}
	got := started(t, o).options
	if got.Dim != 24 || got.Dropout != 0.3 || got.BatchTokens != 0 || got.Tied {
		t.Errorf("the user's settings are lost: %+v", got)
	}
	if got.Arch != arch.Transformer || got.Layers != 3 || got.Optimizer != OptimizerMuon || got.Pieces != 8000 {
		t.Errorf("the preset's settings are lost: %+v", got)
	}
}

func TestASmallCorpusGetsAnLSTMThatIsFineTunedLaterWithoutFlags(t *testing.T) {
	o := smallPreset(t)
	o.Arch = ""
	named := countNotes(&o, "--preset auto chooses --arch lstm")
	run(t, o)
	if *named != 1 || testenv.Must(runfolder.Folder(o.Run).Load()).Header.Architecture != arch.LSTM {
		t.Errorf("no LSTM, or %d notes of it", *named)
	}
	if !started(t, tuning(t, o.Run)).fineTunes {
		t.Error("--init does not fine-tune it")
	}
	o = elsewhere(t, o)
	o.Heads = 2
	if got := started(t, o).options.Arch; got != arch.Transformer {
		t.Errorf("--heads gives --arch %q", got)
	}
}

func TestPresetsAreMentionedOnlyToWhoDescribesNoModel(t *testing.T) {
	for dim, want := range map[int]int{0: 1, 8: 0} {
		o := tuning(t, "")
		o.Dim = dim
		mentions := countNotes(&o, "--preset auto")
		started(t, o)
		if *mentions != want {
			t.Errorf("--dim %d: %d mentions", dim, *mentions)
		}
	}
}

func TestATransformerWithBothLossesAndAFactorResumesBitForBit(t *testing.T) {
	whole := smallPreset(t)
	whole.Tokenizer = "space"
	whole.Loss = LossBoth
	whole.PretrainEpochs = 1
	whole.Factors = []Factor{{Name: "length", Labels: corpustest.LengthLabels(t, whole.Source)}}
	run(t, whole)
	log := logOf(whole.Run)
	if log[2].TrainLoss >= log[1].TrainLoss {
		t.Errorf("it does not learn: %+v", log)
	}
	broken := elsewhere(t, whole)
	broken.Threads = 3
	interrupt(t, broken, log[1].Step-1)
	run(t, broken)
	for _, name := range []string{runfolder.LastFile, runfolder.BestFile} {
		if stored(t, broken.Run, name) != stored(t, whole.Run, name) {
			t.Errorf("%s differs", name)
		}
	}
}

func TestSteadyUpdateOfATransformerAllocatesNothing(t *testing.T) {
	for _, o := range []Options{smallPreset(t), tuning(t, importedT5)} {
		tr := started(t, o)
		batches := tr.corpus.Batches(tr.corpus.Train, tr.options.batchSize(), nil)
		allocations := testing.AllocsPerRun(2, func() {
			for _, pairs := range batches {
				if err := tr.update(pairs); err != nil {
					t.Fatal(err)
				}
			}
		})
		if allocations != 0 {
			t.Errorf("--init %q: %g allocations in an epoch", o.Init, allocations)
		}
	}
}

func TestAPresetLearnsTextWithoutSpacesAndSpellsAnyLine(t *testing.T) {
	o := smallPreset(t)
	o.Source = write(t, o.Source, strings.Repeat("The cat sleeps.\nThe dog eats.\n", 20))
	o.Target = write(t, o.Target, strings.Repeat("猫はいつも静かに寝ています。\r\n犬はいつも元気に食べています。\r\n", 20))
	o.Epochs = 30
	o.Rate = 0.03
	o.ValidBLEU = true
	run(t, o)
	log := logOf(o.Run)
	if chrF := *log[len(log)-1].ValidChrF; chrF < 99.9 {
		t.Errorf("chrF is %g", chrF)
	}
	model := testenv.Must(Load(o.Run))
	pieces := testenv.Must(codec.New(model.Text))
	const line = "Żółw  <unk> 🐢 ＡＢ e\u0301"
	if got := pieces.Text(model.Target.IDs(pieces.Target(line, 100).Tokens), model.Target); got != line {
		t.Errorf("got %q", got)
	}
}

func TestSchedulesFollowTheirFormulas(t *testing.T) {
	for kind, want := range map[string][]float64{
		SchedulePlateau:     {0.5, 1, 1, 1, 1, 1},
		ScheduleLinear:      {0.5, 1, 1, 0.75, 0.5, 0.25},
		ScheduleInverseSqrt: {0.5, 1, math.Sqrt(2.0 / 3), math.Sqrt(0.5), math.Sqrt(0.4), math.Sqrt(1.0 / 3)},
	} {
		tr := trainer{options: &Options{Epochs: 2, Recipe: Recipe{Schedule: kind, Warmup: 2}}, stepsPerEpoch: 3}
		tr.schedule.startPhase(1)
		for _, rate := range want {
			tr.schedule.Step++
			if got := tr.learningRate(); math.Abs(got-rate) > 1e-12 {
				t.Errorf("%s, step %d: got %g, want %g", kind, tr.schedule.Step, got, rate)
			}
		}
	}
}

func TestSettingsThatDoNotGoTogetherAreRefused(t *testing.T) {
	for want, change := range map[string]func(*Options){
		`--preset is "huge"`:            func(o *Options) { o.Preset = "huge" },
		"give --preset auto, or none":   func(o *Options) { o.Preset, o.Init = PresetTiny, importedT5 },
		`--arch is "rnn"`:               func(o *Options) { o.Arch = "rnn" },
		"need --arch transformer":       func(o *Options) { o.Heads = 2 },
		"multiple of --heads (3)":       func(o *Options) { o.Arch, o.Heads = arch.Transformer, 3 },
		"at least 300":                  func(o *Options) { o.Pieces = 10 },
		"leave out --bpe":               func(o *Options) { o.Pieces, o.BPE = 400, 10 },
		"need --init":                   func(o *Options) { o.Keep = 0.5 },
		"--no-fine-tuning needs --init": func(o *Options) { o.NoFineTuning = true },
		`--freeze is "all"`:             func(o *Options) { o.Freeze = "all" },
		"leaves nothing to learn":       func(o *Options) { o.Freeze = "encoder,decoder,embeddings" },
		"needs a --warmup":              func(o *Options) { o.Schedule = ScheduleInverseSqrt },
		`--optimizer is "sgd"`:          func(o *Options) { o.Optimizer = "sgd" },
		`--arch "transformer" (not "ls`: func(o *Options) { o.Arch, o.Init = archLSTM, importedT5 },
		"gone.onnx does not exist":      func(o *Options) { o.Init = "gone.onnx" },
	} {
		o := tuning(t, "")
		change(&o)
		testenv.ExpectError(t, Run(t.Context(), o), want)
	}
}

func TestARunThatCannotFitIsRefusedWithTheFlagToLower(t *testing.T) {
	defer func() { memoryLimit = machine.Memory }()
	limit := machine.Limit{Bytes: 6 << 30, Holder: "this test"}
	memoryLimit = func() machine.Limit { return limit }
	for name, layers := range map[string]int{archLSTM: 8, arch.Transformer: 4} {
		o := tuning(t, "")
		o.Model = Model{Arch: name, Dim: 2048, Layers: layers}
		testenv.ExpectError(t, Run(t.Context(), o),
			"this run needs about", "this test has 6.0 GiB; lower --dim, --layers")
	}
	o := tuning(t, "")
	o.Dim = 64
	limit.Bytes = 5 << 20
	testenv.ExpectError(t, Run(t.Context(), o), "lower --batch")
	o.Batch = 1
	o.Steps = 1
	run(t, o)
}
