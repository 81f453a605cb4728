package teach

import (
	"context"
	"math/rand/v2"
	"slices"

	"nmtx/internal/corpus"
	"nmtx/internal/field"
	"nmtx/internal/runfolder"
	"nmtx/internal/token/factor"
	"nmtx/models"
	"nmtx/models/tense"
	"nmtx/models/vocab"
)

// Options says how a corpus is labelled.
type Options struct {
	Policy Policy
	// Random draws which kind of label each phrase gets, and which pairs are rewritten.
	Random *rand.Rand
	// Threads and Note are as in tense.Options.
	Threads int
	Note    func(message string)
}

// Lesson holds the tense labels of a training corpus, and the translations that were rewritten in another tense.
type Lesson runfolder.TenseLabels

// Apply adds the labels to the corpus, as its last factor, and replaces the recast sentences.
func (l Lesson) Apply(c *corpus.Corpus, model *models.Translator) {
	c.WordLabels = append(c.WordLabels, labelSide(c, l.Labels, tenseVocab(model)))
	c.ReplaceTargets(l.Recast)
}

// tenseVocab returns the labels of the tense factor, which comes after the user's.
func tenseVocab(model *models.Translator) *vocab.Vocab {
	return model.Factors[len(model.Factors)-1].Labels
}

func labelSide(c *corpus.Corpus, ids []int32, labels *vocab.Vocab) *corpus.Side {
	return c.SourceWords.Aligned(ids, slices.Concat(labels.Words(), []string{factor.None}))
}

// Learn learns to predict tenses from the words of the training pairs, and works out the lesson for a model
// whose last factor is the tense. It does not change the corpus.
func Learn(ctx context.Context, c *corpus.Corpus, model *models.Translator, o Options) (*tense.Model, Lesson, error) {
	var english, french [][]string
	for _, pair := range c.Train {
		english = append(english, c.SourceWords.Spell(pair))
		french = append(french, c.TargetWords.Spell(pair))
	}
	learning := tense.Options{Threads: o.Threads, Note: o.Note}
	predictor, oracle, predicted, err := tense.Learn(ctx, english, french, learning)
	if err != nil {
		return nil, Lesson{}, field.Errorf("%s: %w", field.Name("Tense"), err)
	}
	t, err := NewTeacher(model, predictor, o.Policy)
	if err != nil {
		return nil, Lesson{}, err
	}
	lesson := Lesson{Labels: t.unlabelled(len(c.SourceWords.IDs)), Recast: map[int32][]int32{}}
	labels := labelSide(c, lesson.Labels, tenseVocab(model))
	for i, pair := range c.Train {
		t.labelTraining(labels.Sentence(pair), oracle[i], predicted[i], o.Random)
		if ids := t.maybeRecast(labels.Sentence(pair), english[i], french[i], oracle[i], o.Random); ids != nil {
			lesson.Recast[pair] = ids
		}
	}
	for _, pair := range c.Valid {
		t.labelValidation(labels.Sentence(pair), c.SourceWords.Spell(pair), c.TargetWords.Spell(pair))
	}
	return predictor, lesson, nil
}
