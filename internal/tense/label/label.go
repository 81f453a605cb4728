// Package label spells the labels of the tense factor, and chooses them for a line that is to be translated.
package label

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"nmtx/internal/tense/verbs"
	"nmtx/models/vocab"
)

// The tense factor spells a predicted tense differently from one that is known, so that one model
// can learn to weigh the first and to obey the second.
const (
	// Predicted follows the name of a tense.
	Predicted = "?"
	// NoTense is the known label of a phrase whose translation has no finite verb.
	NoTense = "other"
)

// CheckTense returns an error unless name is a French tense.
func CheckTense(name string) error {
	if all := verbs.Tenses("fr"); !slices.Contains(all, name) {
		return fmt.Errorf("%q is no French tense; they are %s", name, strings.Join(all, ", "))
	}
	return nil
}

// TenseID numbers a tense, or "" for NoTense. A model that was trained on only one kind of label gets that kind.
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
