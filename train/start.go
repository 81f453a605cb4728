package train

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"nmtx/internal/corpus"
	"nmtx/internal/learner"
	"nmtx/internal/runfolder"
	"nmtx/train/internal/dataset"
	"nmtx/train/internal/ranks"
)

func (s *setup) newLearner() *learner.Learner {
	precision := "float32"
	if s.bf16 {
		precision = "bfloat16"
	}
	s.notef("model: %v, %d source and %d target words, %d weights; %s kernels, %s, threads %d",
		s.model.Network, len(s.header.SourceWords), len(s.header.TargetWords),
		s.architecture.Weights(s.header.Shape()), s.engine.Path(), precision, s.Threads)
	return learner.New(s.engine, s.model, learner.Options{
		BF16:            s.bf16,
		Dropout:         s.Dropout,
		WordDropout:     s.WordDropout,
		LabelSmoothing:  s.LabelSmoothing,
		EmbeddingWeight: s.EmbWeight,
		Clip:            s.Clip,
		WeightDecay:     s.WeightDecay,
		AverageDecay:    s.Average,
		Muon:            s.Optimizer == OptimizerMuon,
		Relative:        s.Optimizer == OptimizerRelative,
		KeepsStart:      s.Keep > 0,
		Starts:          s.starts,
	})
}

// start does the part of the setup that needs the folder's lock. It resumes any stored run, learns the word vectors
// and the lesson or reads them back, and writes any blocks. It returns a trainer that is ready for an update.
func (s *setup) start(ctx context.Context) (*trainer, error) {
	t := &trainer{Options: &s.Options, data: s.data, team: s.team, learner: s.newLearner()}
	t.addsSubject = slices.ContainsFunc(s.subjects().Factors(), func(f runfolder.Factor) bool {
		return !slices.Contains(s.inheritedFactors, f.Name)
	})
	t.schedule = &schedule{recipe: &s.Recipe}
	t.schedule.startPhase()
	t.checkpoints = &checkpoints{
		folder: s.folder, header: &s.header, model: s.model, learner: t.learner, team: s.team, schedule: t.schedule,
	}
	t.validator = validator{data: s.data, model: s.model, engine: s.engine, bf16: s.bf16}
	var startingWeights [][]float32
	if s.usesRegMean() {
		for _, p := range s.model.Network.Params() {
			startingWeights = append(startingWeights, slices.Clone(p.Data))
		}
	}
	if err := t.checkpoints.resume(); err != nil {
		return nil, err
	}
	if err := s.data.RemoveStaleIndex(); err != nil {
		return nil, err
	}
	isResumed := t.schedule.Step > 0
	if err := s.startTeam(ctx, t.learner, isResumed); err != nil {
		return nil, err
	}

	encoding := corpus.Encoding{Model: s.model, MaxTokens: maxTokens(&s.header), Seed: s.Seed, Threads: s.Threads}
	if s.subjects().Factors() != nil && s.data.Tokens() == nil {
		if err := s.teach(ctx, &encoding, isResumed); err != nil {
			return nil, err
		}
	}
	batching := dataset.Batching{
		Size:   s.batchSize(),
		Random: func(epoch int) *rand.Rand { return s.random(streamBatches | uint64(epoch)) },
	}
	if err := s.data.Finish(ctx, &s.header, encoding, batching); err != nil {
		return nil, err
	}
	if s.stored == nil && s.model.Shortlist != nil {
		s.extendShortlist()
	}
	if s.usesRegMean() {
		if err := s.prepareRegMean(ctx, t.learner, startingWeights); err != nil {
			return nil, err
		}
	}
	t.schedule.plan(s.data.PerEpoch(), s.data.InBlocks)
	return t, cmp.Or(s.folder.WriteLog(t.schedule.Log), s.folder.WriteConfig(s.recipeFile()))
}

// startTeam gives the learner any word vectors, and has the workers of an MPI job copy it.
func (s *setup) startTeam(ctx context.Context, l *learner.Learner, isResumed bool) (err error) {
	if s.learnsVectors() {
		if s.vectors, err = s.learnVectors(ctx, isResumed); err != nil {
			return err
		}
	}
	learner.ClearVectors(s.vectors, s.data.Target, s.header.VerbatimWords)
	if s.MPI {
		s.notef("MPI: %d ranks share the %d micro-batches of an update", s.team.Size(), s.Accumulate)
	}
	if s.Accumulate%s.team.Size() != 0 {
		s.notef("warning: some ranks will wait, since %s is no multiple of their number", name("Accumulate"))
	}
	form := learner.Form{Standardized: s.EmbForm != FormPaper, StandIns: s.EmbForm == FormNearest}
	s.team.Start(s.model, l, ranks.Setup{
		Header:      &s.header,
		TargetTypes: s.data.Target.Types,
		VectorDim:   s.vectors.Cols,
		Form:        form,
		Accumulates: s.Accumulate > 1,
	}, s.vectors)
	if s.vectors.Rows > 0 && !form.Standardized {
		if hubs := l.Hubs(s.data.Target); hubs != nil {
			s.notef("warning: the vectors of %q lie near all others, so a model that is unsure will write those; "+
				"%s unit or nearest has no such hubs", hubs, name("EmbForm"))
		}
	}
	return nil
}
