// Package label names the labels of the tense factor, and chooses them for a line that is to be translated.
// It is all that translation needs of tenses, and it imports nothing that trains a tagger or a predictor.
package label

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"nmtx/internal/tense/verbs"
	"nmtx/models/vocab"
)

// The tense factor has two labels for each tense: predicted, as in "futur?", and known, as in "futur". So one
// model can learn to treat a predicted tense as a hint and a known one as an order.
const (
	// Predicted is the suffix that marks a predicted tense.
	Predicted = "?"
	// NoTense is the known label of a phrase whose translation has no finite verb.
	NoTense = "other"
)

// FrenchTagger returns the tagger that finds the tenses of a reference or of a translation. It is the embedded one,
// except in the small build for browsers (see package edition), where it is nil. Forced tenses then go unchecked.
var FrenchTagger func() *verbs.Tagger

// CheckTense returns an error unless name is a French tense.
func CheckTense(name string) error {
	if all := verbs.Tenses("fr"); !slices.Contains(all, name) {
		return fmt.Errorf("%q is no French tense; they are %s", name, strings.Join(all, ", "))
	}
	return nil
}

// TenseID returns the id of a tense's predicted or known label, where the name "" means NoTense. If the vocabulary has
// only the other kind of label, it returns that one.
func TenseID(labels *vocab.Vocab, name string, predicted bool) int32 {
	name = cmp.Or(name, NoTense)
	wanted, other := labels.ID(name), labels.ID(name+Predicted)
	if predicted {
		wanted, other = other, wanted
	}
	if wanted == vocab.Unknown {
		return other
	}
	return wanted
}
