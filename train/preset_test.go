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

func TestASmallCorpusGetsAnLSTMThatIsFineTunedLaterWithoutFlags(t *testing.T) {
	o := smallPreset(t)
	o.Arch = ""
	named := countNotes(&o, "Arch lstm")
	run(t, o)
	if *named != 1 || testenv.Must(runfolder.Folder(o.Run).Load()).Header.Architecture != arch.LSTM {
		t.Errorf("no LSTM, or %d notes of it", *named)
	}
	if !started(t, tuning(t, o.Run)).fineTunes() {
		t.Error("Init does not fine-tune it")
	}
	o = elsewhere(t, o)
	o.Heads = 2
	if got := started(t, o).Arch; got != arch.Transformer {
		t.Errorf("Heads gives Arch %q", got)
	}
}

func TestATransformerWithBothLossesAndAFactorResumesBitForBit(t *testing.T) {
	whole := smallPreset(t)
	whole.Tokenizer = "space"
	whole.Pieces = 400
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
		batches := tr.data.Batches(tr.data.Train, tr.batchSize(), nil)
		allocations := testing.AllocsPerRun(2, func() {
			for _, pairs := range batches {
				if err := tr.updateOn(pairs); err != nil {
					t.Fatal(err)
				}
			}
		})
		if allocations != 0 {
			t.Errorf("Init %q: %g allocations in an epoch", o.Init, allocations)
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
		s := schedule{recipe: &Recipe{Epochs: 2, Rate: 1, Schedule: kind, Warmup: 2}, perEpoch: 3}
		s.startPhase()
		for _, rate := range want {
			s.Step++
			if got := s.learningRate(); math.Abs(got-rate) > 1e-12 {
				t.Errorf("%s, step %d: got %g, want %g", kind, s.Step, got, rate)
			}
		}
	}
}

func TestSettingsThatDoNotGoTogetherAreRefused(t *testing.T) {
	for want, change := range map[string]func(*Options){
		`Preset is "huge"`:            func(o *Options) { o.Preset = "huge" },
		"give auto, or no preset":     func(o *Options) { o.Preset, o.Init = PresetTiny, importedT5 },
		`Arch is "rnn"`:               func(o *Options) { o.Arch = "rnn" },
		"need Arch transformer":       func(o *Options) { o.Heads = 2 },
		"multiple of Heads (3)":       func(o *Options) { o.Arch, o.Heads = arch.Transformer, 3 },
		"at least 300":                func(o *Options) { o.Pieces = 10 },
		"leave out BPE":               func(o *Options) { o.Pieces, o.BPE = 400, 10 },
		"need Init":                   func(o *Options) { o.Keep = 0.5 },
		`Freeze is "all"`:             func(o *Options) { o.Freeze = "all" },
		"leaves nothing to learn":     func(o *Options) { o.Freeze = "encoder,decoder,embeddings" },
		"needs a Warmup":              func(o *Options) { o.Schedule = ScheduleInverseSqrt },
		`Optimizer is "sgd"`:          func(o *Options) { o.Optimizer = "sgd" },
		`Arch "transformer" (not "ls`: func(o *Options) { o.Arch, o.Init = archLSTM, importedT5 },
		"gone.onnx does not exist":    func(o *Options) { o.Init = "gone.onnx" },
	} {
		o := tuning(t, "")
		o.Preset = PresetPaper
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
		o.Preset = PresetPaper
		o.Model = Model{Arch: name, Dim: 2048, Layers: layers}
		o.Steps = 1
		testenv.ExpectError(t, Run(t.Context(), o),
			"this run needs about", "this test has 6.0 GiB; lower Dim, Layers")
	}
	o := tuning(t, "")
	o.Preset = PresetPaper
	o.Dim = 64
	limit.Bytes = 5 << 20
	testenv.ExpectError(t, Run(t.Context(), o), "lower Batch")
	o.Batch = 1
	o.Steps = 1
	run(t, o)
}

func TestANewModelTakesTheLanguagesThatItsCorpusIsIn(t *testing.T) {
	o := smallPreset(t)
	const german = "Der Ausschuss hat seinen Bericht über die neue Schule noch nicht vorgelegt.\n"
	write(t, o.Source, strings.Repeat(german, 60))
	write(t, o.Target, strings.Repeat("The committee has not yet published its report on the new school.\n", 60))
	wrong := countNotes(&o, "warning: in ")
	if got := mustSetUp(t, o); got.SourceLang != "de" || got.TargetLang != "en" || *wrong > 0 {
		t.Errorf("got %s to %s, and %d warnings", got.SourceLang, got.TargetLang, *wrong)
	}
	o.SourceLang = "nl"
	if got := mustSetUp(t, o); got.SourceLang != "nl" || *wrong != 1 {
		t.Errorf("got %s, and %d warnings", got.SourceLang, *wrong)
	}
}
