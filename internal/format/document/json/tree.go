package json

import (
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/parse"
)

// A node is a member of an object, a string, or an object or array that holds such nodes. Other values get no node.
type node struct {
	key                string // empty unless it is a member of an object
	keyAt              int    // the offset of the key's opening quote
	isString, isObject bool
	markup.Span        // its bytes, which for a string are those inside its quotes
	members            []node
}

// nodeBytes is about the memory that a string takes until it is written, with its segment.
const nodeBytes = 400

// whole returns a value's bytes, with the quotes of a string.
func (v node) whole() markup.Span {
	if v.isString {
		return markup.Span{Start: v.Start - 1, End: v.End + 1}
	}
	return v.Span
}

// has reports whether v has a member with the key, which is a string.
func (v node) has(key string) bool {
	return slices.ContainsFunc(v.members, func(m node) bool { return m.key == key && m.isString })
}

// readTree checks the file's syntax, and returns its top value.
func readTree(src *parse.Source) (node, error) {
	bare := withoutComments(src.Text)
	if err := json.Unmarshal([]byte(bare), new(json.RawMessage)); err != nil {
		offset := 0
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			offset = max(int(syntax.Offset)-1, 0)
		}
		return node{}, src.Errorf(offset, "not valid JSON (%w); correct it, or name a file of JSON Lines *.jsonl", err)
	}
	r := treeReader{src: src, text: bare}
	top, err := r.members(0)
	if err != nil || len(top) == 0 {
		return node{}, err
	}
	return top[0], nil
}

// comment matches a comment. It also matches a whole string, so that // inside a string is not taken for a comment.
var comment = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"|//[^\n]*|/\*(?s:.*?)\*/`)

// withoutComments returns text with a space for each byte of a comment.
func withoutComments(text string) string {
	if json.Valid([]byte(text)) {
		return text
	}
	return comment.ReplaceAllStringFunc(text, func(match string) string {
		if match[0] == '"' {
			return match
		}
		return strings.Repeat(" ", len(match))
	})
}

// A treeReader finds the strings and brackets of valid JSON. It skips numbers without allocating, which
// encoding/json's tokens cannot do.
type treeReader struct {
	src  *parse.Source
	text string
	at   int
}

// members reads values up to the bracket that closes the current object or array, or to the end of the text.
func (r *treeReader) members(depth int) ([]node, error) {
	var found []node
	key, keyAt := "", 0 // keyAt is 0 in an array
	for {
		next := strings.IndexAny(r.text[r.at:], `"[]{}`)
		if next < 0 {
			return found, nil
		}
		r.at += next + 1
		var n node
		var err error
		switch c := r.text[r.at-1]; {
		case c == ']' || c == '}':
			return found, nil
		case c == '"':
			n = node{isString: true, Span: r.restOfString()}
		case depth == parse.MaxDepth:
			return nil, r.src.TooDeep(r.at - 1)
		default:
			n.isObject, n.Start = c == '{', r.at-1
			if n.members, err = r.members(depth + 1); err != nil {
				return nil, err
			}
			n.End = r.at
		}
		if rest, isKey := strings.CutPrefix(strings.TrimLeft(r.text[r.at:], markup.ASCIISpace), ":"); isKey {
			key, keyAt = unescape(r.text[n.Start:n.End]), n.Start-1
			rest = strings.TrimLeft(rest, markup.ASCIISpace)
			if strings.ContainsAny(rest[:1], `"[{`) {
				continue
			}
			n = node{Span: markup.Span{Start: len(r.text) - len(rest)}} // a number, true, false or null
			n.End = n.Start + strings.IndexAny(rest, ",}"+markup.ASCIISpace)
		}
		if n.isString || len(n.members) > 0 || keyAt > 0 || depth == 0 {
			n.key, n.keyAt = key, keyAt
			found = append(found, n)
			if err := r.src.Charge(r.at, nodeBytes); err != nil {
				return nil, err
			}
		}
	}
}

// restOfString reads past the closing quote of a string, and returns the bytes between its quotes.
func (r *treeReader) restOfString() markup.Span {
	start := r.at
	for ; r.text[r.at] != '"'; r.at++ {
		if r.text[r.at] == '\\' {
			r.at++
		}
	}
	r.at++
	return markup.Span{Start: start, End: r.at - 1}
}
