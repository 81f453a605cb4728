package yaml

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/parse"
)

// This file finds the bytes of each node. The parser gives only the line and the column at which a node starts.

// A place is where a node lies.
type place struct {
	// Span holds the node without its anchor and tag. For a block scalar, it goes from the first character of the text
	// to the last.
	markup.Span
	first  int // where its anchor or tag starts
	inFlow bool
}

// A locator finds the places of nodes, which it must get in the order of the file.
type locator struct {
	src    *parse.Source
	text   string
	lines  []int // the offset at which each line starts
	places map[*yaml.Node]place
	// line and column are those of the last node, and at is its offset. They keep the time linear in a long line.
	line, column, at int
	flowDepth        int
}

const blank = `(?:\s|#[^\r\n]*)*`

var (
	lineBreak = regexp.MustCompile(`\r\n|[\r\n\x{85}\x{2028}\x{2029}]`)
	// property matches an anchor or a tag.
	property     = regexp.MustCompile(`^(?:!<[^>]*>|[&!][^\s,\[\]{}]*)`)
	blanks       = regexp.MustCompile(`^` + blank)
	flowEnd      = regexp.MustCompile(`^` + blank + `,?` + blank + `[\]}]`)
	blockHeader  = regexp.MustCompile(`^[|>][^\r\n]*`)
	quotedScalar = regexp.MustCompile(`^(?s:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')`)
)

func newLocator(src *parse.Source) *locator {
	l := &locator{src: src, text: src.Text, lines: []int{0}, places: map[*yaml.Node]place{}}
	for _, match := range lineBreak.FindAllStringIndex(l.text, -1) {
		l.lines = append(l.lines, match[1])
	}
	return l
}

// lineStart returns the offset of a line, counting from 1.
func (l *locator) lineStart(line int) int { return l.lines[max(1, min(line, len(l.lines)))-1] }

func (l *locator) offsetOf(n *yaml.Node) int {
	if n.Line != l.line || n.Column < l.column {
		l.line, l.column, l.at = n.Line, 1, l.lineStart(n.Line)
	}
	for ; l.column < n.Column; l.column++ {
		_, size := utf8.DecodeRuneInString(l.text[l.at:])
		l.at += size
	}
	return l.at
}

// past returns the offset after what a pattern matches at an offset.
func (l *locator) past(pattern *regexp.Regexp, at int) int {
	return at + len(pattern.FindString(l.text[at:]))
}

// locate finds the places of a node and of all below it.
func (l *locator) locate(n *yaml.Node, depth int) error {
	p := place{first: l.offsetOf(n), inFlow: l.flowDepth > 0}
	if depth == parse.MaxDepth {
		return l.src.TooDeep(p.first)
	}
	p.Start, p.End = p.first, p.first
	for _, has := range []bool{n.Anchor != "", n.Style&yaml.TaggedStyle != 0 || l.hasBareTag(n, p.Start)} {
		if has {
			p.End = l.past(property, p.Start)
			p.Start = l.past(blanks, p.End)
		}
	}
	isFlow := n.Style&yaml.FlowStyle != 0
	switch {
	case n.Kind == yaml.AliasNode:
		p.End = min(len(l.text), p.Start+len("*"+n.Value))
	case n.Kind == yaml.ScalarNode:
		p.Span = l.scalar(n, p.Span)
	case isFlow:
		l.flowDepth++
		defer func() { l.flowDepth-- }()
		p.End = min(len(l.text), p.Start+1)
	}
	for _, child := range n.Content {
		if err := l.locate(child, depth+1); err != nil {
			return err
		}
		p.End = max(p.End, l.places[child].End)
	}
	if isFlow && strings.ContainsAny(l.text[p.Start:min(len(l.text), p.Start+1)], "[{") {
		p.End = l.past(flowEnd, p.End)
	}
	l.places[n] = p
	return nil
}

// hasBareTag reports whether a scalar starts with the tag "!", which the parser does not record.
func (l *locator) hasBareTag(n *yaml.Node, at int) bool {
	return n.Kind == yaml.ScalarNode && strings.HasPrefix(l.text[at:], "! ")
}

// scalar returns the Span of a scalar. before starts at its content, and ends at the end of its anchor or tag.
func (l *locator) scalar(n *yaml.Node, before markup.Span) markup.Span {
	start := before.Start
	switch {
	case n.Style&(yaml.DoubleQuotedStyle|yaml.SingleQuotedStyle) != 0:
		return markup.Span{Start: start, End: l.past(quotedScalar, start)}
	case n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		start = l.past(blockHeader, start)
		before.End = start
	}
	// Folding and indentation change only white space, so the text has the other characters of the value in order.
	span := markup.Span{Start: before.End, End: before.End}
	at := start
	for _, r := range n.Value {
		if unicode.IsSpace(r) {
			continue
		}
		found := at + max(0, strings.IndexRune(l.text[at:], r))
		if at == start {
			span.Start = found
		}
		at = min(len(l.text), found+utf8.RuneLen(r))
		span.End = at
	}
	return span
}
