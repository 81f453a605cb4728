package memory

import (
	"regexp"
	"strings"
	"unicode"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/message"
	"nmtx/internal/guard/protect"
	"nmtx/internal/token"
)

// A label is a source text, taken apart into what a match may differ in.
type label struct {
	// body is the text without its accelerator, its last punctuation, and the white space around it.
	body        markup.Text
	slots       []slot // those of body
	accelerator message.Accelerator
	// ending is the last punctuation, and before and after are the white space.
	before, ending, after string
}

// A slot is a placeholder, a tag or a number in a text.
type slot struct {
	// Part has the slot's bytes and, if it is a mark of a document, its Kind and ID.
	markup.Part
	start int
	kind  slotKind
}

func (s slot) end() int { return s.start + len(s.String) }

// A slotKind says which slots may take each other's place. Its value is a byte that UTF-8 never has.
type slotKind byte

const (
	number slotKind = 0xf8 + iota
	placeholder
	openingTag
	closingTag
	// constant is an entity or a line break. It stands for no value, so it matches only itself.
	constant
)

// endingMarks are the characters of a last punctuation.
const endingMarks = ".…:!?。：！？؟"

// labelOf takes a text apart.
func labelOf(t markup.Text) label {
	var l label
	if len(t.Marks) == 0 {
		t.String, l.accelerator = message.StripAccelerator(t.String)
	}
	firstMark, lastMarkEnd := len(t.String), 0
	if n := len(t.Marks); n > 0 {
		firstMark, lastMarkEnd = t.Marks[0].Start, t.Marks[n-1].End
	}
	start := firstMark - len(strings.TrimLeftFunc(t.String[:firstMark], unicode.IsSpace))
	tailStart := max(start, lastMarkEnd)
	words, ending, after := cutEnding(t.String[tailStart:])
	l.before, l.ending, l.after = t.String[:start], ending, after
	l.body.String = t.String[start : tailStart+len(words)]
	for _, m := range t.Marks {
		m.Start, m.End = m.Start-start, m.End-start
		l.body.Marks = append(l.body.Marks, m)
	}
	l.slots = slotsOf(l.body)
	return l
}

// cutEnding cuts a text into its words, its last punctuation with any space before that, and the white space after.
func cutEnding(s string) (words, ending, after string) {
	trimmed := strings.TrimRightFunc(s, unicode.IsSpace)
	words = strings.TrimRightFunc(strings.TrimRight(trimmed, endingMarks), unicode.IsSpace)
	return words, trimmed[len(words):], s[len(trimmed):]
}

// appendPattern appends the body with a byte for each slot, and one space for each run of spaces and line breaks.
func (l label) appendPattern(dst []byte) []byte {
	at := 0
	for _, s := range l.slots {
		dst = append(appendWords(dst, l.body.String[at:s.start]), byte(s.kind))
		if s.kind == constant {
			dst = append(dst, s.String...)
		}
		at = s.end()
	}
	return appendWords(dst, l.body.String[at:])
}

func appendWords(dst []byte, s string) []byte {
	inSpace := false
	for i := range len(s) {
		if s[i] > ' ' {
			dst = append(dst, s[i])
		} else if !inSpace {
			dst = append(dst, ' ')
		}
		inSpace = s[i] <= ' '
	}
	return dst
}

// hasWords reports whether the body has a letter outside its slots.
func (l label) hasWords() bool {
	at := 0
	for _, s := range l.slots {
		if strings.ContainsFunc(l.body.String[at:s.start], unicode.IsLetter) {
			return true
		}
		at = s.end()
	}
	return strings.ContainsFunc(l.body.String[at:], unicode.IsLetter)
}

// slotsOf returns a text's marks, and the placeholders, tags and numbers between them, in order.
func slotsOf(t markup.Text) []slot {
	var slots []slot
	at := 0
	for _, m := range t.Marks {
		slots = appendSlots(slots, t.String[:m.Start], at)
		s := slot{Part: markup.Part{String: t.String[m.Start:m.End], Kind: m.Kind, ID: m.ID}, start: m.Start}
		switch m.Kind {
		case markup.Opening:
			s.kind = openingTag
		case markup.Closing:
			s.kind = closingTag
		default:
			s.kind = kindOf(s.String)
		}
		slots, at = append(slots, s), m.End
	}
	return appendSlots(slots, t.String, at)
}

// appendSlots appends the slots of s that lie after the offset at.
func appendSlots(slots []slot, s string, at int) []slot {
	for at < len(s) {
		end, kind := at, number
		switch c := s[at]; {
		case isDigit(c):
			end = numberEnd(s, at)
			if token.InSpacedWord(token.RuneBefore(s, at)) || token.InSpacedWord(token.RuneAt(s, end)) {
				at = end // it is part of a word, as in MP3 and 2nd
				continue
			}
		case c == '%' && strings.HasPrefix(s[at+1:], "%"):
			at += len("%%")
			continue
		case c == '%' || c == '{' || c == '$' || c == '&' || c == '<':
			end = protect.CodeAt(s, at)
			kind = kindOf(s[at:end])
		}
		if s[at] == '{' && (branches.MatchString(s[at:]) || strings.Contains(s[at:end], "|")) {
			break // what looks like a placeholder or a number in the rest may be a branch or its condition
		}
		if end > at {
			slots = append(slots, slot{Part: markup.Part{String: s[at:end]}, start: at, kind: kind})
			at = end
		} else {
			at++
		}
	}
	return slots
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// numberEnd returns the end of the digits at an offset, with the points and commas between them.
func numberEnd(s string, at int) int {
	for at < len(s) && (isDigit(s[at]) || (s[at] == '.' || s[at] == ',') && at+1 < len(s) && isDigit(s[at+1])) {
		at++
	}
	return at
}

// branches matches the start of a code that has words to translate, as a plural of ICU and a choice of Java do.
var branches = regexp.MustCompile(`^\{\s*\w+\s*,\s*(?:plural|select|choice)`)

var lineBreakTag = regexp.MustCompile(`(?i)^<[bh]r\b`)

// kindOf returns the kind of a code, or of a document's mark.
func kindOf(code string) slotKind {
	switch {
	case code != "" && numberEnd(code, 0) == len(code): // the count that a plural form is translated with
		return number
	case strings.Trim(code, "\\ \t\r\n") == "" || code[0] == '&' || code[0] == '<' && lineBreakTag.MatchString(code):
		return constant
	case strings.HasPrefix(code, "</"):
		return closingTag
	case code[0] == '<' && strings.Count(code, "<") == 1 && !strings.HasSuffix(code, "/>"):
		return openingTag
	}
	return placeholder
}
