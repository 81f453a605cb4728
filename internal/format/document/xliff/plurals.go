package xliff

import (
	"slices"
	"strings"

	"nmtx/internal/format/message"
	"nmtx/internal/format/parse"
	"nmtx/internal/format/plurals"
	"nmtx/internal/format/printf"
	"nmtx/internal/format/xmltree"
)

// This file hands the sources that have plural forms to package message, which gives them those of the target language.

// maxCodeBytes is the length of the longest inline code that package message takes for a placeholder.
const maxCodeBytes = 400

// asMessage returns the content of an element as XML, or false if it has a code that encloses text or holds a plural
// of its own.
func (f *file) asMessage(element *xmltree.Node) (string, bool) {
	var content strings.Builder
	for _, n := range element.Children {
		code := f.Source.Text[n.Start:n.End]
		switch {
		case n.Text != "":
			content.WriteString(xmltree.Escaper.Replace(n.Text))
		case n.InnerStart != n.End || len(code) > maxCodeBytes || message.HasSelection(code) ||
			strings.Count(code, ">") > 1 || strings.Count(code, "{") != strings.Count(code, "}"):
			return "", false
		default:
			content.WriteString(code)
		}
	}
	return content.String(), true
}

// readSource adds the segments of an element whose translation is a whole target.
func (f *file) readSource(element *xmltree.Node, protected map[string]bool) sourceText {
	if f.form != nil {
		f.Forms = []plurals.Form{f.form.Form}
		return sourceText{value: f.AddPlural(f.form.sources, element.Start)[0].Value}
	}
	if message.HasSelection(joinedText(element.Children)) && len(protected) == 0 {
		if content, ok := f.asMessage(element); ok {
			f.Forms = f.categories
			return sourceText{value: f.Add(content, element.Start)}
		}
	}
	return readText(f.Source, &f.Result, element, protected)
}

// A gettextForm is one form of a group of plural forms, with the group's singular and plural.
type gettextForm struct {
	plurals.Form
	sources []parse.Text
}

// gettextSources returns the texts of a group's singular and plural, or nil if they need the care of an inlineReader
// for their codes or for the order of their arguments.
func (f *file) gettextSources(singular, plural *xmltree.Node) []parse.Text {
	sources := []parse.Text{{Category: "one"}, {Category: plurals.Other}}
	for i, unit := range []*xmltree.Node{singular, plural} {
		source := segmentedSource(unit)
		content, ok := f.asMessage(source)
		directives, _ := printf.Arguments(content)
		hasCode := slices.ContainsFunc(source.Children, func(n *xmltree.Node) bool { return n.Text == "" })
		if !ok || len(directives) > 1 || hasCode {
			return nil
		}
		sources[i].String = content
	}
	return sources
}
