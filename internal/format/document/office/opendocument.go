package office

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"nmtx/internal/format/document/archive"
	"nmtx/internal/format/parse"
	"nmtx/internal/format/xmltree"
)

// ParseOpenDocument reads an ODT, ODP or ODS file.
func ParseOpenDocument(src *parse.Source) (*parse.Result, error) {
	return parseArchive(src, (*document).surveyOpenDocument)
}

func (d *document) surveyOpenDocument() error {
	var refusal error
	err := d.scanAll("META-INF/manifest.xml", func(e *xmltree.Element) {
		if e.Name == "manifest:encryption-data" {
			refusal = d.Refuse(archive.ErrEncrypted)
		}
	})
	if err := cmp.Or(err, refusal, d.refuseSigned("META-INF/documentsignatures.xml")); err != nil {
		return err
	}
	// A chart or another embedded object is a folder with parts of the same names.
	order := []string{"styles.xml", "content.xml", "meta.xml"}
	d.parts = slices.DeleteFunc(d.Names(), func(name string) bool { return !slices.Contains(order, path.Base(name)) })
	slices.SortFunc(d.parts, func(a, b string) int {
		byPart := slices.Index(order, path.Base(a)) - slices.Index(order, path.Base(b))
		return cmp.Or(strings.Compare(path.Dir(a), path.Dir(b)), byPart)
	})
	err = d.findCalcInputs("content.xml")
	for _, name := range d.parts {
		if err == nil && strings.HasSuffix(name, "/content.xml") {
			err = d.findCalcInputs(name)
		}
	}
	return err
}

// refuseSigned refuses a document that has a part of signatures with something in it.
func (d *document) refuseSigned(name string) error {
	if !d.Has(name) {
		return nil
	}
	var refusal error
	err := d.scan(name, func(root *xmltree.Element) {
		for range root.Children() {
			refusal = d.Refuse(archive.ErrSigned)
		}
	})
	return cmp.Or(err, refusal)
}

// The dialects of OpenDocument.
var (
	openDocumentText = &dialect{collapsesSpace: true}
	calcCell         = &dialect{collapsesSpace: true, isCell: true}
	calcValue        = &dialect{isCell: true}
)

func openDocumentRules() map[string]rule {
	paragraph := rule{dialect: openDocumentText, stays: isValue}
	table := map[string]rule{
		"text:p":               paragraph,
		"text:h":               paragraph,
		"text:span":            {kind: textSpan},
		"text:s":               {kind: character, text: " "},
		"text:tab":             {kind: barrier},
		"text:line-break":      {kind: lineBreak},
		"text:soft-page-break": {kind: dropped},
		"text:number":          {kind: barrier},
		"text:a":               {kind: link, attributes: texts("office:title")},
		"text:meta":            {kind: wrapper},
		"text:ruby":            {kind: unwrapped, content: "text:ruby-base"},
		"text:tracked-changes": {stays: always}, // it holds the deleted text

		"text:change-start":     {kind: rangeStart, text: "change", id: "text:change-id"},
		"text:change-end":       {kind: rangeEnd, text: "change", id: "text:change-id"},
		"office:annotation":     {kind: rangeStart, text: "annotation", id: "office:name"},
		"office:annotation-end": {kind: rangeEnd, text: "annotation", id: "office:name"},

		"text:bibliography": {stays: always},
		"text:section":      {stays: func(_ *walker, e *xmltree.Element) bool { return isCitation(e) }},

		"svg:title":                 {dialect: plainText},
		"svg:desc":                  {dialect: plainText},
		"presentation:header-decl":  {dialect: plainText},
		"presentation:footer-decl":  {dialect: plainText},
		"text:index-title-template": {dialect: plainText},
		"table:table-cell":          {note: (*walker).translateStringValue},
		"table:help-message":        {attributes: texts("table:title")},
		"table:error-message":       {attributes: texts("table:title")},
		"table:tracked-changes":     {stays: always},

		"office:document-meta":         {isSettings: true},
		"office:document-styles":       {isSettings: true},
		"office:meta":                  {localize: (*walker).setLanguageElement},
		"style:style":                  {note: (*walker).noteOpenDocumentStyle},
		"style:text-properties":        {localize: (*walker).setOpenDocumentLanguage},
		"style:paragraph-properties":   {localize: (*walker).turnOpenDocumentStyle},
		"style:table-properties":       {localize: (*walker).turnOpenDocumentStyle},
		"style:page-layout-properties": {localize: (*walker).turnOpenDocumentStyle},
	}
	for name := range strings.FieldsSeq("text:bookmark text:reference-mark") {
		table[name+"-start"] = rule{kind: rangeStart, text: name, id: "text:name"}
		table[name+"-end"] = rule{kind: rangeEnd, text: name, id: "text:name"}
		table[name+"-ref"] = rule{kind: wrapper, stays: showsNumber}
	}
	for name := range strings.FieldsSeq("text:toc-mark text:user-index-mark text:alphabetical-index-mark") {
		table[name+"-start"] = rule{kind: rangeStart, text: name, id: "text:id"}
		table[name+"-end"] = rule{kind: rangeEnd, text: name, id: "text:id"}
	}
	return table
}

// isOpenDocumentField reports whether an element without a rule of its own shows a value, such as a date or a citation.
func isOpenDocumentField(e *xmltree.Element) bool {
	return strings.HasPrefix(e.Name, "text:") && e.Name != "text:note" && e.InnerStart < e.InnerEnd
}

// showsNumber reports whether a reference shows something other than the words that it refers to.
func showsNumber(_ *walker, e *xmltree.Element) bool { return e.Get("text:reference-format") != "text" }

// citationName matches the names that Zotero, Mendeley and JabRef give to the ranges and sections that they fill.
var citationName = regexp.MustCompile(`^\s*(?:ZOTERO_|CSL_|ADDIN |Mendeley|JR_|JABREF)`)

func isCitation(e *xmltree.Element) bool { return citationName.MatchString(e.Get("text:name")) }

// isValue reports whether a paragraph only shows the number or the result that its cell holds.
func isValue(_ *walker, paragraph *xmltree.Element) bool {
	cell := paragraph.Parent
	return isCell(cell) && !holdsText(cell)
}

func holdsText(cell *xmltree.Element) bool {
	return cell.Get("table:formula") == "" && cmp.Or(cell.Get("office:value-type"), "string") == "string"
}

// stringValue is the attribute in which some programs repeat the text of a cell.
const stringValue = "office:string-value"

func (w *walker) translateStringValue(cell *xmltree.Element) {
	if cell.Get(stringValue) != "" && holdsText(cell) {
		w.translateAttribute(cell, stringValue, calcValue)
	}
}

func isCell(e *xmltree.Element) bool {
	return e.Name == "table:table-cell" || e.Name == "table:covered-table-cell"
}

// isCalcCell reports whether an element is a cell of a spreadsheet or of a chart's data, and not of a text's table.
func isCalcCell(e *xmltree.Element) bool {
	if !isCell(e) {
		return false
	}
	for e != nil && e.Name != "office:spreadsheet" && e.Name != "office:chart" {
		e = e.Parent
	}
	return e != nil
}

// openDocumentNoise matches the properties of text that do not show.
var openDocumentNoise = regexp.MustCompile(
	`\s(?:officeooo:[\w-]+|\w+:(?:language|country|script|rfc-language-tag)[\w-]*)="[^"]*"|^<[\w:-]+|\s*/?>$`)

// noteOpenDocumentStyle notes a style. One that the program made up is known by its properties, since LibreOffice has
// another for each time that the text was edited.
func (w *walker) noteOpenDocumentStyle(e *xmltree.Element) {
	name := e.Get("style:name")
	s := style{look{name, codeStyle.MatchString(strings.ReplaceAll(name, "_20_", " "))},
		e.Get("style:parent-style-name")}
	if e.Parent.Name == "office:automatic-styles" {
		s.key = s.parent
		if properties := e.Child("style:text-properties"); properties != nil {
			s.key += openDocumentNoise.ReplaceAllString(w.xml[properties.Start:properties.InnerStart], "")
		}
	}
	w.styles[name] = s
}

// openDocumentLanguageAttributes names the attributes for the language and the region of each class of scripts.
var openDocumentLanguageAttributes = [...][2]string{
	western:       {"fo:language", "fo:country"},
	eastAsian:     {"style:language-asian", "style:country-asian"},
	complexScript: {"style:language-complex", "style:country-complex"},
}

func (w *walker) setOpenDocumentLanguage(e *xmltree.Element) {
	names := openDocumentLanguageAttributes[w.target.script]
	const noLanguage = "zxx"
	if current := e.Get(names[0]); current != "" && current != noLanguage || e.Parent.Name == "style:default-style" {
		w.edit(e.Set(names[0], w.target.language))
		w.edit(e.Set(names[1], w.target.region))
	}
}

// turnOpenDocumentStyle changes the direction of a page, and of a style that does not inherit the page's.
func (w *walker) turnOpenDocumentStyle(e *xmltree.Element) {
	if !w.target.turns {
		return
	}
	mode := e.Get("style:writing-mode")
	if strings.HasPrefix(mode, "lr") || strings.HasPrefix(mode, "rl") ||
		mode == "" && e.Parent.Name == "style:page-layout" {
		w.edit(e.Set("style:writing-mode", w.target.byDirection("lr-tb", "rl-tb")))
	}
	// LibreOffice takes start for left and end for right.
	if opposite, ok := map[string]string{"start": "end", "end": "start"}[e.Get("fo:text-align")]; ok {
		w.edit(e.Set("fo:text-align", opposite))
	}
}

// findCalcInputs adds to d.inputs the texts that a spreadsheet computes with.
func (d *document) findCalcInputs(name string) error {
	found := newDependencies(d.inputs)
	sheet := ""
	err := d.scanSpreadsheet(name, func(e *xmltree.Element) {
		read := func(text string) { found.read(formula{text: text, sheet: sheet, isOpenDocument: true}) }
		switch e.Name {
		case "table:table":
			sheet = e.Get("table:name")
		case "table:table-cell", "table:covered-table-cell":
			read(e.Get("table:formula"))
		case "table:named-range", "table:named-expression", "table:database-range":
			cells := cmp.Or(e.Get("table:cell-range-address"), e.Get("table:target-range-address"))
			text := cmp.Or(e.Get("table:expression"), "["+cells+"]")
			found.define(e.Get("table:name"), formula{text: text, copies: everywhere, isOpenDocument: true})
		case "table:source-cell-range": // of a pivot table
			read("[" + e.Get("table:cell-range-address") + "]")
		case "table:filter-condition", "table:filter-set-item":
			found.keep(e.Get("table:value"))
		case "table:content-validation":
			found.read(formula{text: e.Get("table:condition"), copies: everywhere, isRule: true, isOpenDocument: true})
		case "calcext:condition":
			condition := e.Get("calcext:value")
			found.read(formula{text: condition, sheet: sheet, copies: everywhere, isRule: true, isOpenDocument: true})
			if textCondition.MatchString(condition) {
				ranges := cellRanges.FindAllString(e.Parent.Get("calcext:target-range-address"), -1)
				read("[" + strings.Join(ranges, "];[") + "]")
			}
		}
	})
	if err != nil || !found.resolve() {
		return err
	}
	return d.scanSpreadsheet(name, d.calcCellKeeper(found))
}

// textCondition matches the conditions that examine the text of the cells that they apply to.
var textCondition = regexp.MustCompile(`^(?:!?=|duplicate|unique|begins-with|ends-with|(?:not-)?contains-text)`)

// cellRanges matches each range in a list of them.
var cellRanges = regexp.MustCompile(`(?:'[^']*'|[^' ])+`)

// scanSpreadsheet calls visit with each element of a spreadsheet, if the part holds one.
func (d *document) scanSpreadsheet(name string, visit func(*xmltree.Element)) error {
	return d.scan(name, func(root *xmltree.Element) {
		for section := range root.Children() {
			for content := range section.Children() {
				if content.Name == "office:spreadsheet" {
					descend(content, visit)
				}
			}
		}
	})
}

// calcCellKeeper returns a visitor that keeps the text of each cell that is read. A row or a cell may stand for many.
func (d *document) calcCellKeeper(found *dependencies) func(*xmltree.Element) {
	var isRead func(interval, int) bool
	var rows, columns interval
	next := func(previous interval, repeats string) interval {
		count, _ := strconv.Atoi(repeats)
		return interval{previous.last + 1, previous.last + min(max(count, 1), maxRows)}
	}
	reader := &walker{pass: d.newPass(d.src.Context, nil)}
	return func(e *xmltree.Element) {
		switch {
		case e.Name == "table:table":
			isRead, rows = found.readCells(e.Get("table:name")), interval{}
		case e.Name == "table:table-row":
			rows, columns = next(rows, e.Get("table:number-rows-repeated")), interval{}
		case isCell(e):
			columns = next(columns, e.Get("table:number-columns-repeated"))
			if isRead == nil || e.InnerStart == e.End && e.Get(stringValue) == "" || !holdsText(e) {
				return
			}
			for column := columns.first; column <= min(columns.last, maxColumns); column++ {
				if isRead(rows, column) {
					reader.keepCell(e, found)
					break
				}
			}
		}
	}
}

// keepCell keeps each paragraph of a cell.
func (w *walker) keepCell(cell *xmltree.Element, found *dependencies) {
	found.keep(cell.Get(stringValue))
	for line := range cell.Load().Children() {
		p := w.newParagraph(calcCell)
		for child := range line.Children() {
			p.add(child, p.bare)
		}
		found.keep(p.plain())
	}
}
