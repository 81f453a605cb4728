package token

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// normalize gives one spelling to text that reads the same: NFC, plain spaces, straight
// apostrophes and no invisible characters. Bytes that are not UTF-8 become U+FFFD.
func normalize(line string) string {
	for i := range len(line) {
		if line[i] < ' ' || line[i] > '~' {
			return norm.NFC.String(strings.Map(plainRune, line))
		}
	}
	return line
}

// normalize applies the language's character mappings. The first of them is always plainRune, which the function
// normalize applies with a fast path for ASCII.
func (t *Tokenizer) normalize(line string) string {
	line = normalize(line)
	for _, mapping := range t.rules.mappings()[1:] {
		line = norm.NFC.String(strings.Map(mapping, line))
	}
	return line
}

var plainMappings = []func(rune) rune{plainRune}

func (*rules) mappings() []func(rune) rune { return plainMappings }

// HasToken reports whether s has more than white space and the invisible characters that tokenizing drops.
func HasToken(s string) bool {
	return strings.ContainsFunc(s, func(r rune) bool { return plainRune(r) > ' ' })
}

// plainRune returns the normalized form of r, or -1 if r is dropped.
func plainRune(r rune) rune {
	if ' ' <= r && r <= '~' {
		return r
	}
	switch r {
	case '‘', '’':
		return '\''
	case '\u2010', '\u2011': // hyphen, no-break hyphen
		return '-'
	case '\u200b': // zero-width space
		return ' '
	case '\u00ad', '\u200e', '\u200f', '\u2060', '\ufeff': // soft hyphen, direction marks, word joiners
		return -1
	}
	switch {
	case unicode.IsSpace(r):
		return ' '
	case unicode.IsControl(r):
		return -1
	}
	return r
}
