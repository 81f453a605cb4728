// Package pairs reads sentence pairs from any file that holds both languages: a table, a TMX translation memory,
// or a bilingual document such as a PO or XLIFF file.
package pairs

import (
	"cmp"
	"errors"

	"nmtx/internal/field"
	"nmtx/internal/format/document"
	"nmtx/internal/format/table"
	"nmtx/internal/lines"
)

// ErrNoPairs matches the error for a well-formed document or memory that has no pair in the wanted languages.
var ErrNoPairs = errors.New("no pairs")

// noPairs gives an error the identity of ErrNoPairs, and keeps its message.
type noPairs struct{ error }

func (e noPairs) Unwrap() error { return e.error }

func (noPairs) Is(target error) bool { return target == ErrNoPairs }

// A Reader returns rows whose two cells are a source and its translation, and then io.EOF.
type Reader interface {
	Read() (table.Row, error)
}

// FormatOf returns the format that a file's name stands for, or table.Text if it is no file of pairs.
func FormatOf(path string) string {
	if format, _ := document.FormatOf(path); document.Bilingual(format) {
		return format
	}
	return table.FormatOf(path)
}

// NewReader reads the two o.Columns of a file. An empty o.Format is taken from the file's name.
// In a TMX file or a document, a column's Name, or else its Lang, is a language tag.
func NewReader(file *lines.Reader, o table.Options) (Reader, error) {
	o.Format = cmp.Or(o.Format, FormatOf(file.Name()))
	switch {
	case o.Format == table.TMX:
		return newMemoryReader(file, o)
	case document.Bilingual(o.Format):
		return newDocumentReader(file, o)
	case o.Format == table.TSV || o.Format == table.CSV || o.Format == table.JSONL:
		return table.NewReader(file, o)
	}
	return nil, field.Errorf("%s: say how to read it: %s is tsv, csv, jsonl, tmx, po or xliff",
		file.Name(), field.Name("CorpusFormat"))
}
