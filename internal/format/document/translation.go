package document

import (
	"context"
	"slices"
	"unicode/utf8"

	"nmtx/internal/format/parse"
	"nmtx/internal/lines"
)

// This file reads and changes an existing translation of a document, for package update.

// Format returns the name of the document's format.
func (d *Document) Format() string { return d.format.name }

// Bytes returns the file as it is stored.
func (d *Document) Bytes() []byte { return d.data }

// Text returns the decoded file, which the offsets of its Entries refer to.
func (d *Document) Text() string { return d.source.Text }

// LineEnd returns the line end for new lines.
func (d *Document) LineEnd() string { return d.source.LineEnd() }

// Multilingual reports whether a file of a format holds all of an app's languages.
func Multilingual(formatName string) bool {
	return slices.ContainsFunc(formats, func(f *format) bool { return f.name == formatName && f.multilingual })
}

// DecodeTranslation returns the text of a translation of the document, and how it was saved. A file that is not in
// UTF-8 and names no encoding is taken to have the document's.
func (d *Document) DecodeTranslation(name string, data []byte) (string, lines.Encoding, error) {
	stated := d.source.Options.Encoding
	isBeyondASCII := func(b byte) bool { return b >= utf8.RuneSelf }
	if utf8.Valid(data) && (d.format.alwaysUTF8 || slices.ContainsFunc(data, isBeyondASCII)) {
		stated = ""
	}
	return d.format.decode(name, data, stated)
}

// ParseTranslation parses a translation of the document with the same options, except for PairsOnly.
func (d *Document) ParseTranslation(ctx context.Context, name string, data []byte, pairsOnly bool) (*Document, error) {
	text, encoding, err := d.DecodeTranslation(name, data)
	if err != nil {
		return nil, err
	}
	options := d.source.Options
	options.PairsOnly = pairsOnly
	return d.format.read(parse.NewSource(ctx, name, text, options), data, encoding)
}

// WithText parses a changed text of the document, which is saved as the document was.
func (d *Document) WithText(ctx context.Context, text string) (*Document, error) {
	data, err := d.EncodeTranslation(text, d.encoding)
	if err != nil {
		return nil, err
	}
	return d.format.read(parse.NewSource(ctx, d.Name, text, d.source.Options), data, d.encoding)
}

// EncodeTranslation saves a text of the document's format in an encoding. If that lacks a character and the format has
// no escape for it, the file becomes UTF-8 with a byte-order mark.
func (d *Document) EncodeTranslation(text string, encoding lines.Encoding) ([]byte, error) {
	if d.format.characterReferences {
		return encoding.EncodeWithReferences(text)
	}
	encoded, err := encoding.Encode(text)
	if err != nil {
		return []byte("\ufeff" + text), nil
	}
	return encoded, nil
}
