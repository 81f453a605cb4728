// Package teach labels training pairs with what a user can later choose about a translation: the French tense, and
// the form of address. Each is a subject, and has a source factor of its own.
//
// A corpus shows most sentences with one choice only, so a model would learn to guess the choice from the words and to
// ignore its label. Therefore pairs are also recast: a copy gets the target rewritten with another choice, and that
// choice's label. The originals all stay. The copies are balanced, so that a choice which few pairs can be recast in
// has those pairs repeated, and a large corpus has only a share of its pairs copied.
package teach

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"nmtx/internal/address"
	"nmtx/internal/corpus"
	"nmtx/internal/field"
	"nmtx/internal/runfolder"
	"nmtx/internal/token/factor"
	"nmtx/models"
	"nmtx/models/tense"
)

// Subjects says what a run teaches.
type Subjects struct {
	// TenseLabels names the policy of the tense labels. Empty: tenses are not taught.
	TenseLabels string
	Formality   bool
}

// Check refuses an unknown policy, and languages that a subject cannot be taught in.
func (s Subjects) Check(source, target string) error {
	if s.TenseLabels != "" {
		if err := checkTense(s.TenseLabels, source, target); err != nil {
			return err
		}
	}
	if s.Formality {
		if _, err := address.Find(source, target); err != nil {
			return field.Errorf("%s: %w", formalityField, err)
		}
	}
	return nil
}

// Factors returns the factor of each subject. They are a model's last, in this order.
func (s Subjects) Factors() (factors []runfolder.Factor) {
	if s.TenseLabels != "" {
		factors = append(factors, runfolder.Factor{Name: models.TenseFactor, Labels: policies[s.TenseLabels].labels()})
	}
	if s.Formality {
		factors = append(factors, runfolder.Factor{Name: models.FormalityFactor, Labels: address.Labels()})
	}
	return factors
}

// Options says how a corpus is labelled.
type Options struct {
	Subjects
	// Pairs counts the training pairs of the whole corpus, if Learn is given only a sample. 0: it is given all.
	Pairs int
	// Known names the factors that the model has learned in an earlier run. A corpus is never too poor for those.
	Known []string
	// Random draws the labels, and the pairs that are recast.
	Random *rand.Rand
	// Threads and Note are as in tense.Options, but Note is not nil. Spell spells the fields in a note.
	Threads int
	Note    func(message string)
	Spell   field.Speller
}

// Learn works out the lesson for a corpus, which it does not change. If tenses are taught, it also learns to predict
// them from the training pairs; otherwise the predictor is nil.
func Learn(
	ctx context.Context, c *corpus.Corpus, model *models.Translator, o Options,
) (predictor *tense.Model, lesson runfolder.Lesson, err error) {
	pairs := make([]example, len(c.Train))
	for i, pair := range c.Train {
		pairs[i] = example{source: c.SourceWords.Spell(pair), target: c.TargetWords.Spell(pair)}
	}
	if o.TenseLabels != "" {
		if predictor, err = learnTenses(ctx, pairs, model, o); err != nil {
			return nil, lesson, err
		}
	}
	t, err := NewTeacher(model, o.Subjects, predictor, nil)
	if err != nil {
		return nil, lesson, err
	}
	for i := range pairs {
		if err := ctx.Err(); err != nil {
			return nil, lesson, err
		}
		t.read(&pairs[i])
	}
	t.balance(pairs, max(o.Pairs, len(pairs)))

	lesson = runfolder.Lesson{Labels: t.unlabelled(len(c.SourceWords.IDs)), Repeats: t.repeats}
	sides := labelSides(c, model, lesson.Labels)
	examples := map[string]int{}
	for i, pair := range c.Train {
		if err := ctx.Err(); err != nil {
			return nil, lesson, err
		}
		labels, copies, shown := t.teach(pairs[i], o.Random)
		for s, side := range sides {
			copy(side.Sentence(pair), labels[s])
		}
		for _, recast := range copies {
			recast.Original = pair
			lesson.Copies = append(lesson.Copies, recast)
		}
		for choice := range shown {
			examples[choice]++
		}
	}
	for _, pair := range c.Valid {
		for s, side := range sides {
			t.subjects[s].labelValidation(side.Sentence(pair), c.SourceWords.Spell(pair), c.TargetWords.Spell(pair))
		}
	}
	if len(lesson.Copies) > 0 {
		o.Note(fmt.Sprintf("added %d recast copies to %d pairs", len(lesson.Copies), len(pairs)))
	}
	t.warnOfScarcity(examples, o)
	return predictor, lesson, nil
}

// warnOfScarcity names the scarcest choice of each subject, if the corpus has too few pairs that show it.
func (t *Teacher) warnOfScarcity(examples map[string]int, o Options) {
	for i, s := range t.subjects {
		goal := s.goal()
		if len(goal.choices) == 0 || slices.Contains(o.Known, o.Factors()[i].Name) {
			continue
		}
		scarcest := slices.MinFunc(goal.choices, func(a, b string) int { return examples[a] - examples[b] })
		if found := examples[scarcest]; found < neededExamples {
			o.Note(o.Spell.Sprintf("warning: this corpus is too poor for %s: %d pairs can teach %s, and about %d "+
				"are needed, so the model will mostly ignore that choice; add pairs %s",
				goal.field, found, scarcest, neededExamples, goal.usefulPairs))
		}
	}
}

// Apply gives a corpus the labels of a lesson, as its last factors, and the recast sentences.
func Apply(lesson runfolder.Lesson, c *corpus.Corpus, model *models.Translator) {
	c.WordLabels = append(c.WordLabels, labelSides(c, model, lesson.Labels)...)
	c.ReplaceTargets(lesson.Replaced)
	c.Copies = lesson.Copies
}

// labelSides divides the labels of the model's last factors, which have an id for each source word, into sentences.
func labelSides(c *corpus.Corpus, model *models.Translator, labels [][]int32) (sides []*corpus.Side) {
	for i, f := range model.Factors[len(model.Factors)-len(labels):] {
		sides = append(sides, c.SourceWords.Aligned(labels[i], slices.Concat(f.Labels.Words(), []string{factor.None})))
	}
	return sides
}
