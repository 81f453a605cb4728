package markdown

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/util"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/parse"
	"nmtx/internal/format/template"
)

var (
	fence = regexp.MustCompile("^(?:[ \t>]|[-+*:] |\\d+[.)] )*(```+|~~~+)(.*)")
	// importLine matches a line that imports a JavaScript module.
	importLine = regexp.MustCompile(`(?m)^(?:import .*|\} *)from +['"][^'"\n]+['"];?[ \t\r]*$`)
	// referenceLink captures the label of [text][label], or of [label][].
	referenceLink = regexp.MustCompile(`\]\[([^\[\]\n]+)\]|\[([^\[\]\n]+)\]\[\]`)
)

// withoutCode returns a page with NUL for the bytes of its fenced code, and a letter for those inside its code spans,
// so that what looks like a tag there is not taken for one.
func withoutCode(data []byte) string {
	page := bytes.Clone(data)
	open := ""            // the fence of the current block of code
	paragraph, at := 0, 0 // the starts of the current paragraph and line
	for line := range bytes.Lines(data) {
		var match [][]byte
		if bytes.Contains(line, []byte("```")) || bytes.Contains(line, []byte("~~~")) {
			match = fence.FindSubmatch(line)
		}
		inCode := open != ""
		switch {
		case match == nil:
		case !inCode && !bytes.Contains(match[2], []byte("`")):
			open, inCode = string(match[1]), true
		case inCode && bytes.HasPrefix(match[1], []byte(open)) && len(bytes.TrimSpace(match[2])) == 0:
			open = ""
		}
		if inCode {
			clear(page[at : at+len(bytes.TrimSuffix(line, []byte("\n")))])
		}
		at += len(line)
		if inCode || len(bytes.Trim(line, markup.ASCIISpace+">")) == 0 || at == len(data) {
			blankCodeSpans(page[paragraph:at])
			paragraph = at
		}
	}
	return string(page)
}

var backticks = regexp.MustCompile("\\\\`|`+")

// blankCodeSpans overwrites the content of the code spans in a paragraph.
func blankCodeSpans(paragraph []byte) {
	if bytes.IndexByte(paragraph, '`') < 0 {
		return
	}
	runs := backticks.FindAllIndex(paragraph, 2*maxInlines)
	for i := 0; i < len(runs); i++ {
		opening := paragraph[runs[i][0]:runs[i][1]]
		closes := func(run []int) bool {
			return bytes.Equal(bytes.TrimPrefix(paragraph[run[0]:run[1]], []byte(`\`)), opening)
		}
		if skip := slices.IndexFunc(runs[i+1:], closes); skip >= 0 {
			content := paragraph[runs[i][1] : runs[i+1+skip][1]-len(opening)]
			copy(content, bytes.Repeat([]byte("x"), len(content)))
			i += 1 + skip
		}
	}
}

// assumedLabels returns the labels of the reference links in a page. A plugin or an included file may define a label
// that the page does not, so every such label counts as defined.
func assumedLabels(page string) map[string]bool {
	labels := map[string]bool{}
	for rest := page; strings.Contains(rest, "]["); {
		match := referenceLink.FindStringSubmatchIndex(rest)
		if match == nil {
			break
		}
		labels[util.ToLinkReference([]byte(rest[max(match[2], match[4]):max(match[3], match[5])]))] = true
		rest = rest[match[1]:]
	}
	return labels
}

// attributeList is the pattern of kramdown's {: .class }, and of the {#id} and { key=value } of other dialects.
const attributeList = `\{(?::[^{}\n]*|[ ]*(?:[#.][\pL\d_][^\s{}]*|[\w-]+=[^\s{}]+|data-[\w-]+)(?: [^{}\n]*)?)\}`

// extensions finds the inline syntax of site generators and Obsidian that has no text to translate.
var extensions = []template.Rule{
	{First: "{", Kind: template.Suffix, Length: attributesLength},
	{First: ":", Kind: template.Word, Length: template.Matching(`:[\w+-]+:` + attributeList)},
	{First: "^", Kind: template.Suffix, Length: after(wordBreaks, template.Matching(`\^[A-Za-z\d-]+[ \t\r]*(?m:$)`))},
	{First: "[", Kind: template.Suffix, Length: after("]", template.Matching(`\[\^[^\s\[\]]+\]`))},
	{First: "#", Kind: template.Word, Length: after(wordBreaks, template.Matching(`#\d+\b`))}, // an issue
	{First: "+", Kind: template.Word, Length: after(wordBreaks, template.Matching(`\+\+[\w"-]+(?:\+[\w"-]+)*\+\+`))},
	{First: "%", Kind: template.Display, Length: after(wordBreaks, template.Matching(`%%(?:[^%\x00]|%[^%])+%%`))},
	{First: "![", Kind: template.Display, Length: unlessBefore(`^[(\[]`, template.Matching(`!?\[\[[^\[\]\n]+\]\]`))},
	{First: "$", Kind: template.Word, Length: unlessBefore(`^[\w$]`, template.Formula(inlineMath))},
	{First: "ie", Kind: template.Logic, Length: moduleLength},
}

// inlineMath follows Pandoc: no space may come after the first dollar sign, or before the last.
const inlineMath = `\$(?:[^\s$\\\x00]|\\.)(?:(?:[^$\\\n\x00]|\\.|\n[^\s$\x00])*(?:[^\s$\\\x00]|\\.))?\$`

type lengthFunc = func(text string, at int) int

var attributes = template.Matching(attributeList)

// attributesLength leaves a comment of Jinja, {#so#}, to package template.
func attributesLength(text string, at int) int {
	length := attributes(text, at)
	if strings.HasSuffix(text[at:at+length], "#}") {
		return 0
	}
	return length
}

const wordBreaks = markup.ASCIISpace + "(|"

// after restricts a rule to the places that follow one of the given bytes. A page starts after a line break.
func after(previous string, length lengthFunc) lengthFunc {
	return func(text string, at int) int {
		if !strings.Contains(previous, cmp.Or(text[max(0, at-1):at], "\n")) {
			return 0
		}
		return length(text, at)
	}
}

// unlessBefore restricts a rule to the matches that the pattern does not follow.
func unlessBefore(pattern string, length lengthFunc) lengthFunc {
	next := regexp.MustCompile(pattern)
	return func(text string, at int) int {
		n := length(text, at)
		if n > 0 && next.MatchString(text[at+n:min(len(text), at+n+1)]) {
			return 0
		}
		return n
	}
}

var moduleStart = template.Matching(
	`import (?:.*from +['"]|['"]|(?:\w+, *)?\{)|export (?:const|let|default|function|\{)`)

// moduleLength measures an import or export of JavaScript, which runs to a blank line that is outside all brackets.
func moduleLength(text string, at int) int {
	if at > 0 && text[at-1] != '\n' || moduleStart(text, at) == 0 {
		return 0
	}
	end, depth := at, 0
	for line := range strings.Lines(text[at:]) {
		if strings.TrimSpace(line) == "" && depth <= 0 || line[0] == 0 {
			break
		}
		depth += strings.Count(line, "{") + strings.Count(line, "(")
		depth -= strings.Count(line, "}") + strings.Count(line, ")")
		end += len(line)
	}
	return len(strings.TrimRight(text[at:end], markup.ASCIISpace))
}

// expressionLength measures an expression of MDX, which runs to its matching brace.
func expressionLength(text string, at int) int {
	const maxDepth = 50
	if at > 0 && text[at-1] == '\\' {
		return 0
	}
	depth := 0
	for i := at; i < min(len(text), at+template.MaxRuleBytes) && depth < maxDepth; i++ {
		switch text[i] {
		case '{':
			depth++
		case '}':
			depth--
		}
		if depth == 0 {
			return i + 1 - at
		}
	}
	return 0
}

var (
	definition = regexp.MustCompile(`\[([^\[\]\n]+)\]:`)
	bracketed  = after(wordBreaks, unlessBefore(`^[(\[:]`, template.Matching(`\[\pL+(?: \pL+)+\]`)))
)

// undefinedLinks finds words in brackets that the page does not define as a link. A site may join the page to another
// page that defines them, and the link would break if its words were translated.
func undefinedLinks(page string) template.Rule {
	defined := map[string]bool{}
	for _, match := range definition.FindAllStringSubmatch(page, -1) {
		defined[util.ToLinkReference([]byte(match[1]))] = true
	}
	length := func(text string, at int) int {
		n := bracketed(text, at)
		if n == 0 || defined[util.ToLinkReference([]byte(text[at+1:at+n-1]))] {
			return 0
		}
		return n
	}
	const doubt = "the words in brackets may be a link that another file defines"
	return template.Rule{First: "[", Length: length, Doubt: doubt}
}

// findTags returns what must be masked in a page whose code is blanked.
func findTags(src *parse.Source, page string, mdx bool) template.Tags {
	rules := extensions
	if mdx {
		rules = append(slices.Clip(rules), template.Rule{First: "{", Kind: template.Display, Length: expressionLength})
	}
	if src.Options.Generator != "" {
		rules = append(slices.Clip(rules), undefinedLinks(page))
	}
	return template.Find(src, page, rules)
}
