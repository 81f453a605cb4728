package table

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"nmtx/internal/field"
	"nmtx/internal/lines"
)

// delimited reads TSV, in which a quote is text, and CSV.
type delimited struct {
	*Reader
	delimiter string
	csv       *csv.Reader // nil for TSV
	feed      feed
	columns   []int // the number of each chosen column, from 0; nil before the first row
	width     int   // how many cells the first row has

	ahead   []record // read in search of the header, and not yet returned
	started bool     // whether the search for the header is over
	quoting quoting
}

// record is a row as it was split, or the error that came in its place.
type record struct {
	raw, end string
	line     int
	// cells is nil for a line that is no part of the table: an empty one, a title, or one that states the delimiter.
	cells []cell
	err   error
}

// cell is a field of a row, and the bytes that spell it.
type cell struct {
	text       string
	start, end int
}

func newDelimited(r *Reader) (next func() (Row, error), err error) {
	d := &delimited{Reader: r, delimiter: "\t", feed: feed{lines: r.lines}}
	switch given := r.options.Delimiter; {
	case given == "tab" || given == `\t`:
		err = d.quoteWith("\t")
	case given != "":
		err = d.quoteWith(given)
	case r.options.Format == CSV:
		err = d.quoteWith(",")
	}
	return d.nextRow, err
}

// quoteWith makes d follow the quoting of CSV, with the given delimiter.
func (d *delimited) quoteWith(delimiter string) error {
	comma, size := utf8.DecodeRuneInString(delimiter)
	if size != len(delimiter) || strings.ContainsRune("\"\r\n\x00\ufffd", comma) {
		return field.Errorf("%s is %q; it must be one character, or tab", delimiterField, delimiter)
	}
	d.delimiter = delimiter
	d.csv = csv.NewReader(&d.feed)
	d.csv.Comma = comma
	d.csv.FieldsPerRecord = -1 // checkWidth checks the number of cells
	d.csv.TrimLeadingSpace = strings.TrimSpace(delimiter) != ""
	d.feed.count = 0
	return nil
}

func (d *delimited) nextRow() (Row, error) {
	if !d.started {
		d.started = true
		d.readToHeader()
	}
	var rec record
	if len(d.ahead) > 0 {
		rec = d.ahead[0]
		d.ahead = d.ahead[1:]
	} else {
		rec = d.readRecord()
	}
	if errors.Is(rec.err, io.EOF) && d.quoting.isSpreadsheetQuoted() {
		d.line = d.quoting.line
		d.warnf("a quote is text in TSV, but this row looks as if a spreadsheet had quoted it; "+
			"if so, pass %s tab", delimiterField)
	}
	d.line = rec.line
	d.end = rec.end
	if rec.err != nil || rec.cells == nil {
		return Row{raw: rec.raw}, rec.err
	}
	return d.parse(rec.raw, rec.cells)
}

func (d *delimited) readRecord() record {
	line, err := d.lines.Read()
	rec := record{raw: line, line: d.lines.Line(), err: err}
	// As in Excel, a first line such as "sep=;" states the delimiter.
	stated, isSep := strings.CutPrefix(line, "sep=")
	switch {
	case err != nil || strings.TrimSpace(line) == "":
	case isSep && len(stated) == 1 && rec.line == 1 && d.csv != nil:
		rec.err = d.quoteWith(stated)
	default:
		rec.raw, rec.cells, rec.err = d.split(line)
		if d.csv == nil {
			d.quoting.add(rec)
		}
	}
	rec.end = d.lines.End()
	return rec
}

func (d *delimited) parse(raw string, cells []cell) (Row, error) {
	if allBlank(cells) {
		return Row{raw: raw + strings.Repeat(d.delimiter, len(d.options.AddedColumns))}, nil
	}
	if d.columns == nil {
		header, err := d.choose(cells)
		if err != nil {
			return Row{raw: raw}, err
		}
		if header {
			for _, title := range d.options.AddedColumns {
				raw += d.delimiter + d.spell(title)
			}
			return Row{raw: raw}, nil
		}
	}
	if err := d.checkWidth(len(cells)); err != nil {
		return Row{}, err
	}
	row := d.row(raw, cells)
	return row, d.checkNoCodes(row, d.width)
}

func allBlank(cells []cell) bool {
	return !slices.ContainsFunc(cells, func(c cell) bool { return strings.TrimSpace(c.text) != "" })
}

// checkWidth warns of a row with more or fewer cells than the first. In CSV, a row with more is an error.
func (d *delimited) checkWidth(cells int) error {
	const uneven = "%d columns, and the first row has %d; "
	switch {
	case cells == d.width:
	case d.csv == nil:
		d.warnf(uneven+"a tab or a line end inside a cell shifts the columns", cells, d.width)
	case cells < d.width:
		d.warnf(uneven+"check that the %s is %q", cells, d.width, delimiterField, d.delimiter)
	default:
		return d.errorf(uneven+"put a cell that holds %q in quotes, or name another %s",
			cells, d.width, d.delimiter, delimiterField)
	}
	return nil
}

// row picks the chosen cells of a row of data, and notes where their new cells go.
func (d *delimited) row(raw string, cells []cell) Row {
	adds := len(d.options.AddedColumns) > 0
	if adds {
		raw += strings.Repeat(d.delimiter, max(d.width-len(cells), 0))
	}
	row := Row{Cells: make([]string, len(d.columns)), raw: raw, spell: d.spell}
	for i, column := range d.columns {
		if column >= len(cells) {
			row.Missing = true
		} else {
			row.Cells[i] = cells[column].text
		}
		switch {
		case adds:
			row.slots = append(row.slots, slot{i, len(raw), len(raw), d.delimiter})
		case strings.TrimSpace(row.Cells[i]) != "":
			row.slots = append(row.slots, slot{i, cells[column].start, cells[column].end, ""})
		}
	}
	return row
}

// split returns the row that starts with line, without its last line end.
func (d *delimited) split(line string) (raw string, cells []cell, err error) {
	if d.csv != nil {
		return d.splitCSV(line)
	}
	start := 0
	for text := range strings.SplitSeq(line, d.delimiter) {
		end := start + len(text)
		cells = append(cells, cell{text, start, end})
		start = end + 1
	}
	return line, cells, nil
}

// splitCSV is split with quoting, so it reads further lines while a quote is open.
func (d *delimited) splitCSV(line string) (raw string, cells []cell, err error) {
	f := &d.feed
	firstLine := d.lines.Line()
	f.begin(line)
	fields, err := d.csv.Read()
	if fault, ok := errors.AsType[*csv.ParseError](err); ok {
		advice := "for other files, name the %s or the format tsv"
		if d.delimiter == "\t" {
			advice = "if a quote is text, use the format tsv without %s"
		}
		return "", nil, field.Errorf("%s:%d: a quote is out of place or never closed; "+
			`in CSV with %q between the cells, a cell is all in quotes and has "" for a quote; `+advice,
			d.lines.Name(), firstLine+fault.StartLine-f.first, d.delimiter, delimiterField)
	}
	if errors.Is(err, errLongRow) {
		return "", nil, fmt.Errorf("%s:%d: %w", d.lines.Name(), firstLine, err)
	}
	if err != nil {
		return "", nil, err
	}
	raw = string(f.raw[:len(f.raw)-len(d.lines.End())])
	for i, text := range fields {
		line, column := d.csv.FieldPos(i)
		start := min(f.starts[line-f.first]+column-1, len(raw))
		if i > 0 {
			cells[i-1].end = strings.LastIndex(raw[:start], d.delimiter)
		}
		cells = append(cells, cell{text, start, len(raw)})
	}
	return raw, cells, nil
}

var signedNumber = regexp.MustCompile(`^[-+][0-9]+([.,][0-9]+)?$`)

// Inert puts an apostrophe before a cell that a spreadsheet would otherwise run as a formula.
func Inert(text string) string {
	start := strings.TrimLeft(text, "\" \t\r\n")
	if !signedNumber.MatchString(text) && strings.IndexAny(start, "=+-@＝＋－＠") == 0 {
		return "'" + text
	}
	return text
}

// spell writes a cell so that it reads back whole, and no spreadsheet runs it as a formula.
func (d *delimited) spell(text string) string {
	text = Inert(text)
	if d.csv == nil {
		return strings.NewReplacer("\t", " ", "\r", " ", "\n", " ").Replace(text)
	}
	if strings.ContainsAny(text, "\",;\t\r\n"+d.delimiter) {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}

var errLongRow = fmt.Errorf("a quote is never closed, or the row is longer than the limit of %d MiB",
	lines.MaxLineBytes>>20)

// feed hands encoding/csv one line at a time, so that it reads no further than its row, and keeps the row's bytes.
type feed struct {
	lines  *lines.Reader
	raw    []byte
	starts []int // where each line begins in raw
	given  int   // how much of raw has been read
	count  int   // the number of lines fed so far
	first  int   // the number, among the lines fed, of the row's first line
}

// begin starts a new row with its first line.
func (f *feed) begin(line string) {
	f.raw = f.raw[:0]
	f.starts = f.starts[:0]
	f.given = 0
	f.first = f.count + 1
	f.add(line)
}

func (f *feed) add(line string) {
	f.count++
	f.starts = append(f.starts, len(f.raw))
	f.raw = append(f.raw, line...)
	f.raw = append(f.raw, f.lines.End()...)
}

func (f *feed) Read(p []byte) (int, error) {
	if f.given == len(f.raw) {
		if len(f.raw) > lines.MaxLineBytes {
			return 0, errLongRow
		}
		line, err := f.lines.Read()
		if err != nil {
			return 0, err
		}
		f.add(line)
	}
	n := copy(p, f.raw[f.given:])
	f.given += n
	return n, nil
}
