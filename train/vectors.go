package train

import (
	"context"

	"nmtx/internal/kernel"
	"nmtx/internal/learner"
	"nmtx/internal/runfolder"
)

// learnedVectors is the value of runfolder.Settings.Vectors for vectors that follow from the data and the seed.
const learnedVectors = "learned"

func (o *Options) learnsVectors() bool { return o.Loss != LossEntropy && o.Vectors == "" }

// findVerbatimWords records in the header which words get no stand-in: a close word would be another name or number.
func (s *setup) findVerbatimWords() {
	switch {
	case s.stored != nil:
		s.header.VerbatimWords = s.stored.VerbatimWords
	case s.Loss == LossEntropy || s.EmbForm != FormNearest:
		s.header.VerbatimWords = nil
	case s.data.Tokens() == nil: // or else they came with the blocks' tokens
		s.header.VerbatimWords = s.data.VerbatimWords(s.model.Target.Size())
	}
}

// readVectors reads the user's word vectors if the loss needs them, and records in the header which vectors the
// run uses.
func (s *setup) readVectors(ctx context.Context) error {
	if s.Loss == LossEmbedding && s.Init == "" && s.PretrainEpochs == 0 {
		s.notef("warning: the paper found that %s emb fails from random weights; give %s or %s",
			name("Loss"), name("PretrainEpochs"), name("Init"))
	}
	switch {
	case s.learnsVectors():
		s.header.Settings.Vectors = learnedVectors
	case s.Loss != LossEntropy:
		vectors, coverage, err := learner.ReadVectors(ctx, s.Vectors, s.data.Target)
		if err != nil {
			return err
		}
		s.note(coverage)
		s.vectors, s.header.Settings.Vectors = vectors, learner.VectorsChecksum(vectors)
	case s.Vectors != "":
		s.notef("%s ent does not use %s", name("Loss"), name("Vectors"))
	}
	if s.stored != nil && s.stored.Settings.Vectors != s.header.Settings.Vectors {
		return s.folder.Refuse("holds a run made with other word vectors")
	}
	return nil
}

// learnVectors reads the word vectors that the run has stored, or learns and stores them: [target types, dim].
func (s *setup) learnVectors(ctx context.Context, isResumed bool) (kernel.Matrix, error) {
	source := learner.VectorSource{
		Corpus:     s.data.Corpus,
		Profiles:   s.EmbForm == FormNearest,
		EqualNorms: s.EmbForm == FormPaper,
		Seed:       s.Seed,
		Engine:     s.engine,
		Note:       s.note,
	}
	vectors := source.NewMatrix()
	if s.data.Tokens() != nil || isResumed && s.folder.Has(runfolder.VectorsFile) {
		return vectors, s.folder.ReadVectors(vectors)
	}
	if err := source.Learn(ctx, vectors); err != nil {
		return kernel.Matrix{}, err
	}
	return vectors, s.folder.WriteVectors(vectors)
}
