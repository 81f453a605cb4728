package predictor

import (
	"context"
	"errors"
	"slices"

	"nmtx/internal/tense/maxent"
	"nmtx/internal/tense/verbpair"
	"nmtx/internal/tense/verbs"
)

// fitting had the lowest log loss of those tried on Europarl's validation split.
var fitting = maxent.Options{Passes: 3, Rate: 0.05, L2: 1, MinCount: 2, MaxFeatures: 150_000}

const (
	maxLexicon = 40_000
	// A small corpus gets more passes, up to maxPasses, so that a fit has this many updates.
	leastUpdates = 100_000
	maxPasses    = 50
)

// ErrNoPairs means that there is nothing to learn from.
var ErrNoPairs = errors.New("no finite English verb phrase is linked to a French one; the source must be English, and the target its French translation")

// Set holds the finite English phrases of a text, as features. The zero value is empty, and reads no preceding sentences.
type Set struct {
	Context int // how many preceding sentences the features describe

	data    maxent.Data
	phrases []phrase
	lines   int
	history History
	lexicon verbpair.Lexicon
}

// phrase goes with the example of the same index in a Set's data.
type phrase struct {
	line    int
	english string
	class   int // of its French tense; -1 if it has no partner
}

// Add adds the next pair of sentences.
func (s *Set) Add(p verbpair.Pair) {
	for i, features := range extract(p.English, s.history) {
		s.data.Add(features)
		s.phrases = append(s.phrases, phrase{s.lines, p.English.Phrases[i].Tense, slices.Index(frenchTenses, p.FrenchTense(i))})
	}
	s.lexicon.Count(p)
	s.lines, s.history = s.lines+1, s.history.After(p.English, s.Context)
}

// examples returns the phrases that have a French tense.
func (s *Set) examples() (examples []maxent.Example) {
	for i, p := range s.phrases {
		if p.class >= 0 {
			examples = append(examples, maxent.Example{Index: i, Class: p.class})
		}
	}
	return examples
}

// Trainer fits classifiers to a Set.
type Trainer struct {
	Set     *Set
	Offsets map[string]float64 // added to the log-probabilities of the French tenses that they name
	Threads int                // for independent fits; 0 for all cores
}

// Train fits a model to the whole set.
func (t Trainer) Train(ctx context.Context) (*Model, error) {
	examples := t.Set.examples()
	if len(examples) == 0 {
		return nil, ErrNoPairs
	}
	c, err := t.fit(ctx, examples, nil)
	if err != nil {
		return nil, err
	}
	english, err := verbs.Builtin("en")
	if err != nil {
		return nil, err
	}
	return newModel(header{t.Set.Context, c.offsets, t.Set.lexicon.Entries(maxLexicon)}, c.weights, english), nil
}

// fit uses the groups that keep allows, or all if it is nil.
func (t Trainer) fit(ctx context.Context, examples []maxent.Example, keep func(Group) bool) (classifier, error) {
	o := fitting
	o.Classes, o.Passes = len(frenchTenses), min(max(o.Passes, leastUpdates/max(len(examples), 1)), maxPasses)
	if len(examples) < leastUpdates/maxPasses {
		o.MinCount = 1
	}
	if keep != nil {
		o.Keep = func(feature uint64) bool { return keep(groupOf(feature)) }
	}
	c := classifier{offsets: make([]float64, len(frenchTenses))}
	for k, tense := range frenchTenses {
		// An offset must not call up a tense that the corpus lacks.
		if slices.ContainsFunc(examples, func(e maxent.Example) bool { return e.Class == k }) {
			c.offsets[k] = t.Offsets[tense]
		}
	}
	var err error
	c.weights, err = maxent.Fit(ctx, &t.Set.data, examples, o)
	return c, err
}

// CrossPredict returns the French tense of every phrase, paired or not, from a classifier that
// has not seen its sentence.
func (t Trainer) CrossPredict(ctx context.Context, folds int) ([]string, error) {
	tenses := make([]string, len(t.Set.phrases))
	err := t.eachFold(ctx, folds, func(fold int, c classifier, _ []maxent.Example) {
		for i := range tenses {
			if t.Set.fold(i, folds) == fold {
				class, _ := c.decide(t.Set.data.Features(i))
				tenses[i] = frenchTenses[class]
			}
		}
	})
	return tenses, err
}

// eachFold fits a classifier without each fold, and calls use, perhaps from several threads, with it and its examples.
func (t Trainer) eachFold(ctx context.Context, folds int, use func(fold int, c classifier, seen []maxent.Example)) error {
	return verbpair.Parallel(ctx, t.Threads, folds, func(fold int) error {
		seen := slices.DeleteFunc(t.Set.examples(), func(e maxent.Example) bool { return t.Set.fold(e.Index, folds) == fold })
		c, err := t.fit(ctx, seen, nil)
		if err == nil {
			use(fold, c, seen)
		}
		return err
	})
}

// fold deals out runs of lines. Runs keep a speech, or the translations of one sentence, together;
// dealing gives every fold its share of a corpus that is sorted by length or by date.
func (s *Set) fold(phrase, folds int) int {
	run := min(max(s.lines/(10*folds), 1), 500)
	return s.phrases[phrase].line / run % folds
}
