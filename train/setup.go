package train

import (
	"context"
	"fmt"
	"os"

	"nmtx/internal/arch"
	"nmtx/internal/corpus"
	"nmtx/internal/corpus/clean"
	"nmtx/internal/kernel"
	"nmtx/internal/learner"
	"nmtx/internal/store/runfolder"
)

// newTrainer checks the options, reads the input and builds the model at step 0. It writes no file of the run.
// The caller closes its engine.
func newTrainer(ctx context.Context, o *Options) (*trainer, error) {
	t := &trainer{options: o, folder: runfolder.Folder(o.Run)}
	init, err := t.inherit()
	if err != nil {
		return nil, err
	}
	// A preset depends on the corpus, so the options are settled twice: to check and read them, and for good.
	given := *o
	if err := t.settle(given, init); err != nil {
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
	settings := runfolder.Settings{Model: arch.Settings(o.Model), Recipe: o.stored()}
	if o.Schedule == ScheduleLinear {
		settings.Epochs = o.Epochs
	}
	if t.corpus != nil {
		settings.Data = t.corpus.Checksum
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
	if err := t.readCorpus(ctx); err != nil {
		return err
	}
	if err := t.settle(given, init); err != nil {
		return err
	}
	t.describePreset(given)
	t.choosePrecision()
	if err := t.cutSubwords(ctx); err != nil {
		return err
	}
	var err error
	if init != nil {
		err = t.adoptModel(init)
	} else {
		err = t.newModel()
	}
	if err != nil {
		return err
	}
	t.corpus.Number(t.model)
	t.options.notef("outside the vocabularies: %.1f%% of the source tokens and %.1f%% of the target tokens",
		t.corpus.Source.UnknownPercent(t.model.Source), t.corpus.Target.UnknownPercent(t.model.Target))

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

func (t *trainer) readCorpus(ctx context.Context) error {
	o := t.options
	input := corpus.Options{
		Train:    corpus.Files{Source: o.Source, Target: o.Target, Table: o.Corpus},
		Valid:    corpus.Files{Source: o.ValidSource, Target: o.ValidTarget, Table: o.ValidCorpus},
		Table:    corpus.Table(o.Table),
		Encoding: o.Encoding,
		Text:     t.header.Settings.Text(o.MaxLength, nil),
		Pieces:   t.usesPieces(),
		Note:     o.Note,
	}
	input.KeepLines = input.Pieces || t.fineTunes
	if o.Corpus != "" || o.ValidCorpus != "" {
		input.Resumed = t.storedHeader().Settings.Data
	}
	for _, f := range o.Factors {
		input.FactorNames = append(input.FactorNames, f.Name)
		input.Train.Labels = append(input.Train.Labels, f.Labels)
		input.Valid.Labels = append(input.Valid.Labels, f.ValidLabels)
	}
	c, err := corpus.Read(ctx, input)
	if err != nil {
		return err
	}
	for _, warning := range clean.Warnings(c, input.Text.SourceLang, input.Text.TargetLang) {
		o.notef("warning: %s", warning)
	}
	t.corpus = c
	return nil
}

// newModel chooses the vocabularies, and builds a network with random weights.
func (t *trainer) newModel() error {
	h := &t.header
	factors, err := t.chooseLabels()
	if err != nil {
		return err
	}
	h.Factors = factors
	if !t.usesPieces() {
		h.SourceWords, h.TargetWords = t.corpus.Vocabularies(t.options.SourceVocab, t.options.TargetVocab)
	}
	if err := t.checkSize(); err != nil {
		return err
	}
	network := t.architecture.New(h.Shape())
	t.architecture.Initialize(network, t.random(streamWeights))
	t.model = h.Translator(network)
	return nil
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

// finishData learns the word vectors and the tense labels. That takes long and is kept in the run folder,
// so it comes after locking and resuming.
func (t *trainer) finishData(ctx context.Context) error {
	if t.header.Settings.Vectors == learnedVectors {
		vectors, err := t.learnVectors(ctx)
		if err != nil {
			return err
		}
		t.useVectors(vectors)
	}
	if t.options.Tense {
		lesson, err := t.tenseLesson(ctx)
		if err != nil {
			return err
		}
		lesson.Apply(t.corpus, t.model)
	}
	t.corpus.AttachLabels(t.model)
	t.stepsPerEpoch = len(t.corpus.Batches(t.corpus.Train, t.options.batchSize(), nil))
	return nil
}
