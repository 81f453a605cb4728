package predictor

import (
	"strconv"
	"strings"

	"nmtx/internal/tense/verbs"
)

// englishTense describes the phrase's own tense and voice.
func (x *extractor) englishTense() {
	x.add("bias")
	x.addCrossed("modal")
	x.add("tense", x.clause.Tense)
	x.add("tense and voice", x.clause.Tense, x.clause.Voice)
}

// verbForms describes the words of the phrase.
func (x *extractor) verbForms() {
	c := x.clause
	var phrase []string
	for _, word := range c.Words {
		phrase = append(phrase, x.forms[word])
	}
	x.addCrossed("negated", strconv.FormatBool(c.negated))
	x.add("auxiliaries", strings.Join(phrase[:len(phrase)-1], " "), x.tag(c.Main))
	x.add("phrase", strings.Join(phrase, " "))
	x.add("form", x.forms[c.Main])
	x.add("lemma", x.verb)
	x.addCrossed("lemma", x.verb, c.Voice)
	x.addCrossed("lemma negated", x.verb, strconv.FormatBool(c.negated))
}

// otherVerbs describes the phrases near it in the sentence.
func (x *extractor) otherVerbs() {
	for i := max(x.index-nearClauses, 0); i < min(x.index+nearClauses+1, len(x.clauses)); i++ {
		if other := x.clauses[i]; i != x.index {
			x.addCrossed("kind", side(i, x.index), other.kind)
			x.add("form", x.forms[other.Main])
			x.addCrossed("opened", x.form(other.opener), other.Tense)
		}
	}
	x.addCrossed("previous", x.kind(x.index-1))
	x.addCrossed("next", x.kind(x.index+1))
	x.addCrossed("chain", x.kind(x.index-1), x.kind(x.index+1))
	x.addCrossed("previous and opener", x.kind(x.index-1), x.form(x.clause.opener))
	if x.index > 0 {
		previous := x.clauses[x.index-1]
		x.addCrossed("previous verb", x.lemmas[previous.head], previous.Tense)
		x.add("previous verb and opener", x.lemmas[previous.head], x.form(x.clause.opener))
	}
}

// context describes the tenses of the sentences before.
func (x *extractor) context(before []verbs.Sentence) {
	for i, s := range before {
		distance := strconv.Itoa(len(before) - i)
		for _, phrase := range s.Phrases[max(len(s.Phrases)-maxScan, 0):] {
			x.addCrossed("tense", distance, phrase.Tense)
		}
		if n := len(s.Phrases); n > 0 && i == len(before)-1 {
			x.addCrossed("last", s.Phrases[n-1].Tense, magnitude(x.index))
		}
	}
}
