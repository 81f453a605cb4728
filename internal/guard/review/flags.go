// Package review finds the faults of a translation that can be told without knowing what it means.
package review

import (
	"math/bits"
	"slices"
	"strings"
)

// Flags is a set of reasons for a person to review a translation.
type Flags uint

// The flags, in the order of reasons.
const (
	Number Flags = 1 << iota
	Repetition
	Short
	Long
	Unknown
	Placeholder
	Term
	Tense
	Invented
	Untranslated
	Omission
	Unsure
	Formality
)

// reasons holds the name that users see for each flag, and what it means.
var reasons = []struct{ name, meaning string }{
	{"number", "a number, a time or a currency of the source is missing or changed"},
	{"repetition", "the translation repeats itself"},
	{"short", "the translation is far shorter than its source, or breaks off"},
	{"long", "the translation is far longer than its source"},
	{"unknown", "the model cannot spell a word or a letter of the translation"},
	{"placeholder", "a placeholder or a tag may be in the wrong place"},
	{"term", "a term of the glossary was forced into the sentence"},
	{"tense", "the translation lacks a tense that was forced"},
	{"invented", "the model wrote something unrelated, so a sentence is left in the source language"},
	{"untranslated", "words are left in the source language"},
	{"omission", "a part of the source seems to be left out"},
	{"unsure", "the model has little confidence in the translation"},
	{"formality", "the translation has another form of address than the one that was chosen"},
}

// Names lists the flags in a fixed order. It returns nil for none.
func (f Flags) Names() []string {
	var list []string
	for i, reason := range reasons {
		if f&(1<<i) != 0 {
			list = append(list, reason.name)
		}
	}
	return list
}

// Count returns the number of flags.
func (f Flags) Count() int { return bits.OnesCount(uint(f)) }

// Reason tells a person what the named flags mean, with semicolons between them.
func Reason(names ...string) string {
	var meanings []string
	for _, reason := range reasons {
		if slices.Contains(names, reason.name) {
			meanings = append(meanings, reason.meaning)
		}
	}
	return strings.Join(meanings, "; ")
}
