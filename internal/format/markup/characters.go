package markup

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// ASCIISpace holds the white space of HTML and XML.
const ASCIISpace = " \t\n\f\r"

// Printable replaces the characters that no format takes as text. Line breaks and control characters other than tabs
// become spaces, and bytes that are not UTF-8 become U+FFFD.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		if r != '\t' && unicode.IsControl(r) || IsLineBreak(r) || r == '\ufffe' || r == '\uffff' {
			return ' '
		}
		return r
	}, s)
}

// IsLineBreak reports whether Unicode ends a line at r.
func IsLineBreak(r rune) bool { return strings.ContainsRune("\n\r\v\f\u0085\u2028\u2029", r) }

// CollapseSpace trims s and replaces each run of spaces, tabs and line breaks by one space. No-break spaces stay.
func CollapseSpace(s string) string {
	isSpace := func(r rune) bool { return r == ' ' || r == '\t' || IsLineBreak(r) }
	return strings.Join(strings.FieldsFunc(s, isSpace), " ")
}

// IsAlphanumeric reports whether r is a letter or a digit.
func IsAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// IsInvisible reports whether r is white space or has no glyph.
func IsInvisible(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) }

// StartsLower reports whether the first character of s is a lowercase letter.
func StartsLower(s string) bool {
	first, _ := utf8.DecodeRuneInString(s)
	return unicode.IsLower(first)
}

// SentenceEnd matches a text that ends a sentence.
var SentenceEnd = regexp.MustCompile(`[.!?…。！？؟।]["'”’»)\s]*$`)

// ColourCode is the pattern of the codes that colour a terminal's text.
const ColourCode = `\x1b\[[\d;]*[A-Za-z]`
