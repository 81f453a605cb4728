// Package html translates the text and the readable attributes of an HTML page or fragment. It works on the token
// stream, so that every other byte stays, and follows HTML's tree construction only far enough to know which elements
// hold a text.
package html

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"nmtx/internal/format/inline"
	"nmtx/internal/format/markup"
	"nmtx/internal/format/parse"
	"nmtx/internal/format/xmltree"
)

// Parse reads a page or a fragment.
func Parse(src *parse.Source) (*parse.Result, error) {
	r := &Reader{Src: src, Text: src.Text}
	if err := r.Read(0, len(src.Text), false); err != nil {
		return nil, err
	}
	runs := r.TakeRuns()
	c := &parse.Result{SourceLang: r.lang}
	inline.AddSegments(c, src, append(r.AttributeRuns(), runs...))
	c.Write = func(translations []markup.Text) (string, []parse.Omission) {
		patched := inline.Patched{Text: src.Text, Patches: r.AttributePatches(translations)}
		return patched.Write(0, len(src.Text), inline.PlaceEscaped(runs, translations, Escaper.Replace)), nil
	}
	return c, nil
}

var Escaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\u00a0", "&nbsp;")

var charsetPattern = regexp.MustCompile(`(?i)<meta\s[^>]*?charset\s*=\s*["']?\s*([\w:.-]+)`)

// DeclaredEncoding returns the encoding that a page names in its first 1,024 bytes, as browsers understand the name.
func DeclaredEncoding(data []byte) string {
	match := charsetPattern.FindSubmatch(data[:min(len(data), 1024)])
	if match == nil {
		return xmltree.DeclaredEncoding(data)
	}
	_, name := charset.Lookup(string(match[1]))
	if strings.HasPrefix(name, "utf-16") {
		return "" // the name could not have been read if it were true
	}
	return name
}

// A Reader finds the text in a page, or in the pieces of HTML that a Markdown file holds.
type Reader struct {
	inline.Collector
	Src        *parse.Source
	Text       string // the source's text; in Markdown, with the prefixes of lines blanked
	Elements   stack
	attributes []attributeRun
	lang       string // the lang attribute of <html>
}

// Read takes in Text[start:end]. With pinFirst, the first tag is kept out of any segment, so it cannot move.
func (r *Reader) Read(start, end int, pinFirst bool) error {
	tokenizer := html.NewTokenizer(strings.NewReader(r.Text[start:end]))
	for {
		tokenizer.AllowCDATA(r.Elements.top().foreign)
		kind := tokenizer.Next()
		stop := start + len(tokenizer.Raw())
		switch kind {
		case html.ErrorToken:
			return nil // the text's end: a reader of a string has no other error
		case html.TextToken:
			r.AddText(start, stop, entity)
		case html.CommentToken:
			r.addComment(start, stop)
		case html.DoctypeToken:
			r.Cut()
		case html.EndTagToken:
			name, _ := tokenizer.TagName()
			r.endTag(string(name), start, stop)
		default:
			name, _ := tokenizer.TagName()
			if r.Elements.top().foreign || string(name) == "noscript" {
				tokenizer.NextIsNotRawText()
			}
			r.startTag(string(name), start, stop, kind == html.SelfClosingTagToken)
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

// addComment adds a comment. Those of a preprocessor, such as <?php if ?> and <!--[if IE]>, keep their order.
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
	if name == "html" {
		r.lang, _ = attributeValue(attributes, "lang")
	}
	if !element.noTranslate && !element.foreign && !parent.literal {
		r.addAttributes(name, attributes)
	}
	empty := voidElements[name] || selfClosing && element.foreign
	switch {
	case closedOthers || blocks[name] && !parent.foreign:
		r.Cut()
	case name == "br":
		r.AddMark(start, end, inline.Break)
	case empty:
		r.AddMark(start, end, inline.Silent)
	case name == "a":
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
	addEscaped(&r.Collector, r.Text, start, end, escapes)
}

var entity = regexp.MustCompile(`&(?:#[0-9]+|#[xX][0-9a-fA-F]+|[a-zA-Z][a-zA-Z0-9]*);?`)

// addEscaped adds text[start:end]. The translator sees the letters, punctuation and spaces that
// escapes stand for. Other entities, such as &copy; and &lt;, are marks.
func addEscaped(c *inline.Collector, text string, start, end int, escapes *regexp.Regexp) {
	isSymbol := func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.Nd, unicode.P, unicode.Zs) }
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
