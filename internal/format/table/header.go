package table

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"
)

// usualTitles lists the common titles of the first chosen column, and of the second.
var usualTitles = [][]string{
	{"source", "src", "source text", "original", "text", "sentence", "input"},
	{"target", "tgt", "trg", "target text", "translation", "output"},
}

// isTitleOf reports whether a cell reads as the title of the i-th chosen column.
func (d *delimited) isTitleOf(cell string, i int, c Column) bool {
	cell = strings.ToLower(strings.TrimSpace(cell))
	if slices.Contains(usualTitles[i], strings.ReplaceAll(cell, "_", " ")) {
		return true
	}
	tag, err := language.Parse(primary(c.Lang))
	if err != nil || cell == "" {
		return false
	}
	isCode := len(cell) <= len("en-US") && primary(cell) == primary(c.Lang)
	return isCode ||
		!d.options.FirstRules && isCodeOf(cell, c.Lang) ||
		strings.EqualFold(cell, display.English.Tags().Name(tag)) ||
		strings.EqualFold(cell, display.Self.Name(tag))
}

// primary returns the language of a tag such as fr-CA.
func primary(tag string) string {
	base, _, _ := strings.Cut(strings.ReplaceAll(tag, "_", "-"), "-")
	return strings.ToLower(base)
}

// choose finds the columns by the first row, and reports whether that is a header.
func (d *delimited) choose(first []cell) (header bool, err error) {
	o := &d.options
	if len(first) == 1 && o.Delimiter == "" && d.csv != nil && strings.ContainsAny(first[0].text, ";\t") {
		return false, d.errorf("one column, with a semicolon or a tab in it; " +
			"say what is between the cells: --delimiter ';', tab or ','")
	}
	named := false // some column was found by its title
	usual := true  // every chosen cell is a usual title
	for i, c := range o.Columns {
		column, byTitle, err := d.find(first, i, c)
		if err != nil {
			return false, err
		}
		if slices.Contains(d.columns, column) {
			return false, d.errorf("both languages are in column %d; choose another with %s", column+1, c.Flag)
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
		d.warnf("this row is taken for a header; if it is text, pass --header=false")
	}
	if header && o.Added != "" && slices.ContainsFunc(first, func(c cell) bool { return c.text == o.Added }) {
		return false, d.errorf("there is a column %q already; add one of another name", o.Added)
	}
	return header, nil
}

// isAnyTitle reports whether a cell reads as the title of any chosen column.
func (d *delimited) isAnyTitle(cell string) bool {
	columns := d.options.Columns
	return slices.ContainsFunc(columns, func(c Column) bool { return d.isTitleOf(cell, slices.Index(columns, c), c) })
}

// mayHaveHeader is false if the user said that the first row is data.
func (d *delimited) mayHaveHeader() bool { return d.options.Header == nil || *d.options.Header }

// find returns the number, from 0, of the i-th chosen column, and whether it was found by its title.
func (d *delimited) find(first []cell, i int, c Column) (column int, byTitle bool, err error) {
	number, notNumber := strconv.Atoi(c.Name)
	switch {
	case notNumber == nil:
		column = number - 1
	case c.Name != "":
		column, err = d.findTitle(first, c)
		return column, err == nil, err
	default:
		titled := slices.IndexFunc(first, func(title cell) bool { return d.isTitleOf(title.text, i, c) })
		if titled >= 0 && d.mayHaveHeader() && d.allTitled(first) {
			return titled, true, nil
		}
		column = i
		hasOtherColumns := len(first) > len(d.options.Columns)
		if hasOtherColumns && isIdentifier(first[column].text) {
			return 0, false, d.errorf("column %d starts with %q, which does not look like a sentence; "+
				"choose the column with %s", column+1, first[column].text, c.Flag)
		}
	}
	if column < 0 || column >= len(first) {
		return 0, false, d.errorf("%s: there is no column %d; "+
			"the first row has %d with %q between them, numbered from 1: %.40q",
			c.Flag, column+1, len(first), d.delimiter, texts(first))
	}
	return column, false, nil
}

// findTitle returns the number, from 0, of the one column whose title the user gave.
func (d *delimited) findTitle(first []cell, c Column) (int, error) {
	column := slices.IndexFunc(first, c.isNamedBy)
	if column < 0 || !d.mayHaveHeader() {
		return 0, d.errorf("%s %s: no header has that title; the first row is %.40q", c.Flag, c.Name, texts(first))
	}
	if slices.ContainsFunc(first[column+1:], c.isNamedBy) {
		return 0, d.errorf("%s %s: two columns have that title; give the number of one, and --header", c.Flag, c.Name)
	}
	return column, nil
}

// allTitled reports whether a row has a usual title for each column that has not been chosen.
func (d *delimited) allTitled(first []cell) bool {
	for i, c := range d.options.Columns {
		isTitle := func(title cell) bool { return d.isTitleOf(title.text, i, c) }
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
