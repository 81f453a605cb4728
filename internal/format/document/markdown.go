package document

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	extensionast "github.com/yuin/goldmark/extension/ast"

	"nmtx/internal/format/markup"
)

// A markdownFile is a parsed Markdown file.
type markdownFile struct {
	htmlReader
	state  *markdownState
	blocks []*markdownBlock
}

// A markdownBlock is a paragraph, a heading, a table's cell or a block of HTML.
type markdownBlock struct {
	start, end int
	runs       []*inlineRun
	isHTML     bool
	// startsLine says that text at the block's start could start another kind of block.
	startsLine bool
	// afterDefinition says that a quotation at the block's start could become a link's title.
	afterDefinition bool
	// underlined says that a bar in the block, even after a backslash, could make a table of it.
	underlined bool
	shape      []string // see markdownShape
	labels     []markdownLabel
}

// A markdownLabel is what a link such as [text] or [text][] needs once its text no longer names its definition.
type markdownLabel struct {
	linkStart int
	patch     edit
}

func parseMarkdown(src *source) (*content, error) {
	data := markdownBody(src.text)
	root, state := parseMarkdownTree(data, nil)
	if state.limit != nil {
		return nil, src.errorf(state.limitOffset, "%w", state.limit)
	}
	leaves := markdownLeaves(root, nil)
	for _, leaf := range leaves {
		blankPrefixes(data, leaf)
	}
	f := &markdownFile{htmlReader: htmlReader{src: src, text: string(data)}, state: state}
	var runs []*inlineRun
	for _, leaf := range leaves {
		block, err := f.readBlock(leaf)
		if err != nil {
			return nil, err
		}
		f.blocks = append(f.blocks, block)
		runs = append(runs, block.runs...)
	}
	state.spans, state.block = nil, nil // only the definitions are still needed
	c := &content{render: f.render}
	c.addSegments(src, append(runs, f.attributeRuns()...))
	return c, nil
}

var frontMatter = regexp.MustCompile(
	`\A(?:---[ \t]*\r?\n(?:[ \t]*\r?\n)*(?:#|[\w"'-][^\n]*:|\{)(?s:.*?)\n(?:---|\.\.\.)` +
		`|\+\+\+[ \t]*\r?\n(?s:.*?)\n\+\+\+)[ \t]*\r?(?:\n|\z)`)

// markdownBody returns text with the same offsets, but with its front matter blanked and LF for each lone CR.
func markdownBody(text string) []byte {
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

// markdownLeaves appends the blocks under node that hold text or HTML.
func markdownLeaves(node ast.Node, leaves []ast.Node) []ast.Node {
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		switch {
		case child.Kind() == ast.KindHTMLBlock, child.HasChildren() && child.FirstChild().Type() == ast.TypeInline:
			leaves = append(leaves, child)
		default:
			leaves = markdownLeaves(child, leaves)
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

// blankPrefixes turns the ">" of quotations between a leaf's lines into spaces, so that it is one stretch of text.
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
	markdownEscape = regexp.MustCompile(`\\[[:punct:]]|&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]*);`)
	// markdownAlert starts one of GitHub's alerts, and markdownHeadingID ends a heading with its anchor.
	markdownAlert     = regexp.MustCompile(`^\[![A-Za-z]+\]\s*`)
	markdownHeadingID = regexp.MustCompile(`\{#[\w:.-]+\}$`)
)

func (f *markdownFile) readBlock(leaf ast.Node) (*markdownBlock, error) {
	lines := leafLines(leaf)
	block := &markdownBlock{start: lines[0][0], end: lines[len(lines)-1][1], isHTML: leaf.Kind() == ast.KindHTMLBlock}
	if block.isHTML {
		// The first tag is what makes the block one of HTML.
		err := f.read(block.start, block.end, true)
		block.runs = f.takeRuns()
		return block, err
	}
	before := strings.TrimRight(f.text[:block.start], " \t")
	block.startsLine = !strings.HasSuffix(before, "|") && !strings.HasSuffix(before, "#")
	block.underlined = block.startsLine && leaf.Kind() == ast.KindHeading
	previous := leaf.PreviousSibling()
	block.afterDefinition = previous != nil && previous.Kind() == ast.KindLinkReferenceDefinition

	marks := markdownMarks(leaf, f.text, f.state)
	if len(marks) > 0 && marks[0].isCheckBox {
		block.start, block.startsLine = marks[0].end, false
		marks = marks[1:]
	}
	block.shape = markdownShape(marks)
	depth := len(f.elements)
	err := f.readInlines(block, marks)
	// A tag that a paragraph leaves open, as in "the <script> element", ends with it.
	f.elements = f.elements[:min(depth, len(f.elements))]
	block.runs = f.takeRuns()
	return block, err
}

func (f *markdownFile) readInlines(block *markdownBlock, marks []markdownMark) error {
	at := block.start
	if alert := markdownAlert.FindString(f.text[at:block.end]); len(marks) == 0 || marks[0].start >= at+len(alert) {
		at += len(alert)
	}
	var open []*inlineNode
	for _, mark := range marks {
		f.addText(at, mark.start, markdownEscape)
		at = mark.end
		switch {
		case mark.isHTML:
			if err := f.read(mark.start, mark.end, false); err != nil {
				return err
			}
		case mark.kind == markup.Standalone:
			f.addMark(mark.start, mark.end, mark.role)
		case mark.kind == markup.Opening && len(open) == MaxDepth:
			return f.src.tooDeep(mark.start)
		case mark.kind == markup.Opening:
			open = append(open, f.open(mark.start, mark.end, mark.role))
		default:
			pair := open[len(open)-1]
			open = open[:len(open)-1]
			f.close(pair, mark.start, mark.end)
			if mark.needsLabel && pair.kind != markup.Standalone {
				label := "][" + collapseSpace(f.text[pair.innerStart:mark.start]) + "]"
				block.labels = append(block.labels, markdownLabel{pair.start, edit{mark.start, mark.end, label}})
			}
		}
	}
	f.addText(at, block.end-len(markdownHeadingID.FindString(f.text[at:block.end])), markdownEscape)
	return nil
}

// A markdownMark is a piece of inline syntax. All between the marks of a block is its text.
type markdownMark struct {
	kind       markup.Kind
	role       inlineRole
	start, end int
	identity   string // what must not change; empty if the mark is not Markdown's own

	isHTML, isCheckBox, needsLabel bool
}

// markdownMarks returns the marks of a leaf of text, in order.
func markdownMarks(leaf ast.Node, text string, state *markdownState) []markdownMark {
	lines := leafLines(leaf)
	s := markdownScanner{text: text[:lines[len(lines)-1][1]], spans: state.spans}
	s.at, s.textStart = lines[0][0], lines[0][0]
	s.scanChildren(leaf)
	s.findVerbatim(len(s.text))
	return s.marks
}

// A markdownScanner walks a leaf's inline nodes and its text side by side.
type markdownScanner struct {
	text      string
	spans     map[ast.Node][2]int
	at        int // the end of the last node
	textStart int // the end of the last mark
	marks     []markdownMark
}

func (s *markdownScanner) scanChildren(parent ast.Node) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		span := s.spans[node]
		mark := markdownMark{kind: markup.Standalone, start: span[0], end: min(span[1], len(s.text))}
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
				mark.role = roleAddress
			}
			mark.isCheckBox = node.Kind() == extensionast.KindTaskCheckBox
			mark.identity = collapseSpace(s.text[mark.start:mark.end])
			s.add(mark)
		}
	}
}

func (s *markdownScanner) scanText(node *ast.Text) {
	// What is left of a closing run of delimiters has the right length, but the offset of the run's start.
	s.at = min(max(s.at, node.Segment.Start)+node.Segment.Stop-node.Segment.Start, len(s.text))
	if !node.HardLineBreak() {
		return
	}
	lineLength := strings.IndexByte(s.text[s.at:], '\n')
	start := s.textStart + len(strings.TrimRight(s.text[s.textStart:s.at], " \t"))
	end := len(s.text) - len(strings.TrimLeft(s.text[s.at+lineLength+1:], " \t"))
	s.add(markdownMark{kind: markup.Standalone, role: roleBreak, start: start, end: end, identity: "\n"})
}

// addDelimiter adds the next delimiter of emphasis or strikethrough.
func (s *markdownScanner) addDelimiter(kind markup.Kind, length int) {
	start := s.at + max(0, strings.IndexAny(s.text[s.at:], "*_~"))
	end := min(start+length, len(s.text))
	s.add(markdownMark{kind: kind, role: roleEmphasis, start: start, end: end, identity: s.text[start:end]})
}

func (s *markdownScanner) scanLink(link ast.Node, opening string, destination []byte, reference *ast.ReferenceLink) {
	mark := markdownMark{kind: markup.Opening, role: roleLink, identity: opening + string(destination)}
	mark.start, mark.end = link.Pos(), link.Pos()+len(opening)
	s.add(mark)
	s.scanChildren(link)
	mark.kind = markup.Closing
	mark.start, mark.end = s.spans[link][0], min(s.spans[link][1], len(s.text))
	mark.needsLabel = reference != nil && reference.Type != ast.ReferenceLinkFull
	s.add(mark)
}

func (s *markdownScanner) add(mark markdownMark) {
	mark.start = max(mark.start, s.textStart)
	mark.end = max(mark.end, mark.start)
	s.findVerbatim(mark.start)
	s.marks = append(s.marks, mark)
	s.at, s.textStart = mark.end, mark.end
}

// markdownVerbatim finds what escapes would spoil: the {{ tags }} of site generators, and the
// addresses that goldmark takes for text although other readers make links of them.
var markdownVerbatim = regexp.MustCompile(`\{\{[^{}]*\}\}|\{%[^{}]*%\}` +
	`|\b(?:[a-zA-Z]+://|www\.)(?:[^\s\p{Z}<>()\[\]"\\]|\([^\s()]*\))+|\b\w[\w.+-]*@[\w-]+(?:\.[\w-]+)+`)

// findVerbatim adds the matches of markdownVerbatim between the last mark and end.
func (s *markdownScanner) findVerbatim(end int) {
	text := s.text[s.textStart:end]
	for _, match := range markdownVerbatim.FindAllStringIndex(text, -1) {
		mark := markdownMark{kind: markup.Standalone, start: s.textStart + match[0], end: s.textStart + match[1]}
		if text[match[0]] != '{' {
			mark.role = roleAddress
			mark.identity = strings.TrimRight(text[match[0]:match[1]], "?!.,:;*_~'")
			mark.end = mark.start + len(mark.identity)
		}
		s.marks = append(s.marks, mark)
	}
}

// markdownShape describes a block's inline elements and what holds each, whatever their order.
func markdownShape(marks []markdownMark) []string {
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
