package predictor

import (
	"context"
	"errors"
	"slices"

	"nmtx/internal/parallel"
	"nmtx/internal/tense/maxent"
	"nmtx/internal/tense/verbs"
)

// fitOptions had the lowest log loss of those tried on Europarl's validation split.
var fitOptions = maxent.Options{Passes: 3, Rate: 0.05, L2: 1, MinCount: 2, MaxFeatures: 150_000}

const (
	maxLexicon = 40_000 // entries in a model's lexicon
	// A small corpus gets more passes, up to maxPasses, so that a fit has this many updates.
	leastUpdates = 100_000
	maxPasses    = 50
)

// ErrNoPairs means that there is nothing to learn from.
var ErrNoPairs = errors.New("no finite English verb phrase is linked to a French one; " +
	"the source must be English, and the target its French translation")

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
	h := header{Context: t.Set.Context, Offsets: c.offsets, Lexicon: t.Set.lexicon.Entries(maxLexicon)}
	return newModel(h, c.weights, english), nil
}

// fit uses the groups that keep allows, or all if it is nil.
func (t Trainer) fit(ctx context.Context, examples []maxent.Example, keep func(Group) bool) (classifier, error) {
	o := fitOptions
	o.Classes = len(frenchTenses)
	neededPasses := leastUpdates / max(len(examples), 1)
	o.Passes = min(max(o.Passes, neededPasses), maxPasses)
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

// eachFold fits a classifier without each fold, and calls use with it and the examples that it has seen.
// The calls may come from several threads.
func (t Trainer) eachFold(
	ctx context.Context, folds int, use func(fold int, c classifier, seen []maxent.Example),
) error {
	return parallel.For(ctx, t.Threads, folds, func(fold int) error {
		inFold := func(e maxent.Example) bool { return t.Set.fold(e.Index, folds) == fold }
		seen := slices.DeleteFunc(t.Set.examples(), inFold)
		c, err := t.fit(ctx, seen, nil)
		if err != nil {
			return err
		}
		use(fold, c, seen)
		return nil
	})
}
