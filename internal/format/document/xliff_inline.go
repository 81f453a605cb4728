package document

import (
	"cmp"
	"regexp"
	"strings"

	"nmtx/internal/format/codetext"
	"nmtx/internal/format/markup"
)

// An xliffText is the content of a <source>, with its text spelled one way, whatever entities and CDATA it had.
type xliffText struct {
	text string
	runs []*inlineRun
	// arguments holds the printf directives that take their argument by their order, if there are several.
	arguments xliffArguments
}

// translated returns the content of the <target>.
func (t xliffText) translated(translations []markup.Text) string {
	layouts := placeEscaped(t.runs, translations, xmlEscaper.Replace)
	return patchedText{t.text, t.arguments.patches(t.text, layouts)}.write(0, len(t.text), layouts)
}

// An xliffInlineReader turns inline codes into marks.
type xliffInlineReader struct {
	inlineCollector
	source   string
	out      strings.Builder
	preserve bool // xml:space says that white space counts

	ended   map[string]bool        // the keys of the end codes in this text
	started map[string]*inlineNode // by key, the start codes that have such an end
	// protected holds the keys of the <sm translate="no"/> that have not ended, which may span a unit's segments.
	protected map[string]bool

	severalDirectives bool
	marksDirectives   bool // all its percent signs read as printf directives, too
	arguments         xliffArguments
}

// readXLIFFText reads the content of element, and adds its segments to c.
func readXLIFFText(src *source, c *content, element *xmlNode, protected map[string]bool) xliffText {
	r := xliffInlineReader{source: src.text, ended: map[string]bool{}, started: map[string]*inlineNode{}}
	r.preserve = element.inherited("xml:space") == "preserve"
	r.protected = protected
	message := nativeMessage(element)
	r.severalDirectives = len(printfDirectives(message)) > 1
	r.marksDirectives = r.severalDirectives && isPrintfFormat(message)
	r.arguments.numberable = r.marksDirectives && allowsNumberedArguments(src, element)
	r.findEnds(element)
	r.readChildren(element, element.inherited("translate") != "no")
	t := xliffText{text: r.out.String(), runs: r.takeRuns(), arguments: r.arguments}
	for _, run := range t.runs {
		c.addSegment(run, t.text, src.line(element.start))
	}
	return t
}

// codeKey returns what the two codes of a span share, such as <bpt> and <ept>, and whether n is the first.
// It is "" for any other node.
func codeKey(n *xmlNode) (key string, starts bool) {
	switch name := n.name.Local; name {
	case "bpt", "ept", "bx", "ex":
		return name[1:] + " " + cmp.Or(n.get("rid"), n.get("id")), name[0] == 'b'
	case "sc", "sm":
		return name[1:] + " " + n.get("id"), true
	case "ec", "em":
		return name[1:] + " " + n.get("startRef"), false
	}
	return "", false
}

func (r *xliffInlineReader) findEnds(parent *xmlNode) {
	for _, n := range parent.children {
		if key, starts := codeKey(n); key != "" && !starts {
			r.ended[key] = true
		}
		if holdsText(n) {
			r.findEnds(n)
		}
	}
}

// holdsText reports whether the content of an inline element is text, as opposed to native code.
func holdsText(n *xmlNode) bool {
	return n.is("g") || n.is("pc") || n.is("mrk") && n.get("mtype") != "protected"
}

// write appends s to the text, and returns its offsets there.
func (r *xliffInlineReader) write(s string) (start, end int) {
	start = r.out.Len()
	r.out.WriteString(s)
	return start, r.out.Len()
}

func (r *xliffInlineReader) readChildren(parent *xmlNode, translate bool) {
	for _, n := range parent.children {
		role := roleWord
		if strings.HasSuffix(strings.ToLower(n.get("canReorder")), "no") {
			role = roleUnmovable
		}
		switch {
		case n.text != "" && translate && len(r.protected) == 0:
			r.readText(n.text)
		case n.text != "":
			start, end := r.write(xmlEscaper.Replace(n.text))
			r.addMark(start, end, r.roleOfContent(n.text, roleWord))
		case n.name.Local == "" && strings.HasPrefix(r.source[n.start:], "<![CDATA["):
			// It is empty.
		case holdsText(n) && n.innerEnd < n.end:
			r.readPair(n, role, n.get("translate") == "yes" || translate && n.get("translate") != "no")
		default:
			r.readCode(n, role)
		}
	}
}

func (r *xliffInlineReader) readPair(n *xmlNode, role inlineRole, translate bool) {
	start, end := r.write(r.source[n.start:n.innerStart])
	var pair *inlineNode
	if n.get("mtype") == "seg" {
		r.cut()
	} else {
		pair = r.open(start, end, role)
	}
	r.readChildren(n, translate)
	start, end = r.write(r.source[n.innerEnd:n.end])
	r.close(pair, start, end)
}

func (r *xliffInlineReader) readCode(n *xmlNode, role inlineRole) {
	start, end := r.write(r.source[n.start:n.end])
	role = r.roleOfContent(nativeCode(n), role)
	key, starts := codeKey(n)
	if n.is("sm") && n.get("translate") == "no" {
		r.protected[key] = true
	} else if n.is("em") {
		delete(r.protected, key)
	}
	switch {
	case starts && r.ended[key]:
		r.started[key] = r.open(start, end, role)
	case !starts && r.started[key] != nil:
		r.close(r.started[key], start, end)
	case key != "" || n.is("it"):
		// Its partner is in another segment, so the span would change if it passed another code.
		r.addMark(start, end, roleUnmovable)
	case n.name.Local == "":
		r.addMark(start, end, roleSilent)
	default:
		r.addMark(start, end, role)
	}
}

// xliffLayoutSpace finds the white space that lays out a text whose spaces count.
var xliffLayoutSpace = regexp.MustCompile(`\s{2,}|[\t\n\r]`)

func (r *xliffInlineReader) readText(text string) {
	at := 0
	if r.preserve {
		for _, match := range xliffLayoutSpace.FindAllStringIndex(text, -1) {
			r.readWords(text[at:match[0]])
			start, end := r.write(xmlEscaper.Replace(text[match[0]:match[1]]))
			r.addMark(start, end, roleBreak)
			at = match[1]
		}
	}
	r.readWords(text[at:])
}

// roleOfContent returns the usual role of a mark, unless its content has one of several printf directives.
// That one cannot be numbered, so the mark must keep its order.
func (r *xliffInlineReader) roleOfContent(content string, usual inlineRole) inlineRole {
	if !r.severalDirectives || len(printfDirectives(content)) == 0 {
		return usual
	}
	r.arguments.numberable = false
	return roleUnmovable
}

// readWords adds text with marks on its printf directives, so that a change of their order can be seen.
func (r *xliffInlineReader) readWords(text string) {
	at := 0
	if r.marksDirectives {
		for _, directive := range printfDirectives(text) {
			r.readPlain(text[at:directive.start])
			start, end := r.write(text[directive.start:directive.end])
			r.addMark(start, end, roleWord)
			r.arguments.places = append(r.arguments.places, extent{start, end})
			at = directive.end
		}
	}
	r.readPlain(text[at:])
}

func (r *xliffInlineReader) readPlain(text string) {
	first := len(text) - len(strings.TrimLeft(text, asciiSpace))
	last := max(first, len(strings.TrimRight(text, asciiSpace)))
	for _, piece := range []string{text[:first], text[first:last], text[last:]} {
		start, end := r.write(xmlEscaper.Replace(piece))
		r.addPlain(start, end, cmp.Or(collapseSpace(piece), " "))
	}
}

// xliffWords returns the text of an element on one line, without its codes.
func xliffWords(element *xmlNode) string {
	var words strings.Builder
	var add func(parent *xmlNode)
	add = func(parent *xmlNode) {
		for _, n := range parent.children {
			words.WriteString(n.text)
			if holdsText(n) || n.is("mrk") {
				add(n)
			}
		}
	}
	add(element)
	return collapseSpace(words.String())
}

// xliffSentence returns the text of an element as a corpus wants it: on one line, with a space for a code
// that separates words, and a placeholder for one that stands for something.
func xliffSentence(element *xmlNode) string {
	var b codetext.Builder
	var add func(parent *xmlNode)
	add = func(parent *xmlNode) {
		for _, n := range parent.children {
			key, _ := codeKey(n)
			switch {
			case holdsText(n) || n.is("mrk"):
				add(n)
			case n.name.Local == "":
				b.Add(n.text)
			case !n.is("cp"):
				b.AddCode(codetext.Code{
					Native:   nativeCode(n),
					Number:   n.get("id"),
					Type:     cmp.Or(n.get("ctype"), strings.TrimPrefix(n.get("subType"), "xlf:")),
					EndsSpan: key != "" || n.is("it"),
					HasNote:  n.child("sub") != nil,
				})
			}
		}
	}
	add(element)
	return collapseSpace(b.String())
}

// nativeCode returns what an inline code stands for in the original document, as far as the file says.
func nativeCode(n *xmlNode) string {
	if id := n.get("dataRef"); id != "" {
		for unit := n.parent; unit.parent != nil; unit = unit.parent {
			table := unit.child("originalData")
			if table == nil {
				continue
			}
			for _, data := range table.children {
				if data.get("id") == id {
					return ownText(data)
				}
			}
		}
	}
	return cmp.Or(ownText(n), n.get("equiv-text"), n.get("equiv"), n.get("disp"))
}

// ownText returns the text of an element, without that of the elements in it.
func ownText(element *xmlNode) string {
	var text strings.Builder
	for _, n := range element.children {
		text.WriteString(n.text)
	}
	return text.String()
}

// isBlankElement reports whether an element of text is missing, or has neither text nor codes.
func isBlankElement(element *xmlNode) bool {
	if element == nil {
		return true
	}
	for _, n := range element.children {
		isCode := n.name.Local != "" && (n.get("mtype") != "seg" || !isBlankElement(n))
		if isCode || strings.TrimSpace(n.text) != "" {
			return false
		}
	}
	return true
}
