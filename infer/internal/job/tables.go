package job

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"nmtx/infer/internal/pipeline"
	"nmtx/internal/format/table"
	"nmtx/internal/lines"
	"nmtx/internal/paragraph"
)

// maxCellLines is the most lines in a cell of a table.
const maxCellLines = 100_000

func (j *Job) columns() []string { return append([]string{j.Column}, j.MoreColumns...) }

func (j *Job) addedColumns() []string {
	return slices.DeleteFunc(append([]string{j.AddColumn}, j.MoreAddColumns...), func(s string) bool { return s == "" })
}

// readRows yields a record for each row of a table.
func (r *runner) readRows(source *lines.Reader, format string, yield func(record) error) error {
	options := table.Options{
		Format:       format,
		Delimiter:    r.Delimiter,
		Header:       r.Header,
		AddedColumns: r.addedColumns(),
		Warn:         r.warn,
		Spell:        r.Spell,
	}
	for _, name := range r.columns() {
		column := table.Column{Field: columnField, Name: name, Lang: r.model.SourceLang}
		options.Columns = append(options.Columns, column)
	}
	rows, err := table.NewReader(source, options)
	if err != nil {
		return err
	}
	for {
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		rec := record{number: row.Line, row: &row}
		for _, cell := range row.Cells {
			if strings.Count(cell, "\n") >= maxCellLines {
				return fmt.Errorf("%s:%d: the cell has over %d lines", source.Name(), row.Line, maxCellLines)
			}
			texts := r.cellLines(cell)
			rec.cellLines = append(rec.cellLines, len(texts))
			for _, text := range texts {
				rec.inputs = append(rec.inputs, textInput(text))
			}
		}
		if err := yield(rec); err != nil {
			return err
		}
	}
}

// cellLines returns what to translate of a cell. A cell keeps its line breaks by being translated line by line,
// except for JSON output, which has one object for the cell.
func (r *runner) cellLines(cell string) []string {
	switch {
	case r.JSON:
		return []string{cell}
	case r.Paragraphs:
		return paragraph.Join(strings.Split(cell, "\n"))
	}
	return strings.Split(cell, "\n")
}

// appendRow appends a row with its translations. A header or a blank line has none.
func (r *runner) appendRow(dst []byte, rec record, results []pipeline.Result) []byte {
	cells := make([]string, len(r.columns()))
	for i, count := range rec.cellLines {
		texts := make([]string, count)
		for n, result := range results[:count] {
			texts[n] = result.Text
		}
		cells[i], results = strings.Join(texts, "\n"), results[count:]
	}
	return rec.row.Write(dst, cells...)
}
