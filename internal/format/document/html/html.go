// Package html translates the text and the readable attributes of an HTML page or fragment. It works on the token
// stream, so that every other byte stays, and follows HTML's tree construction only far enough to know which elements
// hold a text.
package html

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"nmtx/internal/format/frontmatter"
	"nmtx/internal/format/inline"
	"nmtx/internal/format/parse"
	"nmtx/internal/format/template"
	"nmtx/internal/format/xmltree"
	"nmtx/internal/lines"
)

// Parse reads a page, a fragment or a template.
func Parse(src *parse.Source) (*parse.Result, error) {
	isXML := strings.HasPrefix(src.Text, "<?xml") || strings.HasSuffix(strings.ToLower(src.Name), ".xhtml")
	return parsePage(&Reader{Src: src, isXML: isXML})
}

// ParseChapter reads a page of an e-book, which is XHTML. If it declares no language, its translation does.
func ParseChapter(src *parse.Source) (*parse.Result, error) {
	return parsePage(&Reader{Src: src, isXML: true, isChapter: true})
}

func parsePage(r *Reader) (*parse.Result, error) {
	src := r.Src
	c := &parse.Result{}
	masked := []byte(src.Text)
	front := frontmatter.Take(src, masked, c)
	tags := template.Find(src, string(masked), componentSyntax)
	tags.Mask(masked)
	for _, tag := range tags {
		// In <a {% if x %}title="...">, the attribute's name must come apart from the tag before it.
		if tag.Kind == template.Logic && !strings.HasSuffix(strings.TrimSuffix(src.Text[:tag.Start], "/"), "<") {
			masked[tag.End-1] = ' '
		}
	}
	r.Text, r.Tags, r.Source = string(masked), tags, src.Text
	if err := r.Read(0, len(src.Text), false); err != nil {
		return nil, err
	}
	runs := r.TakeRuns()
	c.SourceLang, c.Omissions = r.lang, slices.Concat(c.Omissions, tags.Omissions(src), r.Omissions)
	inline.AddSegments(c, src, append(r.AttributeRuns(), runs...))
	c.Write = func(translations []parse.Translation) (string, []parse.Omission) {
		if !c.AnyChanged(translations) {
			return src.Text, nil
		}
		patched := inline.NewPatched(src.Text, append(r.AttributePatches(translations), front.Edits(translations)...))
		return patched.Write(0, len(src.Text), inline.PlaceEscaped(runs, translations, r.escape)), nil
	}
	return c, nil
}

// componentSyntax finds the statements of Angular, Blade and Razor, the expressions of JavaScript and JSP, and the
// parts of a query string that a macro prints.
var componentSyntax = []template.Rule{
	{First: "@}", Kind: template.Logic, Length: statementLength},
	{First: "$", Kind: template.Word, Length: template.Matching(`\$\{[^{}\n]*\}`)},
	{First: "?&", Kind: template.Word, Length: template.Matching(`[?&][\w-]+=\{\{[^{}\n]*\}\}`)},
}

var statement = template.Matching(`(?:\}\s*)?@(?:if|else ?if|else|unless|for|foreach|forelse|while|` +
	`switch|case|default|empty|defer|section|extends|include|yield|auth|guest|can|csrf|end[a-z]+)\b` +
	`(?: *\(.*\))?(?: *\{)?|\}[ \t\r]*\n`)

// statementLength measures a statement or a closing brace that starts a line.
func statementLength(text string, at int) int {
	if before := strings.TrimRight(text[:at], " \t"); before != "" && !strings.HasSuffix(before, "\n") {
		return 0
	}
	return statement(text, at)
}

// Escaper escapes text, so that neither a browser nor a template engine finds syntax in it.
var Escaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\u00a0", "&nbsp;",
	"{{", "&#123;&#123;", "{%", "&#123;%", "{#", "&#123;#")

// escape is Escaper for the reader's page. XML knows a no-break space only by its number.
func (r *Reader) escape(text string) string {
	if r.isXML {
		return strings.ReplaceAll(Escaper.Replace(text), "&nbsp;", "&#160;")
	}
	return Escaper.Replace(text)
}

var charsetPattern = regexp.MustCompile(`(?i)<meta\s[^>]*?charset\s*=\s*["']?\s*([\w:.-]+)`)

// DeclaredEncoding returns the encoding that a page names in its first 1,024 bytes, as browsers understand the name.
func DeclaredEncoding(data []byte) string {
	match := charsetPattern.FindSubmatch(data[:min(len(data), 1024)])
	if match == nil {
		return xmltree.DeclaredEncoding(data)
	}
	name := lines.WebEncodingName(string(match[1]))
	if strings.HasPrefix(name, "utf-16") {
		return "" // the name could not have been read if it were true
	}
	return name
}

// A Reader finds the text in a page, or in the pieces of HTML that a Markdown file holds.
type Reader struct {
	inline.Collector
	Src  *parse.Source
	Text string // the source's text with its Tags masked and, in Markdown, the prefixes of lines blanked
	Tags template.Tags
	// JSX says that any element may close itself, and that an element whose name starts with a capital is a component.
	JSX       bool
	Omissions []parse.Omission
	// fixes holds the edits that a translated page needs besides its translations, such as its new language.
	fixes      []parse.Edit
	Elements   stack
	attributes []attributeRun
	lang       string // the lang attribute of <html>
	isXML      bool   // the page is XHTML, in which any element may close itself
	isChapter  bool
}

// tokenBytes is about the memory that a tag or a text takes.
const tokenBytes = 200

// Read takes in Text[start:end]. With pinFirst, the first tag is kept out of any segment, so it cannot move.
func (r *Reader) Read(start, end int, pinFirst bool) error {
	tokenizer := html.NewTokenizer(strings.NewReader(r.Text[start:end]))
	for {
		tokenizer.AllowCDATA(r.Elements.top().foreign || r.isXML)
		kind := tokenizer.Next()
		stop := start + len(tokenizer.Raw())
		if err := r.Src.Charge(start, tokenBytes); err != nil {
			return err
		}
		switch kind {
		case html.ErrorToken:
			return nil // the text's end: a reader of a string has no other error
		case html.TextToken:
			if r.isXML && strings.HasPrefix(r.Text[start:], "<![CDATA[") {
				r.Cut()
			} else {
				r.AddText(start, stop, entity)
			}
		case html.CommentToken:
			r.addComment(start, stop)
		case html.DoctypeToken:
			r.Cut()
		case html.EndTagToken:
			r.endTag(r.tagName(tokenizer), start, stop)
		default:
			name, selfClosing := r.tagName(tokenizer), kind == html.SelfClosingTagToken
			if r.Elements.top().foreign || name == "noscript" || selfClosing && r.isXML {
				tokenizer.NextIsNotRawText()
			}
			r.startTag(name, start, stop, selfClosing)
			if len(r.Elements) > parse.MaxDepth {
				return r.Src.TooDeep(start)
			}
		}
		if pinFirst && kind != html.TextToken {
			r.Cut()
			pinFirst = false
		}
		start = stop
	}
}

// tagName returns the name of the current tag. In XHTML, MathML and SVG may have a prefix, which it leaves out.
func (r *Reader) tagName(tokenizer *html.Tokenizer) string {
	name, _ := tokenizer.TagName()
	if _, local, _ := strings.Cut(string(name), ":"); r.isXML && (local == "math" || local == "svg") {
		return local
	}
	return string(name)
}

// addComment adds a comment. The comments of a preprocessor, such as <?php if ?> and <!--[if IE]>, keep their order.
func (r *Reader) addComment(start, end int) {
	comment := r.Text[start:end]
	switch {
	case !strings.HasSuffix(comment, ">") || strings.HasPrefix(comment, "<?xml"):
		r.Cut()
	case !strings.HasPrefix(comment, "<!--") || strings.HasPrefix(comment, "<!--["):
		r.AddMark(start, end, inline.Unmovable)
	case strings.HasSuffix(comment, "-->"):
		r.AddMark(start, end, inline.Silent)
	default:
		r.Cut()
	}
}

func (r *Reader) startTag(name string, start, end int, selfClosing bool) {
	closedOthers := r.Elements.closeImplied(name)
	parent := r.Elements.top()
	attributes := xmltree.ScanAttributes(r.Text, start, end)
	element := parent.child(name, attributes)
	if !element.noTranslate && !parent.literal {
		element.noTranslate = !r.readLanguage(name, attributes, end)
	}
	if !element.noTranslate && !element.foreign && !parent.literal {
		r.addAttributes(name, attributes)
		element.noTranslate = name == "option" && !r.keepOptionValue(attributes, end)
	}
	empty := voidElements[name] || selfClosing && (element.foreign || r.JSX || r.isXML)
	switch {
	case closedOthers || blocks[name] && !parent.foreign:
		r.Cut()
	case name == "br":
		r.AddMark(start, end, inline.Break)
	case empty:
		r.AddMark(start, end, inline.Silent)
	case isIcon(name, attributes):
		element.literal = true
		element.pair = r.Open(start, end, inline.Silent)
	case name == "a" || name == "label" || r.JSX && unicode.IsUpper(rune(r.Text[start+1])):
		element.pair = r.Open(start, end, inline.Link)
	default:
		element.pair = r.Open(start, end, inline.Word)
	}
	if !empty {
		r.Elements = append(r.Elements, element)
	}
}

func (r *Reader) endTag(name string, start, end int) {
	var pair *inline.Node
	if top := r.Elements.top(); top.name == name {
		pair = top.pair
	}
	r.Close(pair, start, end)
	r.Elements.closeNamed(name)
}

// AddText adds character data, in which escapes finds the entities and their like.
func (r *Reader) AddText(start, end int, escapes *regexp.Regexp) {
	if top := r.Elements.top(); top.noTranslate || top.literal {
		r.AddMark(start, end, inline.Silent)
		return
	}
	r.addTemplated(&r.Collector, start, end, escapes)
}

// addTemplated adds Text[start:end] to c, with a mark for each template tag, or a cut if the tag is logic.
func (r *Reader) addTemplated(c *inline.Collector, start, end int, escapes *regexp.Regexp) {
	for _, tag := range r.Tags.Within(start, end) {
		addEscaped(c, r.Text, start, tag.Start, escapes)
		start = min(tag.End, end)
		switch tag.Kind {
		case template.Logic:
			c.Cut()
		case template.Suffix:
			c.AddMark(tag.Start, start, inline.Silent)
		default:
			c.AddMark(tag.Start, start, inline.Word)
		}
	}
	addEscaped(c, r.Text, start, end, escapes)
}

var entity = regexp.MustCompile(`&(?:#[0-9]+|#[xX][0-9a-fA-F]+|[a-zA-Z][a-zA-Z0-9]*);?`)

// addEscaped adds text[start:end]. The translator sees the letters, punctuation and spaces that
// escapes stand for. Other entities, such as &copy; and &lt;, are marks.
func addEscaped(c *inline.Collector, text string, start, end int, escapes *regexp.Regexp) {
	isSymbol := func(r rune) bool {
		return r == '{' || r == '}' || !unicode.In(r, unicode.L, unicode.M, unicode.Nd, unicode.P, unicode.Zs)
	}
	at := start
	for _, match := range escapes.FindAllStringIndex(text[start:end], -1) {
		from, to := start+match[0], start+match[1]
		c.AddWords(text, at, from)
		at = to
		decoded := html.UnescapeString(text[from:to])
		switch {
		case text[from] == '\\':
			c.AddPlain(from, to, text[from+1:to])
		case decoded == "\u00ad":
			c.AddPlain(from, to, "") // a soft hyphen would cut its word in two
		case strings.ContainsFunc(decoded, isSymbol):
			c.AddMark(from, to, inline.Word)
		default:
			c.AddPlain(from, to, decoded)
		}
	}
	c.AddWords(text, at, end)
}
