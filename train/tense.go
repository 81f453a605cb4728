package train

import (
	"context"

	"nmtx/internal/corpus"
	"nmtx/internal/runfolder"
	"nmtx/internal/tense/teach"
	"nmtx/models/tense"
)

// labelTenses adds the tense factor to the pairs in memory. For a corpus in blocks, it also has e label the pairs
// outside the sample.
func (s *setup) labelTenses(ctx context.Context, e *corpus.Encoding, isResumed bool) error {
	policy, _ := teach.FindPolicy(s.TenseLabels) // check has found it
	lesson, err := s.tenseLesson(ctx, policy, isResumed)
	if err != nil {
		return err
	}
	lesson.Apply(s.data.Corpus, s.model)
	if !s.data.InBlocks {
		return nil
	}
	stored, err := s.folder.ReadTenseModel()
	if err != nil {
		return err
	}
	predictor, err := tense.Load(stored)
	if err != nil {
		return err
	}
	teacher, err := teach.NewTeacher(s.model, predictor, policy)
	if err == nil {
		e.Tense = teacher.Teach
	}
	return err
}

// tenseLesson reads the tense labels that a resumed run has stored. Otherwise it learns a tense model and the
// labels, and stores both.
func (s *setup) tenseLesson(ctx context.Context, policy teach.Policy, isResumed bool) (teach.Lesson, error) {
	if isResumed && s.folder.Has(runfolder.TenseModelFile) && s.folder.Has(runfolder.TenseLabelsFile) {
		stored, err := s.folder.ReadTenseLabels(len(s.data.SourceWords.IDs), s.model)
		return teach.Lesson(stored), err
	}
	o := teach.Options{Policy: policy, Random: s.random(streamTenses), Threads: s.Threads, Note: s.note}
	predictor, lesson, err := teach.Learn(ctx, s.data.Corpus, s.model, o)
	if err != nil {
		return teach.Lesson{}, err
	}
	if err := s.folder.WriteTenseModel(predictor.Bytes()); err != nil {
		return teach.Lesson{}, err
	}
	return lesson, s.folder.WriteTenseLabels(runfolder.TenseLabels(lesson))
}
