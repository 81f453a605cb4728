// Package markdown translates CommonMark with the extensions of GitHub, Hugo, Jekyll, MkDocs, Docusaurus and Obsidian,
// and MDX. It reads them all as one language, since a file does not say which program it is for.
//
// Template tags, formulas and their like are masked first (tags.go). Then goldmark parses the rest, and reports the
// offsets of inline syntax (parser.go, blocks.go, marks.go). Each translation is escaped for its place and parsed
// again, to check that the paragraph still has the same elements (write.go).
package markdown

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"nmtx/internal/format/document/html"
	"nmtx/internal/format/frontmatter"
	"nmtx/internal/format/inline"
	"nmtx/internal/format/markup"
	"nmtx/internal/format/parse"
	"nmtx/internal/format/template"
)

// A file is a parsed Markdown file.
type file struct {
	html.Reader
	state   *parseState
	blocks  []*leafBlock
	result  parse.Result
	front   frontmatter.Block
	anchors *anchors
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
	// bare holds the characters that the block's text has without a backslash, and escaped holds the characters that
	// it has after a backslash. Both are subsets of mayStayBare.
	bare, escaped string
	// hasRows says that it is a paragraph with rows of a table that goldmark does not know, so each bar ends a run.
	hasRows bool
	// anchor keeps the old address of a heading.
	anchor parse.Edit
}

// A linkLabel turns a link such as [text] or [text][] into [translation][text], so that it still finds its definition.
type linkLabel struct {
	linkStart int
	patch     parse.Edit
}

// Parse reads a Markdown file. One that imports a component is MDX, as it is to Docusaurus.
func Parse(src *parse.Source) (*parse.Result, error) { return parseFile(src, false) }

// ParseMDX reads Markdown with JSX, which has no indented code and no blocks of raw HTML.
func ParseMDX(src *parse.Source) (*parse.Result, error) { return parseFile(src, true) }

func parseFile(src *parse.Source, mdx bool) (*parse.Result, error) {
	// data has the offsets of the source, with LF for each lone CR, and with all that goldmark must not see masked.
	data := []byte(src.Text)
	for i, c := range data {
		if c == '\r' && !strings.HasPrefix(src.Text[i+1:], "\n") {
			data[i] = '\n'
		}
	}
	f := &file{}
	f.Src, f.result.Write = src, f.write
	f.front = frontmatter.Take(src, data, &f.result)
	prose := withoutCode(data)
	f.JSX = mdx || importLine.MatchString(prose)
	f.Tags = findTags(src, prose, f.JSX)
	f.Tags.Mask(data)
	f.state = &parseState{src: src, tags: f.Tags, mdx: f.JSX, assumed: assumedLabels(prose)}
	f.Source, f.anchors = src.Text, newAnchors(src, f.front.Text, prose)
	// goldmark finds all blocks, and then parses the inlines of each in turn. Inline nodes take most of the memory, so
	// each leaf is read and emptied as soon as its inlines are parsed.
	var leaves []ast.Node
	readThrough := func(last ast.Node) error {
		if f.Text == "" && f.state.root != nil {
			leaves = f.leavesOf(f.state.root, nil)
			for _, leaf := range leaves {
				blankPrefixes(data, leaf)
			}
			f.Text = string(data)
		}
		for ; len(leaves) > 0 && (last == nil || startOf(leaves[0]) <= startOf(last)); leaves = leaves[1:] {
			if err := f.readLeaf(leaves[0]); err != nil {
				return err
			}
		}
		return nil
	}
	f.state.parsed = readThrough
	if _, err := f.state.parse(slices.Clone(data)); err != nil {
		return nil, err
	}
	if err := readThrough(nil); err != nil {
		return nil, err
	}
	f.state = f.state.withOnlyDefinitions()
	runs := f.AttributeRuns()
	for _, block := range f.blocks {
		runs = append(runs, block.runs...)
	}
	f.result.Omissions = slices.Concat(f.result.Omissions, f.Tags.Omissions(src), f.Omissions)
	inline.AddSegments(&f.result, src, runs)
	return &f.result, nil
}

// readLeaf adds a leaf's block if it has anything to translate, and frees its inline nodes.
func (f *file) readLeaf(leaf ast.Node) error {
	if leaf.Kind() != ast.KindHTMLBlock && !leaf.HasChildren() {
		return nil
	}
	block, err := f.readBlock(leaf)
	if len(block.runs) > 0 {
		f.blocks = append(f.blocks, block)
	}
	if leaf.HasChildren() {
		leaf.RemoveChildren(leaf)
		f.state.spans = map[ast.Node][2]int{}
	}
	return cmp.Or(err, f.Src.Context.Err())
}

func startOf(leaf ast.Node) int { return leaf.Lines().At(0).Start }

// leavesOf appends the blocks under node that hold text or HTML.
func (f *file) leavesOf(node ast.Node, leaves []ast.Node) []ast.Node {
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		switch {
		case child.Kind() == ast.KindHTMLBlock, !child.IsRaw() && child.Lines().Len() > 0:
			leaves = append(leaves, child)
		case child.Kind() == ast.KindCodeBlock && child.PreviousSibling() != nil &&
			child.PreviousSibling().Kind() == kindExtension:
			if first := child.Lines().At(0); sentenceStart.MatchString(f.Src.Text[first.Start:first.Stop]) {
				f.Omissions = append(f.Omissions, f.Src.Omit(first.Start, "it is indented as code is"))
			}
		default:
			leaves = f.leavesOf(child, leaves)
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
	// hiddenCode matches a fence, or a template tag that backticks hid from findTags.
	hiddenCode    = regexp.MustCompile("\n[ \t]*(?:```|~~~)|\\{[{%]")
	linkTitle     = regexp.MustCompile(`^\]\([^\s<>]+\s+("[^"\\\n]+"|'[^'\\\n]+')\s*\)$`)
	tableRow      = regexp.MustCompile(`(?m)^[ \t]*\|`)
	sentenceStart = regexp.MustCompile(`^\s*\p{Lu}\pL*,?(?: \pL+,?){4}`)
)

func (f *file) readBlock(leaf ast.Node) (*leafBlock, error) {
	lines := leafLines(leaf)
	block := &leafBlock{start: lines[0][0], end: lines[len(lines)-1][1], isHTML: leaf.Kind() == ast.KindHTMLBlock}
	if block.isHTML {
		// The first tag is what makes the block one of HTML.
		err := f.Read(block.start, block.end, true)
		block.runs = f.TakeRuns()
		if len(block.runs) > 0 && hiddenCode.MatchString(f.Text[block.start:block.end]) {
			block.runs = nil
			f.Omissions = append(f.Omissions, f.Src.Omit(block.start, "its HTML holds code in backticks or a fence"))
		}
		return block, err
	}
	before := strings.TrimRight(f.Text[:block.start], " \t")
	block.startsLine = !strings.HasSuffix(before, "|") && !strings.HasSuffix(before, "#")
	if leaf.Kind() == ast.KindTextBlock && leaf.Parent().Kind() == kindExtension {
		block.startsLine = false // it is a title
	}
	isParagraph := leaf.Kind() == ast.KindParagraph || leaf.Kind() == ast.KindTextBlock
	block.hasRows = isParagraph && tableRow.MatchString(f.Text[block.start:block.end])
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
	if heading, ok := leaf.(*ast.Heading); ok {
		f.keepAddress(heading, block)
	}
	return block, err
}

// addText adds the text between two marks of a block.
func (f *file) addText(block *leafBlock, start, end int) {
	for at := start; at < end; at++ {
		c, set := f.Text[at], &block.bare
		if c == '\\' && at+1 < end {
			at++
			c, set = f.Text[at], &block.escaped
		}
		if strings.IndexByte(mayStayBare, c) >= 0 && strings.IndexByte(*set, c) < 0 {
			*set += string(c)
		}
		if c == '|' && set == &block.bare && block.hasRows {
			f.AddText(start, at, escapePattern)
			f.Cut()
			start = at + 1
		}
	}
	f.AddText(start, end, escapePattern)
}

func (f *file) readInlines(block *leafBlock, marks []syntaxMark) error {
	at := block.start
	var open []*inline.Node
	for _, mark := range marks {
		f.addText(block, at, mark.start)
		ownEnd := mark.end
		if next := f.Tags.Within(ownEnd, ownEnd+1); len(next) > 0 && next[0].Kind == template.Suffix && !mark.isHTML {
			mark.end = min(next[0].End, block.end) // in [text](url){ .button }, the attributes belong to the link
		}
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
			if title := linkTitle.FindStringSubmatchIndex(f.Text[mark.start:ownEnd]); title != nil {
				start, end := mark.start+title[2], mark.start+title[3]
				f.AddTitle(start+1, end-1, f.Text[start:start+1])
			}
			if mark.needsLabel && pair.Kind != markup.Standalone {
				text := f.Text
				if len(f.Tags.Within(pair.InnerStart, mark.start)) > 0 {
					text = f.Src.Text
				}
				label := "][" + markup.CollapseSpace(text[pair.InnerStart:mark.start]) + "]"
				block.labels = append(block.labels, linkLabel{pair.Start, parse.Replace(mark.start, ownEnd, label)})
			}
		}
	}
	f.addText(block, at, block.end)
	return nil
}
