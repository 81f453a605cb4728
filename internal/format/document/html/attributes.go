package html

import (
	"slices"
	"strings"

	"nmtx/internal/format/inline"
	"nmtx/internal/format/markup"
	"nmtx/internal/format/parse"
	"nmtx/internal/format/xmltree"
)

// attributeValue returns the value of an attribute in lower case, and whether the tag has it.
func attributeValue(attributes []xmltree.Attribute, name string) (string, bool) {
	i := slices.IndexFunc(attributes, func(a xmltree.Attribute) bool { return strings.EqualFold(a.Name, name) })
	if i < 0 {
		return "", false
	}
	return strings.ToLower(attributes[i].Value), true
}

// An attributeRun is the value of an attribute, which is a segment of its own. The mark of an
// inline tag shows the translator the source's bytes, and gets the translated value when it is written.
type attributeRun struct {
	*inline.Run
	quote string
}

var textAttributes = nameSet("alt title placeholder aria-label")

func (r *Reader) addAttributes(element string, attributes []xmltree.Attribute) {
	if element == "link" || element == "style" {
		return // their titles name sets of style sheets
	}
	metaName, _ := attributeValue(attributes, "name")
	isDescription := element == "meta" && metaName == "description"
	for _, a := range attributes {
		name := strings.ToLower(a.Name)
		if textAttributes[name] || isDescription && name == "content" {
			var value inline.Collector
			addEscaped(&value, r.Text, a.Start, a.End, entity)
			for _, run := range value.TakeRuns() {
				r.attributes = append(r.attributes, attributeRun{run, a.Quote})
			}
		}
	}
}

// AttributeRuns returns the runs of the attribute values to translate.
func (r *Reader) AttributeRuns() []*inline.Run {
	var runs []*inline.Run
	for _, a := range r.attributes {
		runs = append(runs, a.Run)
	}
	return runs
}

// In Markdown, a bar would end a table's cell even inside a tag, and goldmark reads no tag that has U+FFFD.
var (
	doubleQuotedEscaper = strings.NewReplacer(`"`, "&quot;", "|", "&#124;", "\ufffd", "&#65533;")
	singleQuotedEscaper = strings.NewReplacer("'", "&#39;", "|", "&#124;", "\ufffd", "&#65533;")
)

// AttributePatches returns the edits that translate attributes.
func (r *Reader) AttributePatches(translations []markup.Text) []parse.Edit {
	var patches []parse.Edit
	for _, a := range r.attributes {
		if !a.Changed(translations) {
			continue
		}
		escaper := doubleQuotedEscaper
		if a.quote == "'" {
			escaper = singleQuotedEscaper
		}
		layout := a.LayOut(translations).Escape(Escaper.Replace).Escape(escaper.Replace)
		value := inline.Patched{Text: r.Src.Text}.Write(a.Start, a.End, []inline.Placed{{Run: a.Run, Layout: layout}})
		if a.quote == "" {
			value = `"` + value + `"`
		}
		patches = append(patches, parse.Replace(a.Start, a.End, value))
	}
	return patches
}
