package protect

import (
	"regexp"
	"strings"

	"nmtx/internal/token"
)

var (
	// These match the endings that tell a French noun's gender, with few exceptions.
	feminine  = regexp.MustCompile(`(?:[stx]ion|ité|ure|[ae]nce|[^c]ie|ette|elle|ise|[aou]de|ière|euse|trice)$`)
	masculine = regexp.MustCompile(`(?:ment|eau|isme|ier|oir|et|al|at|teur|..[^lm]age)$`)

	// determiners holds the forms of each word: masculine, feminine, and the form before a vowel if both share one.
	determiners = [][3]string{
		{"le", "la", "l'"}, {"un", "une"}, {"ce", "cette"}, {"du", "de la", "de l'"}, {"au", "à la", "à l'"},
		{"son", "sa", "son"}, {"mon", "ma", "mon"}, {"ton", "ta", "ton"}, {"de", "de", "d'"}, {"que", "que", "qu'"},
	}
)

// fitFrenchArticle makes the determiner before a forced term agree with the term's first letter and, where the term's
// ending tells it, with its gender. The term is the token at index.
func fitFrenchArticle(tokens []targetToken, index int) {
	if index < 2 || tokens[index-2].kind != wordToken {
		return
	}
	before, link := &tokens[index-2], &tokens[index-1]
	written := strings.ToLower(before.text)
	if isApostrophe(token.RuneAt(link.text, 0)) {
		written += "'"
	} else if link.kind != spaceToken {
		return
	}
	noun, _, _ := strings.Cut(strings.ToLower(tokens[index].text), " ")
	fitted := fittedForm(written, noun)
	if fitted == written {
		return
	}
	if startsWithCapital(before.text) {
		fitted = token.Capitalize(fitted)
	}
	var elided bool
	before.text, elided = strings.CutSuffix(fitted, "'")
	link.text, link.kind = " ", spaceToken
	if elided {
		link.text, link.kind = "'", punctuationToken
	}
}

// fittedForm returns the form that the determiner written takes before a noun. Other words are returned unchanged.
func fittedForm(written, noun string) string {
	first := token.RuneAt(noun, 0)
	isVowel := strings.ContainsRune("aeiouéèêàâîôœ", first)
	for _, forms := range determiners {
		isElided := written == forms[2] && strings.HasSuffix(written, "'")
		switch {
		case written != forms[0] && written != forms[1] && !isElided:
			continue
		case first == 'h' && forms[2] != "": // the spelling does not tell a mute h from an aspirated one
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
