package corpus

import (
	"context"
	"errors"
	"io"
	"slices"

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

// eachTable yields the pairs of o.Train's tables, and then those of its files that hold one language each. Of several,
// it skips those that have no pair in the two languages, as a folder of PO files has.
func (o Options) eachTable(ctx context.Context, yield func(Pair) error) error {
	paths := append([]string{o.Train.Table}, o.Train.MoreTables...)
	var tables, halves []string
	for _, path := range paths {
		isLines := len(paths) > 1 && pairs.FormatOf(path) == table.Text
		if o.Table.Format == "" && (pairs.IsKeyed(path) || isLines) {
			halves = append(halves, path)
		} else {
			tables = append(tables, path)
		}
	}
	var couples []pairs.Couple
	if !o.Legacy {
		couples = pairs.Couples(halves, o.Text.SourceLang, o.Text.TargetLang)
	}
	for _, path := range halves {
		has := func(c pairs.Couple) bool { return c.Target == path || c.Sources[0] == path }
		if !pairs.IsKeyed(path) && !slices.ContainsFunc(couples, has) {
			tables = append(tables, path) // reading it says that its format must be named
		}
	}
	if o.Whole {
		tables = pairs.BestRegions(tables, o.Text.TargetLang)
	}
	var parts []func() error
	for _, path := range tables {
		parts = append(parts, func() error { return o.eachRowOfFile(ctx, path, yield) })
	}
	for _, couple := range couples {
		parts = append(parts, func() error { return o.eachOfCouple(ctx, couple, yield) })
	}
	var skipped []error
	for _, read := range parts {
		if err := read(); errors.Is(err, pairs.ErrNoPairs) {
			skipped = append(skipped, err)
		} else if err != nil {
			return err
		}
	}
	switch {
	case len(parts) == 0:
		return pairs.NoCouple(o.Train.String(), o.Text.SourceLang, o.Text.TargetLang)
	case len(skipped) == len(parts):
		return skipped[0]
	case len(skipped) > 0 && !o.Whole:
		o.Note(o.Spell.Sprintf("skipped %d of %d files, such as %v", len(skipped), len(parts), skipped[0]))
	}
	return nil
}

// eachOfCouple yields the pairs of two files of keys, or of two files of lines.
func (o Options) eachOfCouple(ctx context.Context, c pairs.Couple, yield func(Pair) error) error {
	if !pairs.IsKeyed(c.Target) {
		o.Train = Files{Source: c.Sources[0], Target: c.Target}
		return EachPair(ctx, o, func(pair Pair) error {
			pair.Table = c.Target
			return yield(pair)
		})
	}
	rows, err := pairs.NewCoupleReader(ctx, c, o.tableOptions())
	if err != nil {
		return err
	}
	return o.eachRow(ctx, rows, c.Target, yield)
}

func (o Options) tableOptions() table.Options {
	return table.Options{
		Format:    o.Table.Format,
		Encoding:  o.Encoding,
		Delimiter: o.Table.Delimiter,
		Header:    o.Table.Header,
		Columns: []table.Column{
			{Field: "SourceColumn", Name: o.Table.SourceColumn, Lang: o.Text.SourceLang},
			{Field: "TargetColumn", Name: o.Table.TargetColumn, Lang: o.Text.TargetLang},
		},
		Whole: o.Whole,
		Named: o.Named,
		Warn:  func(message string) { o.Note("warning: " + message) },
		Spell: o.Spell,
	}
}

// eachRowOfFile yields the pairs of a file that holds both languages.
func (o Options) eachRowOfFile(ctx context.Context, path string, yield func(Pair) error) error {
	file, err := lines.Open(path, o.Encoding)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	rows, err := pairs.NewReader(file, o.tableOptions())
	if err != nil {
		return err
	}
	return o.eachRow(ctx, rows, path, yield)
}

// eachRow yields the pair of each row that has data. path names the rows' file.
func (o Options) eachRow(ctx context.Context, rows pairs.Reader, path string, yield func(Pair) error) error {
	for ctx.Err() == nil {
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if row.Cells == nil || row.Plural && o.Legacy {
			continue
		}
		pair := Pair{
			Source:   row.Cells[0],
			Target:   row.Cells[1],
			Line:     row.Line,
			Table:    path,
			Lacking:  row.Missing,
			Damaged:  row.Damaged,
			Context:  row.Context,
			Category: row.Category,
		}
		if err := yield(pair); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// Tables returns the Files of a set whose pairs are in the given files, and in those of the given folders.
func Tables(paths ...string) (Files, error) {
	tables, err := pairs.List(paths...)
	if err != nil {
		return Files{}, err
	}
	return Files{Table: tables[0], MoreTables: tables[1:]}, nil
}
