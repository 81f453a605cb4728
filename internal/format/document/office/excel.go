package office

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"nmtx/internal/format/xmltree"
)

const maxCellLength = 32767

// The dialects of SpreadsheetML.
var (
	excelCell = &dialect{
		textTag: wordText.textTag, decode: decodeExcel, encode: encodeExcel, isCell: true, maxLength: maxCellLength,
	}
	excelComment = &dialect{textTag: wordText.textTag, decode: decodeExcel, encode: encodeExcel,
		maxLength: maxCellLength}
	// In a header, & starts a code: for a page number or a date, or else for a section, font, size or colour.
	excelHeader = &dialect{
		codes:     regexp.MustCompile(`(&[PN](?:[+-]\d+)?|&[DTFAZG&])|&(?:"[^"]*"|\d+|K[\dA-Fa-f+-]{6}|.?)`),
		maxLength: 255,
	}
)

func excelRules() map[string]rule {
	validation := rule{attributes: []textAttribute{{"promptTitle", 32}, {"prompt", 255}, {"errorTitle", 32},
		{"error", 225}}}
	table := map[string]rule{
		"x:si":         {dialect: excelCell},
		"x:is":         {dialect: excelCell},
		"x:text":       {dialect: excelComment},
		"x:r":          {kind: textRun},
		"x:rPr":        {kind: properties},
		"x:t":          {kind: textContent},
		"x:rPh":        {kind: dropped}, // the reading of some of the source's characters
		"x:phoneticPr": {kind: barrier},
		"x:c":          {stays: func(_ *walker, e *xmltree.Element) bool { return e.Get("t") != "inlineStr" }},

		"x:dataValidation":   validation,
		"x14:dataValidation": validation,
		"x:hyperlink":        {attributes: []textAttribute{{"tooltip", 255}}},
		"x:tableColumn":      {note: (*walker).translateColumnName},
		"thread:text":        {dialect: plainText},
		// A mention is a range of characters in the comment.
		"thread:threadedComment": {stays: func(_ *walker, e *xmltree.Element) bool {
			return e.Child("thread:mentions") != nil
		}},

		"x:worksheet": {isSettings: true},
		"x:sheetView": {localize: func(w *walker, e *xmltree.Element) {
			if w.target.turns {
				w.edit(e.Set("rightToLeft", w.target.byDirection("0", "1")))
			}
		}},
	}
	for pages := range strings.FieldsSeq("x:odd x:even x:first") {
		table[pages+"Header"], table[pages+"Footer"] = rule{dialect: excelHeader}, rule{dialect: excelHeader}
	}
	return table
}

// excelEscape matches the way in which Excel writes a character that XML lacks, such as _x000D_.
var excelEscape = regexp.MustCompile(`_x[\dA-Fa-f]{4}_`)

func decodeExcel(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return excelEscape.ReplaceAllStringFunc(text, func(escape string) string {
		code, _ := strconv.ParseUint(escape[2:6], 16, 16)
		return string(rune(code))
	})
}

func encodeExcel(text string) string {
	var encoded strings.Builder
	for i, r := range text {
		startsEscape := r == '_' && excelEscape.MatchString(text[i:min(i+len("_x0000_"), len(text))])
		if startsEscape || r < ' ' && r != '\t' && r != '\n' || r == '\ufffe' || r == '\uffff' {
			fmt.Fprintf(&encoded, "_x%04X_", r)
		} else {
			encoded.WriteRune(r)
		}
	}
	return encoded.String()
}

// A workbook finds the texts that an XLSX file computes with.
type workbook struct {
	*dependencies
	*document
	sheets      []string          // the names of the sheets, in order
	partOfSheet map[string]string // by a sheet's name
	// textCells holds, for each sheet and column, the rows that have text.
	textCells map[string]map[int][]interval
	// hasQueries says that a query or a slicer may find a table's columns by their names.
	hasQueries bool
}

// findExcelInputs fills d.inputs, if the main part is a workbook.
func (d *document) findExcelInputs(main string, kinds map[string]string) error {
	b := workbook{
		dependencies: newDependencies(d.inputs), document: d,
		partOfSheet: map[string]string{}, textCells: map[string]map[int][]interval{},
	}
	relatives, err := d.relatives(main)
	all := slices.Collect(maps.Values(kinds))
	if err != nil || !slices.Contains(all, "worksheet") {
		return err
	}
	b.hasQueries = slices.Contains(all, "connections") || slices.Contains(all, "slicercache")
	err = d.scanAll(main, func(e *xmltree.Element) {
		switch e.Name {
		case "x:sheet":
			b.sheets = append(b.sheets, e.Get("name"))
			b.partOfSheet[e.Get("name")] = relatives[e.Get("r:id")]
		case "x:definedName":
			b.keepColumnNames(e.Text())
			b.define(e.Get("name"), formula{text: e.Text(), copies: everywhere})
		}
	})
	for _, name := range d.Names() {
		if err == nil && kinds[name] == "pivotcachedefinition" {
			err = d.scanAll(name, b.notePivot)
		}
	}
	for _, sheet := range b.sheets {
		if err == nil {
			err = b.readFormulas(sheet, kinds)
		}
	}
	if err != nil || !b.resolve() {
		return err
	}
	return b.keepCells(kinds)
}

// notePivot keeps what a pivot table groups by, since a refresh would find none of its fields or items.
func (b *workbook) notePivot(e *xmltree.Element) {
	switch e.Name {
	case "x:cacheField":
		b.keep(decodeExcel(e.Get("name")))
	case "x:s":
		b.keep(decodeExcel(e.Get("v")))
	case "x:worksheetSource":
		b.read(formula{text: e.Get("ref") + " " + e.Get("name"), sheet: e.Get("sheet")})
	}
}

// readFormulas notes what the formulas, rules, filters and tables of a sheet depend on.
func (b *workbook) readFormulas(sheet string, kinds map[string]string) error {
	part := b.partOfSheet[sheet]
	relatives, err := b.relatives(part)
	for _, name := range relatives {
		if err == nil && kinds[name] == "table" {
			err = b.scan(name, func(table *xmltree.Element) { b.noteTable(table, sheet) })
		}
	}
	if err != nil || kinds[part] != "worksheet" {
		return err
	}
	texts := map[int][]interval{}
	b.textCells[sheet] = texts
	noteText := forTextCells(func(_ *xmltree.Element, row, column int) {
		texts[column] = appendInterval(texts[column], interval{row, row})
	})
	return b.scanAll(part, func(e *xmltree.Element) {
		noteText(e)
		switch e.Name {
		case "x:f":
			f := formula{text: e.Text(), sheet: sheet}
			if e.Get("t") == "shared" {
				f.copies = boundsOf(e.Get("ref"))
			}
			b.read(f)
		case "x:conditionalFormatting", "x14:conditionalFormatting", "x:dataValidation", "x14:dataValidation":
			b.noteRule(e.Load(), sheet)
		case "x:filterColumn":
			b.noteFilter(e, sheet)
		}
	})
}

// textRule matches the types of the rules that examine the text of the cells that they apply to.
var textRule = regexp.MustCompile(`Text$|With$|Values$|^list$|^textLength$`)

// noteRule notes what a conditional format or a validation depends on.
func (b *workbook) noteRule(rule *xmltree.Element, sheet string) {
	cells := rule.Get("sqref") + rule.Child("xm:sqref").Text()
	descend(rule, func(e *xmltree.Element) {
		examinesText := textRule.MatchString(e.Get("type"))
		if strings.HasPrefix(e.Name, "x:formula") || e.Name == "xm:f" {
			b.read(formula{text: e.Text(), sheet: sheet, copies: boundsOf(cells), isRule: true})
			examinesText = strings.HasPrefix(e.Text(), `"`) || e.Parent.Get("operator") == "equal"
		}
		if examinesText {
			b.read(formula{text: cells, sheet: sheet})
		}
	})
}

// noteFilter keeps the column that a filter examines.
func (b *workbook) noteFilter(column *xmltree.Element, sheet string) {
	cells := boundsOf(column.Parent.Get("ref"))
	offset, _ := strconv.Atoi(column.Get("colId"))
	cells.columns.first += offset
	cells.columns.last = cells.columns.first
	cells.rows.first++ // the heading is free
	b.mark(sheet, cells)
}

// noteTable notes the headings of a table, and defines the names by which formulas refer to its cells.
func (b *workbook) noteTable(table *xmltree.Element, sheet string) {
	cells := boundsOf(table.Get("ref"))
	b.defineArea(table.Get("displayName"), sheet, cells)
	b.defineArea(anyTable, sheet, cells)
	column := cells
	var names []string
	descend(table, func(e *xmltree.Element) {
		switch e.Name {
		case "x:tableColumn":
			name := decodeExcel(e.Get("name"))
			names = append(names, name)
			if b.hasQueries || !isValidHeading(name) {
				b.keep(name)
			}
			b.keep(decodeExcel(e.Get("totalsRowLabel")))
			column.columns.last = column.columns.first
			b.defineArea("["+name+"]", sheet, column)
			column.columns.first++
		case "x:calculatedColumnFormula", "x:totalsRowFormula":
			b.keepColumnNames(e.Text())
		case "x:filterColumn":
			b.noteFilter(e, sheet)
		}
	})
	b.headings.addTable(names)
}

// keepCells keeps the text of each cell that is read.
func (b *workbook) keepCells(kinds map[string]string) error {
	shared := map[string]bool{} // the indexes of the shared strings to keep
	for _, sheet := range b.sheets {
		if err := b.keepCellsOf(sheet, shared); err != nil {
			return err
		}
	}
	for _, part := range b.parts {
		if kinds[part] == "sharedstrings" && len(shared) > 0 {
			index := 0
			return b.scanAll(part, func(e *xmltree.Element) {
				if e.Name == "x:si" {
					if shared[strconv.Itoa(index)] {
						b.keep(excelString(e))
					}
					index++
				}
			})
		}
	}
	return nil
}

// keepCellsOf keeps the inline strings of a sheet that are read, and adds the indexes of such shared strings to a set.
// Most formulas read only numbers, and the sheet is then not scanned again.
func (b *workbook) keepCellsOf(sheet string, shared map[string]bool) error {
	isRead, readsText := b.readCells(sheet), false
	for column, texts := range b.textCells[sheet] {
		areRead := func(rows interval) bool { return isRead != nil && isRead(rows, column) }
		readsText = readsText || slices.ContainsFunc(texts, areRead)
	}
	if !readsText {
		return nil
	}
	return b.scanAll(b.partOfSheet[sheet], forTextCells(func(cell *xmltree.Element, row, column int) {
		switch {
		case !isRead(interval{row, row}, column):
		case cell.Get("t") == "s":
			shared[strings.TrimSpace(cell.Child("x:v").Text())] = true
		case cell.Child("x:is") != nil:
			b.keep(excelString(cell.Child("x:is")))
		}
	}))
}

// forTextCells returns a visitor for the elements of a sheet, which calls visit with each cell that holds text.
// A row or a cell that has no address follows the last one.
func forTextCells(visit func(cell *xmltree.Element, row, column int)) func(*xmltree.Element) {
	row, column := 0, 0
	return func(e *xmltree.Element) {
		switch e.Name {
		case "x:row":
			row, column = row+1, 0
			if number, err := strconv.Atoi(e.Get("r")); err == nil {
				row = number
			}
		case "x:c":
			column++
			if address, ok := parseAddress(e.Get("r")); ok {
				column = address.column
			}
			if t := e.Get("t"); t == "s" || t == "inlineStr" {
				visit(e, row, column)
			}
		}
	}
}

// excelString returns the value of a shared or inline string.
func excelString(e *xmltree.Element) string {
	var text strings.Builder
	descend(e.Load(), func(e *xmltree.Element) {
		if e.Name == "x:t" && e.Parent.Name != "x:rPh" {
			text.WriteString(decodeExcel(e.Text()))
		}
	})
	return text.String()
}
