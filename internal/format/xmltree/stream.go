package xmltree

import (
	"iter"
	"strings"

	"nmtx/internal/format/parse"
)

// maxLoaded is the most nodes in an element that is loaded whole.
const maxLoaded = 500_000

// An Element is an element of a stream or, if it has no name, a text. Only its start tag has been read until its
// children are asked for.
type Element struct {
	// Name has the prefix that the caller of Stream gave its namespace, whatever prefix the file uses.
	Name string
	// Start and End are the element's bytes, and InnerStart and InnerEnd its content. The ends are 0 until read.
	Start, InnerStart, InnerEnd, End int
	Parent                           *Element

	written  string // the name as the file spells it
	children []*Element
	scanner  *scanner
	scope    *scope
}

// Stream calls visit with the root element of a file that is too large for a tree, and reads as much as visit asks
// for. It then checks the rest. prefixes gives a prefix to each namespace that the caller knows. Like [Parse], it reads
// no DTD.
func Stream(src *parse.Source, prefixes map[string]string, visit func(root *Element)) error {
	s := &scanner{src: src, prefixes: prefixes}
	predefined := &scope{prefixes: map[string]string{"xml": "xml"}, names: map[string]string{}}
	s.open = &Element{scanner: s, scope: predefined}
	roots := 0
	for root := range s.open.Children() {
		if roots++; roots == 1 {
			visit(root)
		}
	}
	if roots != 1 {
		s.malformed(s.at, "it has %d root elements", roots)
	}
	return s.err
}

// Children yields the child elements. Unless the element is loaded, it can do so only once, and yields no texts.
func (e *Element) Children() iter.Seq[*Element] {
	return func(yield func(*Element) bool) {
		for _, child := range e.children {
			if !yield(child) {
				return
			}
		}
		for s := e.scanner; e.End == 0 && s.err == nil; {
			isChild := s.open == e
			child := s.next(false)
			if isChild && (child == nil || !yield(child)) {
				return
			}
		}
	}
}

// Load reads the whole element into memory, and returns it. None of its children may have been read before.
func (e *Element) Load() *Element {
	s := e.scanner
	for first := s.nodes; e.End == 0; {
		if child := s.next(true); child != nil {
			child.Parent.children = append(child.Parent.children, child)
		}
		if s.nodes-first > maxLoaded {
			s.fail(s.src.Errorf(e.Start, "<%s> holds over %d elements; divide it", e.written, maxLoaded))
		}
	}
	return e
}

// Child loads the element, and returns its first child of that name, or nil. The element may be nil.
func (e *Element) Child(name string) *Element {
	if e == nil {
		return nil
	}
	for _, child := range e.Load().children {
		if child.Name == name {
			return child
		}
	}
	return nil
}

// Text loads the element, and returns all the text in it, decoded. The element may be nil.
func (e *Element) Text() string {
	switch {
	case e == nil:
		return ""
	case e.Name == "":
		return e.scanner.decode(e.Start, e.End)
	case len(e.Load().children) == 1:
		return e.children[0].Text()
	}
	var text strings.Builder
	for _, child := range e.children {
		text.WriteString(child.Text())
	}
	return text.String()
}

// Find returns an attribute with its value decoded, and whether the element has it. The element may be nil.
func (e *Element) Find(name string) (Attribute, bool) {
	if e == nil || e.Name == "" {
		return Attribute{}, false
	}
	tag := e.scanner.src.Text[:e.InnerStart]
	hasPrefix := strings.Contains(name, ":")
	for a, ok := nextAttribute(tag, e.Start+1+len(e.written)); ok; a, ok = nextAttribute(tag, a.End+1) {
		if !hasPrefix && a.Name == name ||
			hasPrefix && strings.Contains(a.Name, ":") && e.scope.resolve(a.Name) == name {
			a.Value = e.scanner.decode(a.Start, a.End)
			return a, true
		}
	}
	return Attribute{}, false
}

// Get returns the value of an attribute, or "". The element may be nil.
func (e *Element) Get(name string) string {
	a, _ := e.Find(name)
	return a.Value
}

// Prefix returns the prefix of the element's name as the file spells it, with its colon, or "".
func (e *Element) Prefix() string { return e.written[:strings.IndexByte(e.written, ':')+1] }

// EndTag returns an end tag for the element.
func (e *Element) EndTag() string { return "</" + e.written + ">" }

// AttributeEscaper escapes text for an attribute's value.
var AttributeEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "'", "&apos;",
	"\r", "&#13;", "\n", "&#10;", "\t", "&#9;")

// Set returns the edit that changes or adds an attribute. It changes nothing if the file does not declare the
// attribute's namespace.
func (e *Element) Set(name, value string) parse.Edit {
	value = AttributeEscaper.Replace(value)
	if a, ok := e.Find(name); ok {
		return parse.Replace(a.Start, a.End, value)
	}
	at := e.Start + 1 + len(e.written)
	known, local, hasPrefix := strings.Cut(name, ":")
	if hasPrefix {
		prefix := e.scope.spell(known)
		if prefix == "" {
			return parse.Replace(at, at, "")
		}
		name = prefix + ":" + local
	}
	return parse.Replace(at, at, " "+name+`="`+value+`"`)
}

// spell returns the file's prefix for one of the caller's, or "".
func (s *scope) spell(known string) (spelling string) {
	for ; s != nil && spelling == ""; s = s.outer {
		for prefix, meaning := range s.prefixes {
			if meaning == known {
				spelling = max(spelling, prefix)
			}
		}
	}
	return spelling
}

// Insert loads the element, and returns the edit that adds XML before the first child for which follows is true, or
// else at the end.
func (e *Element) Insert(xml string, follows func(child *Element) bool) parse.Edit {
	if e.Load().InnerStart == e.End {
		return parse.Replace(e.End-len("/>"), e.End, ">"+xml+e.EndTag())
	}
	for _, child := range e.children {
		if child.Name != "" && follows(child) {
			return parse.Replace(child.Start, child.Start, xml)
		}
	}
	return parse.Replace(e.InnerEnd, e.InnerEnd, xml)
}
