package xliff

import (
	"cmp"
	"slices"
	"strconv"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/parse"
	"nmtx/internal/format/xmltree"
)

// This file describes the units as entries, so that a file can be updated from another.

func spanOf(n *xmltree.Node) markup.Span { return markup.Span{Start: n.Start, End: n.End} }

func isUnit(n *xmltree.Node) bool {
	return n.Is("trans-unit") || n.Is("unit") || n.Is("group") && n.Get("restype") == "x-gettext-plurals"
}

func isContainer(n *xmltree.Node) bool {
	return n.Is("body") || n.Is("group") || n.Is("file") || n.Is("bin-unit")
}

// contextOf returns the name that a program knows a unit by.
func contextOf(unit *xmltree.Node) string {
	return cmp.Or(unit.Get("resname"), unit.Get("name"), unit.Get("id"))
}

// groupOf describes the files, groups and units in an element, once they have been read.
func (f *file) groupOf(parent *xmltree.Node) *parse.Group {
	group := &parse.Group{Inner: parent.InnerStart}
	if parent.InnerStart == parent.End {
		group.Inner = -1
	}
	isLoneFile := len(parent.All("file")) == 1 // each language's file may give it another name
	unnamed := 0
	for _, n := range parent.Children {
		e := parse.Entry{Key: cmp.Or(n.Get("id"), n.Get("resname"), n.Get("original")), Span: spanOf(n)}
		switch {
		case isUnit(n):
			f.describe(n, &e)
		case isContainer(n):
			e.Group = f.groupOf(n)
		default:
			if n.Name.Local != "" && len(group.Entries) == 0 {
				group.Inner = n.End // notes and a header come before the units
			}
			continue
		}
		if e.Key == "" || isLoneFile {
			e.Key = "#" + strconv.Itoa(unnamed)
			unnamed++
		}
		group.Entries = append(group.Entries, e)
	}
	return group
}

// partsOf returns the elements of a unit that have a <source>: itself, its segments, or its plural forms.
func partsOf(unit *xmltree.Node) []*xmltree.Node {
	parts := slices.Concat([]*xmltree.Node{unit}, unit.All("segment"), unit.All("trans-unit"))
	return slices.DeleteFunc(parts, func(n *xmltree.Node) bool { return n.Child("source") == nil })
}

func (f *file) describe(unit *xmltree.Node, e *parse.Entry) {
	parts := partsOf(unit)
	e.Context = contextOf(unit)
	e.FirstSegment, e.EndSegment = f.segmentsOf[unit].Start, f.segmentsOf[unit].End
	e.Edit = func(change parse.Change) []parse.Edit {
		var edits []parse.Edit
		for _, part := range parts {
			edits = append(edits, f.change(part, change)...)
		}
		return edits
	}
	for i, part := range parts {
		name := ""
		if i > 0 {
			name = strconv.Itoa(i)
		}
		// The units that a language adds to a plural repeat the second's source.
		if i < 2 || !unit.Is("group") {
			e.Texts = append(e.Texts, parse.Text{Name: name, String: sentenceOf(part.Child("source"))})
		}
		if target := part.Child("target"); !isBlankElement(target) && !f.hasNewTarget[part] {
			e.Targets = append(e.Targets, parse.Text{Name: name, String: sentenceOf(target)})
		}
	}
	isReviewed := func(n *xmltree.Node) bool { return f.isReviewed[n] }
	e.Unreviewed = e.Targets != nil && !isReviewed(unit) && !slices.ContainsFunc(parts, isReviewed)
	if len(parts) == 1 {
		e.Value = markup.Span{Start: parts[0].Child("source").Start, End: segmentedSource(parts[0]).End}
	}
	if unit.Is("group") && e.Key == "" && len(parts) > 0 {
		e.Key = parts[0].Get("id")
	}
}

// change returns the edits that clear the target of a <trans-unit> or a <segment>, or mark it for review.
// XLIFF has no way to retire a unit.
func (f *file) change(part *xmltree.Node, change parse.Change) []parse.Edit {
	target := part.Child("target")
	if target == nil || change != parse.Clear && change != parse.MarkForReview {
		return nil
	}
	var edits []parse.Edit
	var attributes []string
	v2State, memoQStatus, tradosLevel := "translated", "PartiallyEdited", "Draft"
	switch {
	case change == parse.Clear:
		v2State, memoQStatus, tradosLevel = "initial", "NotStarted", "Unspecified"
		edits = append(edits, parse.Replace(target.Start-len(target.Indentation(f.Source.Text)), target.End, ""))
	case part.Is("segment"):
		attributes = append(attributes, "subState", subStateNeedsReview)
	default:
		edits = append(edits, f.withAttributes(target, "state", needsReview))
	}
	if part.Is("segment") {
		attributes = append([]string{"state", v2State}, attributes...)
	}
	if part.Get("approved") == "yes" {
		attributes = append(attributes, "approved", "no")
	}
	if status := f.memoQStatus(part); status.Name != "" {
		attributes = append(attributes, status.Name, memoQStatus)
	}
	for _, definition := range definitionsOf(part) {
		edits = append(edits, f.withAttributes(definition, "conf", tradosLevel))
	}
	if attributes != nil {
		edits = append(edits, f.withAttributes(part, attributes...))
	}
	return edits
}
