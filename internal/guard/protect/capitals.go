package protect

import (
	"strings"
	"unicode"

	"nmtx/internal/token"
)

// inCapitals reports whether the unmarked text of a span has two capitals in a row and no lower-case letter.
func inCapitals(line string, span token.Span, marks []mark) bool {
	hasTwo, afterCapital := false, false
	for _, r := range strings.Join(plainParts(line, span, marks), " ") {
		// A letter without case counts as lower case. ß does not, since it stays ß in text written in capitals.
		if unicode.IsLetter(r) && !unicode.IsUpper(r) && r != 'ß' {
			return false
		}
		hasTwo = hasTwo || afterCapital && unicode.IsUpper(r)
		afterCapital = unicode.IsUpper(r)
	}
	return hasTwo
}

// maxWordBytes is the longest word whose spellings are compared.
const maxWordBytes = 64

// ordinarySpelling returns the usual case of a word that is written in capitals, given the text before it. The model's
// vocabulary identifies names and acronyms: it spells Paris in fewer tokens than paris.
func (p *Protector) ordinarySpelling(capitals, before string) string {
	best := strings.ToLower(capitals)
	previous := token.RuneBefore(before, len(before))
	isEnding := (previous == '\'' || previous == '’') && len(best) <= len("ll")
	switch {
	case strings.ContainsFunc(capitals, unicode.IsDigit) && unicode.IsLetter(token.RuneAt(capitals, 0)):
		return capitals
	case isEnding || token.InSpacedWord(previous) || len(capitals) > maxWordBytes:
		return best
	case (best == "i" || best == "ok") && p.options.SourceLang == "en":
		return capitals
	}
	spellings := []string{token.Capitalize(best), capitals}
	if token.StartsSentence(before, len(before)) {
		// At the start of a sentence, a word is an acronym only if capitals beat both other spellings.
		if p.options.Rarity(capitals) < min(p.options.Rarity(best), p.options.Rarity(spellings[0])) {
			return capitals
		}
		return spellings[0]
	}
	least := p.options.Rarity(best)
	for _, spelling := range spellings {
		if rarity := p.options.Rarity(spelling); rarity < least {
			best = spelling
			least = rarity
		}
	}
	return best
}
