package table

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"
)

var usualTitles = [][]string{
	{"source", "src", "source text", "original", "text", "sentence", "input"},
	{"target", "tgt", "trg", "target text", "translation", "output"},
}

// isTitleOf reports whether a cell reads as the title of the i-th chosen column.
func isTitleOf(cell string, i int, c Column) bool {
	cell = strings.ToLower(strings.TrimSpace(cell))
	if slices.Contains(usualTitles[i], strings.ReplaceAll(cell, "_", " ")) {
		return true
	}
	tag, err := language.Parse(primary(c.Lang))
	return err == nil && cell != "" && (len(cell) <= len("en-US") && primary(cell) == primary(c.Lang) ||
		strings.EqualFold(cell, display.English.Tags().Name(tag)) || strings.EqualFold(cell, display.Self.Name(tag)))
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
		return false, d.errorf("one column, with a semicolon or a tab in it; say what is between the cells: --delimiter ';', tab or ','")
	}
	named, usual := false, true
	for i, c := range o.Columns {
		place, byTitle, err := d.find(first, i, c)
		if err != nil {
			return false, err
		}
		if slices.Contains(d.places, place) {
			return false, d.errorf("both languages are in column %d; choose another with %s", place+1, c.Flag)
		}
		d.places, named = append(d.places, place), named || byTitle
		usual = usual && slices.ContainsFunc(o.Columns, func(other Column) bool {
			return isTitleOf(first[place].text, slices.Index(o.Columns, other), other)
		})
	}
	d.width, header = len(first), named || usual
	if o.Header != nil && !named {
		header = *o.Header
	} else if usual && !named {
		d.warnf("this row is taken for a header; if it is text, pass --header=false")
	}
	if header && o.Added != "" && slices.ContainsFunc(first, func(c cell) bool { return c.text == o.Added }) {
		return false, d.errorf("there is a column %q already; add one of another name", o.Added)
	}
	return header, nil
}

func (d *delimited) find(first []cell, i int, c Column) (place int, byTitle bool, err error) {
	place, titled := i, d.options.Header == nil || *d.options.Header
	if number, err := strconv.Atoi(c.Name); err == nil {
		place = number - 1
	} else if c.Name != "" {
		is := func(title cell) bool { return strings.EqualFold(strings.TrimSpace(title.text), c.Name) }
		if place = slices.IndexFunc(first, is); place < 0 || !titled {
			return 0, false, d.errorf("%s %s: no header has that title; the first row is %.40q", c.Flag, c.Name, texts(first))
		} else if slices.ContainsFunc(first[place+1:], is) {
			return 0, false, d.errorf("%s %s: two columns have that title; give the number of one, and --header", c.Flag, c.Name)
		}
		return place, true, nil
	} else if found := slices.IndexFunc(first, func(title cell) bool { return isTitleOf(title.text, i, c) }); found >= 0 && titled && d.allTitled(first) {
		return found, true, nil
	} else if place < len(first) && len(first) > len(d.options.Columns) && isIdentifier(first[place].text) {
		return 0, false, d.errorf("column %d starts with %q, which does not look like a sentence; choose the column with %s", place+1, first[place].text, c.Flag)
	}
	if place < 0 || place >= len(first) {
		return 0, false, d.errorf("%s: there is no column %d; the first row has %d with %q between them, numbered from 1: %.40q", c.Flag, place+1, len(first), d.delimiter, texts(first))
	}
	return place, false, nil
}

// allTitled reports whether a row has a usual title for each column that has not been chosen.
func (d *delimited) allTitled(first []cell) bool {
	for i, c := range d.options.Columns {
		if c.Name == "" && !slices.ContainsFunc(first, func(title cell) bool { return isTitleOf(title.text, i, c) }) {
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
