package sample

import (
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const minWords, maxWords = 4, 12

type form int

const (
	statement form = iota
	negative
	never
	question
)

// A sentence is a meaning, which english.go and french.go each put into words.
type sentence struct {
	form        form
	tense       tense
	person      person
	verb        verb
	subject     nounPhrase
	object      nounPhrase // unused with be
	quality     adjective  // used only with be
	place, time phrase     // may be empty
}

// A nounPhrase is a pronoun, or else a determiner, a noun and perhaps an adjective.
type nounPhrase struct {
	pronoun    phrase
	determiner determiner
	adjective  adjective
	noun       noun
	plural     bool
}

// drawnForms lists each form as often as it should be drawn.
var drawnForms = []form{
	statement, statement, statement, statement, statement, statement,
	negative, negative, never, question,
}

// drawSentence chooses the verb form first and keeps it, so that no form of a verb is rare.
func drawSentence(rng *rand.Rand) sentence {
	frame := sentence{
		form:   pick(rng, drawnForms...),
		tense:  tense(rng.IntN(int(tenses))),
		person: pick(rng, firstSingular, firstPlural, thirdPlural, thirdSingular, thirdSingular),
		verb:   pick(rng, verbs...),
	}
	if frame.verb.base == "like" && rng.IntN(2) == 0 {
		frame.verb.base, frame.verb.third, frame.verb.past = "love", "loves", "loved"
	}
	if rng.IntN(25) == 0 {
		frame = sentence{
			form:   pick(rng, statement, statement, negative),
			person: pick(rng, thirdSingular, thirdSingular, thirdPlural),
			verb:   be,
		}
	}
	firstPerson := frame.person == firstSingular || frame.person == firstPlural
	usePronoun := firstPerson || frame.verb != be && rng.IntN(4) == 0
	for {
		s := frame
		if usePronoun {
			s.subject.pronoun = pick(rng, pronouns[s.person]...)
		} else {
			s.subject = drawNounPhrase(rng, s.person == thirdPlural, 4)
		}
		if s.verb == be {
			s.quality = pick(rng, adjectives...)
		} else {
			s.object = drawNounPhrase(rng, rng.IntN(3) == 0, 2)
			if rng.IntN(4) == 0 {
				s.place = pick(rng, places...)
			}
			if rng.IntN(4) == 0 {
				s.time = pick(rng, times[s.tense]...)
			}
		}
		if s.makesSense() {
			return s
		}
	}
}

// drawNounPhrase gives one phrase in adjectiveOdds an adjective.
func drawNounPhrase(rng *rand.Rand, plural bool, adjectiveOdds int) nounPhrase {
	p := nounPhrase{determiner: pick(rng, the, the, the, a, a, my, two), noun: pick(rng, nouns...), plural: plural}
	if rng.IntN(adjectiveOdds) == 0 {
		p.adjective = pick(rng, adjectives...)
	}
	return p
}

func pick[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

// makesSense reports whether the parts of s go together.
func (s sentence) makesSense() bool {
	if s.verb == be {
		return s.subject.is(anything) && s.subject.determiner.isDefinite() &&
			s.subject.takes(s.quality) && s.subject.adjective.en == ""
	}
	hasPlace := s.place != phrase{}
	hasTime := s.time != phrase{}
	switch {
	case !s.subject.is(s.verb.subjects) || !s.object.is(s.verb.objects) || s.subject.noun.fr == s.object.noun.fr:
		return false
	case s.subject.determiner == two || s.verb.participle == "aimé" && !s.object.determiner.isDefinite():
		return false
	case s.verb.stative && (hasPlace || hasTime):
		return false
	}
	return (!hasPlace || s.object.noun.class != large) && (!hasTime || s.form != never)
}

// is reports whether p is a pronoun, or a well-formed phrase about a noun of class c.
func (p nounPhrase) is(c class) bool {
	if p.pronoun != (phrase{}) {
		return true
	}
	ofClass := p.noun.class&c != 0
	nounHasForm := !p.plural || p.noun.frPlural != ""
	determinerHasForm := p.determiner.fr[p.agreement()] != ""
	adjectiveFits := p.adjective.en == "" || p.takes(p.adjective)
	return ofClass && nounHasForm && determinerHasForm && adjectiveFits && !p.isIdiom()
}

func (p nounPhrase) isIdiom() bool {
	fr := p.french()
	return slices.ContainsFunc(idioms, func(idiom string) bool { return strings.Contains(fr, idiom) })
}

func (p nounPhrase) takes(adj adjective) bool {
	return adj.describes&p.noun.class != 0 && adj.fr[p.agreement()] != ""
}

// agreement indexes the French forms of an adjective or a determiner.
func (p nounPhrase) agreement() int {
	if p.plural {
		return 2 + int(p.noun.gender)
	}
	return int(p.noun.gender)
}

func (d determiner) isDefinite() bool { return d == the || d == my }

// use puts rare in the place of its twin, and reports whether s had that noun.
func (s *sentence) use(rare synonym) bool {
	for _, p := range []*nounPhrase{&s.subject, &s.object} {
		if p.noun.en == rare.twin && !p.plural {
			p.noun.en, p.noun.fr = rare.en, rare.fr
			return true
		}
	}
	return false
}

// fits reports whether both sides have an allowed length. An elided word counts as a word.
func (s sentence) fits() bool {
	en, fr := len(s.english()), len(s.french())
	return min(en, fr) >= minWords && max(en, fr) <= maxWords
}

func (s sentence) pair() Pair {
	en := capitalize(strings.Join(s.english(), " "))
	fr := capitalize(elide(s.french()))
	if s.form == question {
		return Pair{en + "?", fr + " ?"}
	}
	return Pair{en + ".", fr + "."}
}

// words splits the parts into words, and so drops the empty ones.
func words(parts ...string) []string { return strings.Fields(strings.Join(parts, " ")) }

func capitalize(s string) string {
	c, size := utf8.DecodeRuneInString(s)
	return string(unicode.ToUpper(c)) + s[size:]
}
