// Package frontmatter translates the title, description and like of the YAML, TOML or JSON that starts a page of
// Markdown or HTML for a site generator. All other keys stay.
package frontmatter

import (
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/message"
	"nmtx/internal/format/parse"
)

// textKeys is the pattern of the keys of front matter whose values people read.
const textKeys = `(?i:title|subtitle|link_?title|description|summary|excerpt|lead|tagline|caption|sidebar_label|` +
	`pagination_label)`

var (
	blockPattern = regexp.MustCompile(
		`\A\s*(?:---[ \t]*\r?\n(?:\s*(?:#|[\w"'-][^\n]*:|\{)(?s:.*?)\n)??(?:---|\.\.\.)` +
			`|\+\+\+[ \t]*\r?\n(?s:.*?)\n\+\+\+|\{\s*"\w+"\s*:(?s:.*?)\n\})[ \t]*\r?(?:\n|\z)`)
	// Each of these patterns captures the value of a top-level key. A value in YAML includes the indented lines after
	// it.
	yamlField = regexp.MustCompile(`(?m)^` + textKeys + `[ \t]*:(\s*?[ \t]\S.*(?:\n(?:[ \t].*|\r?$))*)`)
	tomlField = regexp.MustCompile(`(?m)^[ \t]*` + textKeys + `[ \t]*=[ \t]*("""(?s:.*?)"""|` + quoted + `|'[^'\n]+')`)
	jsonField = regexp.MustCompile(`(?m)^\{?(?:\t| {0,4})"` + textKeys + `"\s*:\s*(` + quoted + `)`)
)

const quoted = `"(?:[^"\\\n]|\\.)*"`

// A field is a value of the front matter to translate.
type field struct {
	markup.Span
	source        string
	message       *message.Message
	before, after string // what surrounds the new value: the space after the colon, and a comment
}

// A Block is the front matter of a page.
type Block struct {
	Text   string // empty if the page has none
	fields []field
}

// Take adds the segments of a page's front matter to result, and blanks it in data, which is a copy of the page.
func Take(src *parse.Source, data []byte, result *parse.Result) Block {
	text := string(blockPattern.Find(data))
	block := Block{Text: text}
	for i := range len(text) {
		data[i] = '\n'
	}
	pattern, top := yamlField, text
	if start := strings.TrimSpace(text); strings.HasPrefix(start, "+") {
		pattern = tomlField
		top, _, _ = strings.Cut(text, "\n[")
	} else if strings.HasPrefix(start, "{") {
		pattern = jsonField
	}
	for _, match := range pattern.FindAllStringSubmatchIndex(top, -1) {
		f := field{Span: markup.Span{Start: match[2]}}
		raw := strings.TrimRight(text[match[2]:match[3]], markup.ASCIISpace)
		f.End = f.Start + len(raw)
		if pattern == yamlField {
			f.before = " "
		}
		// The quoted strings of TOML and JSON read the same in YAML.
		var parsed map[string]yaml.Node
		err := yaml.Unmarshal([]byte("value: "+raw), &parsed)
		value := parsed["value"]
		if err == nil && value.Tag != "!!str" || message.IsIdentifier(value.Value) {
			continue
		}
		f.source, f.message = value.Value, message.New(value.Value, nil, message.Accelerators{})
		if err != nil || value.Anchor != "" || f.message == nil {
			result.Omissions = append(result.Omissions, src.Omit(f.Start, "nmtx cannot read this front matter"))
			continue
		}
		if value.LineComment != "" {
			f.after = " " + value.LineComment
		}
		f.message.AddTo(result, src.Line(f.Start))
		block.fields = append(block.fields, f)
	}
	return block
}

// quoteEscaper escapes the inside of a string in double quotes, which YAML, TOML and JSON share.
var quoteEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "\t", `\t`)

// Edits returns the edits that translate the front matter.
func (b Block) Edits(translations []parse.Translation) []parse.Edit {
	var edits []parse.Edit
	for _, f := range b.fields {
		if text, _ := f.message.Translate(translations); text != f.source {
			value := f.before + `"` + quoteEscaper.Replace(text) + `"` + f.after
			edits = append(edits, parse.Replace(f.Start, f.End, value))
		}
	}
	return edits
}
