package infer

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"nmtx/internal/text"
	"nmtx/internal/text/table"
)

// record is a line of text or a row of a table.
type record struct {
	// file is its place among the inputs, and number its line there.
	file, number int
	// lines is what to translate: a cell may have several lines, and a header has none.
	lines []Line
	row   *table.Row // nil for text
	// start and end are positions in the whole input. A record takes one for each byte to translate, and one more.
	start, end int64
}

// read yields every record of the input.
func (r *runner) read(in *opener, yield func(record) error) error {
	var position int64
	for i, f := range r.files {
		err := r.readFile(in, f, func(rec record) error {
			rec.file, rec.start = i, position
			for _, line := range rec.lines {
				position += int64(len(line.Text))
			}
			position++
			rec.end = position
			return yield(rec)
		})
		if !errors.Is(err, io.EOF) {
			return err
		}
	}
	return nil
}

// readFile ends with io.EOF if all is well.
func (r *runner) readFile(in *opener, f file, yield func(record) error) error {
	lines, done, err := in.open(f.path, r.Encoding)
	if err != nil {
		return err
	}
	defer done()
	if f.format != table.Text {
		return r.readRows(lines, f.format, yield)
	}
	reader, others := lineReader{Reader: lines, translator: r.translator}, map[string]string{}
	if maps.Copy(others, r.Factors); r.Reference+r.Target != "" {
		others[""] = cmp.Or(r.Reference, r.Target)
	}
	for _, factor := range slices.Sorted(maps.Keys(others)) {
		other, done, err := in.open(others[factor], r.Encoding)
		if err != nil {
			return err
		}
		defer done()
		reader.companions = append(reader.companions, companion{other, factor})
	}
	for err == nil {
		var line Line
		if line, err = reader.next(); err == nil {
			err = yield(record{number: lines.Line(), lines: []Line{line}})
		}
	}
	return err
}

func (r *runner) readRows(lines *text.Reader, format string, yield func(record) error) error {
	rows, err := table.NewReader(lines, table.Options{
		Format: format, Delimiter: r.Delimiter, Header: r.Header, Added: r.AddColumn, Warn: r.warn,
		Columns: []table.Column{{Flag: "--column", Name: r.Column, Lang: r.translator.info.Text.SourceLang}},
	})
	for err == nil {
		var row table.Row
		if row, err = rows.Read(); err != nil {
			break
		}
		rec := record{number: row.Line, row: &row}
		if r.JSON && row.Cells != nil {
			rec.lines = []Line{{Text: row.Cells[0]}}
		} else if row.Cells != nil {
			for line := range strings.SplitSeq(row.Cells[0], "\n") {
				rec.lines = append(rec.lines, Line{Text: line})
			}
		}
		if len(rec.lines) > maxCellLines {
			return fmt.Errorf("%s:%d: the cell has over %d lines", lines.Name(), row.Line, maxCellLines)
		}
		err = yield(rec)
	}
	return err
}

const maxCellLines = 100_000

// companion is a file that is read in step with the text.
type companion struct {
	*text.Reader
	// factor is empty for the reference.
	factor string
}

// lineReader reads a text and its companions.
type lineReader struct {
	*text.Reader
	companions []companion
	translator *Translator
}

// next returns a line whose labels are sound, or io.EOF. Any file may end in blank lines that the others lack.
func (r *lineReader) next() (line Line, err error) {
	if line.Text, err = r.Read(); errors.Is(err, io.EOF) {
		return line, r.finish()
	} else if err != nil || len(r.companions) == 0 {
		return line, err
	}
	line.Factors = map[string]string{}
	for _, c := range r.companions {
		content, err := c.Read()
		switch ended := errors.Is(err, io.EOF); {
		case ended && strings.TrimSpace(line.Text) != "":
			return line, r.mismatch(c)
		case err != nil && !ended:
			return line, err
		case c.factor == "":
			line.Reference = content
		default:
			line.Factors[c.factor] = content
		}
	}
	_, _, err = r.translator.givenLabels(line)
	if fault, ok := errors.AsType[labelError](err); ok {
		i := slices.IndexFunc(r.companions, func(c companion) bool { return c.factor == fault.factor })
		err = fmt.Errorf("%s:%d: %w", r.companions[i].Name(), r.Line(), err)
	}
	return line, err
}

// finish returns io.EOF if no companion has more to say.
func (r *lineReader) finish() error {
	for _, c := range r.companions {
		content, err := "", error(nil)
		for err == nil && strings.TrimSpace(content) == "" {
			content, err = c.Read()
		}
		if err == nil {
			return r.mismatch(c)
		} else if !errors.Is(err, io.EOF) {
			return err
		}
	}
	return io.EOF
}

// mismatch reads both files to their ends, to count their lines.
func (r *lineReader) mismatch(c companion) (err error) {
	for _, reader := range []*text.Reader{r.Reader, c.Reader} {
		for err = nil; err == nil; {
			_, err = reader.Read()
		}
		if !errors.Is(err, io.EOF) {
			return err
		}
	}
	return text.UnequalLines(r.Name(), r.Line(), c.Name(), c.Line())
}
