package token

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// normalize gives one spelling to text that reads the same: NFC, plain spaces, straight apostrophes and no invisible
// characters. Bytes that are not UTF-8 become U+FFFD.
func (t *Tokenizer) normalize(line string) string {
	if !strings.ContainsFunc(line, func(r rune) bool { return r < ' ' || r > '~' }) {
		return line
	}
	for _, mapping := range t.rules.mappings() {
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
