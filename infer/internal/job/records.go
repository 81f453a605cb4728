package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"nmtx/infer/internal/pipeline"
	"nmtx/internal/format/document"
	"nmtx/internal/format/table"
	"nmtx/internal/lines"
)

// maxCellLines is the most lines in a cell of a table.
const maxCellLines = 100_000

// record is a line of text, a row of a table, or a part of a document.
type record struct {
	// file is the index of its file among the job's, and number is its line in that file.
	file, number int
	// inputs is what to translate: a cell has one for each of its lines, and a header has none.
	inputs []pipeline.Input
	row    *table.Row // nil unless it is a row
	// A document gives a record with a segment for each of its segments, and then one with itself and no inputs.
	segment  *document.Segment
	document *document.Document
	// start and end are offsets in the job's text: all the text to translate, with one byte after each record.
	// Shards are cut by these offsets, and progress is measured in them.
	start, end int64
}

// size returns about the bytes that a record holds.
func (rec *record) size() int {
	bytes := 0
	for _, line := range rec.inputs {
		bytes += len(line.Text) + len(line.Reference)
	}
	if rec.row != nil {
		bytes += rec.row.Size()
	}
	if rec.document != nil {
		bytes += rec.document.Size()
	}
	return bytes
}

// placeOf returns the file and the line of a record, for a message.
func (r *runner) placeOf(rec record) string {
	return fmt.Sprintf("%s:%d", nameOf(r.files[rec.file].path), rec.number)
}

// read yields every record of the input. It stops at the first error, which may be one of yield.
func (r *runner) read(ctx context.Context, in *opener, yield func(record) error) error {
	var position int64
	for i, f := range r.files {
		err := r.readFile(ctx, in, f, func(rec record) error {
			rec.file = i
			rec.start = position
			for _, line := range rec.inputs {
				position += int64(len(line.Text))
			}
			position++
			rec.end = position
			return yield(rec)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *runner) readFile(ctx context.Context, in *opener, f file, yield func(record) error) error {
	defer in.closeFiles()
	source, err := in.open(f.path, r.Encoding)
	if err != nil {
		return err
	}
	if f.isDocument() {
		return r.readDocument(ctx, source, f.format, yield)
	}
	if f.format != table.Text {
		return r.readRows(source, f.format, yield)
	}
	readers := []*lines.Reader{source}
	companions := r.companions()
	for _, c := range companions {
		reader, err := in.open(c.path, r.Encoding)
		if err != nil {
			return err
		}
		readers = append(readers, reader)
	}
	return r.readLines(ctx, lines.NewParallel(readers...), companions, yield)
}

// companion is a file that is read in step with the text.
type companion struct {
	path string
	// factor is empty for the file of translations.
	factor string
}

// companions lists the translations, if there are any, and then the factors by name.
// The checksum of a job's input depends on that order.
func (j *Job) companions() []companion {
	var all []companion
	if path := cmp.Or(j.Reference, j.Target); path != "" {
		all = append(all, companion{path: path})
	}
	for _, name := range slices.Sorted(maps.Keys(j.Factors)) {
		all = append(all, companion{path: j.Factors[name], factor: name})
	}
	return all
}

func (j *Job) hasCompanions() bool { return len(j.companions()) > 0 }

// readLines yields a record for each line of the first of files. The others are its companions.
func (r *runner) readLines(
	ctx context.Context, files *lines.Parallel, companions []companion, yield func(record) error,
) error {
	for {
		lines, err := files.Read(ctx)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if files.Ended(0) {
			continue // a companion ends in blank lines
		}
		number := files.File(0).Line()
		line, err := r.labelledLine(lines[0], companions, lines[1:])
		if fault, ok := errors.AsType[pipeline.LabelError](err); ok {
			return fmt.Errorf("%s:%d: %w", nameOf(r.Factors[fault.Factor]), number, err)
		}
		if err != nil {
			return err
		}
		if err := yield(record{number: number, inputs: []pipeline.Input{line}}); err != nil {
			return err
		}
	}
}

// labelledLine puts a line together with what each companion says of it. Labels are checked here, where
// an error can name their file.
func (r *runner) labelledLine(source string, companions []companion, contents []string) (pipeline.Input, error) {
	line := pipeline.Input{Line: pipeline.Line{Text: source}}
	if len(r.Factors) > 0 {
		line.Factors = map[string]string{}
	}
	for i, c := range companions {
		if c.factor == "" {
			line.Reference = contents[i]
		} else {
			line.Factors[c.factor] = contents[i]
		}
	}
	if len(line.Factors) == 0 {
		return line, nil
	}
	return line, r.model.CheckLabels(line.Line)
}

// readRows yields a record for each row of a table.
func (r *runner) readRows(lines *lines.Reader, format string, yield func(record) error) error {
	rows, err := table.NewReader(lines, table.Options{
		Format:    format,
		Delimiter: r.Delimiter,
		Header:    r.Header,
		Columns:   []table.Column{{Field: columnField, Name: r.Column, Lang: r.model.SourceLang}},
		Added:     r.AddColumn,
		Warn:      r.warn,
		Spell:     r.Spell,
	})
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
		rec := record{number: row.Line, row: &row, inputs: r.cellLines(row)}
		if len(rec.inputs) > maxCellLines {
			return fmt.Errorf("%s:%d: the cell has over %d lines", lines.Name(), row.Line, maxCellLines)
		}
		if err := yield(rec); err != nil {
			return err
		}
	}
}

// cellLines returns what to translate of a row. A cell keeps its line breaks by being translated line by line,
// except for JSON output, which has one object for the cell.
func (r *runner) cellLines(row table.Row) []pipeline.Input {
	if row.Cells == nil {
		return nil
	}
	if r.JSON {
		return []pipeline.Input{{Line: pipeline.Line{Text: row.Cells[0]}}}
	}
	var lines []pipeline.Input
	for line := range strings.SplitSeq(row.Cells[0], "\n") {
		lines = append(lines, pipeline.Input{Line: pipeline.Line{Text: line}})
	}
	return lines
}
