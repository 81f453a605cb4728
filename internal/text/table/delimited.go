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

	"nmtx/internal/text"
)

// delimited reads TSV, in which a quote is text, and CSV.
type delimited struct {
	*Reader
	delimiter string
	csv       *csv.Reader // nil for TSV
	feed      feed
	// places holds the number of each chosen column, from 0, and width the cells of the first row.
	places []int
	width  int
}

// cell is a field of a row, and the bytes that spell it.
type cell struct {
	text       string
	start, end int
}

func newDelimited(r *Reader) (parse func(string) (Row, error), err error) {
	d := &delimited{Reader: r, delimiter: "\t", feed: feed{lines: r.lines}}
	switch given := r.options.Delimiter; {
	case given == "tab" || given == `\t`:
		err = d.quoteWith("\t")
	case given != "":
		err = d.quoteWith(given)
	case r.options.Format == CSV:
		err = d.quoteWith(",")
	}
	return d.parse, err
}

func (d *delimited) quoteWith(delimiter string) error {
	comma, size := utf8.DecodeRuneInString(delimiter)
	if size != len(delimiter) || strings.ContainsRune("\"\r\n\x00\ufffd", comma) {
		return fmt.Errorf("--delimiter is %q; it must be one character, or tab", delimiter)
	}
	d.delimiter, d.csv = delimiter, csv.NewReader(&d.feed)
	d.csv.Comma, d.csv.FieldsPerRecord = comma, -1
	d.csv.TrimLeadingSpace = strings.TrimSpace(delimiter) != ""
	d.feed.count = 0
	return nil
}

func (d *delimited) parse(line string) (Row, error) {
	if stated, ok := strings.CutPrefix(line, "sep="); ok && len(stated) == 1 && d.lines.Line() == 1 && d.csv != nil {
		return Row{before: line}, d.quoteWith(stated) // as Excel reads it
	}
	raw, cells, err := d.split(line)
	if err != nil || !slices.ContainsFunc(cells, func(c cell) bool { return strings.TrimSpace(c.text) != "" }) {
		if d.options.Added != "" {
			raw += d.delimiter
		}
		return Row{before: raw}, err
	}
	if d.csv == nil && looksQuoted(cells, d.places == nil) {
		d.warnf("a quote is text in TSV, but this row looks as if a spreadsheet had quoted it; if so, pass --delimiter tab")
	}
	if d.places == nil {
		if header, err := d.choose(cells); err != nil || header && d.options.Added == "" {
			return Row{before: raw}, err
		} else if header {
			return Row{before: raw + d.delimiter + d.spell(d.options.Added)}, nil
		}
	}
	if len(cells) != d.width {
		const uneven = "%d columns, and the first row has %d; "
		switch {
		case d.csv == nil:
			d.warnf(uneven+"a tab or a line end inside a cell shifts the columns", len(cells), d.width)
		case len(cells) < d.width:
			d.warnf(uneven+"check that the --delimiter is %q", len(cells), d.width, d.delimiter)
		default:
			return Row{}, d.errorf(uneven+"put a cell that holds %q in quotes, or name another --delimiter", len(cells), d.width, d.delimiter)
		}
	}
	return d.row(raw, cells), nil
}

func (d *delimited) row(raw string, cells []cell) Row {
	row := Row{Cells: make([]string, len(d.places)), before: raw}
	for i, place := range d.places {
		if place >= len(cells) {
			row.Missing = true
		} else {
			row.Cells[i] = cells[place].text
		}
	}
	switch {
	case d.options.Added != "":
		row.before, row.spell = raw+strings.Repeat(d.delimiter, max(d.width-len(cells), 0)+1), d.spell
	case strings.TrimSpace(row.Cells[0]) != "":
		replaced := cells[d.places[0]]
		row.before, row.after, row.spell = raw[:replaced.start], raw[replaced.end:], d.spell
	}
	return row
}

var quotedCell = regexp.MustCompile(`^"([^"]|"")*"$`)

// looksQuoted reports whether a cell has doubled quotes inside its own, or all those of the first row have quotes.
func looksQuoted(cells []cell, first bool) bool {
	for _, c := range cells {
		quoted := strings.HasPrefix(c.text, `"`) && quotedCell.MatchString(c.text)
		if first = first && quoted; quoted && strings.Contains(c.text[1:len(c.text)-1], `""`) {
			return true
		}
	}
	return first
}

// split returns the row that starts with line, without its last line end.
func (d *delimited) split(line string) (raw string, cells []cell, err error) {
	if d.csv == nil {
		start := 0
		for field := range strings.SplitSeq(line, d.delimiter) {
			cells, start = append(cells, cell{field, start, start + len(field)}), start+len(field)+1
		}
		return line, cells, nil
	}
	f, first := &d.feed, d.lines.Line()
	f.begin(line)
	fields, err := d.csv.Read()
	if fault, ok := errors.AsType[*csv.ParseError](err); ok {
		return "", nil, fmt.Errorf(`%s:%d: a quote is out of place or never closed; in CSV with %q between the cells, a cell is all in quotes and has "" for a quote; for other files, name the --delimiter or the format tsv`,
			d.lines.Name(), first+fault.StartLine-f.first, d.delimiter)
	} else if err != nil {
		return "", nil, err
	}
	raw = string(f.raw[:len(f.raw)-len(d.lines.End())])
	for i, field := range fields {
		line, column := d.csv.FieldPos(i)
		start := min(f.starts[line-f.first]+column-1, len(raw))
		if cells = append(cells, cell{field, start, len(raw)}); i > 0 {
			cells[i-1].end = strings.LastIndex(raw[:start], d.delimiter)
		}
	}
	return raw, cells, nil
}

var number = regexp.MustCompile(`^[-+][0-9]+([.,][0-9]+)?$`)

// spell writes a cell so that it reads back whole, and no spreadsheet runs it.
func (d *delimited) spell(text string) string {
	start := strings.TrimLeft(text, "\" \t\r\n")
	if !number.MatchString(text) && strings.IndexAny(start, "=+-@＝＋－＠") == 0 {
		text = "'" + text
	}
	if d.csv == nil {
		return strings.NewReplacer("\t", " ", "\r", " ", "\n", " ").Replace(text)
	}
	if strings.ContainsAny(text, "\",;\t\r\n"+d.delimiter) {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}

// feed hands encoding/csv one line at a time, so that it reads no further than its row, and keeps the row's bytes.
type feed struct {
	lines *text.Reader
	raw   []byte
	// starts holds where each line begins in raw, and given how much of raw has been read.
	starts []int
	given  int
	// count is the lines fed in all, and first the number among them of the row's first.
	count, first int
}

func (f *feed) begin(line string) {
	f.raw, f.starts, f.given, f.first = f.raw[:0], f.starts[:0], 0, f.count+1
	f.add(line)
}

func (f *feed) add(line string) {
	f.starts, f.count = append(f.starts, len(f.raw)), f.count+1
	f.raw = append(append(f.raw, line...), f.lines.End()...)
}

func (f *feed) Read(p []byte) (int, error) {
	if f.given == len(f.raw) {
		if len(f.raw) > text.MaxLineBytes {
			return 0, io.EOF // encoding/csv then reports the open quote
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
