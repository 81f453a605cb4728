// Package pairs reads sentence pairs from any file that holds both languages: a table, a TMX translation memory,
// or a bilingual document such as a PO or XLIFF file. It also finds the files of keys that hold one language each and
// belong together (names.go), and pairs their texts (messages.go).
package pairs

import (
	"cmp"
	"errors"
	"fmt"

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
		rows, err := table.NewReader(file, o)
		if err != nil {
			return nil, err
		}
		if o.Whole {
			return &checkedTable{Reader: rows, name: file.Name(), options: o}, nil
		}
		return rows, nil
	}
	return nil, field.Errorf("%s: say how to read it: %s is tsv, csv, jsonl, tmx, po, xliff, qt or xcstrings",
		file.Name(), field.Name("CorpusFormat"))
}

func unnamed(name string) error { return noPairs{fmt.Errorf("%s does not name both languages", name)} }

// checkedTable refuses a table whose first row shows that it is not in the wanted languages. A translation memory
// needs that, since its text goes into the output unread.
type checkedTable struct {
	*table.Reader
	name    string
	options table.Options
	// named says that a header has named the languages, and started that the first row of data has passed.
	named, started bool
}

func (t *checkedTable) Read() (table.Row, error) {
	row, err := t.Reader.Read()
	if err != nil || t.started {
		return row, err
	}
	t.named, t.started = t.named || row.NamesLanguages(t.options.Columns), row.Cells != nil
	switch {
	case t.named || !t.started:
	case row.IsForeignHeader():
		return row, noPairs{fmt.Errorf("%s is in other languages: %q", t.name, row.Cells)}
	case t.options.Named:
		return row, unnamed(t.name)
	}
	return row, nil
}
