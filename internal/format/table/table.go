// Package table reads chosen columns of TSV and CSV files and fields of JSON lines, and writes a row again with the
// chosen cells changed or new cells added, and every other byte as it was.
package table

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"nmtx/internal/field"
	"nmtx/internal/lines"
)

// The formats. TMX is read by package pairs.
const (
	Text  = "text"
	TSV   = "tsv"
	CSV   = "csv"
	JSONL = "jsonl"
	TMX   = "tmx"
)

// FormatOf returns the format that a file's name stands for.
func FormatOf(path string) string {
	switch ext := filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz")); ext {
	case ".tsv", ".csv", ".jsonl", ".tmx":
		return ext[1:]
	case ".ndjson":
		return JSONL
	}
	return Text
}

// Column says where a row's text is.
type Column struct {
	// Field is the caller's option that chooses the column, which errors name. Empty: only a header can choose it.
	Field field.Name
	// Name is a column's title, its number from 1, or a JSON field with dots between the names of nested objects.
	// Empty: the column whose title or field is Lang, or else the one at this Column's own index.
	Name string
	// Lang is the code of its language, or "".
	Lang string
}

// The options that messages name.
const (
	delimiterField = field.Name("Delimiter")
	headerField    = field.Name("Header")
)

// choice returns what a message calls the way to choose the column.
func (c Column) choice() any {
	if c.Field == "" {
		return "a header"
	}
	return c.Field
}

// Options says how to read a table.
type Options struct {
	// Format is TSV, CSV or JSONL. Package pairs takes more.
	Format string
	// Encoding is the one that the user has stated, for package pairs. Empty: the one that the file declares.
	Encoding string
	// Whole asks package pairs for messages as a translation memory needs them: with their accelerators and line
	// breaks.
	Whole bool
	// Named makes package pairs take only a file that names both languages.
	Named bool
	// Delimiter is one character or "tab". It makes a TSV file follow the quoting of CSV. Empty: that of the format.
	Delimiter string
	Columns   []Column
	// Header says whether the first row holds titles. nil: it does if a column is chosen by title, or if the chosen
	// cells are common titles such as "source".
	Header *bool
	// AddedColumns holds, for each chosen column, the title or field that Row.Write adds. Empty: Row.Write replaces
	// the chosen cells.
	AddedColumns []string
	Warn         func(message string)
	// Spell spells the fields that warnings name.
	Spell field.Speller
}

// Row is a row of data, or the header, or a blank line.
type Row struct {
	// Line is where it starts in the file, from 1.
	Line int
	// Cells holds the text of the chosen columns. It is nil if the row has no data.
	Cells []string
	// Missing is set if it lacks a chosen column, whose cell is then empty.
	Missing bool
	// Damaged is set if a chosen cell refers to a character that does not exist, or that its format forbids.
	Damaged bool
	// Plural marks a plural form of a catalogue that runs of version 2 did not read, and must skip when they resume.
	Plural bool
	// Context and Category are the key and the plural category of a message, if package pairs knows them.
	Context, Category string

	raw    string // its bytes, with its line end
	marked bool   // it is written after a byte-order mark, without which a spreadsheet would not read UTF-8
	// slots holds the places where Write puts the new cells, and spell writes a cell for such a place.
	slots []slot
	spell func(cell string) string
}

// A slot is the place in a row's bytes for the new cell of one chosen column.
type slot struct {
	column     int
	start, end int    // the bytes that the cell replaces
	before     string // the delimiter or field name that an added cell needs
}

// Size returns the bytes that the row takes.
func (r *Row) Size() int { return len(r.raw) }

// Write appends the row to dst. It takes a new cell for each chosen column, and leaves a chosen cell that was blank as
// it is.
func (r *Row) Write(dst []byte, cells ...string) []byte {
	slices.SortStableFunc(r.slots, func(a, b slot) int { return a.start - b.start })
	if r.marked {
		dst = append(dst, "\ufeff"...)
	}
	at := 0
	for _, s := range r.slots {
		if s.column < len(cells) {
			dst = append(dst, r.raw[at:s.start]+s.before+r.spell(cells[s.column])...)
			at = s.end
		}
	}
	return append(dst, r.raw[at:]...)
}

// Reader reads rows.
type Reader struct {
	lines   *lines.Reader
	options Options
	// next returns the next row, or io.EOF. It sets line and end.
	next func() (Row, error)
	// line is where the current row starts, and end is its last line end.
	line int
	end  string
	// repeated has, for each chosen column, the text that all of the first rows have there, or "".
	repeated []string
	// rows counts the rows with data, and whole the rows that have every chosen column.
	rows, whole int
	warned      []string // the formats of the warnings given
}

// NewReader returns a reader of the rows that lines holds.
func NewReader(lines *lines.Reader, o Options) (r *Reader, err error) {
	r = &Reader{lines: lines, options: o}
	switch {
	case len(o.AddedColumns) > 0 && len(o.AddedColumns) != len(o.Columns):
		err = fmt.Errorf("%d columns are chosen and %d are added; add one for each, or none",
			len(o.Columns), len(o.AddedColumns))
	case o.Format == JSONL && o.Delimiter == "":
		r.next = objects{r}.nextRow
	case o.Format == TSV || o.Format == CSV:
		r.next, err = newDelimited(r)
	case o.Format == JSONL:
		err = field.Errorf("%s: JSON lines have no %s", lines.Name(), delimiterField)
	default:
		err = fmt.Errorf("%s: %q is no format of tables; those are tsv, csv and jsonl", lines.Name(), o.Format)
	}
	return r, err
}

// Read returns the next row, or io.EOF. It waits for no more than that row,
// except at the start of a table whose header may lie further down.
func (r *Reader) Read() (Row, error) {
	row, err := r.next()
	if errors.Is(err, io.EOF) && r.rows > 0 && r.whole == 0 {
		return row, r.noColumn()
	}
	if err != nil {
		return row, err
	}
	row.Line = r.line
	row.raw += r.end
	row.marked = r.line == 1 && !r.lines.IsPlainUTF8() && r.options.Format != JSONL
	if row.Cells != nil {
		r.rows++
		if !row.Missing {
			r.whole++
		}
	}
	return row, nil
}

// noColumn is the error for a file in which no row has all the chosen columns.
func (r *Reader) noColumn() error {
	var names []string
	for _, c := range r.options.Columns {
		names = append(names, fmt.Sprintf("%q", cmp.Or(c.Name, c.Lang)))
	}
	return field.Errorf("%s: no row has %s; check %s", r.lines.Name(), strings.Join(names, " and "), r.choices())
}

// choices names the options that choose the columns, for a message: two for a corpus, and one for a job.
func (r *Reader) choices() any {
	if columns := r.options.Columns; len(columns) > 1 && columns[0].choice() != columns[1].choice() {
		return field.Errorf("%s and %s", columns[0].choice(), columns[1].choice())
	}
	return r.options.Columns[0].choice()
}

// errorf names the line of the current row.
func (r *Reader) errorf(format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", r.lines.Name(), r.line, field.Errorf(format, args...))
}

// warnf gives each kind of warning once.
func (r *Reader) warnf(format string, args ...any) {
	if r.options.Warn != nil && !slices.Contains(r.warned, format) {
		r.warned = append(r.warned, format)
		r.options.Warn(r.options.Spell.Message(r.errorf(format, args...)))
	}
}
