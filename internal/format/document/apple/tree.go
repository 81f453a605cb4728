package apple

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/parse"
)

// A node is a value of a string catalog, which is JSON.
type node struct {
	key         string
	keyStart    int // where the member starts
	markup.Span     // the value's bytes
	text        string
	isObject    bool
	members     []*node
}

// nodeBytes is about the memory that a node takes.
const nodeBytes = 130

// get returns the member that keys lead to, or nil. The node may be nil.
func (n *node) get(keys ...string) *node {
	if n == nil || len(keys) == 0 {
		return n
	}
	i := slices.IndexFunc(n.members, func(m *node) bool { return m.key == keys[0] })
	if i < 0 {
		return nil
	}
	return n.members[i].get(keys[1:]...)
}

// textAt returns the string that keys lead to, or "".
func (n *node) textAt(keys ...string) string {
	if found := n.get(keys...); found != nil {
		return found.text
	}
	return ""
}

func readTree(src *parse.Source) (*node, error) {
	if err := json.Unmarshal([]byte(src.Text), new(json.RawMessage)); err != nil {
		offset := 0
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			offset = max(int(syntax.Offset)-1, 0)
		}
		return nil, src.Errorf(offset, "not valid JSON (%w); correct it", err)
	}
	r := treeReader{src, json.NewDecoder(strings.NewReader(src.Text))}
	r.UseNumber()
	return r.read(0)
}

// A treeReader reads valid JSON, so its decoder cannot fail.
type treeReader struct {
	src *parse.Source
	*json.Decoder
}

// next returns a token and its bytes.
func (r treeReader) next() (json.Token, markup.Span) {
	text := r.src.Text
	start := len(text) - len(strings.TrimLeft(text[r.InputOffset():], markup.ASCIISpace+",:"))
	token, _ := r.Token()
	return token, markup.Span{Start: start, End: int(r.InputOffset())}
}

func (r treeReader) read(depth int) (*node, error) {
	token, span := r.next()
	n := &node{Span: span, isObject: token == json.Delim('{')}
	n.text, _ = token.(string)
	if _, opens := token.(json.Delim); !opens {
		return n, r.src.Charge(n.Start, nodeBytes)
	}
	if depth == parse.MaxDepth {
		return nil, r.src.TooDeep(n.Start)
	}
	for r.More() {
		var key json.Token
		if n.isObject {
			key, span = r.next()
		}
		member, err := r.read(depth + 1)
		if err != nil {
			return nil, err
		}
		if n.isObject {
			member.key, _ = key.(string)
			member.keyStart = span.Start
			n.members = append(n.members, member)
		}
	}
	_, span = r.next()
	n.End = span.End
	return n, r.src.Charge(n.Start, nodeBytes)
}

// A layout is the white space of a file.
type layout struct {
	lineEnd, indent string // both are empty in a file of one line
	colon           string
}

// layoutOf finds the layout from the first member of the top object.
func layoutOf(src *parse.Source, root *node) layout {
	first := root.members[0]
	l := layout{colon: src.Text[strings.LastIndexByte(src.Text[:first.Start], '"')+1 : first.Start]}
	if gap := src.Text[root.Start+1 : first.keyStart]; strings.ContainsAny(gap, "\r\n") {
		l.lineEnd, l.indent = src.LineEnd(), gap[strings.LastIndexAny(gap, "\r\n")+1:]
	}
	return l
}

// newLine returns the white space before a member that lies inside depth objects.
func (l layout) newLine(depth int) string { return l.lineEnd + strings.Repeat(l.indent, depth) }

func (l layout) member(key, value string) string { return quote(key) + l.colon + value }

// object writes an object whose members lie inside depth objects.
func (l layout) object(depth int, members ...string) string {
	return "{" + l.newLine(depth) + strings.Join(members, ","+l.newLine(depth)) + l.newLine(depth-1) + "}"
}

// set returns the edit that gives an object a member, in the order of their keys. Its members lie inside depth objects.
func (l layout) set(object *node, depth int, key, value string) parse.Edit {
	if old := object.get(key); old != nil {
		return parse.Replace(old.Start, old.End, value)
	}
	if len(object.members) == 0 {
		return parse.Replace(object.Start, object.End, l.object(depth, l.member(key, value)))
	}
	if i := slices.IndexFunc(object.members, func(m *node) bool { return m.key > key }); i >= 0 {
		at := object.members[i].keyStart
		return parse.Replace(at, at, l.member(key, value)+","+l.newLine(depth))
	}
	at := object.members[len(object.members)-1].End
	return parse.Replace(at, at, ","+l.newLine(depth)+l.member(key, value))
}

func quote(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always has a JSON spelling
	return strings.TrimSuffix(out.String(), "\n")
}
