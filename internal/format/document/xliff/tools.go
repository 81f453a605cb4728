package xliff

import (
	"encoding/xml"
	"slices"
	"strings"

	"nmtx/internal/format/parse"
	"nmtx/internal/format/xmltree"
)

// This file handles the attributes in which Trados and memoQ keep the status of a segment. They ignore XLIFF's own.
// Trados has an <sdl:seg> that describes each <mrk> of a unit, and memoQ an mq:status on the unit.

// definitionsOf returns the <sdl:seg> elements of a unit by the mid of their <mrk>, or nil if it has none.
func definitionsOf(unit *xmltree.Node) map[string]*xmltree.Node {
	var found map[string]*xmltree.Node
	for _, list := range unit.Children {
		if list.Name.Local != "seg-defs" {
			continue
		}
		found = map[string]*xmltree.Node{}
		for _, d := range list.Children {
			if d.Name.Local == "seg" {
				found[strings.ReplaceAll(d.Get("id"), " ", "_x0020_")] = d
			}
		}
	}
	return found
}

// isLocked reports whether a translator's tool has locked a unit or segment. memoQ says so with an attribute mq:locked,
// and Trados with one on the <sdl:seg>.
func isLocked(n *xmltree.Node) bool {
	locks := func(a xml.Attr) bool {
		return a.Name.Local == "locked" && !slices.Contains([]string{"false", "no", "0", ""}, a.Value)
	}
	for mid := n.Get("mid"); n != nil; n = n.Parent {
		if slices.ContainsFunc(n.Attributes, locks) {
			return true
		}
		if mid == "" || !n.Is("trans-unit") {
			continue
		}
		if d := definitionsOf(n)[mid]; d != nil && slices.ContainsFunc(d.Attributes, locks) {
			return true
		}
	}
	return false
}

// tradosState returns the state in XLIFF 1.2 that an <sdl:seg> stands for.
func tradosState(definition *xmltree.Node) string {
	switch definition.Get("conf") {
	case "Translated", "ApprovedTranslation", "ApprovedSignOff":
		return "final"
	case "", "Unspecified":
		return "new"
	}
	return needsReview
}

// memoQStatus returns the mq:status of a unit, as it is written. Its Name is "" if there is none.
func (f *file) memoQStatus(unit *xmltree.Node) xmltree.Attribute {
	isStatus := func(a xml.Attr) bool {
		return a.Name.Local == "status" && (a.Name.Space == "MQXliff" || a.Name.Space == "mq")
	}
	if slices.ContainsFunc(unit.Attributes, isStatus) {
		for _, a := range xmltree.ScanAttributes(f.Source.Text, unit.Start, unit.InnerStart) {
			if strings.HasSuffix(a.Name, ":status") {
				return a
			}
		}
	}
	return xmltree.Attribute{}
}

// stateOf returns the state of a unit's target in XLIFF 1.2, or the one that memoQ's status stands for.
func (f *file) stateOf(unit *xmltree.Node) string {
	switch status := f.memoQStatus(unit).Value; {
	case status == "":
		return unit.Child("target").Get("state")
	case status == "NotStarted":
		return "new"
	case status == "Proofread" || strings.HasSuffix(status, "Confirmed"):
		return "final"
	}
	return needsReview
}

// machineStatus returns the edits that tell the tools of a machine's translation for some segments of a unit.
func (f *file) machineStatus(unit *xmltree.Node, marks ...*xmltree.Node) []parse.Edit {
	var edits []parse.Edit
	if status := f.memoQStatus(unit); status.Name != "" {
		edits = append(edits, parse.Replace(status.Start, status.End, "MachineTranslated"))
	}
	definitions := definitionsOf(unit)
	for _, mark := range marks {
		if d := definitions[mark.Get("mid")]; d != nil && !isLocked(mark) {
			edits = append(edits, f.withAttributes(d, "conf", "Draft", "origin", "mt", "origin-system", noteAuthor))
			delete(definitions, mark.Get("mid"))
		}
	}
	return edits
}
