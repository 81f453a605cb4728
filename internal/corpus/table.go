package corpus

import (
	"context"
	"errors"
	"io"

	"nmtx/internal/format/pairs"
	"nmtx/internal/format/table"
	"nmtx/internal/lines"
)

// Table says how to read a file that holds both languages. Its zero value suits most files.
type Table struct {
	// Format is "tsv", "csv", "jsonl", "tmx", "po" or "xliff". Empty: as the file's name ends.
	Format string
	// SourceColumn and TargetColumn are titles, numbers from 1, JSON fields or TMX languages.
	// Empty: those named like the model's languages, or else the first two columns.
	SourceColumn, TargetColumn string
	// Delimiter is the character between the cells of CSV, or "tab". Empty: a comma.
	Delimiter string
	// Header says whether the first row holds titles. nil: it does if it looks like titles.
	Header *bool
}

// eachRow yields the pair of each row that has data.
func (o Options) eachRow(ctx context.Context, path string, yield func(Pair) error) error {
	file, err := lines.Open(path, o.Encoding)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	rows, err := pairs.NewReader(file, table.Options{
		Format:    o.Table.Format,
		Encoding:  o.Encoding,
		Delimiter: o.Table.Delimiter,
		Header:    o.Table.Header,
		Columns: []table.Column{
			{Field: "SourceColumn", Name: o.Table.SourceColumn, Lang: o.Text.SourceLang},
			{Field: "TargetColumn", Name: o.Table.TargetColumn, Lang: o.Text.TargetLang},
		},
		Warn:  func(message string) { o.Note("warning: " + message) },
		Spell: o.Spell,
	})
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
