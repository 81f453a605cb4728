// Package document takes the text out of a file of a known format, and puts translations back
// in its place. All other bytes stay, but for those that the format itself requires to change.
//
// [Parse] gives a document's segments and [Document.Render] takes their translations. Parsing
// is deterministic, so a resumed job parses again and finds the same segments.
package document

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"nmtx/internal/format/markup"
	"nmtx/internal/lines"
)

const (
	// MaxBytes is the size of the largest document.
	MaxBytes = 64 << 20
	// MaxDepth is the deepest nesting of elements, objects or tags.
	MaxDepth = 200
)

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

// A Document is a parsed file.
type Document struct {
	Name     string
	Segments []Segment
	// Pairs holds the reviewed translations of a bilingual format, for training.
	Pairs []Pair

	format   *format
	data     []byte
	source   *source
	encoding lines.Encoding
	render   func([]markup.Text) (string, []Omission)
}

// Read parses all that a reader holds, unzipped.
func Read(file *lines.Reader, formatName string, options Options) (*Document, error) {
	data, err := file.Bytes(MaxBytes + 1)
	if err != nil {
		return nil, err
	}
	return Parse(file.Name(), formatName, data, options)
}

// Parse reads data, which errors call name and which must not change afterwards. The format is
// one of [Formats], or "" for the one that name's ending gives. Errors start with "name:line: ".
func Parse(name, formatName string, data []byte, options Options) (*Document, error) {
	f, err := findFormat(name, formatName)
	if err != nil {
		return nil, err
	}
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("%s: a document may have %d MiB at most; split it", name, MaxBytes>>20)
	}
	stated := options.Encoding
	if stated == "" && f.declaredEncoding != nil {
		stated = f.declaredEncoding(data)
	}
	decoded, encoding, err := lines.DecodeWhole(name, data, stated)
	if err != nil {
		return nil, err
	}
	src := newSource(name, decoded, options)
	parsed, err := f.parse(src)
	if err != nil {
		return nil, err
	}
	return &Document{
		Name: name, Segments: parsed.segments, Pairs: parsed.pairs,
		format: f, data: data, source: src, encoding: encoding, render: parsed.render,
	}, nil
}

// Size returns the bytes of the file.
func (d *Document) Size() int { return len(d.data) }

// Render returns the file with a translation in place of each segment. The translations must keep
// their segments' marks (see [markup.Check]), and their plain text may be anything. A translation
// that is blank, only punctuation, or equal to its segment, leaves the segment's bytes as they were.
// The omissions are in the order of their lines.
//
// The file keeps its encoding and byte-order mark. If that encoding lacks a character and the
// format has no escape for it, the file becomes UTF-8 with a byte-order mark.
func (d *Document) Render(translations []markup.Text) ([]byte, []Omission, error) {
	if len(translations) != len(d.Segments) {
		return nil, nil, fmt.Errorf("%s: got %d translations for %d segments",
			d.Name, len(translations), len(d.Segments))
	}
	var omissions []Omission
	cleaned := make([]markup.Text, len(translations))
	for i, segment := range d.Segments {
		translation := translations[i]
		if err := markup.Check(segment.Text, translation); err != nil {
			return nil, nil, fmt.Errorf("%s:%d: the translation is faulty: %w", d.Name, segment.Line, err)
		}
		if !translation.Equal(segment.Text) {
			translation = translation.MapPlain(printable)
		}
		if isWordless(translation) {
			translation = segment.Text
			omissions = append(omissions, Omission{segment.Line, "the model wrote no word for it"})
		}
		cleaned[i] = translation
	}
	rendered, unwritten := d.render(cleaned)
	omissions = append(omissions, unwritten...)
	slices.SortStableFunc(omissions, func(a, b Omission) int { return a.Line - b.Line })
	encoded, err := d.encode(rendered)
	return encoded, omissions, err
}

// isWordless reports whether a translation is blank or, with no mark to make sense of it, only punctuation.
func isWordless(translation markup.Text) bool {
	if len(translation.Marks) > 0 {
		return strings.TrimSpace(translation.Plain()) == ""
	}
	return !strings.ContainsFunc(translation.String, isAlphanumeric)
}

// encode saves the rendered text as the source was saved.
func (d *Document) encode(rendered string) ([]byte, error) {
	switch {
	case d.format.alwaysUTF8:
		return []byte(rendered), nil
	case rendered == d.source.text:
		// Some encodings have two spellings of one character, so encoding again could change bytes.
		return d.data, nil
	case d.format.characterReferences:
		return d.encoding.EncodeWithReferences(rendered)
	}
	encoded, err := d.encoding.Encode(rendered)
	if err != nil {
		return []byte("\ufeff" + rendered), nil
	}
	return encoded, nil
}

// printable replaces what no format takes as text: line breaks and control characters but for tabs
// become spaces, and bytes that are not UTF-8 become U+FFFD.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if r != '\t' && unicode.IsControl(r) || isLineBreak(r) || r == '\ufffe' || r == '\uffff' {
			return ' '
		}
		return r
	}, s)
}

// isLineBreak reports whether Unicode ends a line at r.
func isLineBreak(r rune) bool { return strings.ContainsRune("\n\r\v\f\u0085\u2028\u2029", r) }

// hasLetters reports whether t has anything to translate.
func hasLetters(t markup.Text) bool { return strings.ContainsFunc(t.Plain(), unicode.IsLetter) }
