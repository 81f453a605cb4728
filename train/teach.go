package train

import (
	"context"

	"nmtx/internal/corpus"
	"nmtx/internal/runfolder"
	"nmtx/internal/teach"
	"nmtx/models/tense"
)

// subjects returns what resolved options ask package teach for.
func (o *Options) subjects() teach.Subjects {
	return teach.Subjects{TenseLabels: o.TenseLabels, Formality: o.Formality}
}

// teach adds the factors of the subjects, and the recast copies, to the pairs in memory. For a corpus in blocks,
// it also has e do so for the pairs outside the sample.
func (s *setup) teach(ctx context.Context, e *corpus.Encoding, isResumed bool) error {
	lesson, err := s.lesson(ctx, isResumed)
	if err != nil {
		return err
	}
	teach.Apply(lesson, s.data.Corpus, s.model)
	if !s.data.InBlocks {
		return nil
	}
	var predictor *tense.Model
	if s.Tense {
		stored, err := s.folder.ReadTenseModel()
		if err != nil {
			return err
		}
		if predictor, err = tense.Load(stored); err != nil {
			return err
		}
	}
	teacher, err := teach.NewTeacher(s.model, s.subjects(), predictor, lesson.Repeats)
	if err == nil {
		e.Teach = teacher.Teach
	}
	return err
}

// lesson reads the lesson that a resumed run has stored. Otherwise it works out the lesson and any tense model,
// and stores both.
func (s *setup) lesson(ctx context.Context, isResumed bool) (runfolder.Lesson, error) {
	if isResumed && s.folder.HasLesson() && (!s.Tense || s.folder.Has(runfolder.TenseModelFile)) {
		return s.folder.ReadLesson(s.data.Corpus, s.model.Target, s.model.Factors[len(s.Factors):])
	}
	o := teach.Options{
		Subjects: s.subjects(), Known: s.inheritedFactors,
		Random: s.random(streamLesson), Threads: s.Threads, Note: s.note, Spell: s.Spell,
	}
	if s.data.InBlocks {
		o.Pairs = s.data.Pairs
	}
	predictor, lesson, err := teach.Learn(ctx, s.data.Corpus, s.model, o)
	if err == nil && predictor != nil {
		err = s.folder.WriteTenseModel(predictor.Bytes())
	}
	if err != nil {
		return runfolder.Lesson{}, err
	}
	return lesson, s.folder.WriteLesson(lesson)
}
