package html

import (
	"regexp"
	"slices"
	"strings"

	"nmtx/internal/format/inline"
	"nmtx/internal/format/xmltree"
)

func nameSet(names string) map[string]bool {
	set := map[string]bool{}
	for name := range strings.FieldsSeq(names) {
		set[name] = true
	}
	return set
}

const paragraphEnders = `address article aside blockquote center dd details dialog dir div dl dt fieldset
	figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr li listing main menu nav ol p plaintext pre
	search section summary table ul xmp `

var (
	endsParagraph = nameSet(paragraphEnders)
	// blocks end a segment. All other elements, custom ones among them, are inline.
	blocks = nameSet(paragraphEnders + `applet audio base basefont bgsound body button canvas caption col
		colgroup datalist frame frameset head html iframe legend link marquee menuitem meta noembed noframes noscript
		object optgroup option param rb rp rt rtc script select source style tbody td template textarea tfoot th
		thead title tr track video`)
	voidElements = nameSet(`area base basefont bgsound br col embed frame hr image img input keygen link meta param
		source track wbr`)
	// literalElements hold code and other text that is not prose.
	literalElements = nameSet(`code iframe kbd listing math noembed noframes plaintext pre samp script style svg
		codeblock template textarea tt var xmp`)
	// formatting elements are reopened in the next block if their end tag is missing.
	formatting = nameSet("a b big code em font i nobr s small strike strong tt u")
	// scopes are the elements that an end tag inside them cannot reach past.
	scopes     = nameSet("applet caption foreignobject marquee object table td template th")
	tableParts = nameSet("caption colgroup table tbody td tfoot th thead tr")
	headings   = nameSet("h1 h2 h3 h4 h5 h6")
	inHead     = nameSet("base basefont bgsound link meta noframes noscript script style template title")
	// integrationPoints are the elements of SVG and MathML that may hold HTML.
	integrationPoints = nameSet("annotation-xml desc foreignobject mi mn mo ms mtext title")
	// endsForeign end an svg or math element whose end tag is missing.
	endsForeign = nameSet(`b big blockquote body br center code dd div dl dt em embed h1 h2 h3 h4 h5 h6 head hr i
		img li listing menu meta nobr ol p pre ruby s small span strike strong sub sup table tt u ul var`)
)

// impliedEnds gives, for a start tag, the open elements that it ends.
var impliedEnds = map[string]map[string]bool{
	"a": nameSet("a"), "nobr": nameSet("nobr"), "button": nameSet("button"),
	"li": nameSet("li"), "dd": nameSet("dd dt"), "dt": nameSet("dd dt"),
	"option": nameSet("option"), "optgroup": nameSet("option optgroup"),
	"rb": nameSet("rb rp rt"), "rp": nameSet("rb rp rt"), "rt": nameSet("rb rp rt"),
	"td": nameSet("caption colgroup td th"), "th": nameSet("caption colgroup td th"),
	"tr": nameSet("caption colgroup td th tr"), "tbody": rowGroupEnds, "tfoot": rowGroupEnds,
	"thead": rowGroupEnds,
}

var rowGroupEnds = nameSet("caption colgroup tbody td tfoot th thead tr")

// An openElement is an open element, with what it inherits.
type openElement struct {
	name        string
	pair        *inline.Node // nil if the element's tags are not marks in a segment
	noTranslate bool
	literal     bool
	foreign     bool // it is SVG or MathML
}

func (parent openElement) child(name string, attributes []xmltree.Attribute) openElement {
	e := openElement{
		name:        name,
		noTranslate: parent.noTranslate,
		literal:     parent.literal || literalElements[name],
		foreign:     parent.foreign && !integrationPoints[parent.name] || name == "svg" || name == "math",
	}
	classes, _ := attributeValue(attributes, "class")
	translate, stated := attributeValue(attributes, "translate")
	switch {
	case translate == "no" || slices.Contains(strings.Fields(classes), "notranslate"):
		e.noTranslate = true
	case stated && (translate == "yes" || translate == ""):
		e.noTranslate = false
	}
	return e
}

// A stack holds the open elements, the innermost last.
type stack []openElement

func (s stack) top() openElement {
	if len(s) == 0 {
		return openElement{}
	}
	return s[len(s)-1]
}

// find returns the index of the innermost element that a tag ends, or -1 if there is none in the tag's scope.
func (s stack) find(tag string, ends func(name string) bool) int {
	for i, e := range slices.Backward(s) {
		var hides bool
		switch tag {
		case "template", "svg", "math":
		case "li", "dd", "dt":
			hides = scopes[e.name] || e.name == "ul" || e.name == "ol" || e.name == "dl" || e.name == "menu"
		default:
			hides = scopes[e.name] && (!tableParts[tag] || e.name == "table" || e.name == "template")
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
func (s *stack) closeImplied(tag string) bool {
	closed := false
	for top := s.top(); endsForeign[tag] && top.foreign && !integrationPoints[top.name]; top = s.top() {
		*s = (*s)[:len(*s)-1]
		closed = true
	}
	if s.top().foreign {
		return closed
	}
	ends := func(name string) bool {
		return impliedEnds[tag][name] || name == "p" && endsParagraph[tag]
	}
	for i := s.find(tag, ends); i >= 0; i = s.find(tag, ends) {
		s.closeAt(i)
		closed = true
	}
	if top := s.top().name; headings[top] && headings[tag] || top == "head" && !inHead[tag] {
		s.closeAt(len(*s) - 1)
		closed = true
	}
	return closed
}

// closeNamed ends the element that an end tag ends, if there is one.
func (s *stack) closeNamed(tag string) {
	if tag == "body" || tag == "html" {
		return // a browser puts what follows </body> inside the body
	}
	i := s.find(tag, func(name string) bool { return name == tag || headings[name] && headings[tag] })
	if i < 0 {
		return
	}
	isBlock := func(e openElement) bool { return blocks[e.name] && !e.foreign }
	if blocks[tag] || formatting[tag] || !slices.ContainsFunc((*s)[i:], isBlock) {
		s.closeAt(i)
	}
}

// closeAt ends the element at index i and those inside it. It keeps the ones that a browser would keep open or reopen
// and that affect translation: blocks in a formatting element, links, and elements that are not translated.
func (s *stack) closeAt(i int) {
	closed := (*s)[i]
	inside := slices.Clone((*s)[i+1:])
	*s = (*s)[:i]
	if tableParts[closed.name] || scopes[closed.name] {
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
		if formatting[e.name] && matters || formatting[closed.name] && blocks[e.name] {
			*s = append(*s, reopened)
		}
	}
}

// iconClass matches the classes of fonts that draw an icon for the name in the element.
var iconClass = regexp.MustCompile(`(?:^|\s)(?:material-(?:icons|symbols)|google-symbols|mat-icon)[\w-]*(?:\s|$)`)

func isIcon(name string, attributes []xmltree.Attribute) bool {
	classes, _ := attributeValue(attributes, "class")
	return strings.HasSuffix(name, "-icon") || iconClass.MatchString(classes)
}
