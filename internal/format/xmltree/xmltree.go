// Package xmltree parses XML into a tree whose nodes know their byte offsets, so that a caller can edit a few elements
// and keep every other byte.
package xmltree

import (
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/parse"
)

// A Node is an element, a text or, if it has neither a name nor a text, a comment or processing instruction.
type Node struct {
	Name                 xml.Name
	Attributes           []xml.Attr
	Text                 string // decoded
	Start, End           int    // the node's bytes in the source
	InnerStart, InnerEnd int    // an element's content; both equal end in <empty/>
	Parent               *Node
	Children             []*Node
}

var declaration = regexp.MustCompile(`^\s*<\?xml\s[^>]*?encoding\s*=\s*["']([\w:.-]+)`)

// DeclaredEncoding returns the encoding that an XML declaration names.
func DeclaredEncoding(data []byte) string {
	match := declaration.FindSubmatch(data[:min(len(data), 1024)])
	if match == nil || strings.HasPrefix(strings.ToLower(string(match[1])), "utf") {
		return "" // a declaration that reads as ASCII is not in UTF-16, whatever it says
	}
	return string(match[1])
}

// nodeBytes is about the memory that a node takes.
const nodeBytes = 280

// Parse returns the root element. It knows only XML's five entities, and reads no DTD.
func Parse(src *parse.Source) (*Node, error) {
	decoder := xml.NewDecoder(strings.NewReader(src.Text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	top := &Node{}
	open, depth := top, 0
	var root *Node
	for {
		start := int(decoder.InputOffset())
		token, err := decoder.Token()
		end := int(decoder.InputOffset())
		if err == io.EOF && root != nil {
			return root, nil
		}
		if err != nil {
			return nil, src.Errorf(end, "not well-formed XML: %s; correct it or export it again", describe(err))
		}
		if _, closes := token.(xml.EndElement); closes {
			open.InnerEnd, open.End = start, end
			open = open.Parent
			depth--
			continue
		}
		if err := src.Charge(start, nodeBytes); err != nil {
			return nil, err
		}
		node := &Node{Start: start, End: end, Parent: open}
		open.Children = append(open.Children, node)
		switch token := token.(type) {
		case xml.StartElement:
			if depth == parse.MaxDepth {
				return nil, src.TooDeep(start)
			}
			if open == top && root != nil {
				return nil, src.Errorf(start, "a second root element; put each document in a file of its own")
			}
			node.Name, node.Attributes, node.InnerStart = token.Name, token.Attr, node.End
			if open == top {
				root = node
			}
			open = node
			depth++
		case xml.CharData:
			node.Text = string(token)
		}
	}
}

func describe(err error) string {
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		return syntax.Msg
	}
	if err == io.EOF {
		return "no root element"
	}
	return err.Error()
}

// Is reports whether n is the named element of its parent's namespace.
func (n *Node) Is(name string) bool {
	return n.Name.Local == name && n.Name.Space == n.Parent.Name.Space
}

// Child returns the first child that is the named element, or nil.
func (n *Node) Child(name string) *Node {
	i := slices.IndexFunc(n.Children, func(c *Node) bool { return c.Is(name) })
	if i < 0 {
		return nil
	}
	return n.Children[i]
}

// All returns the children that are the named element.
func (n *Node) All(name string) []*Node {
	return slices.DeleteFunc(slices.Clone(n.Children), func(c *Node) bool { return !c.Is(name) })
}

// Get returns the value of an attribute whose name has no prefix or "xml:", or "". The node may be nil.
func (n *Node) Get(name string) string {
	if n == nil {
		return ""
	}
	wanted := xml.Name{Local: name}
	if local, ok := strings.CutPrefix(name, "xml:"); ok {
		wanted = xml.Name{Space: "http://www.w3.org/XML/1998/namespace", Local: local}
	}
	for _, a := range n.Attributes {
		if a.Name == wanted {
			return a.Value
		}
	}
	return ""
}

// Inherited returns the value of an attribute on the nearest element, from n outwards, that has it.
func (n *Node) Inherited(name string) string {
	for ; n != nil; n = n.Parent {
		if value := n.Get(name); value != "" {
			return value
		}
	}
	return ""
}

// StartTag returns an element's start tag, which is never of the form <empty/>.
func (n *Node) StartTag(text string) string {
	tag := text[n.Start:n.InnerStart]
	if open, ok := strings.CutSuffix(tag, "/>"); ok {
		return strings.TrimRight(open, markup.ASCIISpace) + ">"
	}
	return tag
}

// WrittenName returns an element's name with its prefix.
func (n *Node) WrittenName(text string) string {
	tag := text[n.Start:n.InnerStart]
	return tag[1:strings.IndexAny(tag, markup.ASCIISpace+"/>")]
}

// Indentation returns the white space before a node, from the last line end on.
func (n *Node) Indentation(text string) string {
	space := text[len(strings.TrimRight(text[:n.Start], markup.ASCIISpace)):n.Start]
	at := max(0, strings.LastIndexByte(space, '\n'))
	return space[len(strings.TrimSuffix(space[:at], "\r")):]
}

// WithAttribute returns a start tag with an attribute added or changed.
func WithAttribute(tag, name, value string) string {
	value = quoteEscaper.Replace(Escaper.Replace(value))
	for _, a := range ScanAttributes(tag, 0, len(tag)) {
		if a.Name == name {
			return tag[:a.Start] + value + tag[a.End:]
		}
	}
	end := len(strings.TrimRight(tag, markup.ASCIISpace+"/>"))
	return tag[:end] + " " + name + `="` + value + `"` + tag[end:]
}

var quoteEscaper = strings.NewReplacer(`"`, "&quot;", "'", "&apos;")

// Escaper escapes text for an element's content. It needs no rule for the characters that XML forbids, since package
// document takes those out of translations.
var Escaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\r", "&#13;")

// An Attribute is an attribute of an HTML or XML tag.
type Attribute struct {
	Name, Value string // as written, without the quotes
	Start, End  int    // the value's bytes in the source
	Quote       string // empty if the value has none
}

var attributePattern = regexp.MustCompile(`([^\s/>][^\s/>=]*)(?:\s*=\s*("[^"]*"|'[^']*'|[^\s>]*))?`)

// ScanAttributes returns the attributes of the start tag text[start:end]. Tokenizers do not give their offsets.
func ScanAttributes(text string, start, end int) []Attribute {
	start += max(0, strings.IndexAny(text[start:end], markup.ASCIISpace+"/>"))
	var attributes []Attribute
	for _, match := range attributePattern.FindAllStringSubmatchIndex(text[start:end], -1) {
		if match[4] < 0 {
			match[4], match[5] = match[3], match[3]
		}
		a := Attribute{Name: text[start+match[2] : start+match[3]], Start: start + match[4], End: start + match[5]}
		if a.End-a.Start >= 2 && (text[a.Start] == '"' || text[a.Start] == '\'') {
			a.Quote = text[a.Start : a.Start+1]
			a.Start++
			a.End--
		}
		a.Value = text[a.Start:a.End]
		attributes = append(attributes, a)
	}
	return attributes
}
