package sample

import "strings"

// english returns the English words of s, with no capital and no final mark.
func (s sentence) english() []string {
	subject := s.subject.english()
	auxiliary, bare, finite := s.englishVerb()
	var start string
	switch {
	case s.verb == be && s.form == negative:
		start = subject + " " + finite + " not"
	case s.form == question:
		start = auxiliary + " " + subject + " " + bare
	case s.form == negative:
		start = subject + " " + auxiliary + " not " + bare
	case s.form == never && (s.tense == future || s.tense == conditional):
		start = subject + " " + auxiliary + " never " + bare
	case s.form == never:
		start = subject + " never " + finite
	default:
		start = subject + " " + finite
	}
	return words(start, s.quality.en, s.object.english(), s.place.en, s.time.en)
}

// englishVerb returns the verb as a question splits it (did, see) and as a statement has it (saw).
func (s sentence) englishVerb() (auxiliary, bare, finite string) {
	v := s.verb
	switch {
	case s.tense == past:
		return "did", v.base, v.past
	case s.tense == habitual:
		return "did", "use to " + v.base, "used to " + v.base
	case s.tense == future:
		return "will", v.base, "will " + v.base
	case s.tense == conditional:
		return "would", v.base, "would " + v.base
	case s.person == thirdSingular:
		return "does", v.base, v.third
	}
	return "do", v.base, v.base
}

func (p nounPhrase) english() string {
	if p.noun == (noun{}) {
		return p.pronoun.en
	}
	head := p.noun.en
	if p.plural {
		head = p.noun.enPlural
	}
	head = strings.TrimSpace(p.adjective.en + " " + head)
	if p.determiner == a && strings.IndexAny(head, "aeiou") == 0 {
		return "an " + head
	}
	return p.determiner.en + " " + head
}
