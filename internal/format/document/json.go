package document

import (
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"

	"nmtx/internal/format/markup"
)

// This file reads JSON resource files: i18next, Flutter's ARB, Chrome's messages.json, FormatJS and their like.

var (
	// jsonComment also matches strings, so that it finds no comment inside one.
	jsonComment = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"|//[^\n]*|/\*(?s:.*?)\*/`)
	// jsonControl is a terminal's colour code, or a control character that is not white space.
	jsonControl = regexp.MustCompile(colourCode + `|[\x00-\x08\x0e-\x1f]`)
	// chromeSyntax is that, $NAME$, $1, or an escaped dollar sign.
	chromeSyntax = regexp.MustCompile(jsonControl.String() + `|\$[\w@]+\$|\$[1-9]|\$\$`)
)

// A jsonValue is a value with its key, if it is the member of an object.
type jsonValue struct {
	key      string
	isString bool
	extent   // of a string, without its quotes
	members  []jsonValue
}

// has reports whether v has a member with the key, which is a string.
func (v jsonValue) has(key string) bool {
	return slices.ContainsFunc(v.members, func(m jsonValue) bool { return m.key == key && m.isString })
}

// resources is a parsed JSON file.
type resources struct {
	src      *source
	chrome   bool
	style    jsonStyle
	segments []Segment
	places   []extent // of each segment
}

func parseJSON(src *source) (*content, error) {
	bare := withoutComments(src.text)
	if err := json.Unmarshal([]byte(bare), new(json.RawMessage)); err != nil {
		offset := 0
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			offset = max(int(syntax.Offset)-1, 0)
		}
		return nil, src.errorf(offset, "not valid JSON (%w); correct it, or name a file of JSON Lines *.jsonl", err)
	}
	decoder := json.NewDecoder(strings.NewReader(bare))
	decoder.UseNumber()
	root, err := readJSONValue(src, bare, decoder, 0)
	if err != nil {
		return nil, err
	}
	r := &resources{src: src, chrome: isChromeMessages(root)}
	r.collect(root, 0)
	return &content{segments: r.segments, render: r.render}, nil
}

// withoutComments returns text with a space for each byte of a comment.
func withoutComments(text string) string {
	if json.Valid([]byte(text)) {
		return text
	}
	return jsonComment.ReplaceAllStringFunc(text, func(match string) string {
		if match[0] == '"' {
			return match
		}
		return strings.Repeat(" ", len(match))
	})
}

// readJSONValue reads the next value of text, which is valid JSON.
func readJSONValue(src *source, text string, decoder *json.Decoder, depth int) (jsonValue, error) {
	before := int(decoder.InputOffset())
	token, err := decoder.Token()
	if err != nil {
		return jsonValue{}, src.errorf(before, "%w", err)
	}
	after := int(decoder.InputOffset())
	if _, ok := token.(string); ok {
		quote := before + strings.IndexByte(text[before:], '"')
		return jsonValue{isString: true, extent: extent{quote + 1, after - 1}}, nil
	}
	var value jsonValue
	if _, ok := token.(json.Delim); !ok {
		return value, nil
	}
	if depth == MaxDepth {
		return value, src.tooDeep(after - 1)
	}
	for decoder.More() {
		var key json.Token
		if token == json.Delim('{') {
			key, err = decoder.Token()
			if err != nil {
				return value, src.errorf(after, "%w", err)
			}
		}
		member, err := readJSONValue(src, text, decoder, depth+1)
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
func isChromeMessages(root jsonValue) bool {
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
func (r *resources) collect(v jsonValue, depth int) {
	if v.isString {
		r.addString(v.extent)
	}
	only := "" // the one member that is text, if the others describe it
	switch {
	case r.chrome && depth == 1:
		only = "message"
	case v.has("defaultMessage"):
		only = "defaultMessage"
	}
	for _, member := range v.members {
		if !isMetadataKey(member.key) && (only == "" || member.key == only) {
			r.collect(member, depth+1)
		}
	}
}

// addString adds a segment for each line of a string.
func (r *resources) addString(place extent) {
	raw := r.src.text[place.start:place.end]
	r.style.learn(raw)
	decoded, offsets := decodeJSONString(raw)
	for _, line := range messageLines(decoded) {
		text := r.marked(decoded[line.start:line.end])
		if hasLetters(text) {
			r.segments = append(r.segments, Segment{Text: text, Line: r.src.line(place.start)})
			r.places = append(r.places, extent{place.start + offsets[line.start], place.start + offsets[line.end]})
		}
	}
}

// messageLines cuts a message at its line breaks, but for those inside braces, which lay out an ICU plural.
func messageLines(message string) []extent {
	balanced := strings.Count(message, "{") == strings.Count(message, "}")
	var lines []extent
	start, depth := 0, 0
	for i, r := range message {
		switch {
		case r == '{' && balanced:
			depth++
		case r == '}' && balanced:
			depth--
		case isLineBreak(r) && depth <= 0:
			lines = append(lines, extent{start, i}.trimmed(message))
			start = i
		}
	}
	return append(lines, extent{start, len(message)}.trimmed(message))
}

// marked returns a line with marks on its control codes, and on Chrome's variables.
func (r *resources) marked(line string) markup.Text {
	syntax := jsonControl
	if r.chrome {
		syntax = chromeSyntax
	}
	var b markup.Builder
	at := 0
	for _, match := range syntax.FindAllStringIndex(line, -1) {
		b.Plain(printable(line[at:match[0]]))
		if variable := line[match[0]:match[1]]; variable == "$$" {
			b.Plain("$")
		} else {
			b.Standalone(variable)
		}
		at = match[1]
	}
	b.Plain(printable(line[at:]))
	return b.Text()
}

func (r *resources) render(translations []markup.Text) (string, []Omission) {
	var edits []edit
	for i, translation := range translations {
		if translation.Equal(r.segments[i].Text) {
			continue
		}
		if r.chrome {
			translation = translation.MapPlain(func(s string) string { return strings.ReplaceAll(s, "$", "$$") })
		}
		escaped := r.style.escape(strings.TrimSpace(translation.String))
		edits = append(edits, edit{r.places[i].start, r.places[i].end, escaped})
	}
	return r.src.apply(edits), nil
}
