package table

import (
	"slices"
	"strconv"
	"strings"
)

// usualTitles lists the common titles of the first chosen column, and of the second.
var usualTitles = [][]string{
	{"source", "src", "source text", "original", "text", "sentence", "input"},
	{"target", "tgt", "trg", "target text", "translation", "output"},
}

// isTitleOf reports whether a cell reads as the title of c, which is the i-th chosen column.
func isTitleOf(cell string, i int, c Column) bool {
	cell = strings.ToLower(strings.TrimSpace(cell))
	return slices.Contains(usualTitles[min(i, 1)], strings.ReplaceAll(cell, "_", " ")) ||
		isTagOf(cell, c.Lang) || isNameOf(cell, c.Lang)
}

// choose finds the columns by the first row, and reports whether that is a header.
func (d *delimited) choose(first []cell) (header bool, err error) {
	o := &d.options
	if len(first) == 1 && o.Delimiter == "" && d.csv != nil && strings.ContainsAny(first[0].text, ";\t") {
		return false, d.errorf("one column, with a semicolon or a tab in it; "+
			"say what is between the cells: %s ';', tab or ','", delimiterField)
	}
	named := false // some column was found by its title
	usual := true  // every chosen cell is a usual title
	for i, c := range o.Columns {
		column, byTitle, err := d.find(first, i, c)
		if err != nil {
			return false, err
		}
		if slices.Contains(d.columns, column) {
			return false, d.errorf("column %d is chosen twice; choose another with %s", column+1, c.choice())
		}
		d.columns = append(d.columns, column)
		named = named || byTitle
		usual = usual && d.isAnyTitle(first[column].text)
	}
	d.width = len(first)
	switch {
	case named:
		header = true
	case o.Header != nil:
		header = *o.Header
	case usual:
		header = true
		d.warnf("this row is taken for a header; if it is text, pass %s=false", headerField)
	}
	for _, title := range first {
		if header && slices.Contains(o.AddedColumns, title.text) {
			return false, d.errorf("there is a column %q already; add one of another name", title.text)
		}
	}
	return header, nil
}

// isAnyTitle reports whether a cell reads as the title of any chosen column.
func (d *delimited) isAnyTitle(cell string) bool {
	columns := d.options.Columns
	return slices.ContainsFunc(columns, func(c Column) bool { return isTitleOf(cell, slices.Index(columns, c), c) })
}

// mayHaveHeader is false if the user said that the first row is data.
func (d *delimited) mayHaveHeader() bool { return d.options.Header == nil || *d.options.Header }

// find returns the number, from 0, of the i-th chosen column, and whether it was found by its title.
func (d *delimited) find(first []cell, i int, c Column) (column int, byTitle bool, err error) {
	number, err := strconv.Atoi(c.Name)
	switch {
	case err == nil:
		column = number - 1
	case c.Name != "":
		column, err = d.findTitle(first, c)
		return column, err == nil, err
	default:
		titled := slices.IndexFunc(first, func(title cell) bool { return isTitleOf(title.text, i, c) })
		if titled >= 0 && d.mayHaveHeader() && d.allTitled(first) {
			return titled, true, nil
		}
		column = i
		hasOtherColumns := len(first) > len(d.options.Columns)
		if hasOtherColumns && isIdentifier(first[column].text) {
			return 0, false, d.errorf("column %d starts with %q, which does not look like a sentence; "+
				"choose the column with %s", column+1, first[column].text, c.choice())
		}
	}
	if column < 0 || column >= len(first) {
		if c.Field == "" {
			return 0, false, d.errorf("the row %.40q needs two cells: a source term and its translation", texts(first))
		}
		return 0, false, d.errorf("%s: there is no column %d; "+
			"the first row has %d with %q between them, numbered from 1: %.40q",
			c.choice(), column+1, len(first), d.delimiter, texts(first))
	}
	return column, false, nil
}

// findTitle returns the number, from 0, of the one column whose title the user gave.
func (d *delimited) findTitle(first []cell, c Column) (int, error) {
	column := slices.IndexFunc(first, c.isNamedBy)
	if column < 0 || !d.mayHaveHeader() {
		return 0, d.errorf("%s %s: no header has that title; the first row is %.40q", c.choice(), c.Name, texts(first))
	}
	if slices.ContainsFunc(first[column+1:], c.isNamedBy) {
		return 0, d.errorf("%s %s: two columns have that title; give the number of one, and %s",
			c.choice(), c.Name, headerField)
	}
	return column, nil
}

// allTitled reports whether a row has a usual title for each column that has no Name.
func (d *delimited) allTitled(first []cell) bool {
	for i, c := range d.options.Columns {
		isTitle := func(title cell) bool { return isTitleOf(title.text, i, c) }
		if c.Name == "" && !slices.ContainsFunc(first, isTitle) {
			return false
		}
	}
	return true
}

func isIdentifier(cell string) bool {
	return strings.EqualFold(cell, "id") || strings.Trim(cell, "0123456789") == ""
}

// texts lists the first few cells.
func texts(cells []cell) (list []string) {
	for _, c := range cells[:min(len(cells), 12)] {
		list = append(list, c.text)
	}
	return list
}
