package yaml

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/message"
	"nmtx/internal/format/parse"
)

// This file writes a string in the style of the scalar that it replaces, or in double quotes if that cannot hold it.

var (
	// notString matches the plain scalars that YAML 1.1, which Ruby and Python follow, reads as something else.
	notString = regexp.MustCompile(`^(?i:y|n|yes|no|on|off|true|false|null|:\S*)$`)
	// needsQuotes matches a text that cannot be a plain scalar, or might be read as a number or a date.
	needsQuotes = regexp.MustCompile(`^[^\pL\d(¿¡«“„]|^\d[\w.:,+ -]*\d[ zZ]*$|^\d\w*$|: |:$| #| $`)
)

// itemOf returns the string that a node holds, or false if it holds none.
func (f *file) itemOf(n *yaml.Node, name string) (message.Item, bool) {
	isPlain := n.Style&^yaml.TaggedStyle == 0
	if n.Kind != yaml.ScalarNode || n.Tag != "!!str" || isPlain && notString.MatchString(n.Value) {
		return message.Item{}, false
	}
	p := f.places[n]
	item := message.Item{Text: parse.Text{Name: name, String: n.Value}, Value: p.Span}
	item.Encode = message.Infallible(func(text string) string { return inline(text, n.Style, p.inFlow) })
	if n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
		item.Encode = message.Infallible(func(text string) string { return f.block(text, n) })
	}
	return item, true
}

// inline spells a scalar on one line.
func inline(text string, style yaml.Style, inFlow bool) string {
	needsEscape := func(r rune) bool { return !unicode.IsGraphic(r) }
	switch {
	case style&yaml.DoubleQuotedStyle != 0 || strings.ContainsFunc(text, needsEscape):
	case style&yaml.SingleQuotedStyle != 0:
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	case inFlow && strings.ContainsAny(text, ",[]{}:?"):
	case !notString.MatchString(text) && !needsQuotes.MatchString(text):
		return text
	}
	return strconv.QuoteToGraphic(text) // YAML has all of Go's escapes
}

// block spells the text of a block scalar, from its first character to its last. The translation of a message has the
// white space of its source at both ends.
func (f *file) block(text string, n *yaml.Node) string {
	source, p := f.Source.Text, f.places[n]
	indent := source[strings.LastIndexAny(source[:p.Start], "\r\n")+1 : p.Start]
	lead := n.Value[:len(n.Value)-len(strings.TrimLeftFunc(n.Value, unicode.IsSpace))]
	lead = lead[strings.LastIndexByte(lead, '\n')+1:]
	indent = strings.TrimSuffix(indent, lead)
	lines := strings.Split(lead+strings.TrimSpace(text), "\n")
	if n.Style&yaml.FoldedStyle != 0 {
		width := minFoldWidth
		for line := range strings.Lines(source[p.Start:p.End]) {
			width = max(width, utf8.RuneCountInString(strings.TrimSpace(line)))
		}
		lines = fold(lines, width)
	}
	var out strings.Builder
	out.WriteString(lines[0][len(lead):])
	for _, line := range lines[1:] {
		out.WriteString(f.Source.LineEnd())
		if line != "" {
			out.WriteString(indent + line)
		}
	}
	return out.String()
}

// minFoldWidth is the least width at which the lines of a folded scalar are wrapped.
const minFoldWidth = 70

// fold returns the lines that a folded scalar reads as the given ones. YAML joins two lines that are not indented, so
// a line break between such lines takes a blank line, and a long one may be wrapped.
func fold(lines []string, width int) []string {
	var folded []string
	afterText := false
	for _, line := range lines {
		isText := line != "" && line[0] != ' ' && line[0] != '\t'
		if isText && afterText {
			folded = append(folded, "")
		}
		if line != "" {
			afterText = isText
		}
		if isText {
			folded = append(folded, wrap(line, width)...)
		} else {
			folded = append(folded, line)
		}
	}
	return folded
}

// wrap cuts a line at single spaces.
func wrap(line string, width int) []string {
	var lines []string
	start, cut, column := 0, 0, 0
	for at, r := range line {
		if column++; column > width && cut > start {
			lines, start = append(lines, line[start:cut]), cut+1
			column = utf8.RuneCountInString(line[start:at]) + 1
		}
		isBetweenWords := r == ' ' && at+1 < len(line) &&
			!strings.ContainsAny(line[at-1:at]+line[at+1:at+2], markup.ASCIISpace)
		if isBetweenWords {
			cut = at
		}
	}
	return append(lines, line[start:])
}
