package corpus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"nmtx/internal/text"
	"nmtx/internal/text/table"
)

// Table says how to read a file that holds both languages. It has the fields of train.Table, which explains them.
type Table struct {
	Format                     string
	SourceColumn, TargetColumn string
	Delimiter                  string
	Header                     *bool
}

// rowReader gives the two chosen cells of each row, and then io.EOF.
type rowReader interface {
	Read() (table.Row, error)
}

// readTable reads a set from one file with both languages.
func (r *reader) readTable(ctx context.Context, role, path string) ([]int32, error) {
	file, err := text.Open(path, r.options.Encoding)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	rows, err := r.openRows(file)
	if err != nil {
		return nil, err
	}
	var t tally
	for {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		switch {
		case err != nil:
			return nil, err
		case row.Missing:
			t.lacking++
		case row.Cells != nil:
			source, target := r.codec.Words(row.Cells[0], row.Cells[1])
			r.add(&t, source, target, nil)
		}
	}
	if err := r.report(&t, role, "the source side of "+path, "the target side of "+path); err != nil {
		return nil, err
	}
	// The first pair shows the user whether the right columns were taken.
	source := strings.Join(r.corpus.SourceWords.Spell(t.kept[0]), " ")
	target := strings.Join(r.corpus.TargetWords.Spell(t.kept[0]), " ")
	r.notef("the first is %.60q and %.60q", source, target)
	return t.kept, nil
}

func (r *reader) openRows(file *text.Reader) (rowReader, error) {
	o := r.options
	columns := []table.Column{
		{Flag: "--src-column", Name: o.Table.SourceColumn, Lang: o.Text.SourceLang},
		{Flag: "--tgt-column", Name: o.Table.TargetColumn, Lang: o.Text.TargetLang},
	}
	format := cmp.Or(o.Table.Format, table.FormatOf(file.Name()))
	switch format {
	case table.TMX:
		return table.NewMemory(file, columns)
	case table.TSV, table.CSV, table.JSONL:
		return table.NewReader(file, table.Options{
			Format:    format,
			Delimiter: o.Table.Delimiter,
			Columns:   columns,
			Header:    o.Table.Header,
			Warn:      func(message string) { o.Note("warning: " + message) },
		})
	}
	return nil, fmt.Errorf("%s: say how to read it: --corpus-format is tsv, csv, jsonl or tmx", file.Name())
}
