package train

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

// readFiles reads a corpus of two files, and those of its labels.
func (r *corpusReader) readFiles(ctx context.Context, role, sourcePath, targetPath string, labelPaths []string) ([]int32, error) {
	source, err := text.Open(sourcePath, r.options.Encoding)
	if err != nil {
		return nil, err
	}
	defer func() { _ = source.Close() }()
	target, err := text.Open(targetPath, r.options.Encoding)
	if err != nil {
		return nil, err
	}
	defer func() { _ = target.Close() }()
	var labelFiles []labelFile
	for _, path := range labelPaths {
		reader, err := text.Open(path, r.options.Encoding)
		if err != nil {
			return nil, err
		}
		defer func() { _ = reader.Close() }()
		labelFiles = append(labelFiles, labelFile{reader, path})
	}

	var t tally
	surplus := false
	for ctx.Err() == nil {
		sourceLine, sourceErr := source.Read()
		targetLine, targetErr := target.Read()
		for _, err := range []error{sourceErr, targetErr} {
			if err != nil && !errors.Is(err, io.EOF) {
				return nil, err
			}
		}
		if sourceErr != nil && targetErr != nil {
			break
		}
		if sourceErr != nil || targetErr != nil {
			surplus = surplus || strings.TrimSpace(sourceLine+targetLine) != ""
		}
		sourceWords, targetWords := r.codec.Words(sourceLine, targetLine)
		labels := make([][]string, len(labelFiles))
		for i, f := range labelFiles {
			if labels[i], err = f.labels(len(sourceWords)); err != nil {
				return nil, err
			}
		}
		r.add(&t, sourceWords, targetWords, labels)
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case source.Line() == 0:
		return nil, fmt.Errorf("%s is empty", sourcePath)
	case target.Line() == 0:
		return nil, fmt.Errorf("%s is empty", targetPath)
	case surplus:
		return nil, text.UnequalLines(sourcePath, source.Line(), targetPath, target.Line())
	}
	for _, f := range labelFiles {
		if err := f.finish(); err != nil {
			return nil, err
		}
	}
	return r.finish(&t, role, sourcePath, targetPath)
}

// readTable reads a corpus of one file.
func (r *corpusReader) readTable(ctx context.Context, role, path string) ([]int32, error) {
	file, err := text.Open(path, r.options.Encoding)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	read, err := r.rows(file)
	if err != nil {
		return nil, err
	}
	var t tally
	for ctx.Err() == nil {
		switch row, err := read(); {
		case errors.Is(err, io.EOF):
			kept, err := r.finish(&t, role, "the source side of "+path, "the target side of "+path)
			if err == nil {
				r.options.notef("the first is %.60q and %.60q", strings.Join(r.source.spell(kept[0]), " "), strings.Join(r.target.spell(kept[0]), " "))
			}
			return kept, err
		case err != nil:
			return nil, err
		case row.Missing:
			t.lacking++
		case row.Cells != nil:
			source, target := r.codec.Words(row.Cells[0], row.Cells[1])
			r.add(&t, source, target, nil)
		}
	}
	return nil, ctx.Err()
}

func (r *corpusReader) rows(file *text.Reader) (read func() (table.Row, error), err error) {
	o := r.options
	columns := []table.Column{
		{Flag: "--src-column", Name: o.Table.SourceColumn, Lang: o.SourceLang}, {Flag: "--tgt-column", Name: o.Table.TargetColumn, Lang: o.TargetLang},
	}
	switch format := cmp.Or(o.Table.Format, table.FormatOf(file.Name())); format {
	case table.TMX:
		memory, err := table.NewMemory(file, columns)
		return memory.Read, err
	case table.TSV, table.CSV, table.JSONL:
		warn := func(message string) { o.Note("warning: " + message) }
		rows, err := table.NewReader(file, table.Options{Format: format, Delimiter: o.Table.Delimiter, Columns: columns, Header: o.Table.Header, Warn: warn})
		return rows.Read, err
	}
	return nil, fmt.Errorf("%s: say how to read it: --corpus-format is tsv, csv, jsonl or tmx", file.Name())
}
