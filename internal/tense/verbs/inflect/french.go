// Package inflect knows the forms of French verbs, and of the irregular English ones.
package inflect

import (
	_ "embed"
	"maps"
	"slices"
	"strings"
	"sync"
)

// Slots is a set of places in the conjugation of a French verb: a bit for each person of each tense,
// and one for each form that is not finite.
type Slots uint64

// The tenses, each with its six persons, and the other forms.
const (
	Present Slots = 0b111111 << (6 * iota)
	Imparfait
	PasseSimple
	Futur
	Conditionnel
	Subjonctif
	SubjonctifImparfait
	Imperatif

	Finite            Slots = 1<<48 - 1
	Infinitive        Slots = 1 << 48
	PresentParticiple Slots = 1 << 49
	PastParticiple    Slots = 1 << 50
)

// The persons, each in all tenses. Dividing Finite by one tense's bits leaves the lowest bit of every tense.
const (
	Je Slots = Finite / 0b111111 << iota
	Tu
	Il
	Nous
	Vous
	Ils
)

// Reading is one verb that a form belongs to, and its places in that verb's conjugation.
type Reading struct {
	Lemma string
	Slots Slots
}

var (
	//go:embed french_irregular.txt
	frenchIrregular string
	//go:embed french_regular.txt
	frenchRegular string
)

// French returns the readings of a lower-case form among the listed verbs. The caller must not change them.
func French(form string) []Reading { return frenchForms()[form] }

// frenchForms holds the readings of each form.
var frenchForms = sync.OnceValue(func() map[string][]Reading {
	all := make(map[string][]Reading, 70_000)
	for verb, c := range frenchVerbs {
		stem := strings.TrimSuffix(verb, c.ending)
		for ending, slots := range c.forms {
			form := stem + ending
			readings := all[form]
			if n := len(readings); n > 0 && readings[n-1].Lemma == verb { // asseoir has two conjugations
				readings[n-1].Slots |= slots
			} else {
				all[form] = append(readings, Reading{verb, slots})
			}
		}
	}
	return all
})

// frenchVerbs yields each listed verb with its conjugation.
func frenchVerbs(yield func(string, class) bool) {
	for _, line := range entries(frenchIrregular) {
		parts, verbs, _ := strings.Cut(line, " : ")
		c := parseClass(parts)
		for verb := range strings.FieldsSeq(verbs) {
			if !yield(verb, c) {
				return
			}
		}
	}
	for verb := range strings.FieldsSeq(strings.Join(entries(frenchRegular), " ")) {
		if !yield(verb, regularClass(verb)) {
			return
		}
	}
}

// entries returns the lines of a list that are neither blank nor comments.
func entries(list string) []string {
	lines := strings.FieldsFunc(list, func(r rune) bool { return r == '\n' || r == '\r' })
	return slices.DeleteFunc(lines, func(line string) bool { return line[0] == '#' })
}

var frenchClasses = sync.OnceValue(func() map[string]class { return maps.Collect(frenchVerbs) })

// Conjugate returns a listed verb's shortest form in a slot, or "" if it has none.
func Conjugate(verb string, slot Slots) string {
	c := frenchClasses()[verb]
	stem := strings.TrimSuffix(verb, c.ending)
	best := ""
	for ending, slots := range c.forms {
		if slots&slot == 0 {
			continue
		}
		form := stem + ending
		if best == "" || len(form) < len(best) || len(form) == len(best) && form < best {
			best = form
		}
	}
	return best
}

// Guess reads a lower-case form as one of a regular verb that is not listed, by its longest known ending.
// The lemma is stem+ending. The slots are empty if no verb ends so.
func Guess(form string) (stem, ending string, slots Slots) {
	const shortestStem, longestEnding = 2, len("issaient")
	endings := guessable()
	for at := max(shortestStem, len(form)-longestEnding); at < len(form); at++ {
		if r, ok := endings[form[at:]]; ok {
			return form[:at], r.Lemma, r.Slots
		}
	}
	return form, "", 0
}

// guessable maps each ending of the regular conjugations to its slots, and to the infinitive's ending as Lemma.
var guessable = sync.OnceValue(func() map[string]Reading {
	endings := map[string]Reading{}
	for _, c := range []class{likeFinir(), likeAimer()} {
		for ending, slots := range c.forms {
			// The subjonctif imparfait is too rare to guess, and its endings hide others: -asse, -issions.
			slots &^= SubjonctifImparfait
			if slots != 0 {
				endings[ending] = Reading{c.ending, slots}
			}
		}
	}
	return endings
})
