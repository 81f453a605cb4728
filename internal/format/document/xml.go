package document

import (
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
)

// An xmlNode is an element, a text or (with neither name nor text) a comment or instruction.
type xmlNode struct {
	name                 xml.Name
	attributes           []xml.Attr
	text                 string // decoded
	start, end           int    // all its bytes
	innerStart, innerEnd int    // an element's content; both equal end in <empty/>
	parent               *xmlNode
	children             []*xmlNode
}

var xmlDeclaration = regexp.MustCompile(`^\s*<\?xml\s[^>]*?encoding\s*=\s*["']([\w:.-]+)`)

// xmlEncoding returns the encoding that an XML declaration names.
func xmlEncoding(data []byte) string {
	match := xmlDeclaration.FindSubmatch(data[:min(len(data), 1024)])
	if match == nil || strings.HasPrefix(strings.ToLower(string(match[1])), "utf") {
		return "" // a declaration that reads as ASCII is not in UTF-16, whatever it says
	}
	return string(match[1])
}

// parseXML returns the root element. It knows only XML's five entities, and reads no DTD.
func parseXML(src *source) (*xmlNode, error) {
	decoder := xml.NewDecoder(strings.NewReader(src.text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	top := &xmlNode{}
	open, depth := top, 0
	var root *xmlNode
	for {
		start := int(decoder.InputOffset())
		token, err := decoder.Token()
		node := &xmlNode{start: start, end: int(decoder.InputOffset()), parent: open}
		if err == io.EOF && root != nil {
			return root, nil
		}
		if err != nil {
			return nil, src.errorf(node.end, "not well-formed XML: %s; mend the file or export it again", xmlFault(err))
		}
		switch token := token.(type) {
		case xml.StartElement:
			if depth == MaxDepth {
				return nil, src.tooDeep(start)
			}
			if open == top && root != nil {
				return nil, src.errorf(start, "a second root element; put each document in a file of its own")
			}
			node.name, node.attributes, node.innerStart = token.Name, token.Attr, node.end
			open.children = append(open.children, node)
			if open == top {
				root = node
			}
			open = node
			depth++
		case xml.EndElement:
			open.innerEnd, open.end = node.start, node.end
			open = open.parent
			depth--
		case xml.CharData:
			node.text = string(token)
			open.children = append(open.children, node)
		default:
			open.children = append(open.children, node)
		}
	}
}

func xmlFault(err error) string {
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		return syntax.Msg
	}
	if err == io.EOF {
		return "no root element"
	}
	return err.Error()
}

// is reports whether n is the named element of its parent's namespace.
func (n *xmlNode) is(name string) bool {
	return n.name.Local == name && n.name.Space == n.parent.name.Space
}

// child returns the first child that is the named element, or nil.
func (n *xmlNode) child(name string) *xmlNode {
	i := slices.IndexFunc(n.children, func(c *xmlNode) bool { return c.is(name) })
	if i < 0 {
		return nil
	}
	return n.children[i]
}

// all returns the children that are the named element.
func (n *xmlNode) all(name string) []*xmlNode {
	return slices.DeleteFunc(slices.Clone(n.children), func(c *xmlNode) bool { return !c.is(name) })
}

// get returns the value of an attribute whose name has no prefix or "xml:", or "". The node may be nil.
func (n *xmlNode) get(name string) string {
	if n == nil {
		return ""
	}
	wanted := xml.Name{Local: name}
	if local, ok := strings.CutPrefix(name, "xml:"); ok {
		wanted = xml.Name{Space: "http://www.w3.org/XML/1998/namespace", Local: local}
	}
	for _, a := range n.attributes {
		if a.Name == wanted {
			return a.Value
		}
	}
	return ""
}

// inherited returns the value of an attribute on the nearest element, from n outwards, that has it.
func (n *xmlNode) inherited(name string) string {
	for ; n != nil; n = n.parent {
		if value := n.get(name); value != "" {
			return value
		}
	}
	return ""
}

// startTag returns an element's start tag, which is never of the form <empty/>.
func (n *xmlNode) startTag(text string) string {
	tag := text[n.start:n.innerStart]
	if open, ok := strings.CutSuffix(tag, "/>"); ok {
		return strings.TrimRight(open, asciiSpace) + ">"
	}
	return tag
}

// writtenName returns an element's name with its prefix.
func (n *xmlNode) writtenName(text string) string {
	tag := text[n.start:n.innerStart]
	return tag[1:strings.IndexAny(tag, asciiSpace+"/>")]
}

// indentation returns the white space before a node, from the last line end on.
func (n *xmlNode) indentation(text string) string {
	space := text[len(strings.TrimRight(text[:n.start], asciiSpace)):n.start]
	at := max(0, strings.LastIndexByte(space, '\n'))
	return space[len(strings.TrimSuffix(space[:at], "\r")):]
}

// withAttribute returns a start tag with an attribute added or changed.
func withAttribute(tag, name, value string) string {
	value = xmlQuoteEscaper.Replace(xmlEscaper.Replace(value))
	for _, a := range scanAttributes(tag, 0, len(tag)) {
		if a.name == name {
			return tag[:a.start] + value + tag[a.end:]
		}
	}
	end := len(strings.TrimRight(tag, asciiSpace+"/>"))
	return tag[:end] + " " + name + `="` + value + `"` + tag[end:]
}

var xmlQuoteEscaper = strings.NewReplacer(`"`, "&quot;", "'", "&apos;")

// xmlEscaper needs no rule for the characters that XML forbids, since Render takes them out of translations.
var xmlEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\r", "&#13;")
