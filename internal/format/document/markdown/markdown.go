// Package markdown translates CommonMark with GitHub's extensions. It has goldmark report the offsets of inline
// syntax, escapes each translation for its place, and parses the result again to check that the paragraph still has
// the same elements.
package markdown

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	extensionast "github.com/yuin/goldmark/extension/ast"

	"nmtx/internal/format/document/html"
	"nmtx/internal/format/inline"
	"nmtx/internal/format/markup"
	"nmtx/internal/format/parse"
)

// A file is a parsed Markdown file.
type file struct {
	html.Reader
	state  *parseState
	blocks []*leafBlock
}

// A leafBlock is a paragraph, a heading, a table's cell or a block of HTML.
type leafBlock struct {
	start, end int
	runs       []*inline.Run
	isHTML     bool
	// startsLine says that text at the block's start could start another kind of block.
	startsLine bool
	// afterDefinition says that a quotation at the block's start could become a link's title.
	afterDefinition bool
	// underlined says that a bar in the block, even after a backslash, could make a table of it.
	underlined bool
	shape      []string // see shapeOf
	labels     []linkLabel
}

// A linkLabel turns a link such as [text] or [text][] into [translation][text], so that it still finds its definition.
type linkLabel struct {
	linkStart int
	patch     parse.Edit
}

// Parse reads a Markdown file.
func Parse(src *parse.Source) (*parse.Result, error) {
	data := bodyOf(src.Text)
	root, state := parseTree(data, nil)
	if state.limit != nil {
		return nil, src.Errorf(state.limitOffset, "%w", state.limit)
	}
	leaves := leavesOf(root, nil)
	for _, leaf := range leaves {
		blankPrefixes(data, leaf)
	}
	f := &file{Reader: html.Reader{Src: src, Text: string(data)}, state: state}
	var runs []*inline.Run
	for _, leaf := range leaves {
		block, err := f.readBlock(leaf)
		if err != nil {
			return nil, err
		}
		f.blocks = append(f.blocks, block)
		runs = append(runs, block.runs...)
	}
	state.spans, state.block = nil, nil // only the definitions are still needed
	c := &parse.Result{Write: f.render}
	inline.AddSegments(c, src, append(runs, f.AttributeRuns()...))
	return c, nil
}

var frontMatter = regexp.MustCompile(
	`\A(?:---[ \t]*\r?\n(?:[ \t]*\r?\n)*(?:#|[\w"'-][^\n]*:|\{)(?s:.*?)\n(?:---|\.\.\.)` +
		`|\+\+\+[ \t]*\r?\n(?s:.*?)\n\+\+\+)[ \t]*\r?(?:\n|\z)`)

// bodyOf returns text with the same offsets, but with its front matter blanked and LF for each lone CR.
func bodyOf(text string) []byte {
	data := []byte(text)
	for i, c := range data {
		if c == '\r' && !strings.HasPrefix(text[i+1:], "\n") {
			data[i] = '\n'
		}
	}
	for i := range frontMatter.Find(data) {
		data[i] = '\n'
	}
	return data
}

// leavesOf appends the blocks under node that hold text or HTML.
func leavesOf(node ast.Node, leaves []ast.Node) []ast.Node {
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		switch {
		case child.Kind() == ast.KindHTMLBlock, child.HasChildren() && child.FirstChild().Type() == ast.TypeInline:
			leaves = append(leaves, child)
		default:
			leaves = leavesOf(child, leaves)
		}
	}
	return leaves
}

// leafLines returns the start and end of each line of a leaf, after the prefixes of the blocks around it.
func leafLines(leaf ast.Node) [][2]int {
	var lines [][2]int
	for i := range leaf.Lines().Len() {
		line := leaf.Lines().At(i)
		lines = append(lines, [2]int{line.Start, line.Stop})
	}
	if block, ok := leaf.(*ast.HTMLBlock); ok && block.HasClosure() {
		lines = append(lines, [2]int{block.ClosureLine.Start, block.ClosureLine.Stop})
	}
	return lines
}

// blankPrefixes turns the ">" of quotations between a leaf's lines into spaces, so that the leaf is contiguous.
func blankPrefixes(data []byte, leaf ast.Node) {
	lines := leafLines(leaf)
	for i := 1; i < len(lines); i++ {
		for at := lines[i-1][1]; at < lines[i][0]; at++ {
			if data[at] == '>' {
				data[at] = ' '
			}
		}
	}
}

var (
	escapePattern = regexp.MustCompile(`\\[[:punct:]]|&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]*);`)
	// alertPattern starts one of GitHub's alerts, and headingID ends a heading with its anchor.
	alertPattern = regexp.MustCompile(`^\[![A-Za-z]+\]\s*`)
	headingID    = regexp.MustCompile(`\{#[\w:.-]+\}$`)
)

func (f *file) readBlock(leaf ast.Node) (*leafBlock, error) {
	lines := leafLines(leaf)
	block := &leafBlock{start: lines[0][0], end: lines[len(lines)-1][1], isHTML: leaf.Kind() == ast.KindHTMLBlock}
	if block.isHTML {
		// The first tag is what makes the block one of HTML.
		err := f.Read(block.start, block.end, true)
		block.runs = f.TakeRuns()
		return block, err
	}
	before := strings.TrimRight(f.Text[:block.start], " \t")
	block.startsLine = !strings.HasSuffix(before, "|") && !strings.HasSuffix(before, "#")
	block.underlined = block.startsLine && leaf.Kind() == ast.KindHeading
	previous := leaf.PreviousSibling()
	block.afterDefinition = previous != nil && previous.Kind() == ast.KindLinkReferenceDefinition

	marks := marksOf(leaf, f.Text, f.state)
	if len(marks) > 0 && marks[0].isCheckBox {
		block.start, block.startsLine = marks[0].end, false
		marks = marks[1:]
	}
	block.shape = shapeOf(marks)
	depth := len(f.Elements)
	err := f.readInlines(block, marks)
	// A tag that a paragraph leaves open, as in "the <script> element", ends with it.
	f.Elements = f.Elements[:min(depth, len(f.Elements))]
	block.runs = f.TakeRuns()
	return block, err
}

func (f *file) readInlines(block *leafBlock, marks []syntaxMark) error {
	at := block.start
	if alert := alertPattern.FindString(f.Text[at:block.end]); len(marks) == 0 || marks[0].start >= at+len(alert) {
		at += len(alert)
	}
	var open []*inline.Node
	for _, mark := range marks {
		f.AddText(at, mark.start, escapePattern)
		at = mark.end
		switch {
		case mark.isHTML:
			if err := f.Read(mark.start, mark.end, false); err != nil {
				return err
			}
		case mark.kind == markup.Standalone:
			f.AddMark(mark.start, mark.end, mark.role)
		case mark.kind == markup.Opening && len(open) == parse.MaxDepth:
			return f.Src.TooDeep(mark.start)
		case mark.kind == markup.Opening:
			open = append(open, f.Open(mark.start, mark.end, mark.role))
		default:
			pair := open[len(open)-1]
			open = open[:len(open)-1]
			f.Close(pair, mark.start, mark.end)
			if mark.needsLabel && pair.Kind != markup.Standalone {
				label := "][" + markup.CollapseSpace(f.Text[pair.InnerStart:mark.start]) + "]"
				block.labels = append(block.labels, linkLabel{pair.Start, parse.Replace(mark.start, mark.end, label)})
			}
		}
	}
	f.AddText(at, block.end-len(headingID.FindString(f.Text[at:block.end])), escapePattern)
	return nil
}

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
				// The parser of bare addresses takes the character before one too.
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

// addDelimiter adds the next delimiter of emphasis or strikethrough.
func (s *scanner) addDelimiter(kind markup.Kind, length int) {
	start := s.at + max(0, strings.IndexAny(s.text[s.at:], "*_~"))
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

// verbatim finds what escapes would spoil: the {{ tags }} of site generators, and the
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
