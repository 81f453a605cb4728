package train

import (
	"context"

	"nmtx/internal/runfolder"
	"nmtx/internal/tense/teach"
	"nmtx/models/tense"
)

// What the verb phrases of the training pairs are labelled with, as values of Options.TenseLabels.
const (
	// TenseOracle is the tense of the aligned French phrase.
	TenseOracle = "oracle"
	// TensePredicted is a cross-validated prediction.
	TensePredicted = "predicted"
	// TenseMixed draws one of those, or no label, for each phrase, and rewrites some pairs in another past tense.
	TenseMixed = "mixed"
)

func (o *Options) checkTense() error {
	if !o.Tense {
		return require(o.TenseLabels == "", "--tense-labels needs --tense")
	}
	if _, err := teach.FindPolicy(o.TenseLabels); err != nil {
		return err
	}
	return teach.CheckLanguages(o.SourceLang, o.TargetLang)
}

// tenseLesson reads what the locked run has learned about the tenses of its corpus, or learns and keeps it.
func (t *trainer) tenseLesson(ctx context.Context) (teach.Lesson, error) {
	if t.schedule.Step > 0 && t.folder.Has(runfolder.TenseModelFile) && t.folder.Has(runfolder.TenseLabelsFile) {
		stored, err := t.folder.ReadTenseLabels(len(t.corpus.SourceWords.IDs), t.model)
		return teach.Lesson(stored), err
	}
	o := t.options
	policy, err := teach.FindPolicy(o.TenseLabels)
	if err != nil {
		return teach.Lesson{}, err
	}
	predictor, lesson, err := teach.Learn(ctx, t.corpus, t.model, teach.Options{
		Policy:  policy,
		Random:  t.random(streamTenses),
		Threads: o.Threads,
		Note:    o.Note,
	})
	if err != nil {
		return teach.Lesson{}, err
	}
	if err := t.folder.WriteTenseModel(predictor.Bytes()); err != nil {
		return teach.Lesson{}, err
	}
	return lesson, t.folder.WriteTenseLabels(runfolder.TenseLabels(lesson))
}

// tenseTeacher labels the pairs outside a sample, by the tense model that tenseLesson has kept.
func (t *trainer) tenseTeacher() (*teach.Teacher, error) {
	policy, err := teach.FindPolicy(t.options.TenseLabels)
	if err != nil {
		return nil, err
	}
	stored, err := t.folder.ReadTenseModel()
	if err != nil {
		return nil, err
	}
	predictor, err := tense.Load(stored)
	if err != nil {
		return nil, err
	}
	return teach.NewTeacher(t.model, predictor, policy)
}
