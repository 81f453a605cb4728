package train

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"nmtx/internal/kernel"
	"nmtx/internal/learner"
	"nmtx/internal/runfolder"
	"nmtx/models/arch"
)

// newTrainer checks the options, reads the input and builds the model at step 0. It writes no file of the run.
// The caller closes it.
func newTrainer(ctx context.Context, o *Options, ranks *ranks) (*trainer, error) {
	t := &trainer{options: o, folder: runfolder.Folder(o.Run), ranks: ranks}
	t.stored = t.storedHeader()
	if t.stored.Settings.Data != "" {
		o.Accumulate = cmp.Or(o.Accumulate, t.stored.Settings.Accumulate)
	} else if ranks != nil {
		o.Accumulate = cmp.Or(o.Accumulate, ranks.size())
	}
	init, err := t.inherit()
	if err != nil {
		return nil, err
	}
	// A preset depends on the corpus, so the options are settled twice: to check and read them, and for good.
	given := *o
	if err := t.settle(given, init); err != nil {
		return nil, err
	}
	if err := t.chooseStorage(); err != nil {
		return nil, err
	}
	t.engine, err = kernel.New(os.Getenv(kernel.PathVariable), o.Threads)
	if err != nil {
		return nil, err
	}
	if err := t.build(ctx, given, init); err != nil {
		t.engine.Close()
		return nil, err
	}
	return t, nil
}

// settle completes and checks the given options by what is known so far, and describes the run in its header.
// init may be nil.
func (t *trainer) settle(given Options, init *runfolder.Checkpoint) error {
	o, h := t.options, &t.header
	*o = given
	if err := t.applyPreset(init); err != nil {
		return err
	}
	o.complete()
	if err := o.checkPaths(); err != nil {
		return err
	}
	settings := runfolder.Settings{
		Model:   arch.Settings(o.Model),
		Recipe:  o.stored(),
		Data:    t.data,
		Blocks:  t.inBlocks,
		Weights: o.storedWeights(),
	}
	if o.Schedule == ScheduleLinear {
		settings.Epochs = o.Epochs
	}
	err := settings.CheckLimits()
	if init != nil {
		*h = *init.Header // for its architecture, vocabularies, subwords and factors
		settings.Init = init.Checksum
	} else if err == nil {
		h.Architecture, h.Details, err = arch.Choose(settings.Model)
	}
	if err != nil {
		return err
	}
	h.Settings = settings
	t.architecture, err = arch.Find(h.Architecture, h.Shape())
	if err != nil {
		return err
	}
	t.schedule.startPhase(o.Rate)
	return o.check()
}

// build takes the corpus from its files to the model's ids, and makes the model and its learner.
func (t *trainer) build(ctx context.Context, given Options, init *runfolder.Checkpoint) error {
	if err := t.readCorpus(ctx, given, init); err != nil {
		return err
	}
	if err := t.settle(given, init); err != nil {
		return err
	}
	t.describePreset(given)
	t.choosePrecision()
	if err := t.chooseTokens(ctx, init); err != nil {
		return err
	}
	if err := t.checkSize(); err != nil {
		return err
	}
	if init == nil {
		t.newModel()
	} else if err := t.adoptModel(init); err != nil {
		return err
	}
	if t.index == nil {
		t.corpus.Number(t.model)
		t.options.notef("outside the vocabularies: %.1f%% of the source tokens and %.1f%% of the target tokens",
			t.corpus.Source.UnknownPercent(t.model.Source), t.corpus.Target.UnknownPercent(t.model.Target))
	}

	vectors, err := t.readVectors(ctx)
	if err != nil {
		return err
	}
	t.newLearner()
	if vectors.Rows > 0 {
		t.useVectors(vectors)
	}
	return nil
}

// chooseTokens gives the header its subwords, vocabularies and factors. init may be nil.
func (t *trainer) chooseTokens(ctx context.Context, init *runfolder.Checkpoint) (err error) {
	h := &t.header
	if t.index != nil {
		h.TakeTokens(&t.index.Header)
		return nil
	}
	if err := t.cutSubwords(ctx); err != nil {
		return err
	}
	if init != nil {
		return t.growTokens(init)
	}
	if !t.usesPieces() {
		h.SourceWords, h.TargetWords = t.corpus.Vocabularies(t.options.SourceVocab, t.options.TargetVocab)
	}
	h.Factors, err = t.chooseLabels()
	return err
}

// newModel builds a network with random weights.
func (t *trainer) newModel() {
	network := t.architecture.New(t.header.Shape())
	t.architecture.Initialize(network, t.random(streamWeights))
	for _, p := range network.Params() {
		// A label's random embedding would be as large as the word's that it is added to, and so blur that.
		if arch.IsFactorTable(p.Name) && !t.options.RandomFactors {
			clear(p.Data)
		}
	}
	t.model = t.header.Translator(network)
}

// choosePrecision takes bfloat16 if it is asked for and faster, or if the user has also named the kernels.
func (t *trainer) choosePrecision() {
	o, e := t.options, t.engine
	switch {
	case o.Precision != "bf16":
	case !e.HasBF16():
		o.notef("the %s kernels have no bfloat16 products, which need a CPU with AVX512_BF16: using float32", e.Path())
	case !e.BF16IsFaster() && os.Getenv(kernel.PathVariable) == "":
		o.notef("on this CPU, the %s kernels are slower in bfloat16: using float32", e.Path())
	default:
		t.bf16 = true
	}
}

func (t *trainer) newLearner() {
	o, h := t.options, &t.header
	precision := "float32"
	if t.bf16 {
		precision = "bfloat16"
	}
	sizes := fmt.Sprintf("dim %d, layers %d", o.Dim, o.Layers)
	if h.Architecture != arch.LSTM {
		sizes = t.model.Network.String()
	}
	o.notef("model: %s, %d source and %d target words, %d weights; %s kernels, %s, threads %d",
		sizes, len(h.SourceWords), len(h.TargetWords), t.architecture.Weights(h.Shape()),
		t.engine.Path(), precision, o.Threads)
	t.learner = learner.New(t.engine, t.model, learner.Options{
		BF16:            t.bf16,
		Dropout:         o.Dropout,
		WordDropout:     o.WordDropout,
		LabelSmoothing:  o.LabelSmoothing,
		EmbeddingWeight: o.EmbWeight,
		Clip:            o.Clip,
		WeightDecay:     o.WeightDecay,
		AverageDecay:    o.Average,
		Muon:            o.Optimizer == OptimizerMuon,
		Relative:        o.Optimizer == OptimizerRelative,
		Keep:            o.Keep,
		Starts:          t.starts,
	})
}

// finishData learns the word vectors and the tense labels, and writes any blocks. That takes long and is kept
// in the run folder, so it comes after locking and resuming.
func (t *trainer) finishData(ctx context.Context) error {
	if t.survey != nil {
		if err := t.folder.RemoveBlockIndex(); err != nil {
			return err
		}
	}
	if t.options.learnsVectors() {
		vectors, err := t.learnVectors(ctx)
		if err != nil {
			return err
		}
		t.useVectors(vectors)
	}
	if t.index == nil {
		if err := t.finishPairs(ctx); err != nil {
			return err
		}
	}
	if !t.inBlocks {
		t.batches = t.holdBatches()
	} else if err := t.mixBlocks(); err != nil {
		return err
	}
	t.updater.packing = t.corpus.Packing()
	microBatches := t.options.microBatches()
	t.stepsPerEpoch = (t.batches.PerEpoch() + microBatches - 1) / microBatches
	return nil
}

// finishPairs takes the pairs that were read from words and labels to the ids that the model reads.
func (t *trainer) finishPairs(ctx context.Context) error {
	if t.options.Tense {
		lesson, err := t.tenseLesson(ctx)
		if err != nil {
			return err
		}
		lesson.Apply(t.corpus, t.model)
	}
	t.corpus.AttachLabels(t.model)
	if t.inBlocks {
		return t.writeBlocks(ctx)
	}
	return nil
}
