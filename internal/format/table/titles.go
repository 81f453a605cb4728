package table

import (
	"slices"
	"strconv"
	"strings"
)

// maxTitleLines is how many lines may stand above a header.
const maxTitleLines = 10

// readToHeader reads ahead in search of a header below the first row. If there is one,
// the rows above it are titles and notes, which are no part of the table.
func (d *delimited) readToHeader() {
	if !d.mayHaveHeader() {
		return
	}
	for len(d.ahead) <= maxTitleLines {
		rec := d.readRecord()
		d.ahead = append(d.ahead, rec)
		switch {
		case rec.err != nil:
			return
		case allBlank(rec.cells):
		case d.isHeader(rec.cells):
			d.dropTitles(d.ahead[:len(d.ahead)-1], rec.line)
			return
		case !d.mayBeTitle(rec.cells):
			return
		}
	}
}

func (d *delimited) dropTitles(above []record, headerLine int) {
	for i, rec := range above {
		if !allBlank(rec.cells) {
			above[i].cells = nil
			d.line = headerLine
			d.warnf("this row is taken for the header, and what is above it for a title; "+
				"if all that is text, pass %s=false", headerField)
		}
	}
}

// isHeader reports whether a row has a title for each chosen column.
func (d *delimited) isHeader(cells []cell) bool {
	if d.choosesByTitle() {
		return !slices.ContainsFunc(d.options.Columns, func(c Column) bool {
			return isTitle(c.Name) && !slices.ContainsFunc(cells, c.isNamedBy)
		})
	}
	for _, c := range d.options.Columns {
		number, err := strconv.Atoi(c.Name)
		if err == nil && (number < 1 || number > len(cells) || !d.isAnyTitle(cells[number-1].text)) {
			return false
		}
	}
	return d.allTitled(cells)
}

// mayBeTitle reports whether a row that is no header may be a title above one, so that the search should go on. A
// single column may be translated as it arrives on a pipe, so there the reader reads ahead only after a row that is
// unlikely to be data.
func (d *delimited) mayBeTitle(cells []cell) bool {
	isPadded := len(cells) > 1 && allBlank(cells[1:])
	return len(d.options.Columns) > 1 || d.choosesByTitle() || isPadded
}

func (d *delimited) choosesByTitle() bool {
	return slices.ContainsFunc(d.options.Columns, func(c Column) bool { return isTitle(c.Name) })
}

// isTitle reports whether a column's Name is a title, and not a number or empty.
func isTitle(name string) bool {
	_, err := strconv.Atoi(name)
	return name != "" && err != nil
}

func (c Column) isNamedBy(title cell) bool {
	return strings.EqualFold(strings.TrimSpace(title.text), c.Name)
}
