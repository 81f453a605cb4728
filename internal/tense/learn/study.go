package learn

import (
	"context"
	"slices"

	"nmtx/internal/parallel"
	"nmtx/internal/tense/names"
	"nmtx/internal/tense/predictor"
)

// Evaluate scores a model that t has trained, on text that it has not seen.
func (t Trainer) Evaluate(m *predictor.Model, heldOut *Set) Score {
	return newScore(t.classify(m.Classifier, t.Set.examples(), heldOut, heldOut.examples()), frenchTenses)
}

// CrossValidate scores each fold of the training set with a classifier fitted to the others,
// and then all folds together.
func (t Trainer) CrossValidate(ctx context.Context, folds int) (each []Score, all Score, err error) {
	outcomes := make([][]outcome, folds)
	err = t.eachFold(ctx, folds, func(fold int, c predictor.Classifier, seen []example) {
		inOtherFold := func(e example) bool { return t.Set.fold(e.Index, folds) != fold }
		unseen := slices.DeleteFunc(t.Set.examples(), inOtherFold)
		outcomes[fold] = t.classify(c, seen, t.Set, unseen)
	})
	for _, fold := range outcomes {
		each = append(each, newScore(fold, frenchTenses))
	}
	return each, newScore(slices.Concat(outcomes...), frenchTenses), err
}

// Variant is the score of a classifier with other features or other classes.
type Variant struct {
	Name string `json:"name"`
	Score
}

// design says how a Variant differs from the whole model.
type design struct {
	name   string
	groups func(predictor.Group) bool // the groups of features that it uses; nil for all
	tenses []string                   // those that keep a class, while the rest share one, "other"; nil for all
}

// Ablate measures each group of features twice: added to the English tense alone, and taken from all the groups.
func (t Trainer) Ablate(ctx context.Context, heldOut *Set) ([]Variant, error) {
	const base = predictor.TenseGroup
	last := predictor.WordsGroup
	if t.Set.Context > 0 {
		last = predictor.ContextGroup
	}
	added := []design{{name: base.String(), groups: func(g predictor.Group) bool { return g == base }}}
	var removed []design
	for group := predictor.VerbGroup; group <= last; group++ {
		with := func(g predictor.Group) bool { return g == base || g == group }
		without := func(g predictor.Group) bool { return g != group }
		added = append(added, design{name: base.String() + " + " + group.String(), groups: with})
		removed = append(removed, design{name: "all - " + group.String(), groups: without})
	}
	return t.study(ctx, heldOut, append(added, removed...))
}

// MergeClasses fits and scores a classifier for each smaller set of classes.
func (t Trainer) MergeClasses(ctx context.Context, heldOut *Set) ([]Variant, error) {
	return t.study(ctx, heldOut, []design{
		// The paper makes one class of the futures and the conditionals.
		{name: "10 classes", tenses: []string{
			names.Present, names.Imparfait, names.PasseCompose, names.PasseSimple, names.PasseRecent,
			names.PlusQueParfait, names.PasseAnterieur, names.Subjonctif, names.Imperatif,
		}},
		{name: "5 classes", tenses: []string{names.Present, names.Imparfait, names.PasseCompose, names.Subjonctif}},
		{name: "3 classes", tenses: []string{names.Imparfait, names.Subjonctif}},
	})
}

// study fits and scores a classifier of each design.
func (t Trainer) study(ctx context.Context, heldOut *Set, designs []design) ([]Variant, error) {
	other := slices.Index(frenchTenses, names.Futur) // no smaller set keeps the future, so its class is free
	variants := make([]Variant, len(designs))
	return variants, parallel.For(ctx, t.Threads, len(designs), func(i int) error {
		d, seen, unseen := designs[i], t.Set.examples(), heldOut.examples()
		for _, examples := range [][]example{seen, unseen} {
			for j, e := range examples {
				if d.tenses != nil && !slices.Contains(d.tenses, frenchTenses[e.Class]) {
					examples[j].Class = other
				}
			}
		}
		c, err := t.fit(ctx, seen, d.groups)
		if err != nil {
			return err
		}
		classNames := slices.Clone(frenchTenses)
		if d.tenses != nil {
			classNames[other], c.Offsets[other] = "other", 0
		}
		variants[i] = Variant{d.name, newScore(t.classify(c, seen, heldOut, unseen), classNames)}
		return nil
	})
}
