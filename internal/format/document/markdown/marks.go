package markdown

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	extensionast "github.com/yuin/goldmark/extension/ast"

	"nmtx/internal/format/inline"
	"nmtx/internal/format/markup"
)

// A syntaxMark is a piece of inline syntax. All between the marks of a block is its text.
type syntaxMark struct {
	kind       markup.Kind
	role       inline.Role
	start, end int
	identity   string // what a translation must keep of the mark; empty if it is not Markdown's own syntax

	isHTML, isCheckBox, needsLabel bool
}

// marksOf returns the marks of a leaf of text, in order.
func marksOf(leaf ast.Node, text string, state *parseState) []syntaxMark {
	lines := leafLines(leaf)
	s := scanner{text: text[:lines[len(lines)-1][1]], spans: state.spans}
	s.at, s.textStart = lines[0][0], lines[0][0]
	s.scanChildren(leaf)
	s.findVerbatim(len(s.text))
	return s.marks
}

// A scanner walks a leaf's inline nodes and its text side by side.
type scanner struct {
	text      string
	spans     map[ast.Node][2]int
	at        int // the end of the last node
	textStart int // the end of the last mark
	marks     []syntaxMark
}

func (s *scanner) scanChildren(parent ast.Node) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		span := s.spans[node]
		mark := syntaxMark{kind: markup.Standalone, start: span[0], end: min(span[1], len(s.text))}
		switch node := node.(type) {
		case *ast.Text:
			s.scanText(node)
		case *ast.Emphasis:
			s.addDelimiter(markup.Opening, node.Level)
			s.scanChildren(node)
			s.addDelimiter(markup.Closing, node.Level)
		case *ast.Link:
			s.scanLink(node, "[", node.Destination, node.Reference)
		case *ast.Image:
			s.scanLink(node, "![", node.Destination, node.Reference)
		case *ast.RawHTML:
			mark.isHTML = true
			mark.start, mark.end = node.Segments.At(0).Start, node.Segments.At(node.Segments.Len()-1).Stop
			mark.identity = strings.Fields(s.text[mark.start:mark.end])[0]
			s.add(mark)
		default:
			if node.Kind() == ast.KindAutoLink && s.text[mark.start] != '<' {
				// goldmark's parser of bare addresses also consumes the character before the address.
				mark.start = mark.end - len(strings.TrimLeft(s.text[mark.start:mark.end], " *_~("))
				mark.role = inline.Address
			}
			mark.isCheckBox = node.Kind() == extensionast.KindTaskCheckBox
			mark.identity = markup.CollapseSpace(s.text[mark.start:mark.end])
			s.add(mark)
		}
	}
}

func (s *scanner) scanText(node *ast.Text) {
	// What is left of a closing run of delimiters has the right length, but the offset of the run's start.
	s.at = min(max(s.at, node.Segment.Start)+node.Segment.Stop-node.Segment.Start, len(s.text))
	if !node.HardLineBreak() {
		return
	}
	lineLength := strings.IndexByte(s.text[s.at:], '\n')
	start := s.textStart + len(strings.TrimRight(s.text[s.textStart:s.at], " \t"))
	end := len(s.text) - len(strings.TrimLeft(s.text[s.at+lineLength+1:], " \t"))
	s.add(syntaxMark{kind: markup.Standalone, role: inline.Break, start: start, end: end, identity: "\n"})
}

// addDelimiter adds the next delimiter of emphasis, strikethrough or highlighting.
func (s *scanner) addDelimiter(kind markup.Kind, length int) {
	start := s.at + max(0, strings.IndexAny(s.text[s.at:], "*_~=^"))
	end := min(start+length, len(s.text))
	s.add(syntaxMark{kind: kind, role: inline.Emphasis, start: start, end: end, identity: s.text[start:end]})
}

func (s *scanner) scanLink(link ast.Node, opening string, destination []byte, reference *ast.ReferenceLink) {
	mark := syntaxMark{kind: markup.Opening, role: inline.Link, identity: opening + string(destination)}
	mark.start, mark.end = link.Pos(), link.Pos()+len(opening)
	s.add(mark)
	s.scanChildren(link)
	mark.kind = markup.Closing
	mark.start, mark.end = s.spans[link][0], min(s.spans[link][1], len(s.text))
	mark.needsLabel = reference != nil && reference.Type != ast.ReferenceLinkFull
	s.add(mark)
}

func (s *scanner) add(mark syntaxMark) {
	mark.start = max(mark.start, s.textStart)
	mark.end = max(mark.end, mark.start)
	s.findVerbatim(mark.start)
	s.marks = append(s.marks, mark)
	s.at, s.textStart = mark.end, mark.end
}

// verbatim finds what escapes would spoil: any template tags that were not masked, and the
// addresses that goldmark takes for text although other readers make links of them.
var verbatim = regexp.MustCompile(`\{\{[^{}]*\}\}|\{%[^{}]*%\}` +
	`|\b(?:[a-zA-Z]+://|www\.)(?:[^\s\p{Z}<>()\[\]"\\]|\([^\s()]*\))+|\b\w[\w.+-]*@[\w-]+(?:\.[\w-]+)+`)

// findVerbatim adds the matches of verbatim between the last mark and end.
func (s *scanner) findVerbatim(end int) {
	text := s.text[s.textStart:end]
	for _, match := range verbatim.FindAllStringIndex(text, -1) {
		mark := syntaxMark{kind: markup.Standalone, start: s.textStart + match[0], end: s.textStart + match[1]}
		if text[match[0]] != '{' {
			mark.role = inline.Address
			mark.identity = strings.TrimRight(text[match[0]:match[1]], "?!.,:;*_~'")
			mark.end = mark.start + len(mark.identity)
		}
		s.marks = append(s.marks, mark)
	}
}

// shapeOf lists a block's inline elements, each with the element that encloses it, in sorted order. A translation must
// have the same shape as its source.
func shapeOf(marks []syntaxMark) []string {
	var shape []string
	open := []string{""}
	for _, mark := range marks {
		if mark.kind == markup.Closing {
			open = open[:len(open)-1]
			continue
		}
		if mark.identity != "" {
			// The start of the holder's identity is enough, and a long URL would be repeated for each child.
			holder := open[len(open)-1]
			shape = append(shape, holder[:min(len(holder), 100)]+"\x00"+mark.identity)
		}
		if mark.kind == markup.Opening {
			open = append(open, mark.identity)
		}
	}
	slices.Sort(shape)
	return shape
}
