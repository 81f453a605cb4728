package office

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/xmltree"
)

// An atom is a piece of a paragraph that is not divided further: text in one format, or XML to copy.
type atom struct {
	// kind is textContent, hidden, visible, lineBreak, barrier, rangeStart or rangeEnd.
	kind   kind
	text   string      // decoded; if it is empty, the atom is XML
	xml    markup.Span // in the part
	format *format

	// The two ends of a range have the same id and rank.
	id     string
	rank   rank
	isLink bool
	// isFieldCode says that the atom goes on with the start of a field, and must not be parted from it.
	isFieldCode bool
}

func (a atom) isSpace() bool { return a.kind == textContent && strings.Trim(a.text, " ") == "" }

// A rank says which of two ranges that overlap follows its words: the higher one.
type rank int

const (
	bookmarkRank rank = iota // also a comment's range
	fieldRank
	elementRank
)

// A format is the runs or spans around an atom.
type format struct {
	look
	outer   *format
	opening markup.Span // the start tag and the properties; empty for what is in no run
	closing string
}

// A look is what a reader sees of a format.
type look struct {
	key    string // equal for formats that look the same, and longer for those with more properties
	isCode bool   // the text is code or symbols, and is not translated
}

// A paragraph is the atoms of one paragraph, cell or attribute.
type paragraph struct {
	*walker
	dialect *dialect
	prefix  string // of its elements, as the part spells it
	escaper *strings.Replacer
	bare    *format // the format of what is in no run

	atoms []atom
	// pending is the text that is not in atoms yet, since the next run may go on with it.
	pending       strings.Builder
	pendingFormat *format
	afterSpace    bool // white space is collapsed into what comes before
	inCitation    bool
}

func (w *walker) newParagraph(d *dialect) *paragraph {
	return &paragraph{walker: w, dialect: d, escaper: xmltree.Escaper, bare: &format{}, afterSpace: true}
}

// plain returns the text of the atoms.
func (p *paragraph) plain() string {
	p.endText()
	var text strings.Builder
	for _, a := range p.atoms {
		text.WriteString(a.text)
	}
	return text.String()
}

func hasLetters(atoms []atom) bool {
	return slices.ContainsFunc(atoms, func(a atom) bool {
		return a.kind == textContent && strings.ContainsFunc(a.text, unicode.IsLetter)
	})
}

// add flattens a node of the paragraph, which lies in runs of the given format.
func (p *paragraph) add(e *xmltree.Element, f *format) {
	r := rules[e.Name]
	switch {
	case e.Name == "":
		if p.dialect.textTag == "" {
			p.addBareText(e.Text(), f)
		}
	case r.kind == dropped:
	case r.kind == textContent:
		p.addText(e.Text(), f)
	case r.kind == character:
		count, _ := strconv.Atoi(e.Get("text:c"))
		p.addCharacters(e, r.text, max(count, 1), f)
	case r.kind == textRun && hasCustomNoteMark(e):
		p.addAtom(atom{kind: hidden, xml: spanOf(e), format: p.bare})
	case r.kind == textRun || r.kind == textSpan:
		p.addRun(e, r.kind, f)
	case r.kind == wrapper || r.kind == link:
		p.addWrapper(e, r, f)
	case r.kind == unwrapped && e.Child(r.content) != nil:
		for child := range e.Child(r.content).Children() {
			p.add(child, f)
		}
	case r.kind == fieldCharacter || r.kind == fieldCode:
		p.addFieldPart(e, f)
	case r.kind == rangeStart || r.kind == rangeEnd:
		a := atom{kind: r.kind, xml: spanOf(e), format: f, id: r.text + e.Get(r.id)}
		if isCitation(e) {
			a.rank, p.inCitation = fieldRank, r.kind == rangeStart
		}
		p.addAtom(a)
	default:
		p.addAtom(atom{kind: objectKind(e, r.kind), xml: spanOf(e), format: f})
	}
}

func spanOf(e *xmltree.Element) markup.Span { return markup.Span{Start: e.Start, End: e.End} }

// objectKind returns the kind of atom for an element that is copied whole.
func objectKind(e *xmltree.Element, k kind) kind {
	switch {
	case k == properties || e.Get("w:type") == "page" || e.Get("w:type") == "column":
		return barrier
	case k == visible || k == lineBreak || k == barrier:
		return k
	case e.Name == "mc:AlternateContent" && e.Parent.Name == "a:p": // an equation on a slide
		return visible
	case isOpenDocumentField(e):
		return visible
	}
	return hidden
}

func (p *paragraph) addAtom(a atom) {
	p.endText()
	a.isFieldCode = a.isFieldCode || p.inFieldCode()
	p.atoms = append(p.atoms, a)
	p.afterSpace = false
}

func (p *paragraph) addRun(e *xmltree.Element, k kind, outer *format) {
	start, content := splitProperties(e)
	f := &format{opening: markup.Span{Start: e.Start, End: start}, closing: e.EndTag()}
	if k == textSpan {
		own := p.styleOf(e.Get("text:style-name"))
		f.outer, f.look = outer, look{outer.key + own.key, outer.isCode || own.isCode}
	} else {
		f.look = p.lookOf(e, p.xml[e.InnerStart:start])
	}
	for _, child := range content {
		p.add(child, f)
	}
}

// symbolFont matches the fonts whose letters are drawn as symbols.
var symbolFont = regexp.MustCompile(`(?:ascii|latin typeface|rFont val)="(?:Symbol|Wingdings|Webdings|ZapfDingbats)`)

// lookOf returns the look of a run with the given properties.
func (p *paragraph) lookOf(run *xmltree.Element, properties string) look {
	l, ok := p.looks[properties]
	if ok {
		return l
	}
	l.key = properties
	if p.dialect.noise != nil {
		l.key = p.dialect.noise.ReplaceAllString(l.key, "")
	}
	l.key = emptyProperties.ReplaceAllString(l.key, "")
	l.isCode = symbolFont.MatchString(properties) || p.styleOf(run.Child("w:rPr").Child("w:rStyle").Get("w:val")).isCode
	const maxCached = 10_000
	if len(p.looks) < maxCached {
		p.looks[properties] = l
	}
	return l
}

// emptyProperties matches the parts of a run's properties that say nothing.
var emptyProperties = regexp.MustCompile(`</?(?:\w+:)?rPr|<\w+:rFonts\s*/>|[\s/>]`)

func (p *paragraph) addWrapper(e *xmltree.Element, r rule, f *format) {
	holder := e
	if r.content != "" {
		holder = e.Child(r.content)
	}
	switch {
	case holder == nil || holder.InnerStart == holder.InnerEnd:
		p.addAtom(atom{kind: hidden, xml: spanOf(e), format: f})
	case r.stays != nil && r.stays(p.walker, e):
		p.addAtom(atom{kind: visible, xml: spanOf(e), format: f})
	default:
		start, content := splitProperties(holder)
		end := atom{format: p.bare, id: strconv.Itoa(e.Start), rank: elementRank, isLink: r.kind == link}
		addEnd := func(k kind, from, to int) {
			afterSpace := p.afterSpace
			end.kind, end.xml = k, markup.Span{Start: from, End: to}
			p.addAtom(end)
			p.afterSpace = afterSpace
		}
		addEnd(rangeStart, e.Start, start)
		for _, child := range content {
			p.add(child, f)
		}
		addEnd(rangeEnd, holder.InnerEnd, e.End)
	}
}

// addCharacters adds an element that stands for a number of equal characters.
func (p *paragraph) addCharacters(e *xmltree.Element, text string, count int, f *format) {
	if count >= minGap {
		p.addAtom(atom{kind: lineBreak, xml: spanOf(e), format: f})
		return
	}
	p.addText(strings.Repeat(text, count), f)
	p.afterSpace = false
}

var whiteSpace = regexp.MustCompile(`[ \t\r\n]{2,}|[\t\r\n]`)

func (p *paragraph) addBareText(text string, f *format) {
	if p.dialect.collapsesSpace {
		if mayHaveGap(text) || strings.Contains(text, "  ") {
			text = whiteSpace.ReplaceAllString(text, " ")
		}
		if p.afterSpace {
			text = strings.TrimPrefix(text, " ")
		}
		p.afterSpace = strings.HasSuffix(text, " ") || p.afterSpace && text == ""
	}
	p.addText(text, f)
}

// addText adds text, which joins the text before it if they look the same.
func (p *paragraph) addText(text string, f *format) {
	if p.dialect.decode != nil {
		text = p.dialect.decode(text)
	}
	switch {
	case text == "":
	case p.inKeptField() || p.inCitation:
		p.addAtom(atom{kind: visible, text: text, format: f})
	case p.pending.Len() > 0 && p.pendingFormat.look == f.look:
		p.pending.WriteString(text)
	default:
		p.endText()
		p.pending.WriteString(text)
		p.pendingFormat = f
	}
}

// minGap is the number of spaces that set two texts apart, as a line break does.
const minGap = 3

// gap matches the white space that is layout.
var gap = regexp.MustCompile(`[ \r\n\v\f\x{85}\x{2028}\x{2029}]*[\t\r\n\v\f\x{85}\x{2028}\x{2029}]\s*| {3,}`)

func mayHaveGap(text string) bool {
	return strings.Contains(text, "   ") ||
		strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' && markup.IsLineBreak(r) })
}

// endText turns the pending text into atoms.
func (p *paragraph) endText() {
	text := p.pending.String()
	p.pending.Reset()
	at := 0
	if p.dialect.codes != nil {
		for _, match := range p.dialect.codes.FindAllStringSubmatchIndex(text, -1) {
			p.splitAtGaps(text[at:match[0]])
			k := barrier
			if match[2] >= 0 {
				k = visible
			}
			p.appendText(k, text[match[0]:match[1]])
			at = match[1]
		}
	}
	p.splitAtGaps(text[at:])
}

func (p *paragraph) splitAtGaps(text string) {
	at := 0
	if mayHaveGap(text) {
		for _, match := range gap.FindAllStringIndex(text, -1) {
			p.appendWords(text[at:match[0]])
			k := lineBreak
			if strings.Contains(text[match[0]:match[1]], "\t") {
				k = barrier
			}
			p.appendText(k, text[match[0]:match[1]])
			at = match[1]
		}
	}
	p.appendWords(text[at:])
}

// appendWords appends text, with an atom for the spaces at each end, since a segment never starts or ends with those.
func (p *paragraph) appendWords(text string) {
	if text == "" {
		return
	}
	k := textContent
	if p.pendingFormat.isCode {
		k = visible
	}
	words := markup.Span{End: len(text)}.Trimmed(text)
	p.appendText(textContent, text[:words.Start])
	p.appendText(k, text[words.Start:words.End])
	p.appendText(textContent, text[words.End:])
}

func (p *paragraph) appendText(k kind, text string) {
	if text != "" {
		p.atoms = append(p.atoms, atom{kind: k, text: text, format: p.pendingFormat})
	}
}
