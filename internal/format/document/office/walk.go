package office

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"nmtx/internal/format/inline"
	"nmtx/internal/format/markup"
	"nmtx/internal/format/parse"
	"nmtx/internal/format/xmltree"
)

// A walker is a pass in one part of XML.
type walker struct {
	*pass
	xml     string
	edits   []parse.Edit
	hasText bool
	// looks caches the look of a run by its properties, which repeat throughout a part.
	looks map[string]look
	// fields holds the fields of Word that are open, the innermost last. One may go on over several paragraphs.
	fields []field
	// keptControl is the last content control whose content stays.
	keptControl *xmltree.Element
}

func (p *pass) translateXML(name string) error {
	part, err := p.Read(p.ctx, name, xmltree.DeclaredEncoding)
	if err != nil {
		return err
	}
	w := &walker{pass: p, xml: part.Text, looks: map[string]look{}}
	isSettings := false
	err = xmltree.Stream(part.Source, prefixes, func(root *xmltree.Element) {
		isSettings = rules[root.Name].isSettings
		w.visit(root)
	})
	if err != nil {
		return p.Damaged(err)
	}
	if len(w.edits) == 0 || !w.hasText && !isSettings {
		return nil
	}
	return p.replace(part, part.Apply(w.edits))
}

func (w *walker) edit(e parse.Edit) { w.edits = append(w.edits, e) }

// visit translates all the text in an element.
func (w *walker) visit(e *xmltree.Element) {
	r := rules[e.Name]
	if r.stays != nil && r.stays(w, e) {
		return
	}
	if r.note != nil {
		r.note(w, e)
	}
	if r.localize != nil && w.isWriting() && w.target.tag != "" {
		r.localize(w, e)
	}
	for _, attribute := range r.attributes {
		w.translateAttribute(e, attribute.name, &dialect{maxLength: attribute.maxLength})
	}
	if r.dialect != nil {
		w.translateParagraph(e.Load(), r.dialect)
		return
	}
	for child := range e.Children() {
		w.visit(child)
	}
}

func (w *walker) translateAttribute(e *xmltree.Element, name string, d *dialect) {
	value, ok := e.Find(name)
	if !ok {
		return
	}
	p := w.newParagraph(d)
	p.escaper = xmltree.AttributeEscaper
	p.addText(value.Value, p.bare)
	if translation, ok := p.translate(nil); ok {
		w.edit(parse.Replace(value.Start, value.End, translation))
	}
}

// translateParagraph translates a paragraph, and the text boxes and notes in it.
func (w *walker) translateParagraph(e *xmltree.Element, d *dialect) {
	start, content := splitProperties(e)
	for child := range e.Children() {
		if child.End <= start {
			w.visit(child)
		}
	}
	// The edits inside the content move with the elements that they are in.
	firstInner, outerFields := len(w.edits), w.fields
	w.fields = nil
	for _, child := range content {
		w.visit(child)
	}
	w.fields = outerFields

	if d == openDocumentText && isCalcCell(e.Parent) {
		d = calcCell
	}
	p := w.newParagraph(d)
	p.prefix = e.Prefix()
	for _, child := range content {
		p.add(child, p.bare)
	}
	if w.isCodeParagraph(e) {
		return
	}
	if translation, ok := p.translate(w.edits[firstInner:]); ok {
		w.edits = append(w.edits[:firstInner], parse.Replace(start, e.InnerEnd, translation))
	}
}

// splitProperties returns the children of a loaded element that follow its properties, and the offset where they start.
func splitProperties(e *xmltree.Element) (start int, content []*xmltree.Element) {
	start, content = e.InnerStart, slices.Collect(e.Children())
	first := slices.IndexFunc(content, func(child *xmltree.Element) bool { return child.Name != "" })
	if first >= 0 && rules[content[first].Name].kind == properties {
		return content[first].End, content[first+1:]
	}
	return start, content
}

// label matches a grade, a size or the typed number of a clause, such as "A", "(a)" and "iv.", which a model would take
// for a word.
var label = regexp.MustCompile(`^[(\[]?(?:[\p{Lu}\p{Ll}]|x{0,3}(?:i[xv]|v?i{0,3})|X{0,3}(?:I[XV]|V?I{0,3}))[.:)\]]?$`)

// translate returns the XML of the paragraph's content in the target language, and whether that differs from the
// source. patches holds the edits inside the content.
func (p *paragraph) translate(patches []parse.Edit) (string, bool) {
	p.endText()
	if !hasLetters(p.atoms) {
		return "", false
	}
	p.paragraphs++
	if p.dialect.isCell && p.isInput() {
		return "", false
	}
	spelling := spell(p.atoms)
	var layouts []inline.Placed
	for _, run := range spelling.TakeRuns() {
		source := run.Text(spelling.line.String())
		if len(source.String) <= len("(xxxviii)") && label.MatchString(source.String) {
			continue
		}
		p.hasText = true
		translation := p.pass.translate(source)
		if translation.Equal(source) {
			continue
		}
		if p.dialect.isCell {
			translation = withoutFormulaSign(source, translation)
		}
		layouts = append(layouts, inline.Placed{Run: run, Layout: run.LayOutText(translation)})
	}
	if len(layouts) == 0 {
		return "", false
	}
	out := writer{paragraph: p, source: inline.NewPatched(p.xml, patches)}
	out.write(spelling.translated(layouts), spelling.format)
	if limit := p.dialect.maxLength; limit > 0 && out.length > limit {
		p.omit(p.plain(), "its translation is longer than the format allows")
		return "", false
	}
	return out.xml.String(), true
}

// isInput reports whether the paragraph is a value that a spreadsheet computes with, or that spells a formula.
func (p *paragraph) isInput() bool {
	text := p.plain()
	if len(p.inputs)+len(p.headings.keys) == 0 {
		return strings.HasPrefix(strings.TrimSpace(text), "=")
	}
	key := inputKey(text)
	if !p.isWriting() && p.isFormattedHeading(key) {
		p.inputs[key] = true
	}
	if !p.inputs[key] && !p.faultyHeadings[key] {
		return strings.HasPrefix(key, "=")
	}
	if (!p.isWriting() || p.faultyHeadings[key]) && !p.reported[key] {
		p.reported[key] = true
		p.omit(text, "a formula, table, filter or list depends on it")
	}
	return true
}

// withoutFormulaSign removes from the start of a translation the signs that make a formula of a cell when it is edited
// or exported, unless the source starts with the same sign.
func withoutFormulaSign(source, translation markup.Text) markup.Text {
	isOwn := func(r rune) bool { return strings.HasPrefix(source.Plain(), string(r)) }
	atStart := true
	return translation.MapPlain(func(text string) string {
		if atStart {
			text = strings.TrimLeftFunc(text, func(r rune) bool {
				return unicode.IsSpace(r) || strings.ContainsRune("=+-@＝＋－＠", r) && !isOwn(r)
			})
			atStart = text == ""
		}
		return text
	})
}

// lengthOf returns the length of a text as Office counts it.
func lengthOf(text string) (units int) {
	for _, r := range text {
		units += utf16.RuneLen(r)
	}
	return units
}
