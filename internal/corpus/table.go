package corpus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"nmtx/internal/format/table"
	"nmtx/internal/lines"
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
	var t tally
	err := r.options.eachRow(ctx, path, func(pair Pair) error {
		switch {
		case pair.Lacking:
			t.lacking++
		case pair.Damaged:
			t.damaged++
		default:
			r.add(&t, r.tokenize(pair.Source, pair.Target), nil)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return t.kept, r.reportTable(&t, role, path)
}

func (r *reader) reportTable(t *tally, role, path string) error {
	if err := r.report(t, role, "the source side of "+path, "the target side of "+path); err != nil {
		return err
	}
	// The first pair shows the user whether the right columns were taken.
	source := strings.Join(r.corpus.SourceWords.Spell(t.kept[0]), " ")
	target := strings.Join(r.corpus.TargetWords.Spell(t.kept[0]), " ")
	r.notef("the first is %.60q and %.60q", source, target)
	return nil
}

// eachRow yields the pair of each row that has data.
func (o Options) eachRow(ctx context.Context, path string, yield func(Pair) error) error {
	file, err := lines.Open(path, o.Encoding)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	rows, err := o.openRows(file)
	if err != nil {
		return err
	}
	for ctx.Err() == nil {
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if row.Cells == nil {
			continue
		}
		pair := Pair{
			Source:  row.Cells[0],
			Target:  row.Cells[1],
			Line:    row.Line,
			Lacking: row.Missing,
			Damaged: row.Damaged,
		}
		if err := yield(pair); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (o Options) openRows(file *lines.Reader) (rowReader, error) {
	columns := []table.Column{
		{Flag: "--src-column", Name: o.Table.SourceColumn, Lang: o.Text.SourceLang},
		{Flag: "--tgt-column", Name: o.Table.TargetColumn, Lang: o.Text.TargetLang},
	}
	options := table.Options{
		Format:     cmp.Or(o.Table.Format, table.FormatOf(file.Name())),
		Encoding:   o.Encoding,
		Delimiter:  o.Table.Delimiter,
		Columns:    columns,
		Header:     o.Table.Header,
		FirstRules: o.firstRules,
		Warn:       func(message string) { o.Note("warning: " + message) },
	}
	switch options.Format {
	case table.TMX:
		return table.NewMemory(file, options)
	case table.PO, table.XLIFF:
		return table.NewCatalogue(file, options)
	case table.TSV, table.CSV, table.JSONL:
		return table.NewReader(file, options)
	}
	return nil, fmt.Errorf("%s: say how to read it: --corpus-format is tsv, csv, jsonl, tmx, po or xliff", file.Name())
}
