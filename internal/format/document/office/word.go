package office

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"nmtx/internal/format/parse"
	"nmtx/internal/format/xmltree"
)

// wordText is the dialect of WordprocessingML. Its noise includes the slight spacing of a converted PDF.
var wordText = &dialect{
	textTag: `t xml:space="preserve"`,
	noise: regexp.MustCompile(`<\w+:(?:lang|noProof|kern|bCs|iCs|szCs|rtl|cs|webHidden|ligatures)\b[^>]*/>|` +
		`<\w+:spacing \w+:val="-?1?\d"\s*/>|\s\w+:(?:hint|id|date)="[^"]*"`),
}

func wordRules() map[string]rule {
	table := map[string]rule{
		"w:p":             {dialect: wordText, localize: (*walker).turnWordParagraph},
		"w:r":             {kind: textRun},
		"w:t":             {kind: textContent},
		"w:softHyphen":    {kind: character, text: "\u00ad"},
		"w:noBreakHyphen": {kind: character, text: "\u2011"},
		"w:ruby":          {kind: unwrapped, content: "w:rubyBase"},
		"w:rt":            {stays: always},
		"w:del":           {stays: always},
		"w:moveFrom":      {stays: always},
		"w:hyperlink":     {kind: link, attributes: texts("w:tooltip")},
		"w:fldChar":       {kind: fieldCharacter},
		"w:instrText":     {kind: fieldCode},
		"w:fldSimple": {kind: wrapper, stays: func(_ *walker, e *xmltree.Element) bool {
			return !hasProse(e.Get("w:instr"))
		}},

		"w:sdt": {kind: wrapper, content: "w:sdtContent", stays: func(_ *walker, e *xmltree.Element) bool {
			return e.End > 0 && isKeptControl(e.Child("w:sdtPr")) // a control around paragraphs is not loaded
		}},
		"w:sdtPr": {stays: func(w *walker, e *xmltree.Element) bool {
			if isKeptControl(e) {
				w.keptControl = e.Parent
			}
			return e.Parent == w.keptControl
		}},
		"w:sdtContent": {stays: func(w *walker, e *xmltree.Element) bool { return e.Parent == w.keptControl }},
		"w:listItem":   {attributes: []textAttribute{{"w:displayText", 255}}},

		"w:tblCaption":     {attributes: texts("w:val")},
		"w:tblDescription": {attributes: texts("w:val")},
		"w:altChunk": {note: func(w *walker, _ *xmltree.Element) {
			if !w.isWriting() {
				w.omit("altChunk", "it is a file inside the document; save the document in Word, which merges them")
			}
		}},

		"w:styles":      {isSettings: true},
		"w:style":       {note: (*walker).noteWordStyle},
		"w:docDefaults": {localize: (*walker).addWordLanguage},
		"w:lang":        {localize: (*walker).setWordLanguage},
		"w:bidi":        {localize: (*walker).removeWordDirection},
		"w:rtl":         {localize: (*walker).removeWordDirection},
	}
	for k, names := range map[kind]string{
		properties: "w:pPr w:rPr w:smartTagPr w:customXmlPr w:fldData",
		wrapper:    "w:ins w:moveTo w:smartTag w:customXml w:dir w:bdo",
		visible:    "m:oMath w:sym w:pgNum w:object",
		lineBreak:  "w:br w:cr",
		barrier:    "w:tab w:ptab m:oMathPara",
		dropped:    "w:proofErr w:lastRenderedPageBreak",
	} {
		for name := range strings.FieldsSeq(names) {
			table[name] = rule{kind: k}
		}
	}
	for name := range strings.FieldsSeq("w:bookmark w:commentRange w:perm w:moveFromRange w:moveToRange") {
		table[name+"Start"] = rule{kind: rangeStart, text: name, id: "w:id"}
		table[name+"End"] = rule{kind: rangeEnd, text: name, id: "w:id"}
	}
	return table
}

func (w *walker) noteWordStyle(e *xmltree.Element) {
	isCode := codeStyle.MatchString(e.Child("w:name").Get("w:val"))
	w.styles[e.Get("w:styleId")] = style{look{isCode: isCode}, e.Child("w:basedOn").Get("w:val")}
}

// translatedProperty matches the path of a property of the document that is translated.
var translatedProperty = regexp.MustCompile(`coreProperties.*:(?:title|subject|description)\b`)

// isKeptControl reports whether the content of a control with these properties is a value, or a copy of one that Word
// would restore.
func isKeptControl(properties *xmltree.Element) bool {
	if binding := cmp.Or(properties.Child("w:dataBinding"), properties.Child("w15:dataBinding")); binding != nil {
		return !translatedProperty.MatchString(binding.Get("w:xpath")) && properties.Child("w:showingPlcHdr") == nil
	}
	return slices.ContainsFunc([]string{"w:citation", "w:bibliography", "w:date", "w:equation", "w14:checkbox"},
		func(name string) bool { return properties.Child(name) != nil }) && properties.Child("w:showingPlcHdr") == nil
}

// hasCustomNoteMark reports whether a run holds the anchor of a note, and as its text the sign that shows the anchor.
func hasCustomNoteMark(run *xmltree.Element) bool {
	anchor := cmp.Or(run.Child("w:footnoteReference"), run.Child("w:endnoteReference"))
	return anchor.Get("w:customMarkFollows") != ""
}

// A field is a field of Word that has begun. Its code comes first, and then the result that a reader sees.
type field struct {
	id       string
	code     []byte
	inResult bool
	isKept   bool // its text so far is not translated, whether for its own sake or for that of a field around it
}

// proseField matches the codes of the fields whose results are the document's own words, and numberSwitch what makes a
// reference show the number of its paragraph instead.
var (
	proseField   = regexp.MustCompile(`(?i)^\s*(?:HYPERLINK|TOC|INDEX|REF|STYLEREF|TITLE|SUBJECT|FORMTEXT)\b`)
	numberSwitch = regexp.MustCompile(`(?i)^\s*(?:STYLE)?REF\b.*\\[nrsw]\b`)
)

func hasProse(code string) bool {
	return proseField.MatchString(code) && !numberSwitch.MatchString(code)
}

func (w *walker) inFieldCode() bool { return len(w.fields) > 0 && !w.fields[len(w.fields)-1].inResult }

func (w *walker) inKeptField() bool { return len(w.fields) > 0 && w.fields[len(w.fields)-1].isKept }

// addFieldPart adds a piece of a field's code, or a character that begins, divides or ends a field.
func (p *paragraph) addFieldPart(e *xmltree.Element, f *format) {
	a := atom{xml: spanOf(e), format: f}
	last := len(p.fields) - 1
	switch character := e.Get("w:fldCharType"); {
	case character == "begin":
		a.kind, a.id, a.rank = rangeStart, "field"+strconv.Itoa(e.Start), fieldRank
		p.addAtom(a)
		p.fields = append(p.fields, field{id: a.id, isKept: true})
	case last < 0:
		a.kind = barrier
		p.addAtom(a)
	case character == "end":
		a.kind, a.id, a.rank = rangeEnd, p.fields[last].id, fieldRank
		p.fields = p.fields[:last]
		p.addAtom(a)
	case character == "separate":
		p.addAtom(a)
		p.fields[last].inResult = true
		p.fields[last].isKept = last > 0 && p.fields[last-1].isKept || !hasProse(string(p.fields[last].code))
	default:
		p.addAtom(a)
		p.fields[last].code = append(p.fields[last].code, e.Text()...)
	}
}

// wordLanguageAttributes names the attribute of w:lang for each class of scripts.
var wordLanguageAttributes = [...]string{western: "val", eastAsian: "eastAsia", complexScript: "bidi"}

func (w *walker) setWordLanguage(e *xmltree.Element) {
	w.edit(e.Set("w:"+wordLanguageAttributes[w.target.script], w.target.locale))
}

// addWordLanguage adds the language to the default properties of runs, if they have none.
func (w *walker) addWordLanguage(defaults *xmltree.Element) {
	prefix, parent := defaults.Prefix(), defaults
	missing := []string{"rPrDefault", "rPr", "lang"}
	for len(missing) > 0 && parent.Child("w:"+missing[0]) != nil {
		parent, missing = parent.Child("w:"+missing[0]), missing[1:]
	}
	if len(missing) == 0 {
		return
	}
	xml := "<" + prefix + "lang " + prefix + wordLanguageAttributes[w.target.script] + `="` + w.target.locale + `"/>`
	for _, name := range slices.Backward(missing[:len(missing)-1]) {
		xml = "<" + prefix + name + ">" + xml + "</" + prefix + name + ">"
	}
	w.edit(parent.Insert(xml, func(e *xmltree.Element) bool {
		return e.Name == "w:pPrDefault" || e.Name == "w:eastAsianLayout" || strings.HasPrefix(e.Name, "w14:")
	}))
}

// removeWordDirection removes what says the source's direction.
func (w *walker) removeWordDirection(e *xmltree.Element) {
	if w.target.turns {
		w.remove(e)
	}
}

// afterBidi lists the properties of a paragraph that the schema puts after w:bidi.
var afterBidi = strings.Fields(`w:adjustRightInd w:snapToGrid w:spacing w:ind w:contextualSpacing w:mirrorIndents
	w:suppressOverlap w:jc w:textDirection w:textAlignment w:textboxTightWrap w:outlineLvl w:divId w:cnfStyle w:rPr
	w:sectPr w:pPrChange`)

// turnWordParagraph makes a paragraph run from right to left, which also mirrors its alignment and indents.
func (w *walker) turnWordParagraph(e *xmltree.Element) {
	if !w.target.turns || !w.target.isRightToLeft || w.isCodeParagraph(e) {
		return
	}
	bidi := "<" + e.Prefix() + "bidi/>"
	if properties := e.Child("w:pPr"); properties != nil {
		w.edit(properties.Insert(bidi, func(e *xmltree.Element) bool { return slices.Contains(afterBidi, e.Name) }))
	} else if e.InnerStart < e.End {
		w.edit(parse.Replace(e.InnerStart, e.InnerStart, "<"+e.Prefix()+"pPr>"+bidi+"</"+e.Prefix()+"pPr>"))
	}
}

var (
	// Text from right to left takes its weight, slant and size from properties of its own.
	westernProperty = regexp.MustCompile(`<(\w+:(?:b|i|sz))((?:\s[^>]*)?/>)`)
	complexProperty = regexp.MustCompile(`<\w+:(?:bCs|iCs|szCs|rtl|rPr)(?:\s[^>]*)?/>`)
	// afterRTL matches what the schema puts after w:rtl.
	afterRTL = regexp.MustCompile(`<\w+:(?:cs|em|lang|eastAsianLayout|specVanish|oMath|rPrChange)\b|<w14:|</\w+:rPr>`)
)

// rightToLeftRun returns the start tag and properties of a run, for text that is written from right to left.
func rightToLeftRun(opening, prefix string) string {
	current, former, isChanged := strings.Cut(opening, "<"+prefix+"rPrChange")
	if isChanged {
		former = "<" + prefix + "rPrChange" + former
	}
	current = westernProperty.ReplaceAllString(complexProperty.ReplaceAllString(current, ""), "$0<${1}Cs$2")
	opening, rtl := current+former, "<"+prefix+"rtl/>"
	if at := afterRTL.FindStringIndex(opening); at != nil {
		return opening[:at[0]] + rtl + opening[at[0]:]
	}
	return opening + "<" + prefix + "rPr>" + rtl + "</" + prefix + "rPr>"
}
