package token

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// InSpacedWord reports whether r is a letter, digit or combining mark of a script that puts spaces between words.
func InSpacedWord(r rune) bool {
	if r < utf8.RuneSelf {
		return '0' <= r && r <= '9' || 'a' <= r|0x20 && r|0x20 <= 'z'
	}
	return (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)) && !WithoutSpaces(r)
}

// RuneAt returns the character that starts at an offset of s, or utf8.RuneError at its end.
func RuneAt(s string, offset int) rune {
	r, _ := utf8.DecodeRuneInString(s[offset:])
	return r
}

// RuneBefore returns the character that ends at an offset of s, or utf8.RuneError at its start.
func RuneBefore(s string, offset int) rune {
	r, _ := utf8.DecodeLastRuneInString(s[:offset])
	return r
}

// StartsSentence reports whether only spaces, quotes, brackets and dashes lie between an offset and either the start of
// s or sentence-final punctuation. The period of an abbreviation counts as such punctuation.
func StartsSentence(s string, offset int) bool {
	before := strings.TrimRightFunc(s[:offset], func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune(`"'*•¿¡`, r) ||
			unicode.In(r, unicode.Ps, unicode.Pe, unicode.Pi, unicode.Pf, unicode.Pd)
	})
	return before == "" || isFinalPunctuation(string(RuneBefore(before, len(before))))
}

// Capitalize starts s with a capital, unless its first word has one already, as iPhone has.
func Capitalize(s string) string {
	word, _, _ := strings.Cut(s, " ")
	r, size := utf8.DecodeRuneInString(s)
	if !unicode.IsLower(r) || strings.ContainsFunc(word, unicode.IsUpper) && !strings.ContainsAny(word, "'’-") {
		return s
	}
	return string(unicode.ToTitle(r)) + s[size:]
}
