// Package learn trains and measures the tense predictor: it aligns a parallel corpus, pairs its verb phrases, and fits
// a maximum-entropy classifier to their French tenses. Nothing that only translates imports it, or the packages below
// it, which train the taggers.
package learn

import (
	"context"
	"errors"
	"slices"

	"nmtx/internal/parallel"
	"nmtx/internal/tense/predictor"
	"nmtx/internal/tense/verbs"
	"nmtx/internal/tense/verbs/taggers"
)

// frenchTenses names the classes.
var frenchTenses = verbs.Tenses("fr")

// defaultFit had the lowest log loss of those tried on Europarl's validation split.
var defaultFit = fitOptions{Passes: 3, Rate: 0.05, L2: 1, MinCount: 2, MaxFeatures: 150_000}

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
func (t Trainer) Train(ctx context.Context) (*predictor.Model, error) {
	examples := t.Set.examples()
	if len(examples) == 0 {
		return nil, ErrNoPairs
	}
	c, err := t.fit(ctx, examples, nil)
	if err != nil {
		return nil, err
	}
	return predictor.New(c, t.Set.Context, t.Set.lexicon.Entries(maxLexicon), taggers.English()), nil
}

// fit fits a classifier to the feature groups that keep allows, or to all if keep is nil.
func (t Trainer) fit(
	ctx context.Context, examples []example, keep func(predictor.Group) bool,
) (predictor.Classifier, error) {
	o := defaultFit
	o.Classes = len(frenchTenses)
	neededPasses := leastUpdates / max(len(examples), 1)
	o.Passes = min(max(o.Passes, neededPasses), maxPasses)
	if len(examples) < leastUpdates/maxPasses {
		o.MinCount = 1
	}
	if keep != nil {
		o.Keep = func(feature uint64) bool { return keep(predictor.GroupOf(feature)) }
	}
	c := predictor.Classifier{Offsets: make([]float64, len(frenchTenses))}
	for k, tense := range frenchTenses {
		// An offset must not bring about a tense that the corpus lacks.
		if slices.ContainsFunc(examples, func(e example) bool { return e.Class == k }) {
			c.Offsets[k] = t.Offsets[tense]
		}
	}
	var err error
	c.Weights, err = fitMaxent(ctx, &t.Set.data, examples, o)
	return c, err
}

// CrossPredict returns the French tense of every phrase, paired or not, from a classifier that
// has not seen its sentence.
func (t Trainer) CrossPredict(ctx context.Context, folds int) ([]string, error) {
	tenses := make([]string, len(t.Set.phrases))
	err := t.eachFold(ctx, folds, func(fold int, c predictor.Classifier, _ []example) {
		for i := range tenses {
			if t.Set.fold(i, folds) == fold {
				class, _ := c.Decide(t.Set.data.Features(i))
				tenses[i] = frenchTenses[class]
			}
		}
	})
	return tenses, err
}

// eachFold fits a classifier without each fold, and calls use with it and the examples that it has seen.
// The calls may come from several threads.
func (t Trainer) eachFold(
	ctx context.Context, folds int, use func(fold int, c predictor.Classifier, seen []example),
) error {
	return parallel.For(ctx, t.Threads, folds, func(fold int) error {
		inFold := func(e example) bool { return t.Set.fold(e.Index, folds) == fold }
		seen := slices.DeleteFunc(t.Set.examples(), inFold)
		c, err := t.fit(ctx, seen, nil)
		if err != nil {
			return err
		}
		use(fold, c, seen)
		return nil
	})
}
