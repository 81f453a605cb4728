// Package document takes the text out of a file of a known format, and puts translations back in its place. All other
// bytes stay, except those that the format itself requires to change.
//
// [ParseContext] gives a document's segments and [Document.Render] takes their translations. Parsing is
// deterministic, so a resumed job parses again and finds the same segments.
//
// Each format is a package below this one, whose parser follows the contract in package parse, and a row of the table
// in formats.go.
package document

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/parse"
	"nmtx/internal/lines"
)

// MaxBytes is the size of the largest document.
const MaxBytes = 64 << 20

// These types are declared in package parse, which the formats import.
type (
	Options     = parse.Options
	Segment     = parse.Segment
	Translation = parse.Translation
	Omission    = parse.Omission
)

// A Document is a parsed file.
type Document struct {
	Name          string
	*parse.Result // its segments, pairs and declared languages

	format   *format
	data     []byte
	source   *parse.Source
	encoding lines.Encoding
}

// ReadContext parses the whole content of a file, which may be gzipped. For a page of a site, it looks in the
// folders above for the site's generator.
func ReadContext(ctx context.Context, file *lines.Reader, formatName string, options Options) (*Document, error) {
	data, err := file.Bytes(MaxBytes + 1)
	if err != nil {
		return nil, err
	}
	if f, _ := findFormat(file.Name(), formatName); f != nil && f.inSite && options.Generator == "" {
		options.Generator = generatorOf(file.Name())
	}
	return ParseContext(ctx, file.Name(), formatName, data, options)
}

// ParseContext reads data, which errors call name and which must not change afterwards. The format is
// one of [Formats], or "" for the one that name's extension gives. Errors start with "name:line: ".
func ParseContext(ctx context.Context, name, formatName string, data []byte, options Options) (*Document, error) {
	f, err := findFormat(name, formatName)
	if err != nil {
		return nil, err
	}
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("%s: a document may have %d MiB at most; split it", name, MaxBytes>>20)
	}
	decoded, encoding, err := f.decode(name, data, options.Encoding)
	if err != nil {
		return nil, err
	}
	return f.read(parse.NewSource(ctx, name, decoded, options), data, encoding)
}

// read parses the decoded text of a file.
func (f *format) read(src *parse.Source, data []byte, encoding lines.Encoding) (*Document, error) {
	parsed, err := f.parse(src)
	if err := cmp.Or(src.Context.Err(), err); err != nil {
		return nil, err
	}
	for keys, e := range parsed.Entries.Messages() {
		for i := e.FirstSegment; i < e.EndSegment; i++ {
			parsed.Segments[i].Context = e.ContextAt(keys)
		}
	}
	return &Document{Name: src.Name, Result: parsed, format: f, data: data, source: src, encoding: encoding}, nil
}

// decode returns the text of a file, and how it was saved. stated is the encoding that the user named, or "".
func (f *format) decode(name string, data []byte, stated string) (text string, saved lines.Encoding, err error) {
	if f.binary {
		return string(data), saved, nil
	}
	if stated == "" && f.declaredEncoding != nil {
		stated = f.declaredEncoding(data)
	}
	return lines.DecodeWhole(name, data, stated)
}

// Line returns the number of the line that holds an offset of the document's Entries.
func (d *Document) Line(offset int) int { return d.source.Line(offset) }

// Size returns the size of the file in bytes.
func (d *Document) Size() int { return len(d.data) }

// Render returns the file with a translation in place of each segment. The translations must keep
// their segments' marks (see [markup.Check]), and their plain text may be anything. A translation
// that is withheld, blank, only punctuation, or equal to its segment leaves the segment's bytes as they were.
// The omissions are in the order of their lines.
//
// The file keeps its encoding and byte-order mark. If that encoding lacks a character and the
// format has no escape for it, the file becomes UTF-8 with a byte-order mark.
func (d *Document) Render(translations []Translation) ([]byte, []Omission, error) {
	if len(translations) != len(d.Segments) {
		return nil, nil, fmt.Errorf("%s: got %d translations for %d segments",
			d.Name, len(translations), len(d.Segments))
	}
	omissions := slices.Clone(d.Omissions)
	cleaned := make([]Translation, len(translations))
	for i, segment := range d.Segments {
		t := translations[i]
		if err := markup.Check(segment.Text, t.Text); err != nil {
			return nil, nil, fmt.Errorf("%s:%d: the translation is faulty: %w", d.Name, segment.Line, err)
		}
		if !t.Equal(segment.Text) {
			t.Text = t.MapPlain(markup.Printable)
		}
		t.Note = markup.CollapseSpace(markup.Printable(t.Note))
		if !t.Withheld && isWordless(t.Text) {
			t.Withheld, t.Note = true, "the model wrote no word for it"
		}
		if t.Withheld {
			t.Text = segment.Text
			omissions = append(omissions, Omission{Line: segment.Line, Reason: t.Note})
		}
		cleaned[i] = t
	}
	rendered, unwritten := d.Write(cleaned)
	omissions = append(omissions, unwritten...)
	slices.SortStableFunc(omissions, func(a, b Omission) int { return a.Line - b.Line })
	encoded, err := d.encode(rendered)
	return encoded, omissions, err
}

// isWordless reports whether a translation is blank or, if it has no marks, holds nothing but punctuation.
func isWordless(translation markup.Text) bool {
	if len(translation.Marks) > 0 {
		return strings.TrimSpace(translation.Plain()) == ""
	}
	return !strings.ContainsFunc(translation.String, markup.IsAlphanumeric)
}

// encode saves the rendered text as the source was saved.
func (d *Document) encode(rendered string) ([]byte, error) {
	switch {
	case d.format.alwaysUTF8 || d.format.binary:
		return []byte(rendered), nil
	case rendered == d.source.Text:
		// Some encodings have two spellings of one character, so encoding again could change bytes.
		return d.data, nil
	}
	return d.EncodeTranslation(rendered, d.encoding)
}
