// Package parse is the contract between package document and the parser of each format. A parser takes a [Source] and
// returns a [Result]: the segments to translate, and a function that writes the file with their translations, usually
// as a list of [Edit]s.
package parse

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"nmtx/internal/field"
	"nmtx/internal/format/markup"
)

// MaxDepth is the deepest nesting of elements, objects or tags.
const MaxDepth = 200

// Options says how to read a document.
type Options struct {
	// SourceLang and TargetLang are codes such as fr or pt-BR. Only formats that record them need them.
	SourceLang, TargetLang string
	// Encoding is an IANA name. With "", it is what the file declares, or else UTF-8.
	// A byte-order mark overrides it.
	Encoding string
	// PairsOnly reads a bilingual document for its Pairs, whatever its languages are. It cannot be rendered.
	PairsOnly bool
}

// A Segment is a piece of a document to translate: one or more sentences.
type Segment struct {
	Text markup.Text // its plain parts hold no line break
	Line int         // where it starts in the file, counting from 1
}

// A Pair is a translation that a bilingual document already holds, each side on one line.
type Pair struct {
	Source, Target string
	Line           int
	// SourceLang and TargetLang are the codes that the document declares, or "".
	SourceLang, TargetLang string
}

// An Omission is a piece of text that stays untranslated, although the format does not ask for that.
type Omission struct {
	Line   int
	Reason string
}

// A Source is a decoded file, as a format's parser receives it.
type Source struct {
	// Context ends the parse early. A parser may then return anything, since the caller reports the context's error.
	Context  context.Context
	name     string
	Text     string // UTF-8, with its own line ends and without a byte-order mark
	Options  Options
	newlines []int // the offset of each LF
}

// A Result is what a format's parser returns.
type Result struct {
	Segments []Segment
	// Pairs holds the reviewed translations of a bilingual format, for training.
	Pairs []Pair
	// Omissions lists the texts that get no segment, although they look as if they need a translation.
	Omissions []Omission
	// SourceLang and TargetLang are the languages that the file declares, or "".
	SourceLang, TargetLang string
	// Write returns the whole text of the file, and what it had to leave untranslated. It gets a translation for
	// each segment, with that segment's marks, and never changes the parser's state. A translation that differs
	// from its segment is not blank, and its plain parts have no line break and no control character but tabs.
	Write func(translations []markup.Text) (string, []Omission)
}

// NewSource indexes the lines of a decoded file.
func NewSource(ctx context.Context, name, text string, options Options) *Source {
	s := &Source{Context: ctx, name: name, Text: text, Options: options}
	for i := range len(text) {
		if text[i] == '\n' {
			s.newlines = append(s.newlines, i)
		}
	}
	return s
}

// Line returns the number of the line that holds the byte at offset, counting from 1.
func (s *Source) Line(offset int) int {
	before, _ := slices.BinarySearch(s.newlines, offset)
	return before + 1
}

// LineEnd returns the line end for new lines, which is that of the first line.
func (s *Source) LineEnd() string {
	if len(s.newlines) > 0 && strings.HasSuffix(s.Text[:s.newlines[0]], "\r") {
		return "\r\n"
	}
	return "\n"
}

// Errorf returns an error that names the file and the line of offset.
func (s *Source) Errorf(offset int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", s.name, s.Line(offset), field.Errorf(format, args...))
}

// Omit returns the omission of the text at offset.
func (s *Source) Omit(offset int, reason string) Omission { return Omission{s.Line(offset), reason} }

// TooDeep returns the error for nesting past MaxDepth.
func (s *Source) TooDeep(offset int) error {
	return s.Errorf(offset, "nested more than %d levels deep; flatten the file", MaxDepth)
}

// An Edit replaces the bytes [start, end) of a source.
type Edit struct {
	Start, End int
	Text       string
}

// Replace returns the edit that puts text in place of the bytes [start, end).
func Replace(start, end int, text string) Edit { return Edit{start, end, text} }

// Apply returns the text with the edits made. They may come in any order, but must not overlap.
func (s *Source) Apply(edits []Edit) string {
	slices.SortStableFunc(edits, func(a, b Edit) int { return a.Start - b.Start })
	var out strings.Builder
	at := 0
	for _, e := range edits {
		out.WriteString(s.Text[at:e.Start])
		out.WriteString(e.Text)
		at = e.End
	}
	out.WriteString(s.Text[at:])
	return out.String()
}
