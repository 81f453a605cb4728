// Package apple translates the files in which apps for Apple's systems keep their texts: .strings, .stringsdict, and
// Xcode's string catalogs, .xcstrings.
package apple

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/message"
	"nmtx/internal/format/parse"
)

var (
	comment = regexp.MustCompile(`^(?://[^\r\n]*|/\*(?s:.*?)\*/)`)
	// literal matches a string, which needs no quotes if it is one word.
	literal = regexp.MustCompile(`^(?s:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[\w$:./-]+)`)
	escapes = regexp.MustCompile(`(?s)(?:\\[Uu][\da-fA-F]{1,4})+|\\[0-7]{1,3}|\\.`)
)

// A scanner reads a .strings file from left to right.
type scanner struct {
	src *parse.Source
	at  int
}

// skip reads past white space and comments. It returns the comment that ends just before what follows, if it starts
// its line, or else an empty span there.
func (s *scanner) skip() markup.Span {
	text := s.src.Text
	var last markup.Span
	for {
		start := s.at
		s.at = len(text) - len(strings.TrimLeft(text[s.at:], markup.ASCIISpace))
		gap := text[start:s.at]
		size := len(comment.FindString(text[s.at:]))
		if size == 0 {
			if last.End == 0 || strings.Count(gap, "\n") > 1 {
				return markup.Span{Start: s.at, End: s.at}
			}
			return last
		}
		last = markup.Span{}
		if start == 0 || strings.Contains(gap, "\n") {
			last = markup.Span{Start: s.at, End: s.at + size}
		}
		s.at += size
	}
}

// literal reads a string, and returns its bytes with its quotes.
func (s *scanner) literal(role string) (markup.Span, error) {
	s.skip()
	rest := s.src.Text[s.at:]
	span := markup.Span{Start: s.at, End: s.at + len(literal.FindString(rest))}
	switch {
	case strings.HasPrefix(rest, "/*"):
		return span, s.src.Errorf(s.at, "a comment is never closed; add */")
	case span.End == span.Start:
		return span, s.src.Errorf(s.at, `expected %s in double quotes, as in "key" = "text";`, role)
	}
	s.at = span.End
	return span, nil
}

// accept reads a sign if that comes next.
func (s *scanner) accept(sign string) bool {
	s.skip()
	found := strings.HasPrefix(s.src.Text[s.at:], sign)
	if found {
		s.at += len(sign)
	}
	return found
}

// ParseStrings reads a .strings file.
func ParseStrings(src *parse.Source) (*parse.Result, error) {
	c := message.NewCatalog(src, message.Apple)
	c.Entries = &parse.Group{Inner: len(strings.TrimRight(src.Text, "\r\n"))}
	s := scanner{src: src}
	for note := s.skip(); s.at < len(src.Text); note = s.skip() {
		if err := s.readEntry(c, note); err != nil {
			return nil, err
		}
		if _, err := c.Finish(); err != nil {
			return nil, err
		}
	}
	return c.Finish()
}

// readEntry reads "key" = "text"; or "key"; which is short for a key that is its own text.
func (s *scanner) readEntry(c *message.Catalog, note markup.Span) error {
	text := s.src.Text
	key, err := s.literal("a key")
	if err != nil {
		return err
	}
	value, before := key, ""
	if s.accept("=") {
		if value, err = s.literal("a text"); err != nil {
			return err
		}
	} else {
		before = text[key.Start:key.End] + " = "
	}
	if !s.accept(";") {
		return s.src.Errorf(value.End, `expected ; after the text; write a quote inside it as \"`)
	}
	item := message.Item{Text: parse.Text{String: decode(text[value.Start:value.End])}, Value: value}
	item.Encode = message.Infallible(func(translation string) string { return before + encode(translation) })
	entry := parse.Entry{Key: decode(text[key.Start:key.End]), Texts: []parse.Text{item.Text}}
	entry.Value = markup.Span{Start: key.Start, End: s.at}
	entry.Span = entry.Value
	// A comment with slashes usually heads a section, and one of several lines the file.
	noteText := text[note.Start:note.End]
	headsFile := strings.HasPrefix(noteText, "/*\n") || strings.HasPrefix(noteText, "/*\r")
	if strings.HasPrefix(noteText, "/*") && !headsFile {
		entry.Start = note.Start
	}
	rest := strings.TrimLeft(text[s.at:], " \t")
	remark := comment.FindString(rest)
	if remark != "" {
		entry.End = len(text) - len(rest) + len(remark)
	}
	c.AddEntry(c.Entries, entry, func() {
		isText := !message.ForbidsTranslation(noteText) && !message.ForbidsTranslation(remark)
		if isText && c.Wants([]string{entry.Key}, item.String) {
			c.AddItem(item)
		}
	})
	return nil
}

// controls holds the characters that are written as a backslash and the one of letters at the same index.
const controls, letters = "\a\b\f\n\r\t\v\"\\", `abfnrtv"\`

func decode(raw string) string {
	if raw[0] != '"' && raw[0] != '\'' {
		return raw
	}
	return escapes.ReplaceAllStringFunc(raw[1:len(raw)-1], func(escaped string) string {
		if i := strings.IndexByte(letters, escaped[1]); i >= 0 {
			return controls[i : i+1]
		}
		if code, err := strconv.ParseUint(escaped[1:], 8, 16); err == nil {
			return string(rune(code))
		}
		if len(escaped) == 2 || escaped[1] != 'U' && escaped[1] != 'u' {
			return escaped[1:]
		}
		var units []uint16
		for digits := range strings.SplitSeq(escaped[1:], `\`) {
			unit, _ := strconv.ParseUint(digits[1:], 16, 16) // escapes has checked the digits
			units = append(units, uint16(unit))
		}
		return string(utf16.Decode(units))
	})
}

func encode(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch i := strings.IndexRune(controls, r); {
		case i >= 0:
			out.WriteString(`\` + letters[i:i+1])
		case r < ' ':
			fmt.Fprintf(&out, `\U%04X`, r)
		default:
			out.WriteRune(r)
		}
	}
	return `"` + out.String() + `"`
}
