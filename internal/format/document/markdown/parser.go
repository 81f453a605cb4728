package markdown

import (
	"bytes"
	"fmt"
	"regexp"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/parse"
)

const (
	// maxInlines is the most delimiters, brackets and tags in one paragraph.
	// Matching them takes time that grows with the square of their number.
	maxInlines = 5000
	// maxDefinitionLines is the longest list of link reference definitions with no blank line, for the same reason.
	maxDefinitionLines = 5000
	// maxCellsPerByte limits the empty cells that are added to the short rows of a wide table.
	maxCellsPerByte = 4
)

// A parseState is the context of one parse.
type parseState struct {
	parser.Context
	definitions parser.Context      // it has the link reference definitions
	spans       map[ast.Node][2]int // the bytes that made each inline node; for a link, from its "]" on

	block   ast.Node // the one whose inlines are being parsed
	inlines int      // how many it has so far

	limit       error // the first limit passed
	limitOffset int
}

// parseTree parses data. A block alone takes its definitions from the whole file, which is otherwise nil.
func parseTree(data []byte, whole *parseState) (ast.Node, *parseState) {
	state := &parseState{Context: parser.NewContext(), spans: map[ast.Node][2]int{}}
	state.definitions = state.Context
	if whole != nil {
		state.definitions = whole.definitions
	}
	return sharedParser().Parse(text.NewReader(data), parser.WithContext(state)), state
}

func (s *parseState) Reference(label string) (parser.Reference, bool) {
	return s.definitions.Reference(label)
}

func (s *parseState) refuse(offset int, format string, args ...any) {
	if s.limit == nil {
		s.limit, s.limitOffset = fmt.Errorf(format, args...), offset
	}
}

// sharedParser reads CommonMark with GitHub's extensions. Lower priorities are tried first.
var sharedParser = sync.OnceValue(func() parser.Parser {
	blocks := append(parser.DefaultBlockParsers(),
		util.Prioritized(footnoteInPlace{extension.NewFootnoteBlockParser()}, 999))
	for i := range blocks {
		block := blocks[i].Value.(parser.BlockParser)
		if block == parser.NewListParser() {
			block = tabbedListParser{block}
		}
		blocks[i].Value = depthLimiter{block}
	}
	inlines := append(parser.DefaultInlineParsers(),
		util.Prioritized(extension.NewTaskCheckBoxParser(), 0),
		util.Prioritized(footnoteMarkParser{}, 101),
		util.Prioritized(strikethroughParser{extension.NewStrikethroughParser()}, 500),
		util.Prioritized(extension.NewLinkifyParser(), 999))
	for i := range inlines {
		inlines[i].Value = spanRecorder{inlines[i].Value.(parser.InlineParser)}
	}
	paragraphs := append(parser.DefaultParagraphTransformers(),
		util.Prioritized(definitionLimiter{}, 0),
		util.Prioritized(tableLimiter{extension.NewTableParagraphTransformer()}, 200))
	return parser.NewParser(parser.WithBlockParsers(blocks...), parser.WithInlineParsers(inlines...),
		parser.WithParagraphTransformers(paragraphs...))
})

// A spanRecorder notes the bytes that an inline parser takes.
type spanRecorder struct{ parser.InlineParser }

func (r spanRecorder) Parse(block ast.Node, reader text.Reader, pc parser.Context) ast.Node {
	state := pc.(*parseState)
	if state.block != block {
		state.block, state.inlines = block, 0
	}
	_, before := reader.Position()
	if state.inlines > maxInlines {
		state.refuse(before.Start, "a paragraph may have %d links, tags and delimiters at most; split it",
			maxInlines)
		return nil
	}
	first := reader.Peek()
	node := r.InlineParser.Parse(block, reader, pc)
	if node != nil {
		_, after := reader.Position()
		state.spans[node] = [2]int{before.Start, after.Start}
	}
	// A "<" that starts no tag costs a search too. It is counted once, by the parser of tags.
	if node != nil || first == '<' && r.InlineParser == parser.NewRawHTMLParser() {
		state.inlines++
	}
	return node
}

func (r spanRecorder) CloseBlock(block ast.Node, reader text.Reader, pc parser.Context) {
	if closer, ok := r.InlineParser.(parser.CloseBlocker); ok {
		closer.CloseBlock(block, reader, pc)
	}
}

// A depthLimiter opens no block deeper than MaxDepth.
type depthLimiter struct{ parser.BlockParser }

func (l depthLimiter) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if len(pc.OpenedBlocks()) > parse.MaxDepth {
		_, at := reader.Position()
		pc.(*parseState).refuse(at.Start, "nested more than %d levels deep; flatten the file", parse.MaxDepth)
		return nil, parser.NoChildren
	}
	return l.BlockParser.Open(parent, reader, pc)
}

// A tabbedListParser also finds an item whose marker follows a tab of under four columns, as CommonMark does.
// goldmark allows only spaces there, and would take such a list for a paragraph.
type tabbedListParser struct{ parser.BlockParser }

var tabbedItem = regexp.MustCompile(`^ *\t[ \t]*(?:[-+*]|\d{1,9}[.)])\s`)

func expandTabBeforeItem(reader text.Reader) {
	const codeIndent = 4
	line, _ := reader.PeekLine()
	width, length := util.IndentWidth(line, reader.LineOffset())
	if width < codeIndent && tabbedItem.Match(line) {
		reader.AdvanceAndSetPadding(length, width)
	}
}

func (p tabbedListParser) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	expandTabBeforeItem(reader)
	return p.BlockParser.Open(parent, reader, pc)
}

func (p tabbedListParser) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	expandTabBeforeItem(reader)
	return p.BlockParser.Continue(node, reader, pc)
}

// A definitionLimiter refuses, and removes, a paragraph with too many definitions.
type definitionLimiter struct{}

func (definitionLimiter) Transform(paragraph *ast.Paragraph, reader text.Reader, pc parser.Context) {
	lines := paragraph.Lines()
	if lines.Len() <= maxDefinitionLines {
		return
	}
	first := lines.At(0)
	if bytes.HasPrefix(bytes.TrimSpace(first.Value(reader.Source())), []byte("[")) {
		pc.(*parseState).refuse(first.Start, "a list of link definitions may have %d lines at most; add blank lines",
			maxDefinitionLines)
		paragraph.Parent().RemoveChild(paragraph.Parent(), paragraph)
	}
}

// A tableLimiter refuses a table with far more cells than bytes.
type tableLimiter struct{ parser.ParagraphTransformer }

func (l tableLimiter) Transform(paragraph *ast.Paragraph, reader text.Reader, pc parser.Context) {
	lines := paragraph.Lines()
	size, columns := 0, 0
	for i := range lines.Len() {
		segment := lines.At(i)
		line := segment.Value(reader.Source())
		size += len(line)
		if len(bytes.Trim(line, markup.ASCIISpace+"|:-")) == 0 {
			columns = max(columns, bytes.Count(line, []byte("|")))
		}
	}
	if columns*lines.Len() > maxCellsPerByte*size {
		pc.(*parseState).refuse(lines.At(0).Start, "the table's rows lack most of their cells; write them out")
		return
	}
	l.ParagraphTransformer.Transform(paragraph, reader, pc)
}

// footnoteInPlace leaves a footnote where it is in the tree, instead of moving it to a list.
type footnoteInPlace struct{ parser.BlockParser }

func (footnoteInPlace) Close(ast.Node, text.Reader, parser.Context) {}

// A footnoteMarkParser takes [^label] for a reference to a footnote, whether or not the file defines it.
type footnoteMarkParser struct{}

var footnoteMark = regexp.MustCompile(`^\[\^[^\s\[\]]+\]`)

func (footnoteMarkParser) Trigger() []byte { return []byte{'['} }

func (footnoteMarkParser) Parse(_ ast.Node, reader text.Reader, _ parser.Context) ast.Node {
	line, _ := reader.PeekLine()
	mark := footnoteMark.Find(line)
	if mark == nil || bytes.HasPrefix(line[len(mark):], []byte("(")) {
		return nil
	}
	reader.Advance(len(mark))
	return ast.NewString(mark)
}

// A strikethroughParser pairs only equal numbers of tildes, as GitHub does.
type strikethroughParser struct{ parser.InlineParser }

func (p strikethroughParser) Parse(block ast.Node, reader text.Reader, pc parser.Context) ast.Node {
	node := p.InlineParser.Parse(block, reader, pc)
	if delimiter, ok := node.(*parser.Delimiter); ok {
		delimiter.Processor = equalTildes{delimiter.Processor}
	}
	return node
}

type equalTildes struct{ parser.DelimiterProcessor }

func (equalTildes) CanOpenCloser(opener, closer *parser.Delimiter) bool {
	return opener.Char == closer.Char && opener.OriginalLength == closer.OriginalLength
}

// OnMatch makes an emphasis, whose level is the length of its delimiters.
func (equalTildes) OnMatch(length int) ast.Node { return ast.NewEmphasis(length) }
