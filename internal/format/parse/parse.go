// Package parse is the contract between package document and the parser of each format. A parser takes a [Source] and
// returns a [Result]: the segments to translate, and a function that writes the file with their translations, usually
// as a list of [Edit]s.
package parse

import (
	"cmp"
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
	// Keys chooses the values to translate in a file of keys and values. A pattern, in the syntax of [path.Match],
	// matches a key or the dotted path to one, and takes in all that lies under it. One that starts with "!" leaves
	// its matches out. Empty: all values that read as text.
	Keys []string
	// LineWidth is the most characters in a line of subtitles. 0 means 42, and a negative width adds no line.
	LineWidth int
	// Generator is the program that builds the site which the file is part of, or "" if that is unknown.
	Generator Generator
	// PairsOnly reads a document for its Pairs and its Entries, whatever its languages are. It cannot be rendered.
	PairsOnly bool
}

// A Generator is a program that builds a site from pages.
type Generator string

// The generators whose Markdown needs a treatment of its own.
const (
	Hugo       Generator = "hugo"
	Docusaurus Generator = "docusaurus"
	MkDocs     Generator = "mkdocs"
)

// A Segment is a piece of a document to translate: one or more sentences.
type Segment struct {
	Text markup.Text // its plain parts hold no line break
	Line int         // where it starts in the file, or in a binary format the number of its paragraph, from 1
	// Context is that of its Entry, if it has one. Package document sets it.
	Context string
	// Category is the plural category in CLDR of the form that it is translated for, or "".
	Category string
	// Message is set in the first segment of a string that can take a Translation's Whole.
	Message *Message
}

// A Message is a whole string of a program, which a translation memory may have.
type Message struct {
	Text     string // as in a [Text]
	Segments int    // how many segments it is cut into, which follow each other
}

// A Translation is what takes the place of a segment.
type Translation struct {
	markup.Text
	// Note says why a person should check it, or is empty. Formats that have comments write it beside the entry.
	Note string
	// Withheld says that the text is not fit to write, so the segment keeps its source.
	Withheld bool
	// Whole is an approved translation of the segment's Message, as in a [Text]. It is written as it is, in place of
	// the translations of all the message's segments, which equal their sources.
	Whole string
}

// Review sums up the translations of one entry: their distinct notes, and whether all of them are withheld.
func Review(translations []Translation) (notes []string, withheld bool) {
	withheld = len(translations) > 0
	for _, t := range translations {
		withheld = withheld && t.Withheld
		if t.Note != "" && !slices.Contains(notes, t.Note) {
			notes = append(notes, t.Note)
		}
	}
	return notes, withheld
}

// A Pair is a translation that a bilingual document already holds, each side on one line.
type Pair struct {
	Source, Target string
	Line           int
	// Context is as in the pair's Entry.
	Context string
	// Plural marks a plural form other than the singular and the commonest plural of a known rule.
	Plural bool
	// SourceLang and TargetLang are the codes that the document declares, or "".
	SourceLang, TargetLang string
}

// An Omission is a piece of text that stays untranslated, although the format does not ask for that.
type Omission struct {
	Line   int
	Reason string
	// Written says that the text does get a translation, which a person must check for that reason.
	Written bool
}

// A Source is a decoded file, as a format's parser receives it.
type Source struct {
	// Context ends the parse early. A parser may then return anything, since the caller reports the context's error.
	Context  context.Context
	Name     string
	Text     string // UTF-8, with its own line ends and without a byte-order mark; a binary format's bytes as they are
	Options  Options
	newlines []int // the offset of each LF
	charged  int   // the sum of the calls to Charge
}

// A Result is what a format's parser returns.
type Result struct {
	Segments []Segment
	// Entries is the top group of a file of keys, and nil in any other format. A key that only names the file's
	// language, as at the top of Rails's YAML, is no part of it.
	Entries *Group
	// Pairs holds the reviewed translations of a bilingual format, for training.
	Pairs []Pair
	// Omissions lists the texts that get no segment, although they look as if they need a translation.
	Omissions []Omission
	// SourceLang and TargetLang are the languages that the file declares, or "".
	SourceLang, TargetLang string
	// Write returns the whole text of the file, and what it had to leave untranslated. It gets a translation for
	// each segment, with that segment's marks, and never changes the parser's state. A translation that differs
	// from its segment is not blank, and its plain parts have no line break and no control character but tabs.
	Write func(translations []Translation) (string, []Omission)
}

// NewSource indexes the lines of a decoded file.
func NewSource(ctx context.Context, name, text string, options Options) *Source {
	s := &Source{Context: ctx, Name: name, Text: text, Options: options}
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
	if len(s.newlines) == 0 && strings.Contains(s.Text, "\r") {
		return "\r"
	}
	return "\n"
}

// Errorf returns an error that names the file and the line of offset.
func (s *Source) Errorf(offset int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", s.Name, s.Line(offset), field.Errorf(format, args...))
}

// Omit returns the omission of the text at offset.
func (s *Source) Omit(offset int, reason string) Omission {
	return Omission{Line: s.Line(offset), Reason: reason}
}

// TooDeep returns the error for nesting past MaxDepth.
func (s *Source) TooDeep(offset int) error {
	return s.Errorf(offset, "nested more than %d levels deep; flatten the file", MaxDepth)
}

// A parse may keep memoryPerByte bytes for each byte of its file, or minMemory if that is more.
const (
	memoryPerByte = 20
	minMemory     = 128 << 20
)

// Charge counts about how many bytes a parser keeps for the item at offset. Parsers call it for every item, and stop
// at its error, which comes when the context ends or the file is so dense that it would take too much memory.
func (s *Source) Charge(offset, bytes int) error {
	s.charged += bytes
	if s.charged > max(minMemory, memoryPerByte*len(s.Text)) {
		return s.Errorf(offset, "the file has too many cells, elements or values for its size; split it")
	}
	return s.Context.Err()
}

// An Edit replaces the bytes [start, end) of a source.
type Edit struct {
	Start, End int
	Text       string
}

// Replace returns the edit that puts text in place of the bytes [start, end).
func Replace(start, end int, text string) Edit { return Edit{start, end, text} }

// Apply returns the text with the edits made. They may come in any order, but must not overlap.
// Insertions at one offset keep their order.
func (s *Source) Apply(edits []Edit) string {
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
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

// AnyChanged reports whether some translation differs from its segment. A format changes a file's declared language
// only if this is so.
func (r *Result) AnyChanged(translations []Translation) bool {
	isSame := func(s Segment, t Translation) bool { return t.Equal(s.Text) && t.Whole == "" }
	return !slices.EqualFunc(r.Segments, translations, isSame)
}
