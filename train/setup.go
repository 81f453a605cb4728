package train

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"nmtx/internal/arch"
	"nmtx/internal/corpus"
	"nmtx/internal/corpus/clean"
	"nmtx/internal/kernel"
	"nmtx/internal/learner"
	"nmtx/internal/store/runfolder"
	"nmtx/internal/text/codec"
)

// newTrainer checks the options, reads the input and builds the model at step 0. It touches no file of the run.
// The caller closes its engine.
func newTrainer(ctx context.Context, o *Options) (*trainer, error) {
	init, err := inherit(o)
	if err != nil {
		return nil, err
	}
	o.complete()
	if err := o.checkPaths(); err != nil {
		return nil, err
	}
	t := &trainer{options: o, folder: runfolder.Folder(o.Run), header: newHeader(o, init)}
	t.architecture, err = arch.Find(t.header.Architecture, t.header.Shape())
	if err != nil {
		return nil, err
	}
	if err := o.check(); err != nil {
		return nil, err
	}
	t.schedule.startPhase(o.Rate)
	t.engine, err = kernel.New(os.Getenv(kernel.PathVariable), o.Threads)
	if err != nil {
		return nil, err
	}
	if err := t.build(ctx, init); err != nil {
		t.engine.Close()
		return nil, err
	}
	return t, nil
}

// inherit loads Init and takes its model's settings. It returns nil if there is no Init.
func inherit(o *Options) (*runfolder.Checkpoint, error) {
	if o.Init == "" {
		return nil, nil
	}
	init, err := runfolder.Folder(o.Init).Load()
	if err != nil {
		return nil, fmt.Errorf("--init: %w", err)
	}
	if init.Header.Architecture != arch.LSTM {
		return nil, fmt.Errorf("--init: %s holds a Transformer, and nmtx train cannot fine-tune one", o.Init)
	}
	inherited := init.Header.Settings.Model
	o.Model = o.or(inherited)
	if found := runfolder.Differences(inherited, arch.Settings(o.Model)); found != nil {
		return nil, fmt.Errorf("--init: %s was made with %s; leave that out to inherit it",
			init.Path, strings.Join(found, ", "))
	}
	return init, nil
}

// newHeader describes the run as far as is known before its corpus is read. init may be nil.
func newHeader(o *Options, init *runfolder.Checkpoint) runfolder.Header {
	h := runfolder.Header{Architecture: arch.LSTM}
	settings := runfolder.Settings{Model: arch.Settings(o.Model), Recipe: runfolder.Recipe(o.Recipe)}
	if init != nil {
		h = *init.Header // for its architecture, vocabularies, merges and factors
		settings.Init = init.Checksum
	}
	h.Settings = settings
	return h
}

// build takes the corpus from its files to the model's ids, and makes the model and its learner.
func (t *trainer) build(ctx context.Context, init *runfolder.Checkpoint) error {
	if err := t.readCorpus(ctx); err != nil {
		return err
	}
	if t.options.BPE > 0 {
		if err := t.cutSubwords(ctx); err != nil {
			return err
		}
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
		Note:     o.Note,
	}
	if o.Corpus != "" || o.ValidCorpus != "" {
		input.Resumed = t.storedData()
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
	t.header.Settings.Data = c.Checksum
	return nil
}

// cutSubwords learns the merges unless they are inherited, and drops the pairs that they make far too long.
func (t *trainer) cutSubwords(ctx context.Context) error {
	o, c := t.options, t.corpus
	if o.Init == "" {
		merges, err := c.LearnMerges(ctx, o.BPE)
		if err != nil {
			return err
		}
		t.header.Merges = merges
	}
	maxTokens := codec.PiecesPerWord * o.MaxLength
	dropped := c.Segment(t.header.Merges, maxTokens)
	o.notef("subwords: %d merges; dropped %d pairs over %d subwords", len(t.header.Merges), dropped, maxTokens)
	if len(c.Train) == 0 || len(c.Valid) == 0 {
		return errors.New("no training or no validation pair is left; raise --bpe or --max-length")
	}
	return nil
}

// adoptModel goes on with the network of Init.
func (t *trainer) adoptModel(init *runfolder.Checkpoint) error {
	if err := t.options.checkSameFactors(init); err != nil {
		return err
	}
	t.model = init.Model
	t.model.Text.MaxLength = t.options.MaxLength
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
	h.SourceWords, h.TargetWords = t.corpus.Vocabularies(t.options.SourceVocab, t.options.TargetVocab)
	if weights := t.architecture.Weights(h.Shape()); weights > arch.MaxWeights {
		return fmt.Errorf("this model has %d weights, and an ONNX file holds %d; "+
			"lower --dim, --layers or the vocabularies", weights, arch.MaxWeights)
	}
	network := t.architecture.New(h.Shape())
	t.architecture.Initialize(network, t.random(streamWeights))
	t.model = h.Translator(network)
	return nil
}

func (t *trainer) newLearner() {
	o, h := t.options, &t.header
	bf16 := o.Precision == "bf16" && t.engine.HasBF16()
	precision := "float32"
	if bf16 {
		precision = "bfloat16"
	} else if o.Precision == "bf16" {
		o.notef("the %s kernels have no bfloat16 products, which need a CPU with AVX512_BF16: using float32",
			t.engine.Path())
	}
	o.notef("model: dim %d, layers %d, %d source and %d target words, %d weights; %s kernels, %s, threads %d",
		o.Dim, o.Layers, len(h.SourceWords), len(h.TargetWords), t.architecture.Weights(h.Shape()),
		t.engine.Path(), precision, o.Threads)
	t.learner = learner.New(t.engine, t.model, learner.Options{
		BF16:            bf16,
		Dropout:         o.Dropout,
		LabelSmoothing:  o.LabelSmoothing,
		EmbeddingWeight: o.EmbWeight,
		Clip:            o.Clip,
		WeightDecay:     o.WeightDecay,
		AverageDecay:    o.Average,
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
