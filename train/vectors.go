package train

import (
	"context"
	"slices"

	"nmtx/internal/kernel"
	"nmtx/internal/learner"
	"nmtx/internal/runfolder"
)

// learnedVectors takes the place of the checksum of vectors that follow from the data and the seed.
const learnedVectors = "learned"

func (o *Options) learnsVectors() bool { return o.Loss != LossEntropy && o.Vectors == "" }

func (o *Options) form() learner.Form {
	return learner.Form{Standardized: o.EmbForm != FormPaper, StandIns: o.EmbForm == FormNearest}
}

// readVectors reads the user's word vectors if the loss needs them, and notes in the settings where vectors
// come from. It returns no rows if there is nothing to read.
func (t *trainer) readVectors(ctx context.Context) (kernel.Matrix, error) {
	o := t.options
	if o.Loss == LossEntropy {
		if o.Vectors != "" {
			o.Note("--loss ent does not use --vectors")
		}
		return kernel.Matrix{}, nil
	}
	if o.Loss == LossEmbedding && o.Init == "" && o.PretrainEpochs == 0 {
		o.Note("warning: the paper found that --loss emb fails from random weights; give --pretrain-epochs or --init")
	}
	if o.learnsVectors() {
		t.header.Settings.Vectors = learnedVectors
		return kernel.Matrix{}, nil
	}
	vectors, coverage, err := learner.ReadVectors(ctx, o.Vectors, t.corpus.Target)
	if err != nil {
		return kernel.Matrix{}, err
	}
	o.Note(coverage)
	t.header.Settings.Vectors = learner.VectorsChecksum(vectors)
	return vectors, nil
}

// learnVectors reads the word vectors that the locked run has learned before, or learns and keeps them.
func (t *trainer) learnVectors(ctx context.Context) (kernel.Matrix, error) {
	source := learner.VectorSource{
		Corpus:   t.corpus,
		Profiles: t.options.EmbForm == FormNearest,
		Even:     t.options.EmbForm == FormPaper,
		Seed:     t.options.Seed,
		Engine:   t.engine,
		Note:     t.options.Note,
	}
	vectors := source.NewMatrix()
	if t.index != nil || t.schedule.Step > 0 && t.folder.Has(runfolder.VectorsFile) {
		return vectors, t.folder.ReadVectors(vectors)
	}
	if err := source.Learn(ctx, vectors); err != nil {
		return kernel.Matrix{}, err
	}
	return vectors, t.folder.WriteVectors(vectors)
}

func (t *trainer) useVectors(vectors kernel.Matrix) {
	o := t.options
	if t.ranks != nil {
		t.ranks.vectors = vectors
		t.ranks.vectors.Data = slices.Clone(vectors.Data)
	}
	form := o.form()
	t.learner.UseVectors(vectors, t.corpus.Target, form)
	if form.Standardized {
		return
	}
	if hubs := t.learner.Hubs(t.corpus.Target); hubs != nil {
		o.notef("warning: the vectors of %q lie near all others, so a model that is unsure will write those; "+
			"--emb-form unit or nearest has no such hubs", hubs)
	}
}
