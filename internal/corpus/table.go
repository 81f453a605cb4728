package corpus

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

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

// eachTable yields the pairs of o.Train's tables. Of several, it skips those that have no pair in the two languages,
// as a folder of PO files has.
func (o Options) eachTable(ctx context.Context, yield func(Pair) error) error {
	paths := append([]string{o.Train.Table}, o.Train.MoreTables...)
	var skipped []error
	for _, path := range paths {
		if err := o.eachRow(ctx, path, yield); errors.Is(err, pairs.ErrNoPairs) {
			skipped = append(skipped, err)
		} else if err != nil {
			return err
		}
	}
	if len(skipped) == len(paths) {
		return skipped[0]
	}
	if skipped != nil {
		o.Note(o.Spell.Sprintf("skipped %d of %d files, such as %v", len(skipped), len(paths), skipped[0]))
	}
	return nil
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
		if row.Cells == nil || row.Plural && o.Legacy {
			continue
		}
		pair := Pair{
			Source:  row.Cells[0],
			Target:  row.Cells[1],
			Line:    row.Line,
			Table:   path,
			Lacking: row.Missing,
			Damaged: row.Damaged,
		}
		if err := yield(pair); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// Tables returns the Files of a set whose pairs are in the given files of both languages. A folder stands for all
// such files below it, apart from hidden ones, in the order of their names.
func Tables(paths ...string) (Files, error) {
	var tables []string
	for _, root := range paths {
		if info, err := os.Stat(root); err != nil || !info.IsDir() {
			tables = append(tables, root) // reading it reports a missing file
			continue
		}
		before := len(tables)
		err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
			switch isHidden := path != "." && strings.HasPrefix(filepath.Base(path), "."); {
			case err != nil:
				return fmt.Errorf("%s: %w", root, err)
			case isHidden && entry.IsDir():
				return fs.SkipDir
			case !isHidden && !entry.IsDir() && pairs.FormatOf(path) != table.Text:
				tables = append(tables, filepath.Join(root, path))
			}
			return nil
		})
		if err != nil {
			return Files{}, err
		}
		if len(tables) == before {
			return Files{}, fmt.Errorf("%s has no TSV, CSV, JSON lines, TMX, PO or XLIFF file", root)
		}
	}
	return Files{Table: tables[0], MoreTables: tables[1:]}, nil
}
