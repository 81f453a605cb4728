package markdown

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
	frontMatter = regexp.MustCompile(
		`\A(?:---[ \t]*\r?\n(?:[ \t]*\r?\n)*(?:#|[\w"'-][^\n]*:|\{)(?s:.*?)\n(?:---|\.\.\.)` +
			`|\+\+\+[ \t]*\r?\n(?s:.*?)\n\+\+\+|\{\s*"\w+"\s*:(?s:.*?)\n\})[ \t]*\r?(?:\n|\z)`)
	// Each of these captures the value of a key at the top level. That of YAML takes the indented lines after it.
	yamlField = regexp.MustCompile(`(?m)^` + textKeys + `[ \t]*:(\s*?[ \t]\S.*(?:\n(?:[ \t].*|\r?$))*)`)
	tomlField = regexp.MustCompile(`(?m)^[ \t]*` + textKeys + `[ \t]*=[ \t]*("""(?s:.*?)"""|` + quoted + `|'[^'\n]+')`)
	jsonField = regexp.MustCompile(`(?m)^\{?(?:\t| {0,4})"` + textKeys + `"\s*:\s*(` + quoted + `)`)
)

const quoted = `"(?:[^"\\\n]|\\.)*"`

// A frontField is a value of the front matter to translate.
type frontField struct {
	markup.Span
	source        string
	message       *message.Message
	before, after string // what surrounds the new value: the space after the colon, and a comment
}

// readFrontMatter adds the segments of a file's YAML, TOML or JSON front matter, and blanks that in data.
// It returns the front matter's text.
func (f *file) readFrontMatter(data []byte) string {
	text := string(frontMatter.Find(data))
	for i := range len(text) {
		data[i] = '\n'
	}
	pattern, top := yamlField, text
	if strings.HasPrefix(text, "+") {
		pattern = tomlField
		top, _, _ = strings.Cut(text, "\n[")
	} else if strings.HasPrefix(text, "{") {
		pattern = jsonField
	}
	for _, match := range pattern.FindAllStringSubmatchIndex(top, -1) {
		field := frontField{Span: markup.Span{Start: match[2]}}
		raw := strings.TrimRight(text[match[2]:match[3]], markup.ASCIISpace)
		field.End = field.Start + len(raw)
		if pattern == yamlField {
			field.before = " "
		}
		// The quoted strings of TOML and JSON read the same in YAML.
		var parsed map[string]yaml.Node
		err := yaml.Unmarshal([]byte("value: "+raw), &parsed)
		value := parsed["value"]
		if err == nil && value.Tag != "!!str" || message.IsIdentifier(value.Value) {
			continue
		}
		field.source, field.message = value.Value, message.New(value.Value, nil, message.Accelerators{})
		if err != nil || value.Anchor != "" || field.message == nil {
			f.Omissions = append(f.Omissions, f.Src.Omit(field.Start, "nmtx cannot read this front matter"))
			continue
		}
		if value.LineComment != "" {
			field.after = " " + value.LineComment
		}
		field.message.AddTo(&f.result, f.Src.Line(field.Start))
		f.fields = append(f.fields, field)
	}
	return text
}

// quoteEscaper escapes the inside of a string in double quotes, which YAML, TOML and JSON share.
var quoteEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "\t", `\t`)

// frontMatterEdits returns the edits that translate the front matter.
func (f *file) frontMatterEdits(translations []parse.Translation) []parse.Edit {
	var edits []parse.Edit
	for _, field := range f.fields {
		if text, _ := field.message.Translate(translations); text != field.source {
			value := field.before + `"` + quoteEscaper.Replace(text) + `"` + field.after
			edits = append(edits, parse.Replace(field.Start, field.End, value))
		}
	}
	return edits
}
