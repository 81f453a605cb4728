package document

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/parse"
)

var markdownSegmentCases = []struct {
	file string
	want []string
}{
	{"---\ntitle: a\n---\n# One {#id}\n\n```\nb\n```\n\n    c\n\n[d]: e 'f'\n", []string{"a", "One"}},
	{"---\nOne\n\n---\n", []string{"One"}},
	{"> - One\r\n>   line.\r\n> - [x] Two\r\n", []string{"One line.", "Two"}},
	{"A ***b** c* ~~d~~ `e`", []string{"A ‹*›‹**›b‹**› c‹*› ‹~~›d‹~~› ‹`e`›"}},
	{"See [a](b 'c')[^1].\n\n[^1]: Note\n", []string{"See ‹[›a‹](b 'c')›‹[^1]›.", "c", "Note"}},
	{"[![Build](a)](b) [Docs](c)", []string{"Build", "Docs"}},
	{"At www.a.org/b_c, <http://d> or \"http://e:1\".",
		[]string{`At ‹www.a.org/b_c›, ‹<http://d>› or "‹http://e:1›".`}},
	{"| a \\| b | `c` |\n|-|-|\n| 1 | d |\n", []string{"a | b", "d"}},
	{"One  \nTwo\\\nand &eacute; \\*", []string{"One", "Two ‹\\\n›and é *"}},
	{"Press <kbd>Tab</kbd> <b>now</b>", []string{"Press ‹<kbd>Tab</kbd>› ‹<b>›now‹</b>›"}},
	{"> <p>One\n> *two*</p>\n\n<div translate=no>\n\nkept\n\n</div>\n\nThree", []string{"One *two*", "Three"}},
	{"> [!NOTE]\n> Use {{< a_b >}}", []string{"Use ‹{{< a_b >}}›"}},
	{"Fixes #12 (#3)", []string{"Fixes ‹#12› (‹#3›)"}},
	{"The <script> tag\n\nNext", []string{"The", "Next"}},
}

func TestMarkdownSegments(t *testing.T) {
	for _, c := range markdownSegmentCases {
		d := mustParse(t, "a.md", c.file)
		if got := markedSegments(d); !slices.Equal(got, c.want) {
			t.Errorf("%q: got %q, want %q", c.file, got, c.want)
		}
	}
}

func TestMarkdownTranslationsStayText(t *testing.T) {
	for _, c := range []struct{ file, translation, want string }{
		{"a\nb\n", "1. l'eau (C#) & a_b !", "1\\. l'eau (C#) & a_b !\n"},
		{"## a", "1. b #", "## 1. b \\#" + `<a id="a"></a>`},
		{"- a", "- *b* <c> [d] www.e.org", `- \- \*b\* &lt;c> \[d\] www\.e.org`},
		{"|a|\n|-|", `b|c\`, "|b\\|c&#92;|\n|-|"},
		{"a *b* c", "x① y ②z", "x *y* z"},
		{"a _b_ c", "日①本②語", "&#26085;_本_&#35486;"},
		{"a **b** c", "x ①« y »②z", "x **« y »**&#122;"},
		{"a *b* c", "x ①② z", "x *&#8203;* z"},
		{"`a` b `c`", "①② x", "&#8203; `a` `c` x"},
		{"a [b] c\n\n[b]: u", "x!①y②(z)", "x\\![y][b]\\(z)\n\n[b]: u"},
		{"a [b] c\n\n[b]: u", "x ①b②", "x [b]\n\n[b]: u"},
		{"a [b][^1] c\n\n[b]: u", "①y② x", "[y][b][^1] x\n\n[b]: u"},
		{"a [b](u) c", "x ①y②: z", "x [y](u): z"},
		{"- a #12", "① x", "- &#8203;#12 x"},
		{"[b][]\n\n[b]: u", "y", "[y][b]\n\n[b]: u"},
		{"[b]: u\na", `"x"`, "[b]: u\n&#34;x\""},
		{"> a  \n> b", "x① # y", "> x  \n> \\# y"},
		{"a http://b.org c", "x①y", "x http://b.org y"},
		{"- a\n\n  \t- b\n  \t- c\n", "x", "- x\n\n  \t- x\n  \t- x\n"},
		{"> \t1. b\n> \t2. c\n", "x", "> \t1. x\n> \t2. x\n"},
		{"a\n---", "b|c", "b&#124;c<a id=\"a\"></a>\n---"},
		{"**`a`<T>**, b", "c", "**`a`<T>**&#8203;c"},
		{"<p>\na\n</p>", "*<b", "<p>\n*&lt;b\n</p>"},
	} {
		if got := renderWith(t, mustParse(t, "a.md", c.file), following(c.translation)); got != c.want {
			t.Errorf("%q: got %q, want %q", c.file, got, c.want)
		}
	}
}

func TestMarkdownKeepsItsTree(t *testing.T) {
	converter := goldmark.New(goldmark.WithExtensions(extension.GFM, extension.Footnote),
		goldmark.WithRendererOptions(goldmarkhtml.WithUnsafe()))
	anchor := regexp.MustCompile(`(?:<p>)?(?:<a id="[^"]*"></a>)+(?:</p>)?`)
	tree := func(file string) string {
		var page strings.Builder
		if err := converter.Convert([]byte(file), &page); err != nil {
			t.Fatal(err)
		}
		return pageTree(t, anchor.ReplaceAllString(page.String(), ""))
	}
	inlines := []string{
		"one ", "two, ", "*a* ", "**b** ", "_c d_ ", "__e *f* g__ ", "***h** i* ", "~~j~~ ", "`k` ", "*`l`* ",
		"[m *n*](u) ", "[ref] ", "[ref][] ", "[o][ref] ", `![p](u "t") `, "[`q`](u) ", "r[^1] ", "<http://a.org> ",
		"http://b.org/c ", "<b>s</b> ", "<kbd>t</kbd> ", "u <!-- c --> ", "&copy; ", `\* `, `<img alt="v"> w `,
	}
	frames := []string{
		"@\n@\n", "# @\n", "@\n===\n", "- @\n  @\n- [ ] @\n", "> @\n> @  \n> x @\\\n> y\n", "1. @\n\n   @\n",
		"| @|@ |\n|-|-|\n@|@\n", "<div>\n@\n</div>\n",
	}
	random := rand.New(rand.NewPCG(2, 0))
	for seed := range uint64(2000) {
		file := frames[random.IntN(len(frames))]
		for strings.Contains(file, "@") {
			file = strings.Replace(file, "@", strings.TrimSpace(randomJoin(random, inlines, 5)), 1)
		}
		file += "\n[ref]: u\n\n[^1]: Note\n"
		d := mustParse(t, "a.md", file)
		translate := reckless(seed)
		got := renderWith(t, d, func(source markup.Text) markup.Text {
			translation := translate(source)
			translation.String += "Ж"
			return translation
		})
		if tree(got) != tree(file) {
			t.Errorf("seed %d: %q became %q", seed, file, got)
		}
		if strings.Count(got, "Ж")+strings.Count(got, "&#1046;") != len(d.Segments) {
			t.Errorf("seed %d: %q was not all translated: %q", seed, file, got)
		}
	}
}

func TestMarkdownLimits(t *testing.T) {
	wantParseError(t, "a.md", "\n"+strings.Repeat(">", 2*parse.MaxDepth)+"a", "a.md:2: nested more than")
	wantParseError(t, "a.md", strings.Repeat("*a ", 400)+strings.Repeat("a* ", 400), "a.md:1: nested")
	wantParseError(t, "a.md", strings.Repeat("[a](", 10_000), "a.md:1: a paragraph may have")
	wantParseError(t, "a.md", strings.Repeat("[a]: b\n", 10_000), "a.md:1: a list of link definitions")
	wide := strings.Repeat("|a", 500) + "\n" + strings.Repeat("|-", 500) + strings.Repeat("\na", 500)
	wantParseError(t, "a.md", wide, "a.md:1: the table's rows")
}

func FuzzMarkdown(f *testing.F) {
	for _, c := range markdownSegmentCases {
		f.Add(c.file)
	}
	for _, file := range siteMarkdown {
		f.Add(file)
	}
	fuzzInPlace(f, "a.md")
}

func FuzzMDX(f *testing.F) {
	f.Add("import A from 'a';\n\n<A b={{c: 1}}\n  d=\"e\">\n    text {f}\n</A>\n")
	fuzzInPlace(f, "a.mdx")
}
