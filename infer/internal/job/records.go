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
	"nmtx/internal/paragraph"
)

// record is a line of text, a row of a table, or a part of a document.
type record struct {
	// file is the index of its file among the job's, and number is its line in that file.
	file, number int
	// name is that of the file that number refers to, which may be a bilingual output. Empty: the input.
	name string
	// inputs is what to translate: a cell has one for each of its lines, and a header has none.
	inputs []pipeline.Input
	row    *table.Row // nil unless it is a row
	// cellLines says how many of a row's inputs belong to each chosen cell.
	cellLines []int
	// A document gives a record with a segment for each of its segments, and then one with itself and no inputs.
	// If a memory has a message whole, that is the input of its first segment, and the others have none.
	segment  *document.Segment
	document *document.Document
	// start and end are offsets in the job's text: all the text to translate, with one byte after each record.
	// Shards are cut by these offsets, and progress is measured in them.
	start, end int64
}

// textBytes returns the length of the text to translate, which does not depend on what a memory has.
func (rec *record) textBytes() (bytes int) {
	if rec.segment != nil {
		return len(rec.segment.Text.String)
	}
	for _, line := range rec.inputs {
		bytes += len(line.Text)
	}
	return bytes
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
	return fmt.Sprintf("%s:%d", r.fileOf(rec), rec.number)
}

func (r *runner) fileOf(rec record) string { return cmp.Or(rec.name, nameOf(r.files[rec.file].path)) }

// read yields every record of the input. It stops at the first error, which may be one of yield.
// Only the first of two passes goes on to the other files, and returns the errors of all.
func (r *runner) read(ctx context.Context, in *opener, yield func(record) error) error {
	var offset int64
	var faults []error
	for i, f := range r.files {
		err := r.readFile(ctx, in, f, func(rec record) error {
			rec.file = i
			rec.start = offset
			offset += int64(rec.textBytes()) + 1
			rec.end = offset
			return yield(rec)
		})
		if err != nil && (!in.hashing || ctx.Err() != nil) {
			return err
		}
		faults = append(faults, err)
	}
	return joinFaults(faults)
}

func (r *runner) readFile(ctx context.Context, in *opener, f file, yield func(record) error) error {
	defer in.closeFiles()
	source, err := in.open(f.path, r.Encoding)
	if err != nil {
		return err
	}
	if f.isDocument() {
		return r.readDocument(ctx, f, source, yield)
	}
	if f.format != table.Text {
		return r.readRows(source, f.format, yield)
	}
	if r.Paragraphs {
		return readParagraphs(source, yield)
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

func textInput(text string) pipeline.Input { return pipeline.Input{Line: pipeline.Line{Text: text}} }

// readParagraphs yields a record for each paragraph, once the line after it has been read.
func readParagraphs(source *lines.Reader, yield func(record) error) error {
	var text strings.Builder
	var previous string
	for first := 0; ; { // the number of the paragraph's first line
		line, err := source.Read()
		if err == nil && text.Len() < lines.MaxLineBytes && paragraph.Continues(previous, line) {
			text.WriteString(paragraph.Continuation(previous, line))
			previous = line
			continue
		}
		if first > 0 {
			if err := yield(record{number: first, inputs: []pipeline.Input{textInput(text.String())}}); err != nil {
				return err
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		text.Reset()
		text.WriteString(line)
		previous, first = line, source.Line()
	}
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
	line := textInput(source)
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
