package office

import (
	"cmp"
	"regexp"
	"strings"
	"unicode/utf8"

	"nmtx/internal/format/markup"
	words "nmtx/internal/token"
)

// dependencies finds the texts that a spreadsheet computes with. It evaluates nothing: a text stays if a formula
// refers to its cell in any way but through a function that ignores text. So each formula computes what it did, and
// its cached value stays right. An equal text stays in all other cells too.
type dependencies struct {
	inputs map[string]bool // the texts to keep, by inputKey
	// cells holds the cells that are read, by the name of their sheet in lower case, or by "" for those of any sheet.
	cells map[string]cellSet
	// names holds, for each name in lower case, the functions that mark what it stands for.
	names     map[string][]func()
	usedNames []string
	isUsed    map[string]bool
}

// These names stand for all tables, and for all names.
const anyTable, anyName = "[]", ""

func newDependencies(inputs map[string]bool) *dependencies {
	return &dependencies{inputs: inputs, cells: map[string]cellSet{}, names: map[string][]func(){},
		isUsed: map[string]bool{}}
}

// inputKey returns a text in the form in which spreadsheets compare it.
func inputKey(text string) string { return strings.ToLower(markup.CollapseSpace(text)) }

func (d *dependencies) keep(text string) { d.inputs[inputKey(text)] = true }

// mark notes that some cells are read.
func (d *dependencies) mark(sheet string, cells area) {
	sheet = strings.ToLower(sheet)
	if d.cells[sheet] == nil {
		d.cells[sheet] = cellSet{}
	}
	d.cells[sheet].add(cells)
}

func (d *dependencies) define(name string, f formula) { d.addName(name, func() { d.read(f) }) }

func (d *dependencies) defineArea(name, sheet string, cells area) {
	d.addName(name, func() { d.mark(sheet, cells) })
}

func (d *dependencies) addName(name string, mark func()) {
	name = strings.ToLower(name)
	d.names[name] = append(d.names[name], mark)
	if !strings.HasPrefix(name, "_xlnm.") { // Excel's own names, such as the print area
		d.names[anyName] = append(d.names[anyName], mark)
	}
}

func (d *dependencies) use(name string) {
	if name = strings.ToLower(name); !d.isUsed[name] {
		d.isUsed[name] = true
		d.usedNames = append(d.usedNames, name)
	}
}

// resolve marks what the names in the formulas stand for, and reports whether any cell is read.
func (d *dependencies) resolve() bool {
	for i := 0; i < len(d.usedNames); i++ { // a name may use more
		for _, mark := range d.names[d.usedNames[i]] {
			mark()
		}
	}
	for _, cells := range d.cells {
		cells.sort()
	}
	return len(d.cells) > 0
}

// readCells returns a function that reports whether a cell is read in some rows of a column of a sheet. It returns nil
// if no cell of the sheet is.
func (d *dependencies) readCells(sheet string) func(rows interval, column int) bool {
	own, common := d.cells[strings.ToLower(sheet)], d.cells[""]
	if own == nil && common == nil {
		return nil
	}
	return func(rows interval, column int) bool {
		return own.overlaps(rows, column) || common.overlaps(rows, column)
	}
}

// A formula is one in the syntax of Excel or, with its references in brackets, of OpenDocument.
type formula struct {
	text  string
	sheet string // where it is, or "" if that could be any sheet
	// copies is the area that the formula is copied to, moving its relative references.
	copies area
	// isRule says that it is a validation or a condition, whose strings may list the values that cells can have.
	isRule         bool
	isOpenDocument bool
}

// ignoresText holds the functions whose results do not depend on the text in the cells that they are given.
var ignoresText = words.WordSet(`SUM AVERAGE AVERAGEA COUNT COUNTA COUNTBLANK MIN MINA MAX MAXA MEDIAN MODE PRODUCT
	SUBTOTAL AGGREGATE SUMSQ SUMPRODUCT LARGE SMALL RANK STDEV STDEVP STDEV.S STDEV.P VAR VARP VAR.S VAR.P PERCENTILE
	QUARTILE NPV IRR ROW ROWS COLUMN COLUMNS ISBLANK ISNUMBER ISTEXT ISNONTEXT ISERROR ISERR ISNA`)

// syntaxNames holds the prefixes by which a formula in OpenDocument names its syntax.
var syntaxNames = words.WordSet("of oooc ooow")

// A call is a function, or a pair of parentheses, whose arguments are being read.
type call struct {
	function string
	// isIgnored says that the function around it is given its result alone, and ignores text.
	isIgnored bool
	// firstArgument is the operand that its arguments start with.
	firstArgument string
}

// read notes what a formula depends on.
func (d *dependencies) read(f formula) {
	if syntax, text, ok := strings.Cut(f.text, ":"); ok && f.isOpenDocument && syntaxNames[syntax] {
		f.text = text
	}
	if !f.isOpenDocument {
		d.keepColumnNames(f.text)
	}
	calls := []call{{}}
	startsArgument := false
	for rest := strings.TrimSpace(f.text); rest != ""; {
		operand := rest[:operandLength(rest)]
		sign := rest[0]
		rest = strings.TrimLeft(rest[max(len(operand), 1):], markup.ASCIISpace)
		current := &calls[len(calls)-1]
		current.firstArgument = cmp.Or(current.firstArgument, operand)
		isIgnored := startsArgument && ignoresText[current.function]
		startsArgument = operand == "" && (sign == ',' || sign == ';')
		switch {
		case operand == "" && sign == '(':
			calls = append(calls, call{})
		case operand == "" && sign == ')' && len(calls) > 1:
			calls = calls[:len(calls)-1]
			if !current.isIgnored || !endsArgument(rest) {
				d.readResult(f, *current)
			}
		case operand == "":
		case sign == '"':
			d.readString(f, operand)
		case strings.HasPrefix(rest, "("):
			// In A1:INDEX(...), the range has no end that can be known.
			if _, function, isRange := strings.Cut(operand, ":"); isRange {
				d.mark(f.sheet, everywhere)
				operand = function
			}
			name := strings.TrimPrefix(strings.ToUpper(operand), "_XLFN.")
			calls = append(calls, call{function: name, isIgnored: isIgnored})
			rest = strings.TrimLeft(rest[1:], markup.ASCIISpace)
			startsArgument = true
		case !isIgnored || !endsArgument(rest):
			d.readReference(f, operand)
		}
	}
}

func endsArgument(rest string) bool { return rest != "" && strings.IndexByte(",;)", rest[0]) >= 0 }

// operandLength returns the length of the string, reference, name or number that a formula starts with, or 0.
func operandLength(text string) int {
	var quote byte
	brackets := 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quote != 0:
			if c == quote { // a doubled quote opens it again
				quote = 0
			}
		case c == '\'' && brackets > 0 && i+1 < len(text) && strings.IndexByte("[]#'", text[i+1]) >= 0:
			i++ // an escape in the name of a table's column
		case c == '[':
			brackets++
		case c == ']':
			brackets--
		case brackets > 0:
		case c == '"' || c == '\'':
			quote = c
		case c < utf8.RuneSelf && !markup.IsAlphanumeric(rune(c)) && strings.IndexByte(`_.$!:\`, c) < 0:
			return i
		}
	}
	return len(text)
}

// readResult notes the cells that a call may return, if its function computes a reference.
func (d *dependencies) readResult(f formula, c call) {
	switch {
	case c.function == "INDIRECT" && f.isRule: // by common practice, it chooses among named lists
		d.use(anyName)
	case c.function == "INDIRECT":
		d.mark("", everywhere)
	case c.function == "OFFSET":
		sheet, cells, _ := f.splitReference(c.firstArgument)
		if _, isArea := parseArea(cells, area{}); !isArea {
			sheet = ""
		}
		d.mark(sheet, everywhere)
	}
}

func (d *dependencies) readString(f formula, quoted string) {
	if f.isRule {
		text := strings.ReplaceAll(strings.TrimSuffix(quoted[1:], `"`), `""`, `"`)
		d.keep(text)
		for item := range strings.SplitSeq(text, ",") {
			d.keep(item)
		}
	}
}

// readReference notes an operand that is a reference or a name.
func (d *dependencies) readReference(f formula, operand string) {
	sheet, cells, isExternal := f.splitReference(operand)
	a, isArea := parseArea(cells, f.copies)
	switch {
	case isExternal:
	case isArea:
		d.mark(sheet, a)
	case strings.Contains(cells, "[") && !f.isOpenDocument:
		d.readTable(cells)
	case strings.Contains(cells, ":"): // a range between names or results
		d.mark(sheet, everywhere)
	case strings.HasPrefix(cells, "'"): // OpenDocument can name a column by its heading
		d.keep(strings.Trim(cells, "'"))
	case cells != "" && (cells[0] > '9' || cells[0] < '0'):
		d.use(cells)
	}
}

// openDocumentEnd matches one end of a reference in OpenDocument, and captures its sheet and its cell.
var openDocumentEnd = regexp.MustCompile(`\$?('(?:[^']|'')*'|[^.:']*)\.([^:]*)`)

// splitReference returns the sheet and the cells of a reference. The sheet is "" if there are several.
func (f formula) splitReference(operand string) (sheet, cells string, isExternal bool) {
	unquote := func(name string) string { return strings.ReplaceAll(strings.Trim(name, "'"), "''", "'") }
	sheet, cells = f.sheet, operand
	if f.isOpenDocument {
		var ends []string
		if inner, ok := strings.CutPrefix(operand, "["); ok {
			for i, end := range openDocumentEnd.FindAllStringSubmatch(strings.TrimSuffix(inner, "]"), -1) {
				if name := unquote(end[1]); name != "" && i == 0 {
					sheet = name
				} else if name != "" && name != sheet {
					sheet = ""
				}
				ends = append(ends, strings.Trim(end[2], "[]"))
			}
			cells = strings.Join(ends, ":")
		}
		return sheet, cells, strings.Contains(operand, "'#")
	}
	if bang := strings.LastIndexByte(operand, '!'); bang >= 0 && !strings.Contains(operand[bang:], "]") {
		sheet, cells = unquote(operand[:bang]), operand[bang+1:]
		if strings.Contains(sheet, "!") { // Sheet1!A1:Sheet1!B2
			cells = ":"
		}
		if strings.Contains(sheet, ":") {
			return "", cells, false
		}
	}
	return sheet, cells, strings.HasPrefix(sheet, "[")
}

// tableColumn matches a column or a special item in a reference such as Sales[[#This Row],[Net price]].
var (
	tableColumn  = regexp.MustCompile(`\[@?((?:'.|[^][])*)\]`)
	columnEscape = regexp.MustCompile(`'(.)`)
)

// columnNames returns the names of the columns of tables in a formula.
func columnNames(formula string) (names []string) {
	if !strings.Contains(formula, "[") {
		return nil
	}
	for _, match := range tableColumn.FindAllStringSubmatch(formula, -1) {
		if match[1] != "" && match[1][0] != '#' {
			names = append(names, columnEscape.ReplaceAllString(match[1], "$1"))
		}
	}
	return names
}

// keepColumnNames keeps the headings that a formula spells out.
func (d *dependencies) keepColumnNames(formula string) {
	for _, name := range columnNames(formula) {
		d.keep(name)
	}
}

// readTable notes a reference to a table, or to columns of one.
func (d *dependencies) readTable(reference string) {
	columns := columnNames(reference)
	for _, name := range columns {
		d.use("[" + name + "]")
	}
	switch table, _, _ := strings.Cut(reference, "["); {
	case len(columns) == 1:
	case table == "":
		d.use(anyTable)
	default:
		d.use(table)
	}
}
