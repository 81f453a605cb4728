package xliff

import (
	"cmp"
	"regexp"
	"strings"

	"nmtx/internal/format/inline"
	"nmtx/internal/format/markup"
	"nmtx/internal/format/message"
	"nmtx/internal/format/parse"
	"nmtx/internal/format/printf"
	"nmtx/internal/format/xmltree"
)

// A sourceText is the content of a <source>, with its entities and CDATA sections rewritten to one standard escaping.
type sourceText struct {
	// value is set, and nothing else is, if package message translates the content.
	value *message.Value

	text         string
	runs         []*inline.Run
	firstSegment int
	// arguments holds the printf directives that take their argument by their order, if there are several.
	arguments arguments
}

// translated returns the content of the <target> at an offset.
func (t sourceText) translated(w *message.Writer, at int) message.Outcome {
	if t.value != nil {
		return w.Translate(t.value)
	}
	var o message.Outcome
	o.Notes, o.Failed = parse.Review(w.Translations[t.firstSegment:][:len(t.runs)])
	layouts := inline.PlaceEscaped(t.runs, w.Translations, xmltree.Escaper.Replace)
	patches := t.arguments.patches(t.text, layouts)
	o.Text = inline.Patched{Text: t.text, Patches: patches}.Write(0, len(t.text), layouts)
	if len(patches) > 0 && !t.arguments.numberable {
		w.Report(&o, at, message.Misplaced)
	}
	return o
}

// An inlineReader turns inline codes into marks.
type inlineReader struct {
	inline.Collector
	source   string
	out      strings.Builder
	preserve bool // xml:space says that white space counts

	ended   map[string]bool           // the keys of the end codes in this text
	started map[string][]*inline.Node // by key, a stack of the start codes whose end is still to come
	// protected holds the keys of the <sm translate="no"/> that have not ended, which may span a unit's segments.
	protected map[string]bool

	severalDirectives bool // the message has several positional printf directives
	marksDirectives   bool // it is also a format string, so each directive gets a mark
	arguments         arguments
}

// readText reads the content of element, and adds its segments to c.
func readText(src *parse.Source, c *parse.Result, element *xmltree.Node, protected map[string]bool) sourceText {
	r := inlineReader{source: src.Text, ended: map[string]bool{}, started: map[string][]*inline.Node{}}
	r.preserve = element.Inherited("xml:space") == "preserve"
	r.protected = protected
	var native strings.Builder
	for _, n := range leaves(element, nil) {
		native.WriteString(n.Text + nativeCode(n))
		if key, starts := spanKey(n); key != "" && !starts {
			r.ended[key] = true
		}
	}
	directives, isFormat := printf.Arguments(native.String())
	r.severalDirectives = len(directives) > 1
	r.marksDirectives = r.severalDirectives && isFormat
	r.arguments.numberable = r.marksDirectives && allowsNumberedArguments(src, element)
	r.readChildren(element, element.Inherited("translate") != "no")
	t := sourceText{text: r.out.String(), runs: r.TakeRuns(), firstSegment: len(c.Segments), arguments: r.arguments}
	for _, run := range t.runs {
		run.AddTo(c, t.text, src.Line(element.Start))
	}
	return t
}

// write appends s to the text, and returns its offsets there.
func (r *inlineReader) write(s string) (start, end int) {
	start = r.out.Len()
	r.out.WriteString(s)
	return start, r.out.Len()
}

func (r *inlineReader) readChildren(parent *xmltree.Node, translate bool) {
	for _, n := range parent.Children {
		role := inline.Word
		if strings.HasSuffix(strings.ToLower(n.Get("canReorder")), "no") {
			role = inline.Unmovable
		}
		switch {
		case n.Text != "" && translate && len(r.protected) == 0:
			r.readText(n.Text)
		case n.Text != "":
			start, end := r.write(xmltree.Escaper.Replace(n.Text))
			r.AddMark(start, end, r.roleOfContent(n.Text, inline.Word))
		case n.Name.Local == "" && strings.HasPrefix(r.source[n.Start:], "<![CDATA["):
			// An empty CDATA section adds nothing.
		case holdsText(n) && n.InnerEnd < n.End:
			r.readPair(n, role, n.Get("translate") == "yes" || translate && n.Get("translate") != "no")
		default:
			r.readCode(n, role)
		}
	}
}

func (r *inlineReader) readPair(n *xmltree.Node, role inline.Role, translate bool) {
	start, end := r.write(r.source[n.Start:n.InnerStart])
	var pair *inline.Node
	if n.Get("mtype") == "seg" {
		r.Cut()
	} else {
		pair = r.Open(start, end, role)
	}
	r.readChildren(n, translate && (pair != nil || !isLocked(n)))
	start, end = r.write(r.source[n.InnerEnd:n.End])
	r.Close(pair, start, end)
}

func (r *inlineReader) readCode(n *xmltree.Node, role inline.Role) {
	start, end := r.write(r.source[n.Start:n.End])
	role = r.roleOfContent(nativeCode(n), role)
	key, starts := spanKey(n)
	ownKey, _ := codeKey(n)
	if n.Is("sm") && n.Get("translate") == "no" {
		r.protected[key] = true
	} else if n.Is("em") {
		delete(r.protected, key)
	}
	switch {
	case strings.HasPrefix(key, "x BLOCK_"):
		r.Cut() // Angular's @if and @else, whose branches are alternatives
	case starts && r.ended[key]:
		r.started[key] = append(r.started[key], r.Open(start, end, role))
	case !starts && len(r.started[key]) > 0:
		last := len(r.started[key]) - 1
		r.Close(r.started[key][last], start, end)
		r.started[key] = r.started[key][:last]
	case ownKey != "" || n.Is("it"):
		// Its partner is in another segment, so the span would change if it passed another code.
		r.AddMark(start, end, inline.Unmovable)
	case n.Name.Local == "":
		r.AddMark(start, end, inline.Silent)
	default:
		r.AddMark(start, end, role)
	}
}

// layoutSpace finds the white space that lays out a text whose spaces count.
var layoutSpace = regexp.MustCompile(`\s{2,}|[\t\n\r]`)

func (r *inlineReader) readText(text string) {
	at := 0
	if r.preserve {
		for _, match := range layoutSpace.FindAllStringIndex(text, -1) {
			r.readWords(text[at:match[0]])
			start, end := r.write(xmltree.Escaper.Replace(text[match[0]:match[1]]))
			r.AddMark(start, end, inline.Break)
			at = match[1]
		}
	}
	r.readWords(text[at:])
}

// roleOfContent returns the usual role of a mark, unless the mark holds one of the message's several printf
// directives. A directive inside a mark cannot be numbered, so the marks must then keep their order.
func (r *inlineReader) roleOfContent(content string, usual inline.Role) inline.Role {
	if directives, _ := printf.Arguments(content); !r.severalDirectives || len(directives) == 0 {
		return usual
	}
	r.arguments.numberable = false
	return inline.Unmovable
}

// readWords adds text with marks on its printf directives, so that a change of their order can be seen.
func (r *inlineReader) readWords(text string) {
	at := 0
	if r.marksDirectives {
		directives, _ := printf.Arguments(text)
		for _, directive := range directives {
			r.readPlain(text[at:directive[0]])
			start, end := r.write(text[directive[0]:directive[1]])
			r.AddMark(start, end, inline.Word)
			r.arguments.places = append(r.arguments.places, markup.Span{Start: start, End: end})
			at = directive[1]
		}
	}
	r.readPlain(text[at:])
}

func (r *inlineReader) readPlain(text string) {
	first := len(text) - len(strings.TrimLeft(text, markup.ASCIISpace))
	last := max(first, len(strings.TrimRight(text, markup.ASCIISpace)))
	for _, piece := range []string{text[:first], text[first:last], text[last:]} {
		start, end := r.write(xmltree.Escaper.Replace(piece))
		r.AddPlain(start, end, cmp.Or(markup.CollapseSpace(piece), " "))
	}
}
