package teach

import (
	"math/rand/v2"

	"nmtx/internal/address"
	"nmtx/internal/field"
	"nmtx/models/vocab"
)

const formalityField = field.Name("Formality")

const (
	// addressedShare is the share of the pairs with a form of address that are labelled with it.
	addressedShare = 0.5
	// unaddressedShare is the share of the pairs that address nobody which get a random label. A user's choice labels
	// every sentence, and must change nothing in those.
	unaddressedShare = 0.3
)

// formality is the subject of the form of address. Its label goes on every word of a sentence, since an imperative
// has no pronoun to carry it.
type formality struct {
	language *address.Language
	labels   *vocab.Vocab
}

func (f *formality) goal() goal {
	return goal{
		choices: address.Labels(), copies: 1500, leastShare: 0.2,
		field: formalityField, usefulPairs: "that address someone",
	}
}

func (f *formality) read(source, target []string) reading {
	return &formalityReading{formality: f, source: source, form: f.language.FormOf(source, target)}
}

func (f *formality) labelValidation([]int32, []string, []string) {}

func (f *formality) labelSentence(labels []int32, form address.Form) {
	id := f.labels.ID(form.String())
	for i := range labels {
		labels[i] = id
	}
}

type formalityReading struct {
	*formality
	source []string
	form   address.Form
}

func (r *formalityReading) hasOneForm() bool {
	return r.form == address.Informal || r.form == address.Formal
}

func (r *formalityReading) shows(choice string) bool {
	return r.hasOneForm() && r.form.String() == choice
}

func (r *formalityReading) lacks(choice string) bool {
	return r.hasOneForm() && r.form.String() != choice
}

func (r *formalityReading) label(labels []int32, random *rand.Rand) {
	switch draw := random.Float64(); {
	case r.hasOneForm() && draw < addressedShare:
		r.labelSentence(labels, r.form)
	case r.form == address.None && draw < unaddressedShare/2:
		r.labelSentence(labels, address.Informal)
	case r.form == address.None && draw < unaddressedShare:
		r.labelSentence(labels, address.Formal)
	}
}

// recast needs no choice, since a pair lacks only the other form.
func (r *formalityReading) recast(labels []int32, target []string, _ string) []string {
	words := r.language.Recast(r.source, target, r.form.Other())
	if words != nil {
		r.labelSentence(labels, r.form.Other())
	}
	return words
}
