package document

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"nmtx/internal/format/markup"
)

func parseHTML(src *source) (*content, error) {
	r := &htmlReader{src: src, text: src.text}
	if err := r.read(0, len(src.text), false); err != nil {
		return nil, err
	}
	runs := r.takeRuns()
	c := &content{}
	c.addSegments(src, append(r.attributeRuns(), runs...))
	c.render = func(translations []markup.Text) (string, []Omission) {
		patched := patchedText{src.text, r.attributePatches(translations)}
		return patched.write(0, len(src.text), placeEscaped(runs, translations, htmlEscaper.Replace)), nil
	}
	return c, nil
}

var htmlEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\u00a0", "&nbsp;")

var htmlCharset = regexp.MustCompile(`(?i)<meta\s[^>]*?charset\s*=\s*["']?\s*([\w:.-]+)`)

// htmlEncoding returns the encoding that a page names in its first 1,024 bytes, as browsers understand the name.
func htmlEncoding(data []byte) string {
	match := htmlCharset.FindSubmatch(data[:min(len(data), 1024)])
	if match == nil {
		return xmlEncoding(data)
	}
	_, name := charset.Lookup(string(match[1]))
	if strings.HasPrefix(name, "utf-16") {
		return "" // the name could not have been read if it were true
	}
	return name
}

// An htmlReader finds the text in a page, or in the pieces of HTML that a Markdown file holds.
type htmlReader struct {
	inlineCollector
	src        *source
	text       string // src.text, but that Markdown blanks the prefixes of lines
	elements   htmlStack
	attributes []htmlAttributeRun
}

// read takes in text[start:end]. With pinFirst, the first tag stays where it is.
func (r *htmlReader) read(start, end int, pinFirst bool) error {
	tokenizer := html.NewTokenizer(strings.NewReader(r.text[start:end]))
	for {
		tokenizer.AllowCDATA(r.elements.top().foreign)
		kind := tokenizer.Next()
		stop := start + len(tokenizer.Raw())
		switch kind {
		case html.ErrorToken:
			return nil // the text's end: a reader of a string has no other error
		case html.TextToken:
			r.addText(start, stop, htmlEntity)
		case html.CommentToken:
			r.addComment(start, stop)
		case html.DoctypeToken:
			r.cut()
		case html.EndTagToken:
			name, _ := tokenizer.TagName()
			r.endTag(string(name), start, stop)
		default:
			name, _ := tokenizer.TagName()
			if r.elements.top().foreign || string(name) == "noscript" {
				tokenizer.NextIsNotRawText()
			}
			r.startTag(string(name), start, stop, kind == html.SelfClosingTagToken)
			if len(r.elements) > MaxDepth {
				return r.src.tooDeep(start)
			}
		}
		if pinFirst && kind != html.TextToken {
			r.cut()
			pinFirst = false
		}
		start = stop
	}
}

// addComment adds a comment. Those of a preprocessor, such as <?php if ?> and <!--[if IE]>, keep their order.
func (r *htmlReader) addComment(start, end int) {
	comment := r.text[start:end]
	switch {
	case !strings.HasSuffix(comment, ">") || strings.HasPrefix(comment, "<?xml"):
		r.cut()
	case !strings.HasPrefix(comment, "<!--") || strings.HasPrefix(comment, "<!--["):
		r.addMark(start, end, roleUnmovable)
	case strings.HasSuffix(comment, "-->"):
		r.addMark(start, end, roleSilent)
	default:
		r.cut()
	}
}

func (r *htmlReader) startTag(name string, start, end int, selfClosing bool) {
	closedOthers := r.elements.closeImplied(name)
	parent := r.elements.top()
	attributes := scanAttributes(r.text, start, end)
	element := parent.child(name, attributes)
	if !element.noTranslate && !element.foreign && !parent.literal {
		r.addAttributes(name, attributes)
	}
	empty := htmlVoid[name] || selfClosing && element.foreign
	switch {
	case closedOthers || htmlBlocks[name] && !parent.foreign:
		r.cut()
	case name == "br":
		r.addMark(start, end, roleBreak)
	case empty:
		r.addMark(start, end, roleSilent)
	case name == "a":
		element.pair = r.open(start, end, roleLink)
	default:
		element.pair = r.open(start, end, roleWord)
	}
	if !empty {
		r.elements = append(r.elements, element)
	}
}

func (r *htmlReader) endTag(name string, start, end int) {
	var pair *inlineNode
	if top := r.elements.top(); top.name == name {
		pair = top.pair
	}
	r.close(pair, start, end)
	r.elements.closeNamed(name)
}

// addText adds character data, in which escapes finds the entities and their like.
func (r *htmlReader) addText(start, end int, escapes *regexp.Regexp) {
	if top := r.elements.top(); top.noTranslate || top.literal {
		r.addMark(start, end, roleSilent)
		return
	}
	r.addEscaped(r.text, start, end, escapes)
}

var htmlEntity = regexp.MustCompile(`&(?:#[0-9]+|#[xX][0-9a-fA-F]+|[a-zA-Z][a-zA-Z0-9]*);?`)

// addEscaped adds text[start:end]. The translator sees the letters, punctuation and spaces that
// escapes stand for. Other entities, such as &copy; and &lt;, are marks.
func (c *inlineCollector) addEscaped(text string, start, end int, escapes *regexp.Regexp) {
	isSymbol := func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.Nd, unicode.P, unicode.Zs) }
	at := start
	for _, match := range escapes.FindAllStringIndex(text[start:end], -1) {
		from, to := start+match[0], start+match[1]
		c.addWords(text, at, from)
		at = to
		decoded := html.UnescapeString(text[from:to])
		switch {
		case text[from] == '\\':
			c.addPlain(from, to, text[from+1:to])
		case decoded == "\u00ad":
			c.addPlain(from, to, "") // a soft hyphen would cut its word in two
		case strings.ContainsFunc(decoded, isSymbol):
			c.addMark(from, to, roleWord)
		default:
			c.addPlain(from, to, decoded)
		}
	}
	c.addWords(text, at, end)
}

// A tagAttribute is an attribute of an HTML or XML tag.
type tagAttribute struct {
	name, value string // as written, but for the quotes
	start, end  int    // of the value
	quote       string // empty if the value has none
}

var tagAttributePattern = regexp.MustCompile(`([^\s/>][^\s/>=]*)(?:\s*=\s*("[^"]*"|'[^']*'|[^\s>]*))?`)

// scanAttributes returns the attributes of the start tag text[start:end]. Tokenizers do not give their offsets.
func scanAttributes(text string, start, end int) []tagAttribute {
	start += max(0, strings.IndexAny(text[start:end], asciiSpace+"/>"))
	var attributes []tagAttribute
	for _, match := range tagAttributePattern.FindAllStringSubmatchIndex(text[start:end], -1) {
		if match[4] < 0 {
			match[4], match[5] = match[3], match[3]
		}
		a := tagAttribute{name: text[start+match[2] : start+match[3]], start: start + match[4], end: start + match[5]}
		if a.end-a.start >= 2 && (text[a.start] == '"' || text[a.start] == '\'') {
			a.quote = text[a.start : a.start+1]
			a.start++
			a.end--
		}
		a.value = text[a.start:a.end]
		attributes = append(attributes, a)
	}
	return attributes
}

// htmlAttribute returns the value of an attribute in small letters, and whether the tag has it.
func htmlAttribute(attributes []tagAttribute, name string) (string, bool) {
	i := slices.IndexFunc(attributes, func(a tagAttribute) bool { return strings.EqualFold(a.name, name) })
	if i < 0 {
		return "", false
	}
	return strings.ToLower(attributes[i].value), true
}

// An htmlAttributeRun is the value of an attribute, which is a segment of its own. The mark of an
// inline tag shows the translator the source's bytes, and gets the translated value when it is written.
type htmlAttributeRun struct {
	*inlineRun
	quote string
}

var htmlTextAttributes = nameSet("alt title placeholder aria-label")

func (r *htmlReader) addAttributes(element string, attributes []tagAttribute) {
	if element == "link" || element == "style" {
		return // their titles name sets of style sheets
	}
	metaName, _ := htmlAttribute(attributes, "name")
	isDescription := element == "meta" && metaName == "description"
	for _, a := range attributes {
		name := strings.ToLower(a.name)
		if htmlTextAttributes[name] || isDescription && name == "content" {
			var value inlineCollector
			value.addEscaped(r.text, a.start, a.end, htmlEntity)
			for _, run := range value.takeRuns() {
				r.attributes = append(r.attributes, htmlAttributeRun{run, a.quote})
			}
		}
	}
}

func (r *htmlReader) attributeRuns() []*inlineRun {
	var runs []*inlineRun
	for _, a := range r.attributes {
		runs = append(runs, a.inlineRun)
	}
	return runs
}

// In Markdown, a bar would end a table's cell even inside a tag, and goldmark reads no tag that has U+FFFD.
var (
	doubleQuotedEscaper = strings.NewReplacer(`"`, "&quot;", "|", "&#124;", "\ufffd", "&#65533;")
	singleQuotedEscaper = strings.NewReplacer("'", "&#39;", "|", "&#124;", "\ufffd", "&#65533;")
)

// attributePatches returns the edits that translate attributes.
func (r *htmlReader) attributePatches(translations []markup.Text) []edit {
	var patches []edit
	for _, a := range r.attributes {
		if !a.changed(translations) {
			continue
		}
		escaper := doubleQuotedEscaper
		if a.quote == "'" {
			escaper = singleQuotedEscaper
		}
		layout := a.layOut(translations).escape(htmlEscaper.Replace).escape(escaper.Replace)
		value := patchedText{text: r.src.text}.write(a.start, a.end, []placedLayout{{a.inlineRun, layout}})
		if a.quote == "" {
			value = `"` + value + `"`
		}
		patches = append(patches, edit{a.start, a.end, value})
	}
	return patches
}
