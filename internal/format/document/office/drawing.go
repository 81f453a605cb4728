package office

import (
	"regexp"
	"strconv"

	"nmtx/internal/format/xmltree"
)

// drawingText is the dialect of DrawingML, which slides, charts, diagrams and the shapes of sheets are written in.
var drawingText = &dialect{
	textTag: "t",
	noise:   regexp.MustCompile(`\s(?:lang|altLang|dirty|err|smtClean|smtId|noProof|kern|bmk)="[^"]*"|\sspc="-?\d?\d"`),
}

// cellCopy is the dialect of the copy that a chart or a table keeps of a cell.
var cellCopy = &dialect{isCell: true, decode: decodeExcel, encode: encodeExcel}

func drawingRules() map[string]rule {
	alternativeText := rule{attributes: texts("title", "descr")}
	setLanguage := func(w *walker, e *xmltree.Element) { w.edit(e.Set("lang", w.target.locale)) }
	table := map[string]rule{
		"a:p":          {dialect: drawingText},
		"a:r":          {kind: textRun},
		"a:t":          {kind: textContent},
		"a:br":         {kind: lineBreak},
		"a:fld":        {kind: visible},
		"a:pPr":        {kind: properties, localize: (*walker).turnDrawingParagraph},
		"a:rPr":        {kind: properties, localize: setLanguage},
		"a:endParaRPr": {kind: barrier, localize: setLanguage},
		"a:defRPr":     {localize: func(w *walker, e *xmltree.Element) { w.change(e, "lang", w.target.locale) }},
		"a:hlinkClick": {attributes: []textAttribute{{"tooltip", 255}}},

		"p:presentation": {isSettings: true},
		"p:text":         {dialect: plainText}, // a comment
		"p:cNvPr":        alternativeText,
		"wp:docPr":       alternativeText,
		"v:shape":        {attributes: texts("alt")},
		"v:textpath":     {attributes: texts("string")}, // WordArt, as in a watermark

		"c:v":        {dialect: cellCopy},
		"c:numCache": {stays: always},
		"c:numLit":   {stays: always},
		"cx:v":       {dialect: cellCopy},
		"cx:pt":      {dialect: cellCopy},
		"cx:numDim":  {stays: always},
	}
	for level := 1; level <= 9; level++ {
		table["a:lvl"+strconv.Itoa(level)+"pPr"] = rule{localize: (*walker).turnDrawingParagraph}
	}
	return table
}

// turnDrawingParagraph changes the direction of a paragraph or of a master's level. It mirrors the alignment too.
func (w *walker) turnDrawingParagraph(e *xmltree.Element) {
	if !w.target.turns {
		return
	}
	w.edit(e.Set("rtl", w.target.byDirection("0", "1")))
	if opposite, ok := map[string]string{"l": "r", "r": "l"}[e.Get("algn")]; ok {
		w.edit(e.Set("algn", opposite))
	}
}
