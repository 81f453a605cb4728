package markdown

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/parse"
	"nmtx/internal/format/template"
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

// About how much memory a block, a cell, a line of text and an inline element take, with their segments.
const (
	blockBytes  = 800
	cellBytes   = 1000
	lineBytes   = 260
	inlineBytes = 200
)

// A parseState is the context of one parse.
type parseState struct {
	parser.Context
	src  *parse.Source
	tags template.Tags
	mdx  bool
	// definitions holds the link reference definitions, which a block that is parsed again takes from its file.
	definitions parser.Context
	assumed     map[string]bool     // the labels that count as defined
	spans       map[ast.Node][2]int // the bytes that made each inline node; for a link, from its "]" on

	// parsed, if set, is called for each block of text when its inlines have been parsed. By then root has all blocks.
	parsed func(block ast.Node) error
	root   ast.Node

	block   ast.Node // the block whose inlines are being parsed
	inlines int      // the number of inline nodes found in that block so far
}

// A refusal is the panic that ends a parse early, since goldmark has no other way out.
type refusal struct{ err error }

// parse returns the tree of data, or the error of the first limit that it passes.
func (s *parseState) parse(data []byte) (root ast.Node, err error) {
	defer func() {
		cause := recover()
		if r, ok := cause.(refusal); ok {
			err = r.err
		} else if cause != nil {
			panic(cause)
		}
	}()
	s.Context, s.spans = parser.NewContext(), map[ast.Node][2]int{}
	if s.definitions == nil {
		s.definitions = s.Context
	}
	return sharedParser().Parse(text.NewReader(data), parser.WithContext(s)), nil
}

// withOnlyDefinitions returns a state that does not keep the tree alive.
func (s *parseState) withOnlyDefinitions() *parseState {
	definitions := parser.NewContext()
	for _, reference := range s.definitions.References() {
		definitions.AddReference(parser.NewReference(reference.Label(), reference.Destination(), nil))
	}
	return &parseState{definitions: definitions, assumed: s.assumed}
}

func (s *parseState) Reference(label string) (parser.Reference, bool) {
	if reference, defined := s.definitions.Reference(label); defined || !s.assumed[label] {
		return reference, defined
	}
	return parser.NewReference([]byte(label), []byte(label), nil), true
}

func (s *parseState) refuse(offset int, format string, args ...any) {
	panic(refusal{s.src.Errorf(offset, format, args...)})
}

func (s *parseState) charge(offset, bytes int) {
	if err := s.src.Charge(offset, bytes); err != nil {
		panic(refusal{err})
	}
}

// sharedParser reads CommonMark with all the extensions. Lower priorities are tried first.
var sharedParser = sync.OnceValue(func() parser.Parser {
	blocks := append(parser.DefaultBlockParsers(),
		util.Prioritized(extensionParser{}, 0),
		util.Prioritized(indentParser{}, 1),
		util.Prioritized(footnoteInPlace{extension.NewFootnoteBlockParser()}, 999))
	for i := range blocks {
		block := blocks[i].Value.(parser.BlockParser)
		switch block {
		case parser.NewListParser():
			block = tabbedListParser{block}
		case parser.NewHTMLBlockParser():
			block = htmlOutsideMDX{block}
		}
		blocks[i].Value = blockLimiter{block}
	}
	inlines := append(parser.DefaultInlineParsers(),
		util.Prioritized(extension.NewTaskCheckBoxParser(), 0),
		util.Prioritized(footnoteMarkParser{}, 101),
		util.Prioritized(pairedSigns{}, 500),
		util.Prioritized(extension.NewLinkifyParser(), 999),
		util.Prioritized(blockReporter{}, 1000))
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
		state.charge(0, 0) // the context may have ended
	}
	_, before := reader.Position()
	if state.inlines > maxInlines {
		state.refuse(before.Start, "a paragraph may have %d links, tags and delimiters at most; split it",
			maxInlines)
	}
	first := reader.Peek()
	node := r.InlineParser.Parse(block, reader, pc)
	if node != nil {
		_, after := reader.Position()
		state.spans[node] = [2]int{before.Start, after.Start}
		state.charge(before.Start, inlineBytes)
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

// A blockReporter parses nothing. As the last of the inline parsers, it calls parseState.parsed.
type blockReporter struct{ parser.InlineParser }

func (blockReporter) Trigger() []byte { return nil }

func (blockReporter) CloseBlock(block ast.Node, _ text.Reader, pc parser.Context) {
	if state := pc.(*parseState); state.parsed != nil && block.HasChildren() && block.Lines().Len() > 0 {
		if err := state.parsed(block); err != nil {
			panic(refusal{err})
		}
	}
}

// A blockLimiter charges the memory of blocks, and opens none deeper than parse.MaxDepth.
type blockLimiter struct{ parser.BlockParser }

func (l blockLimiter) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	state := pc.(*parseState)
	_, at := reader.Position()
	if len(pc.OpenedBlocks()) > parse.MaxDepth {
		panic(refusal{state.src.TooDeep(at.Start)})
	}
	node, next := l.BlockParser.Open(parent, reader, pc)
	if node != nil {
		state.root = cmp.Or(state.root, parent)
		state.charge(at.Start, blockBytes)
	}
	return node, next
}

func (l blockLimiter) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	const codeLineBytes = 50
	if _, at := reader.Position(); node.IsRaw() {
		pc.(*parseState).charge(at.Start, codeLineBytes)
	} else if ast.IsParagraph(node) {
		pc.(*parseState).charge(at.Start, lineBytes)
	}
	return l.BlockParser.Continue(node, reader, pc)
}

// A tabbedListParser also finds an item whose marker follows a tab of under four columns, as CommonMark does.
// goldmark allows only spaces there, and would take such a list for a paragraph.
type tabbedListParser struct{ parser.BlockParser }

var tabbedItem = regexp.MustCompile(`^ *\t[ \t]*(?:[-+*]|\d{1,9}[.)])\s`)

func expandTabBeforeItem(reader text.Reader) {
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

// A definitionLimiter refuses a paragraph with too many definitions.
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
	}
}

// A tableLimiter refuses a table with far more cells than bytes.
type tableLimiter struct{ parser.ParagraphTransformer }

func (l tableLimiter) Transform(paragraph *ast.Paragraph, reader text.Reader, pc parser.Context) {
	lines := paragraph.Lines()
	if lines.Len() == 0 {
		return
	}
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
	}
	pc.(*parseState).charge(lines.At(0).Start, columns*lines.Len()*cellBytes)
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

// pairedSigns reads ~~strikethrough~~, ==highlighting== and ^^insertion^^ as emphasis. It pairs only equal numbers of
// signs, as GitHub does.
type pairedSigns struct{}

func (pairedSigns) Trigger() []byte { return []byte("~=^") }

func (p pairedSigns) Parse(_ ast.Node, reader text.Reader, pc parser.Context) ast.Node {
	before := reader.PrecendingCharacter()
	line, segment := reader.PeekLine()
	if before == rune(line[0]) {
		return nil
	}
	delimiter := parser.ScanDelimiter(line, before, 1, p)
	if delimiter == nil || delimiter.OriginalLength > 2 || delimiter.OriginalLength == 1 && line[0] != '~' {
		return nil
	}
	delimiter.Segment = segment.WithStop(segment.Start + delimiter.OriginalLength)
	reader.Advance(delimiter.OriginalLength)
	pc.PushDelimiter(delimiter)
	return delimiter
}

func (p pairedSigns) IsDelimiter(b byte) bool { return slices.Contains(p.Trigger(), b) }

func (pairedSigns) CanOpenCloser(opener, closer *parser.Delimiter) bool {
	return opener.Char == closer.Char && opener.OriginalLength == closer.OriginalLength
}

// OnMatch makes an emphasis, whose level is the length of its delimiters.
func (pairedSigns) OnMatch(length int) ast.Node { return ast.NewEmphasis(length) }
