package protect

import (
	"regexp"
	"strings"

	"nmtx/internal/token"
)

var (
	// These match the nouns whose ending tells their gender, with few exceptions.
	feminine  = regexp.MustCompile(`(?:[stx]ion|ité|ure|[ae]nce|[^c]ie|ette|elle|ise|[aou]de|ière|euse|trice)$`)
	masculine = regexp.MustCompile(`(?:ment|eau|isme|ier|oir|et|al|at|teur|..[^lm]age)$`)

	// determiners holds the forms of each: masculine, feminine, and before a vowel if that is one for both.
	determiners = [][3]string{
		{"le", "la", "l'"}, {"un", "une"}, {"ce", "cette"}, {"du", "de la", "de l'"}, {"au", "à la", "à l'"},
		{"son", "sa", "son"}, {"mon", "ma", "mon"}, {"ton", "ta", "ton"}, {"de", "de", "d'"}, {"que", "que", "qu'"},
	}
)

// fitFrenchArticle fits the word before a term, which is the unit at a place, to the term's first letter and,
// where its ending tells that, to its gender.
func fitFrenchArticle(units []unit, place int) {
	if place < 2 || units[place-2].kind != wordUnit {
		return
	}
	before, link := &units[place-2], &units[place-1]
	written := strings.ToLower(before.text)
	if isApostrophe(token.RuneAt(link.text, 0)) {
		written += "'"
	} else if link.kind != spaceUnit {
		return
	}
	noun, _, _ := strings.Cut(strings.ToLower(units[place].text), " ")
	fitted := fittedForm(written, noun)
	if fitted == written {
		return
	}
	if startsWithCapital(before.text) {
		fitted = token.Capitalize(fitted)
	}
	var elided bool
	before.text, elided = strings.CutSuffix(fitted, "'")
	link.text, link.kind = " ", spaceUnit
	if elided {
		link.text, link.kind = "'", markUnit
	}
}

// fittedForm returns the form of a word that goes before a noun.
func fittedForm(written, noun string) string {
	first := token.RuneAt(noun, 0)
	isVowel := strings.ContainsRune("aeiouéèêàâîôœ", first)
	for _, forms := range determiners {
		isElided := written == forms[2] && strings.HasSuffix(written, "'")
		switch {
		case written != forms[0] && written != forms[1] && !isElided:
			continue
		case first == 'h' && forms[2] != "": // it may or may not be mute
			return written
		case isVowel && forms[2] != "":
			return forms[2]
		case feminine.MatchString(noun):
			return forms[1]
		case isVowel && forms[0] == "ce" && (written == "ce" || masculine.MatchString(noun)):
			return "cet"
		case masculine.MatchString(noun) || isElided:
			return forms[0]
		}
	}
	return written
}
