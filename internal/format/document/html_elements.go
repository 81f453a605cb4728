package document

import (
	"slices"
	"strings"
)

// This file follows HTML's tree construction as far as is needed to know which elements hold a text.

func nameSet(names string) map[string]bool {
	set := map[string]bool{}
	for name := range strings.FieldsSeq(names) {
		set[name] = true
	}
	return set
}

const htmlParagraphEnders = `address article aside blockquote center dd details dialog dir div dl dt fieldset
	figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr li listing main menu nav ol p plaintext pre
	search section summary table ul xmp `

var (
	htmlEndsParagraph = nameSet(htmlParagraphEnders)
	// htmlBlocks end a segment. All other elements, custom ones among them, are inline.
	htmlBlocks = nameSet(htmlParagraphEnders + `applet audio base basefont bgsound body button canvas caption col
		colgroup datalist frame frameset head html iframe legend link marquee menuitem meta noembed noframes noscript
		object optgroup option param rb rp rt rtc script select source style tbody td template textarea tfoot th
		thead title tr track video`)
	htmlVoid = nameSet(`area base basefont bgsound br col embed frame hr image img input keygen link meta param
		source track wbr`)
	// htmlLiteral hold what is not prose.
	htmlLiteral = nameSet(`code iframe kbd listing math noembed noframes plaintext pre samp script style svg template
		textarea tt var xmp`)
	// htmlFormatting go on in the next block if their end tag is missing.
	htmlFormatting = nameSet("a b big code em font i nobr s small strike strong tt u")
	// htmlScopes hide the elements around them from the tags inside.
	htmlScopes     = nameSet("applet caption foreignobject marquee object table td template th")
	htmlTableParts = nameSet("caption colgroup table tbody td tfoot th thead tr")
	htmlHeadings   = nameSet("h1 h2 h3 h4 h5 h6")
	htmlInHead     = nameSet("base basefont bgsound link meta noframes noscript script style template title")
	// htmlInForeign are the elements of SVG and MathML that may hold HTML.
	htmlInForeign = nameSet("annotation-xml desc foreignobject mi mn mo ms mtext title")
	// htmlEndsForeign end an svg or math element whose end tag is missing.
	htmlEndsForeign = nameSet(`b big blockquote body br center code dd div dl dt em embed h1 h2 h3 h4 h5 h6 head hr i
		img li listing menu meta nobr ol p pre ruby s small span strike strong sub sup table tt u ul var`)
)

// htmlImpliedEnds gives, for a start tag, the open elements that it ends.
var htmlImpliedEnds = map[string]map[string]bool{
	"a": nameSet("a"), "nobr": nameSet("nobr"), "button": nameSet("button"),
	"li": nameSet("li"), "dd": nameSet("dd dt"), "dt": nameSet("dd dt"),
	"option": nameSet("option"), "optgroup": nameSet("option optgroup"),
	"rb": nameSet("rb rp rt"), "rp": nameSet("rb rp rt"), "rt": nameSet("rb rp rt"),
	"td": nameSet("caption colgroup td th"), "th": nameSet("caption colgroup td th"),
	"tr": nameSet("caption colgroup td th tr"), "tbody": htmlRowGroupEnds, "tfoot": htmlRowGroupEnds,
	"thead": htmlRowGroupEnds,
}

var htmlRowGroupEnds = nameSet("caption colgroup tbody td tfoot th thead tr")

// An htmlElement is an open element, with what it inherits.
type htmlElement struct {
	name        string
	pair        *inlineNode // nil if its tags are no marks
	noTranslate bool
	literal     bool
	foreign     bool // it is SVG or MathML
}

func (parent htmlElement) child(name string, attributes []tagAttribute) htmlElement {
	e := htmlElement{
		name:        name,
		noTranslate: parent.noTranslate,
		literal:     parent.literal || htmlLiteral[name],
		foreign:     parent.foreign && !htmlInForeign[parent.name] || name == "svg" || name == "math",
	}
	classes, _ := htmlAttribute(attributes, "class")
	translate, stated := htmlAttribute(attributes, "translate")
	switch {
	case translate == "no" || slices.Contains(strings.Fields(classes), "notranslate"):
		e.noTranslate = true
	case stated && (translate == "yes" || translate == ""):
		e.noTranslate = false
	}
	return e
}

// An htmlStack holds the open elements, the innermost last.
type htmlStack []htmlElement

func (s htmlStack) top() htmlElement {
	if len(s) == 0 {
		return htmlElement{}
	}
	return s[len(s)-1]
}

// find returns the index of the innermost element that a tag ends, or -1 if there is none in the tag's reach.
func (s htmlStack) find(tag string, ends func(name string) bool) int {
	for i, e := range slices.Backward(s) {
		var hides bool
		switch tag {
		case "template", "svg", "math":
		case "li", "dd", "dt":
			hides = htmlScopes[e.name] || e.name == "ul" || e.name == "ol" || e.name == "dl" || e.name == "menu"
		default:
			hides = htmlScopes[e.name] && (!htmlTableParts[tag] || e.name == "table" || e.name == "template")
		}
		if ends(e.name) {
			return i
		}
		if hides {
			break
		}
	}
	return -1
}

// closeImplied ends the elements that a start tag ends, and reports whether there were any.
func (s *htmlStack) closeImplied(tag string) bool {
	closed := false
	for top := s.top(); htmlEndsForeign[tag] && top.foreign && !htmlInForeign[top.name]; top = s.top() {
		*s = (*s)[:len(*s)-1]
		closed = true
	}
	if s.top().foreign {
		return closed
	}
	ends := func(name string) bool {
		return htmlImpliedEnds[tag][name] || name == "p" && htmlEndsParagraph[tag]
	}
	for i := s.find(tag, ends); i >= 0; i = s.find(tag, ends) {
		s.closeAt(i)
		closed = true
	}
	if top := s.top().name; htmlHeadings[top] && htmlHeadings[tag] || top == "head" && !htmlInHead[tag] {
		s.closeAt(len(*s) - 1)
		closed = true
	}
	return closed
}

// closeNamed ends the element that an end tag ends, if there is one.
func (s *htmlStack) closeNamed(tag string) {
	if tag == "body" || tag == "html" {
		return // what follows them is still inside
	}
	i := s.find(tag, func(name string) bool { return name == tag || htmlHeadings[name] && htmlHeadings[tag] })
	if i < 0 {
		return
	}
	isBlock := func(e htmlElement) bool { return htmlBlocks[e.name] && !e.foreign }
	if htmlBlocks[tag] || htmlFormatting[tag] || !slices.ContainsFunc((*s)[i:], isBlock) {
		s.closeAt(i)
	}
}

// closeAt ends the element at index i and those inside it, but for the ones that a browser keeps
// open or opens again and that matter here: blocks in a formatting element, links, and what is not translated.
func (s *htmlStack) closeAt(i int) {
	closed := (*s)[i]
	inside := slices.Clone((*s)[i+1:])
	*s = (*s)[:i]
	if htmlTableParts[closed.name] || htmlScopes[closed.name] {
		return
	}
	formerParent := closed
	for _, e := range inside {
		reopened := s.top().child(e.name, nil)
		if e.noTranslate != formerParent.noTranslate {
			reopened.noTranslate = e.noTranslate
		}
		formerParent = e
		top := s.top()
		matters := e.name == "a" || reopened.literal != top.literal || reopened.noTranslate != top.noTranslate
		if htmlFormatting[e.name] && matters || htmlFormatting[closed.name] && htmlBlocks[e.name] {
			*s = append(*s, reopened)
		}
	}
}
