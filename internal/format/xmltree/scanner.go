package xmltree

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/parse"
)

// A scanner reads the tags of a stream. Unlike the decoder of encoding/xml it copies no text and decodes only what is
// asked for, which matters for the millions of cells of a large sheet. A fuzz test compares the two.
type scanner struct {
	src      *parse.Source
	prefixes map[string]string
	at       int      // the offset of the next byte to read
	open     *Element // the innermost element that has not ended
	depth    int
	nodes    int // how many nodes have been read
	err      error
}

// A scope holds the namespaces that one element declares.
type scope struct {
	outer *scope
	// prefixes maps each prefix of the file to the prefix that the caller of Stream knows its namespace by.
	prefixes map[string]string
	names    map[string]string // the names of the elements that have been resolved
}

// resolve returns a written name with the caller's prefix, or with "?" for a namespace that the caller does not know.
func (s *scope) resolve(written string) string {
	if name, ok := s.names[written]; ok {
		return name
	}
	prefix, local, ok := strings.Cut(written, ":")
	if !ok {
		prefix, local = "", written
	}
	name := "?:" + local
	for declaring := s; declaring != nil; declaring = declaring.outer {
		if known, ok := declaring.prefixes[prefix]; ok {
			name = known + ":" + local
			break
		}
	}
	const maxCached = 1000
	if len(s.names) < maxCached {
		s.names[written] = name
	}
	return name
}

// fail records the first error, and ends all open elements, so that every loop over children ends.
func (s *scanner) fail(err error) {
	if s.err == nil {
		s.err = err
	}
	for ; s.open.Parent != nil; s.open = s.open.Parent {
		s.open.InnerEnd, s.open.End = s.at, s.at
	}
}

func (s *scanner) malformed(offset int, format string, args ...any) {
	s.fail(s.src.Errorf(offset, "not well-formed XML: %s", fmt.Sprintf(format, args...)))
}

// next returns the next child of the open element, or nil when that element ends. It passes over comments and
// processing instructions, and over text unless withText is set.
func (s *scanner) next(withText bool) *Element {
	for s.err == nil {
		start, rest := s.at, s.src.Text[s.at:]
		switch length := strings.IndexByte(rest, '<'); {
		case length < 0 && s.depth == 0:
			return nil
		case length < 0 || len(rest) < len("<a>"):
			s.malformed(start, "it ends too soon")
		case length > 0:
			s.at += length
		case rest[1] == '/':
			s.endTag()
			return nil
		case rest[1] != '!' && rest[1] != '?':
			return s.startTag()
		case strings.HasPrefix(rest, cdataStart):
			s.passOver(cdataStart, cdataEnd)
		default:
			s.passOverMarkup(rest)
			continue
		}
		if withText && s.err == nil {
			s.nodes++
			return &Element{Start: start, InnerStart: start, InnerEnd: s.at, End: s.at, Parent: s.open, scanner: s}
		}
	}
	return nil
}

const cdataStart, cdataEnd = "<![CDATA[", "]]>"

// passOverMarkup passes over a comment, a processing instruction or a document type.
func (s *scanner) passOverMarkup(rest string) {
	switch {
	case rest[1] == '?':
		s.passOver("<?", "?>")
	case strings.HasPrefix(rest, "<!--"):
		s.passOver("<!--", "-->")
	case strings.HasPrefix(rest, "<!DOCTYPE") && rest[max(0, strings.IndexAny(rest, "[>"))] == '>':
		s.passOver("<!", ">")
	default:
		s.malformed(s.at, "it has declarations of its own, which are not read")
	}
}

func (s *scanner) passOver(opening, closing string) {
	length := strings.Index(s.src.Text[s.at+len(opening):], closing)
	if length < 0 {
		s.malformed(s.at, "%s is never closed", opening)
		return
	}
	s.at += len(opening) + length + len(closing)
}

func (s *scanner) startTag() *Element {
	text := s.src.Text
	e := &Element{Start: s.at, Parent: s.open, scanner: s, scope: s.open.scope}
	e.written = text[s.at+1 : endOfName(text, s.at+1)]
	at := s.at + 1 + len(e.written)
	for a, ok := nextAttribute(text, at); ok; a, ok = nextAttribute(text, at) {
		at = a.End + 1
		if a.Name == "xmlns" || strings.HasPrefix(a.Name, "xmlns:") {
			s.declare(e, a)
		}
	}
	at = endOfSpace(text, at)
	isEmpty := strings.HasPrefix(text[at:], "/>")
	switch s.nodes++; {
	case e.written == "" || !isEmpty && !strings.HasPrefix(text[at:], ">"):
		s.malformed(at, "a faulty tag")
	case s.depth == parse.MaxDepth:
		s.fail(s.src.TooDeep(at))
	case s.nodes%16 == 0 && s.src.Context.Err() != nil:
		s.fail(s.src.Context.Err())
	}
	if s.err != nil {
		return nil
	}
	e.Name = e.scope.resolve(e.written)
	if isEmpty {
		s.at = at + len("/>")
		e.InnerEnd, e.End = s.at, s.at
	} else {
		s.at = at + len(">")
		s.open = e
		s.depth++
	}
	e.InnerStart = s.at
	return e
}

// declare adds a namespace to the scope of an element.
func (s *scanner) declare(e *Element, a Attribute) {
	if e.scope == e.Parent.scope {
		e.scope = &scope{outer: e.scope, prefixes: map[string]string{}, names: map[string]string{}}
	}
	known, ok := s.prefixes[a.Value]
	if !ok {
		known = "?"
	}
	e.scope.prefixes[strings.TrimPrefix(a.Name[len("xmlns"):], ":")] = known
}

func (s *scanner) endTag() {
	text, e := s.src.Text, s.open
	nameEnd := endOfName(text, s.at+len("</"))
	end := endOfSpace(text, nameEnd)
	if name := text[s.at+len("</") : nameEnd]; s.depth == 0 || name != e.written ||
		!strings.HasPrefix(text[end:], ">") {
		s.malformed(s.at, "</%.40s> does not end the open element", name)
		return
	}
	e.InnerEnd, e.End = s.at, end+1
	s.at, s.open = e.End, e.Parent
	s.depth--
}

// endsName holds the bytes that cannot be part of a name.
var endsName = func() (table [256]bool) {
	for _, c := range markup.ASCIISpace + `/<>="'` {
		table[c] = true
	}
	return table
}()

func endOfName(text string, at int) int {
	for at < len(text) && !endsName[text[at]] {
		at++
	}
	return at
}

func endOfSpace(text string, at int) int {
	for at < len(text) && text[at] <= ' ' {
		at++
	}
	return at
}

// nextAttribute returns the attribute that follows an offset in a start tag, and whether there is a well-formed one.
func nextAttribute(text string, at int) (Attribute, bool) {
	start := endOfSpace(text, at)
	end := endOfName(text, start)
	equals := endOfSpace(text, end)
	if start == end || equals == len(text) || text[equals] != '=' {
		return Attribute{}, false
	}
	quote := endOfSpace(text, equals+1)
	if quote == len(text) || text[quote] != '"' && text[quote] != '\'' {
		return Attribute{}, false
	}
	value, _, ok := strings.Cut(text[quote+1:], text[quote:quote+1])
	return Attribute{Name: text[start:end], Value: value, Start: quote + 1, End: quote + 1 + len(value)}, ok
}

var (
	entities = map[string]rune{"amp": '&', "lt": '<', "gt": '>', "quot": '"', "apos": '\''}
	lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

// decode returns the characters that the bytes [start, end) of a text or an attribute's value stand for.
func (s *scanner) decode(start, end int) string {
	text := s.src.Text[start:end]
	if strings.Contains(text, "\r") {
		text = lineEnds.Replace(text)
	}
	if literal, ok := strings.CutPrefix(text, cdataStart); ok {
		return strings.TrimSuffix(literal, cdataEnd)
	}
	if !strings.Contains(text, "&") {
		return text
	}
	var decoded strings.Builder
	for {
		before, after, found := strings.Cut(text, "&")
		decoded.WriteString(before)
		if !found {
			return decoded.String()
		}
		name, rest, isClosed := strings.Cut(after, ";")
		r, ok := character(name)
		if !ok || !isClosed {
			s.malformed(start, "the entity &%.20s is unknown", name)
			return ""
		}
		decoded.WriteRune(r)
		text = rest
	}
}

// character returns the character that an entity or a numeric reference stands for.
func character(name string) (rune, bool) {
	digits, isNumeric := strings.CutPrefix(name, "#")
	if !isNumeric {
		r, ok := entities[name]
		return r, ok
	}
	base := 10
	if hexadecimal, ok := strings.CutPrefix(digits, "x"); ok {
		digits, base = hexadecimal, 16
	}
	code, err := strconv.ParseUint(digits, base, 31)
	return rune(code), err == nil && code <= utf8.MaxRune
}
