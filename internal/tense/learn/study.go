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
	outcomes := classify(m.Classifier, heldOut, heldOut.examples(), newBaseline(t.Set, t.Set.examples()))
	return newScore(outcomes, frenchTenses)
}

// CrossValidate scores each fold of the training set with a classifier fitted to the others,
// and then all folds together.
func (t Trainer) CrossValidate(ctx context.Context, folds int) (each []Score, all Score, err error) {
	outcomes := make([][]outcome, folds)
	err = t.eachFold(ctx, folds, func(fold int, c predictor.Classifier, seen []example) {
		inOtherFold := func(e example) bool { return t.Set.fold(e.Index, folds) != fold }
		unseen := slices.DeleteFunc(t.Set.examples(), inOtherFold)
		outcomes[fold] = classify(c, t.Set, unseen, newBaseline(t.Set, seen))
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

// Ablate measures each group of features twice: added to the English tense alone, and taken from all the groups.
func (t Trainer) Ablate(ctx context.Context, heldOut *Set) ([]Variant, error) {
	var variants []Variant
	var keeps []func(predictor.Group) bool // the groups that each variant uses
	add := func(name string, keep func(predictor.Group) bool) {
		variants = append(variants, Variant{Name: name})
		keeps = append(keeps, keep)
	}
	last := predictor.WordsGroup
	if t.Set.Context > 0 {
		last = predictor.ContextGroup
	}
	add(predictor.TenseGroup.String(), func(g predictor.Group) bool { return g == predictor.TenseGroup })
	for group := predictor.VerbGroup; group <= last; group++ {
		name := predictor.TenseGroup.String() + " + " + group.String()
		add(name, func(g predictor.Group) bool { return g == predictor.TenseGroup || g == group })
	}
	for group := predictor.VerbGroup; group <= last; group++ {
		add("all - "+group.String(), func(g predictor.Group) bool { return g != group })
	}

	seen, unseen := t.Set.examples(), heldOut.examples()
	err := parallel.For(ctx, t.Threads, len(variants), func(i int) error {
		c, err := t.fit(ctx, seen, keeps[i])
		if err != nil {
			return err
		}
		outcomes := classify(c, heldOut, unseen, newBaseline(t.Set, seen))
		variants[i].Score = newScore(outcomes, frenchTenses)
		return nil
	})
	return variants, err
}

// classSets are smaller sets of classes. Each keeps some tenses, and makes one class, "other", of the rest.
var classSets = []struct {
	name string
	kept []string
}{
	// The paper makes one class of the futures and the conditionals.
	{"10 classes", []string{
		names.Present, names.Imparfait, names.PasseCompose, names.PasseSimple, names.PasseRecent,
		names.PlusQueParfait, names.PasseAnterieur, names.Subjonctif, names.Imperatif,
	}},
	{"5 classes", []string{names.Present, names.Imparfait, names.PasseCompose, names.Subjonctif}},
	{"3 classes", []string{names.Imparfait, names.Subjonctif}},
}

// MergeClasses fits and scores a classifier for each smaller set of classes.
func (t Trainer) MergeClasses(ctx context.Context, heldOut *Set) ([]Variant, error) {
	// No set keeps the future, so its place is free for the merged class.
	other := slices.Index(frenchTenses, names.Futur)
	classNames := slices.Clone(frenchTenses)
	classNames[other] = "other"
	merged := func(s *Set, kept []string) []example {
		examples := s.examples()
		for i, e := range examples {
			if !slices.Contains(kept, frenchTenses[e.Class]) {
				examples[i].Class = other
			}
		}
		return examples
	}

	variants := make([]Variant, len(classSets))
	err := parallel.For(ctx, t.Threads, len(variants), func(i int) error {
		classes := classSets[i]
		seen, unseen := merged(t.Set, classes.kept), merged(heldOut, classes.kept)
		c, err := t.fit(ctx, seen, nil)
		if err != nil {
			return err
		}
		c.Offsets[other] = 0
		outcomes := classify(c, heldOut, unseen, newBaseline(t.Set, seen))
		variants[i] = Variant{Name: classes.name, Score: newScore(outcomes, classNames)}
		return nil
	})
	return variants, err
}
