package train

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"

	"nmtx/graph"
	"nmtx/internal/kernel"
	"nmtx/internal/store/tensorfile"
	"nmtx/models/vocab"
)

// inherit loads Init, if there is one, and takes its model's settings.
func inherit(o *Options) (*Checkpoint, error) {
	if o.Init == "" {
		return nil, nil
	}
	init, err := Load(o.Init)
	if err != nil {
		return nil, fmt.Errorf("--init: %w", err)
	}
	o.Model = o.or(init.settings.Model)
	if found := differences(init.settings.Model, o.Model); found != nil {
		return nil, fmt.Errorf("--init: %s was made with %s; leave that out to inherit it", init.Path, strings.Join(found, ", "))
	}
	return init, nil
}

// newTrainer reads the input and builds the model at step 0. It touches no file of the run.
// The caller closes its engine.
func newTrainer(ctx context.Context, o *Options) (_ *trainer, err error) {
	init, err := inherit(o)
	if err != nil {
		return nil, err
	}
	if err := o.complete(); err != nil {
		return nil, err
	}
	engine, err := kernel.New(os.Getenv(kernel.PathVariable), o.Threads)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			engine.Close()
		}
	}()
	t := &trainer{options: o, folder: folder(o.Run), engine: engine, criterion: criterion{engine: engine, weight: float32(o.EmbWeight)}}
	if t.corpus, err = readCorpus(ctx, o); err != nil {
		return nil, err
	}
	t.header = header{Architecture: architecture, Settings: settings{Model: o.Model, Recipe: o.Recipe, Data: t.corpus.fingerprint}}
	t.Schedule.startPhase(o.Rate)
	if err := t.buildModel(ctx, init); err != nil {
		return nil, err
	}
	if err := t.buildLoss(ctx); err != nil {
		return nil, err
	}
	bf16 := o.Precision == "bf16" && engine.HasBF16()
	precision := "float32"
	if bf16 {
		precision = "bfloat16"
	} else if o.Precision == "bf16" {
		o.notef("the %s kernels have no bfloat16 products, which need a CPU with AVX512_BF16: using float32", engine.Path())
	}
	o.notef("model: dim %d, layers %d, %d source and %d target words, %d weights; %s kernels, %s, threads %d",
		o.Dim, o.Layers, len(t.SourceWords), len(t.TargetWords), t.shape().Weights(), engine.Path(), precision, o.Threads)
	t.tape = graph.NewTape(engine, bf16)
	t.adam = newAdam(engine, t.tape, t.model.Network.Params())
	if o.Average > 0 {
		t.average = newAverage(engine, t.model.Network.Params())
	}
	t.criterion.ones = slices.Repeat([]float32{1}, t.model.Target.Size())
	t.perEpoch = len(t.corpus.batches(t.corpus.train, &o.Recipe, nil))
	return t, nil
}

func (t *trainer) buildModel(ctx context.Context, init *Checkpoint) (err error) {
	c, o := t.corpus, t.options
	if o.BPE > 0 {
		if init != nil {
			t.Merges = init.Text.Merges
		} else if t.Merges, err = c.learnMerges(ctx, o.BPE); err != nil {
			return err
		}
		if err := c.segment(t.Merges, o); err != nil {
			return err
		}
	}
	if err := t.chooseLabels(init); err != nil {
		return err
	}
	if init != nil {
		init.Text.MaxLength = o.MaxLength
		t.SourceWords, t.TargetWords, t.Settings.Init = init.Source.Words(), init.Target.Words(), init.checksum
		t.model = init.Translator
	} else {
		source, target := c.source.byFrequency(c.train), c.target.byFrequency(c.train)
		t.SourceWords, t.TargetWords = source[:min(len(source), o.SourceVocab)], target[:min(len(target), o.TargetVocab)]
		if weights := t.shape().Weights(); weights > maxWeights {
			return fmt.Errorf("this model has %d weights, and an ONNX file holds %d; lower --dim, --layers or the vocabularies", weights, maxWeights)
		}
		t.model = t.translator()
		random := rand.New(rand.NewPCG(o.Seed, streamWeights))
		for _, p := range t.model.Network.Params() {
			for i := range p.Data {
				p.Data[i] = 0.2 * (random.Float32() - 0.5)
			}
		}
	}
	c.source.renumber(t.model.Source)
	c.target.renumber(t.model.Target)
	o.notef("outside the vocabularies: %.1f%% of the source tokens and %.1f%% of the target tokens",
		c.source.unknownPercent(t.model.Source), c.target.unknownPercent(t.model.Target))
	return nil
}

func (s *side) unknownPercent(v *vocab.Vocab) float64 {
	unknown := 0
	for _, id := range s.tokens {
		if int(id) >= v.Size() {
			unknown++
		}
	}
	return 100 * float64(unknown) / float64(len(s.tokens))
}

func (t *trainer) buildLoss(ctx context.Context) error {
	o := t.options
	if o.Loss == LossEntropy {
		if o.Vectors != "" {
			o.Note("--loss ent does not use --vectors")
		}
		return nil
	}
	if o.Loss == LossEmbedding && o.Init == "" && o.PretrainEpochs == 0 {
		o.Note("warning: the paper found that --loss emb fails from random weights; give --pretrain-epochs or --init")
	}
	if o.Vectors == "" {
		t.Settings.Vectors = learnedVectors
		return nil
	}
	vectors, err := readVectors(ctx, o, &t.corpus.target)
	if err != nil {
		return err
	}
	t.Settings.Vectors = vectorsChecksum(vectors)
	t.useVectors(vectors)
	return nil
}

func (t *trainer) useVectors(vectors kernel.Matrix) {
	t.space = newSpace(t.engine, vectors, t.corpus.target.spellings(), t.model.Target.Size(), t.options.EmbForm)
}

// resume takes up the run in the locked folder, if there is one.
func (t *trainer) resume() error {
	path := t.folder.first(lastFile, bestFile, pretrainedFile)
	if path == "" {
		return t.folder.checkUnused()
	}
	var refusal error
	err := readCheckpoint(path, func(h *header, f *tensorfile.File) error {
		found := differences(h.Settings, t.Settings)
		if h.Settings.effective() == t.Settings.effective() {
			found = nil
		}
		switch {
		case found != nil:
			refusal = fmt.Errorf("%s holds a run made with %s; choose another --run, or remove that folder", t.folder, strings.Join(found, ", "))
		case path == t.folder.path(lastFile):
			t.Schedule = h.Schedule
			return f.Read(t.resumable()...)
		case len(h.Schedule.Log) > 1:
			// With one line, the run was killed between its first two saves, and starts again.
			refusal = fmt.Errorf("%s cannot resume without %s; to go on from its best weights, give --init %[1]s and another --run", t.folder, lastFile)
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("%w; to go on from the best weights, give --init %s and another --run", err, t.folder)
	}
	return refusal
}
