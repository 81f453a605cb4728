package predictor

import (
	"context"
	"slices"

	"nmtx/internal/tense/maxent"
	"nmtx/internal/tense/verbpair"
)

// Evaluate scores a model that t trained on text that it has not seen.
func (t Trainer) Evaluate(m *Model, heldOut *Set) Score {
	return newScore(m.classifier.try(heldOut, heldOut.examples(), newBaseline(t.Set, t.Set.examples())), frenchTenses)
}

// CrossValidate scores each fold of the training set with a classifier fitted to the others, and then all folds together.
func (t Trainer) CrossValidate(ctx context.Context, folds int) (each []Score, all Score, err error) {
	outcomes := make([][]outcome, folds)
	err = t.eachFold(ctx, folds, func(fold int, c classifier, seen []maxent.Example) {
		unseen := slices.DeleteFunc(t.Set.examples(), func(e maxent.Example) bool { return t.Set.fold(e.Index, folds) != fold })
		outcomes[fold] = c.try(t.Set, unseen, newBaseline(t.Set, seen))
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
	variants, keeps := []Variant{{Name: tenseGroup.String()}}, []func(Group) bool{func(g Group) bool { return g == tenseGroup }}
	last := wordsGroup
	if t.Set.Context > 0 {
		last = contextGroup
	}
	for group := verbGroup; group <= last; group++ {
		variants = append(variants, Variant{Name: tenseGroup.String() + " + " + group.String()})
		keeps = append(keeps, func(g Group) bool { return g == tenseGroup || g == group })
	}
	for group := verbGroup; group <= last; group++ {
		variants = append(variants, Variant{Name: "all - " + group.String()})
		keeps = append(keeps, func(g Group) bool { return g != group })
	}
	seen, unseen := t.Set.examples(), heldOut.examples()
	return variants, verbpair.Parallel(ctx, t.Threads, len(variants), func(i int) error {
		c, err := t.fit(ctx, seen, keeps[i])
		if err == nil {
			variants[i].Score = newScore(c.try(heldOut, unseen, newBaseline(t.Set, seen)), frenchTenses)
		}
		return err
	})
}

// classSets are smaller sets of classes. Each keeps some tenses, and makes one class, "other", of the rest.
var classSets = []struct {
	name string
	kept []string
}{
	// The paper makes one class of the futures and the conditionals.
	{"10 classes", []string{"present", "imparfait", "passe_compose", "passe_simple", "passe_recent", "plus_que_parfait", "passe_anterieur", "subjonctif", "imperatif"}},
	{"5 classes", []string{"present", "imparfait", "passe_compose", "subjonctif"}},
	{"3 classes", []string{"imparfait", "subjonctif"}},
}

// MergeClasses fits and scores a classifier for each smaller set of classes.
func (t Trainer) MergeClasses(ctx context.Context, heldOut *Set) ([]Variant, error) {
	// No set keeps the future, so its place is free for the merged class.
	other := slices.Index(frenchTenses, "futur")
	names := slices.Clone(frenchTenses)
	names[other] = "other"
	variants := make([]Variant, len(classSets))
	return variants, verbpair.Parallel(ctx, t.Threads, len(variants), func(i int) error {
		seen, unseen := t.Set.examples(), heldOut.examples()
		for _, examples := range [][]maxent.Example{seen, unseen} {
			for j, e := range examples {
				if !slices.Contains(classSets[i].kept, frenchTenses[e.Class]) {
					examples[j].Class = other
				}
			}
		}
		c, err := t.fit(ctx, seen, nil)
		if err == nil {
			c.offsets[other] = 0
			variants[i] = Variant{classSets[i].name, newScore(c.try(heldOut, unseen, newBaseline(t.Set, seen)), names)}
		}
		return err
	})
}

// Agreement compares Match with word links. Shares are percentages.
type Agreement struct {
	Phrases    int     `json:"phrases"`     // finite English phrases
	Linked     int     `json:"linked"`      // those that word links pair
	Matched    int     `json:"matched"`     // those that Match pairs
	SameTense  float64 `json:"same_tense"`  // of the linked ones, the share to which Match gives the same tense
	Missed     float64 `json:"missed"`      // of the linked ones, the share that Match leaves alone
	SameAnswer float64 `json:"same_answer"` // of all, the share with the same tense, or with none from both
}

// Agreement measures how well the model's lexicon finds the partners that word links gave to these pairs.
func (m *Model) Agreement(pairs []verbpair.Pair) Agreement {
	var a Agreement
	same, missed, neither := 0, 0, 0
	for _, p := range pairs {
		match := m.Match(p.English, p.French)
		for i := range p.Partners {
			linked, matched := p.FrenchTense(i), match.FrenchTense(i)
			a.Phrases++
			if linked != "" {
				a.Linked++
			}
			if matched != "" {
				a.Matched++
			}
			switch {
			case linked == "" && matched == "":
				neither++
			case linked == matched:
				same++
			case matched == "":
				missed++
			}
		}
	}
	a.SameTense, a.Missed, a.SameAnswer = percent(same, a.Linked), percent(missed, a.Linked), percent(same+neither, a.Phrases)
	return a
}
