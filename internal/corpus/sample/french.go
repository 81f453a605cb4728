package sample

import (
	"slices"
	"strings"
)

var (
	avoir            = [persons]string{"ai", "a", "avons", "ont"}
	futureEndings    = [persons]string{"ai", "a", "ons", "ont"}
	imperfectEndings = [persons]string{"ais", "ait", "ions", "aient"}

	elidable = []string{"je", "le", "la", "ne", "de", "que"}
)

// french returns the French words of s before elision, with no capital and no final mark.
func (s sentence) french() []string {
	var opening, ne, pas string
	switch s.form {
	case question:
		opening = "est-ce que"
	case negative:
		ne, pas = "ne", "pas"
	case never:
		ne, pas = "ne", "jamais"
	}
	object := s.object
	if ne != "" && object.determiner == a {
		object.determiner = determiner{fr: [4]string{"de", "de"}} // je ne vois pas de chat
	}
	finite, participle := s.frenchVerb()
	return words(opening, s.subject.french(), ne, finite, pas, participle,
		s.quality.fr[s.subject.agreement()], object.french(), s.place.fr, s.time.fr)
}

// frenchVerb returns the conjugated word and, in the passé composé, the participle.
func (s sentence) frenchVerb() (finite, participle string) {
	v := s.verb
	switch s.tense {
	case past:
		return avoir[s.person], v.participle
	case habitual: // mangeais, but mangions
		return strings.Replace(v.imperfectStem+imperfectEndings[s.person], "gei", "gi", 1), ""
	case future:
		return v.futureStem + futureEndings[s.person], ""
	case conditional:
		return v.futureStem + imperfectEndings[s.person], ""
	}
	return v.present[s.person], ""
}

func (p nounPhrase) french() string {
	if p.noun == (noun{}) {
		return p.pronoun.fr
	}
	head := p.noun.fr
	adj := p.adjective.fr[p.agreement()]
	if p.plural {
		head = p.noun.frPlural
	}
	if p.adjective.beforeVowel != "" && !p.plural && p.noun.gender == masculine && startsWithVowel(head) {
		adj = p.adjective.beforeVowel // un vieil homme
	}
	if p.adjective.precedes {
		head = adj + " " + head
	} else {
		head += " " + adj
	}
	if p.determiner.beforeVowel != "" && !p.plural && startsWithVowel(head) {
		return p.determiner.beforeVowel + " " + head // mon orange
	}
	return p.determiner.fr[p.agreement()] + " " + head
}

// elide joins words, turning "le oiseau" into "l'oiseau".
func elide(words []string) string {
	var line strings.Builder
	for i, word := range words {
		switch {
		case i == len(words)-1:
		case slices.Contains(elidable, word) && startsWithVowel(words[i+1]):
			word = word[:len(word)-1] + "'"
		default:
			word += " "
		}
		line.WriteString(word)
	}
	return line.String()
}

// startsWithVowel counts h, which is mute in every word of the lexicon.
func startsWithVowel(word string) bool { return strings.IndexAny(word, "aeiouéœh") == 0 }
