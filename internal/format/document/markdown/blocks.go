package markdown

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"nmtx/internal/format/template"
)

// codeIndent is the indentation that makes code in CommonMark, and the body of a block in MkDocs.
const codeIndent = 4

var kindExtension = ast.NewNodeKind("Extension")

// An extensionBlock starts with a line of syntax that CommonMark lacks. Its children are its title and its body.
type extensionBlock struct {
	ast.BaseBlock
	// minIndent is the least indentation of the lines of its body, or 0 if it has no body.
	minIndent int
}

func (b *extensionBlock) Kind() ast.NodeKind { return kindExtension }

func (b *extensionBlock) Dump(source []byte, level int) { ast.DumpHelper(b, source, level, nil, nil) }

// syntaxLines lists the lines that keep their place and their keywords. A capture is a title to translate.
var syntaxLines = []struct {
	pattern   *regexp.Regexp
	minIndent int
}{
	// The admonitions and tabs of MkDocs.
	{wholeLine(`(?:!!!|\?\?\?\+?) *(?:[\w-]+(?: +[\w-]+)*)?(?: *"(.*)")?|===[!+]{0,2} +"(.*)"`), codeIndent},
	// The containers of Docusaurus, VuePress, Pandoc and MyST, and the blocks of PyMdown.
	{wholeLine(`:{3,} *(?:[\w-]+\[(.*)\]%*|(?:[\w.-]+|\{[\w-]+\}) +([^\s%].*?)|.*)`), 0},
	{wholeLine(`/{3,} *(?:(?:html) *\|.*|[\w-]+(?: *\| *(.*?))?)?`), 0},
	// The alerts of GitHub and the callouts of Obsidian.
	{wholeLine(`\[![\w-]+\][+-]?(?: +(.*?))?`), 0},
	// A table of contents, an included file, and the definition of an abbreviation.
	{wholeLine(`\[TOC\]|-+8<-+.*|\{!.*!\}|\*\[[^\]]+\]: *(.*?)`), 0},
}

func wholeLine(pattern string) *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)\s*$`) }

var (
	// elementLine matches tags of HTML or JSX that have their lines to themselves.
	elementLine = regexp.MustCompile(
		`^(?:</?(?:[A-Za-z][\w.:-]*(?:\s(?:"[^"<]*"|'[^'<]*'|[^<>"'])*)?/?)?>[ \t]*)+\r?(?:\n|$)`)
	// holdsMarkdown matches the attribute by which kramdown and MkDocs read the content of an element as Markdown.
	holdsMarkdown = regexp.MustCompile(`\smarkdown(?:=["']?(?:1|block|span)|[\s>])`)
	// rawStart matches the start of the blocks of HTML that MDX also has.
	rawStart = regexp.MustCompile(`^\s*<(?:!|script|style|pre\b)`)
)

// An extensionParser reads the blocks that the dialects add to CommonMark.
type extensionParser struct{}

func (extensionParser) Trigger() []byte { return []byte("x%!?=:/[-{*<") }

func (extensionParser) Open(_ ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	state := pc.(*parseState)
	line, segment := reader.PeekLine()
	rest := bytes.TrimLeft(line, " \t")
	start := segment.Stop - len(rest)
	if state.isTagLine(reader.Source(), start, segment.Stop) {
		reader.AdvanceToEOL()
		return &extensionBlock{}, parser.NoChildren
	}
	if pc.BlockIndent() >= codeIndent && !state.mdx {
		return nil, parser.NoChildren
	}
	if rest[0] == '<' && (state.mdx || holdsMarkdown.Match(rest)) {
		tags := elementLine.Find(reader.Source()[start:min(len(reader.Source()), start+template.MaxRuleBytes)])
		if tags == nil {
			return nil, parser.NoChildren
		}
		block := ast.NewHTMLBlock(ast.HTMLBlockType7)
		block.Lines().Append(text.NewSegment(start, start+len(tags)))
		reader.AdvanceToEOL()
		return block, parser.NoChildren
	}
	// The meaning of a term in a list of definitions.
	meaning := bytes.TrimLeft(rest[1:], " ")
	if rest[0] == ':' && len(meaning) < len(rest)-1 && !util.IsBlank(meaning) {
		reader.Advance(len(line) - len(meaning))
		return &extensionBlock{minIndent: 2}, parser.HasChildren
	}
	for _, syntax := range syntaxLines {
		match := syntax.pattern.FindSubmatchIndex(rest)
		if match == nil {
			continue
		}
		block := &extensionBlock{minIndent: syntax.minIndent}
		for title := range slices.Chunk(match[2:], 2) {
			if title[0] < title[1] {
				child := ast.NewTextBlock()
				child.Lines().Append(text.NewSegment(start+title[0], start+title[1]))
				block.AppendChild(block, child)
			}
		}
		reader.AdvanceToEOL()
		return block, parser.NoChildren
	}
	return nil, parser.NoChildren
}

// isTagLine reports whether source[start:end] holds only tags that are blocks when they have a line to themselves.
func (s *parseState) isTagLine(source []byte, start, end int) bool {
	tags := s.tags.Within(start, end)
	for _, tag := range tags {
		if tag.Kind == template.Word || !util.IsBlank(source[start:tag.Start]) {
			return false
		}
		start = tag.End
	}
	return len(tags) > 0 && start <= end && util.IsBlank(source[start:end])
}

func (extensionParser) Continue(node ast.Node, reader text.Reader, _ parser.Context) parser.State {
	line, segment := reader.PeekLine()
	block, isExtension := node.(*extensionBlock)
	indent, _ := util.IndentWidth(line, reader.LineOffset())
	switch {
	case !isExtension && segment.Stop <= node.Lines().At(0).Stop: // a tag of several lines goes on
		reader.AdvanceToEOL()
		return parser.Continue | parser.NoChildren
	case !isExtension || block.minIndent == 0:
		return parser.Close
	case util.IsBlank(line):
		reader.AdvanceToEOL()
	case indent < block.minIndent:
		return parser.Close
	default:
		reader.AdvanceAndSetPadding(util.IndentPosition(line, reader.LineOffset(), min(indent, codeIndent)))
	}
	return parser.Continue | parser.HasChildren
}

func (extensionParser) Close(ast.Node, text.Reader, parser.Context) {}

func (extensionParser) CanInterruptParagraph() bool { return true }

func (extensionParser) CanAcceptIndentedLine() bool { return true }

// An indentParser reads indented lines in MDX as a body of Markdown, since indentation makes no code there.
type indentParser struct{ extensionParser }

func (indentParser) Trigger() []byte { return nil }

func (indentParser) CanInterruptParagraph() bool { return false }

func (indentParser) Open(_ ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	if !pc.(*parseState).mdx || pc.BlockIndent() < codeIndent || util.IsBlank(line) {
		return nil, parser.NoChildren
	}
	reader.AdvanceAndSetPadding(util.IndentPosition(line, reader.LineOffset(), codeIndent))
	return &extensionBlock{minIndent: codeIndent}, parser.HasChildren
}

// An htmlOutsideMDX lets the content of an element in MDX be Markdown, and not raw HTML.
type htmlOutsideMDX struct{ parser.BlockParser }

func (p htmlOutsideMDX) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if line, _ := reader.PeekLine(); pc.(*parseState).mdx && !rawStart.Match(line) {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, pc)
}
