// Package json translates the string values of JSON resource files: i18next, Flutter's ARB, a browser extension's
// messages.json, FormatJS and their like. Keys, comments and layout stay.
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

var (
	// comment also matches strings, so that it finds no comment inside one.
	comment = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"|//[^\n]*|/\*(?s:.*?)\*/`)
	// control is a terminal's colour code, or a control character that is not white space.
	control = regexp.MustCompile(markup.ColourCode + `|[\x00-\x08\x0e-\x1f]`)
	// chromeSyntax also matches a browser extension's $NAME$, $1 and escaped dollar sign.
	chromeSyntax = regexp.MustCompile(control.String() + `|\$[\w@]+\$|\$[1-9]|\$\$`)
)

// A node is a value with its key, if it is the member of an object.
type node struct {
	key         string
	isString    bool
	markup.Span // a string's bytes, without its quotes
	members     []node
}

// has reports whether v has a member with the key, which is a string.
func (v node) has(key string) bool {
	return slices.ContainsFunc(v.members, func(m node) bool { return m.key == key && m.isString })
}

// resources is a parsed JSON file.
type resources struct {
	src      *parse.Source
	chrome   bool
	locale   string // the "@@locale" of an ARB file
	style    escapeStyle
	segments []parse.Segment
	places   []markup.Span // the source bytes of each segment
}

// Parse reads a JSON file, which may have comments.
func Parse(src *parse.Source) (*parse.Result, error) {
	bare := withoutComments(src.Text)
	if err := json.Unmarshal([]byte(bare), new(json.RawMessage)); err != nil {
		offset := 0
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			offset = max(int(syntax.Offset)-1, 0)
		}
		return nil, src.Errorf(offset, "not valid JSON (%w); correct it, or name a file of JSON Lines *.jsonl", err)
	}
	decoder := json.NewDecoder(strings.NewReader(bare))
	decoder.UseNumber()
	root, err := readNode(src, bare, decoder, 0)
	if err != nil {
		return nil, err
	}
	r := &resources{src: src, chrome: isChromeMessages(root)}
	r.collect(root, 0)
	return &parse.Result{Segments: r.segments, SourceLang: r.locale, Write: r.render}, nil
}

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

// readNode reads the next value of text, which is valid JSON.
func readNode(src *parse.Source, text string, decoder *json.Decoder, depth int) (node, error) {
	before := int(decoder.InputOffset())
	token, err := decoder.Token()
	if err != nil {
		return node{}, src.Errorf(before, "%w", err)
	}
	after := int(decoder.InputOffset())
	if _, ok := token.(string); ok {
		quote := before + strings.IndexByte(text[before:], '"')
		return node{isString: true, Span: markup.Span{Start: quote + 1, End: after - 1}}, nil
	}
	var value node
	if _, ok := token.(json.Delim); !ok {
		return value, nil
	}
	if depth == parse.MaxDepth {
		return value, src.TooDeep(after - 1)
	}
	for decoder.More() {
		var key json.Token
		if token == json.Delim('{') {
			key, err = decoder.Token()
			if err != nil {
				return value, src.Errorf(after, "%w", err)
			}
		}
		member, err := readNode(src, text, decoder, depth+1)
		if err != nil {
			return value, err
		}
		member.key, _ = key.(string)
		value.members = append(value.members, member)
	}
	_, err = decoder.Token()
	return value, err
}

// isChromeMessages reports whether every entry is an object with a "message", as in a browser extension.
func isChromeMessages(root node) bool {
	for _, entry := range root.members {
		if !isMetadataKey(entry.key) && (entry.key == "" || !entry.has("message")) {
			return false
		}
	}
	return true
}

func isMetadataKey(key string) bool {
	return strings.HasPrefix(key, "@") || key == "$schema" || key == "_comment" || key == "//"
}

// collect adds the segments of a value.
func (r *resources) collect(v node, depth int) {
	if v.isString {
		r.addString(v.Span)
	}
	only := "" // the one member that is text, if the others describe it
	switch {
	case r.chrome && depth == 1:
		only = "message"
	case v.has("defaultMessage"):
		only = "defaultMessage"
	}
	for _, member := range v.members {
		if member.key == "@@locale" {
			r.locale = r.src.Text[member.Start:member.End]
		}
		if !isMetadataKey(member.key) && (only == "" || member.key == only) {
			r.collect(member, depth+1)
		}
	}
}

// addString adds a segment for each line of a string.
func (r *resources) addString(place markup.Span) {
	raw := r.src.Text[place.Start:place.End]
	r.style.learn(raw)
	decoded, offsets := decodeString(raw)
	for _, line := range messageLines(decoded) {
		text := r.marked(decoded[line.Start:line.End])
		if text.HasLetters() {
			r.segments = append(r.segments, parse.Segment{Text: text, Line: r.src.Line(place.Start)})
			start, end := place.Start+offsets[line.Start], place.Start+offsets[line.End]
			r.places = append(r.places, markup.Span{Start: start, End: end})
		}
	}
}

// messageLines cuts a message at its line breaks, except those inside braces, which lay out an ICU plural.
func messageLines(message string) []markup.Span {
	balanced := strings.Count(message, "{") == strings.Count(message, "}")
	var lines []markup.Span
	start, depth := 0, 0
	for i, r := range message {
		switch {
		case r == '{' && balanced:
			depth++
		case r == '}' && balanced:
			depth--
		case markup.IsLineBreak(r) && depth <= 0:
			lines = append(lines, markup.Span{Start: start, End: i}.Trimmed(message))
			start = i
		}
	}
	return append(lines, markup.Span{Start: start, End: len(message)}.Trimmed(message))
}

// marked returns a line with marks on its control codes, and on Chrome's variables.
func (r *resources) marked(line string) markup.Text {
	syntax := control
	if r.chrome {
		syntax = chromeSyntax
	}
	var b markup.Builder
	at := 0
	for _, match := range syntax.FindAllStringIndex(line, -1) {
		b.Plain(markup.Printable(line[at:match[0]]))
		if variable := line[match[0]:match[1]]; variable == "$$" {
			b.Plain("$")
		} else {
			b.Standalone(variable)
		}
		at = match[1]
	}
	b.Plain(markup.Printable(line[at:]))
	return b.Text()
}

func (r *resources) render(translations []markup.Text) (string, []parse.Omission) {
	var edits []parse.Edit
	for i, translation := range translations {
		if translation.Equal(r.segments[i].Text) {
			continue
		}
		if r.chrome {
			translation = translation.MapPlain(func(s string) string { return strings.ReplaceAll(s, "$", "$$") })
		}
		escaped := r.style.escape(strings.TrimSpace(translation.String))
		edits = append(edits, parse.Replace(r.places[i].Start, r.places[i].End, escaped))
	}
	return r.src.Apply(edits), nil
}
