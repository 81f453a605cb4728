package protect

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"nmtx/internal/token"
)

// withUnreadable adds, to the marks of line[start:], marks for the text that the model has no tokens for.
func (p *Protector) withUnreadable(marks []mark, line string, start int) []mark {
	var all []mark
	for _, m := range marks {
		all = append(p.appendUnreadable(all, line[:m.Start], start), m)
		start = m.End
	}
	return p.appendUnreadable(all, line, start)
}

// appendUnreadable appends a mark for each symbol or digit of line[start:] that the model cannot read, and for each
// word in a script that it lacks. It leaves alone a word of which only a letter or two are unknown, and also quotes and
// dashes, which a translation may change.
func (p *Protector) appendUnreadable(marks []mark, line string, start int) []mark {
	for start < len(line) {
		r, size := utf8.DecodeRuneInString(line[start:])
		m := mark{Span: token.Span{Start: start, End: start + size}}
		switch {
		case unicode.IsLetter(r):
			unspaced := token.WithoutSpaces(r)
			m.End = len(line) - len(strings.TrimLeftFunc(line[start:], func(r rune) bool {
				return unicode.IsMark(r) || unicode.IsLetter(r) && token.WithoutSpaces(r) == unspaced
			}))
			isUnit := unicode.IsDigit(token.RuneBefore(line, start)) && !unspaced && !p.CanRead(r) // 209µs
			if isUnit || p.isForeign(m.In(line)) {
				marks = append(marks, m)
			}
		case p.CanRead(r) || !Carries(r):
		case unicode.IsDigit(r):
			marks = append(marks, m) // group later widens the mark to the whole number
		case amount.MatchString(line[start:]): // shown an unknown symbol, the model would guess the currency
			m.End = start + len(amount.FindString(line[start:]))
			marks = append(marks, m)
		default:
			m.role = symbol
			m.reading = string(r)
			marks = append(marks, m)
		}
		start = m.End
	}
	return marks
}

// Carries reports whether a character that the model cannot read is put into the translation as it is.
func Carries(r rune) bool {
	return !isQuote(r) && !unicode.In(r, unicode.L, unicode.Pd, unicode.M, unicode.Cf) && r != utf8.RuneError
}

// isForeign reports whether a word has no ASCII letter, and the model cannot read a quarter or more of it.
func (p *Protector) isForeign(word string) bool {
	letters, unread := 0, 0
	for _, r := range word {
		if r < utf8.RuneSelf {
			return false
		}
		letters++
		if !p.CanRead(r) {
			unread++
		}
	}
	return 4*unread >= letters
}
