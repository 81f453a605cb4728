// Package teach decides which tense labels a translation model sees in training, and which French sentences
// are rewritten in another tense, so that the model learns to follow its labels.
package teach

import (
	"slices"

	"nmtx/internal/field"
	"nmtx/internal/language"
	"nmtx/internal/tense/label"
	"nmtx/internal/tense/verbs"
)

// Policy says what the verb phrases of the training pairs are labelled with.
type Policy struct {
	// oracle and predicted are the shares of the phrases that get the tense of the aligned French phrase,
	// and a cross-validated prediction. The rest get no label.
	oracle, predicted float64
	// recast is the share of the pairs in the simple past that are rewritten in another past tense.
	recast float64
}

// policies holds each policy by its name.
var policies = map[string]Policy{
	"oracle":    {oracle: 1},
	"predicted": {predicted: 1},
	"mixed":     {oracle: 0.5, predicted: 0.4, recast: 0.4},
}

// FindPolicy returns the policy that has a name.
func FindPolicy(name string) (Policy, error) {
	policy, ok := policies[name]
	if !ok {
		return Policy{}, field.Errorf("%s is %q; it must be mixed, oracle or predicted",
			field.Name("TenseLabels"), name)
	}
	return policy, nil
}

// Labels lists the labels that the policy uses, which are the vocabulary of the tense factor.
func (p Policy) Labels() []string {
	var labels []string
	if p.oracle > 0 {
		labels = slices.Concat(verbs.Tenses("fr"), []string{label.NoTense})
	}
	if p.predicted > 0 {
		for _, name := range verbs.Tenses("fr") {
			labels = append(labels, name+label.Predicted)
		}
	}
	return labels
}

// CheckLanguages refuses all but English to French. A code may have a region, as fr-CA and en_GB do.
func CheckLanguages(source, target string) error {
	if language.Primary(source) != "en" || language.Primary(target) != "fr" {
		return field.Errorf("%s is for English to French, not %s to %s", field.Name("Tense"), source, target)
	}
	return nil
}
