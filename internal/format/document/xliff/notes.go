package xliff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"nmtx/internal/format/parse"
	"nmtx/internal/format/xmltree"
)

// noteAuthor tells the notes of nmtx from those of people.
const noteAuthor = "nmtx"

// noteEdits gives a unit a <note> that says why it needs a check or has no translation, in place of any that an
// earlier run wrote. The note follows the target in XLIFF 1.2, and lies in the unit's <notes> in 2.0.
func (f *file) noteEdits(unit *xmltree.Node, notes []string) []parse.Edit {
	text := f.Source.Text
	prefix := strings.TrimSuffix(unit.WrittenName(text), unit.Name.Local)
	holder, attribute := unit, "from"
	if unit.Is("unit") {
		holder, attribute = cmp.Or(unit.Child("notes"), &xmltree.Node{}), "category"
	}
	var edits []parse.Edit
	all := holder.All("note")
	for _, old := range all {
		if old.Get(attribute) == noteAuthor {
			edits = append(edits, parse.Replace(old.Start-len(old.Indentation(text)), old.End, ""))
		}
	}
	if len(notes) == 0 {
		if holder != unit && len(edits) > 0 && len(edits) == len(all) { // <notes> may not be empty
			return []parse.Edit{parse.Replace(holder.Start-len(holder.Indentation(text)), holder.End, "")}
		}
		return edits
	}
	note := fmt.Sprintf(`<%snote %s="%s">%s</%[1]snote>`,
		prefix, attribute, noteAuthor, xmltree.Escaper.Replace(strings.Join(notes, "; ")))
	var after *xmltree.Node
	switch {
	case holder == unit:
		after = cmp.Or(unit.Child("target"), segmentedSource(unit))
	case len(all) > 0:
		after = all[len(all)-1]
	default:
		isOwn := func(n *xmltree.Node) bool { return n.Name.Local != "" && n.Is(n.Name.Local) }
		first := unit.Children[slices.IndexFunc(unit.Children, isOwn)]
		note = fmt.Sprintf("<%snotes>%s</%[1]snotes>", prefix, note) + first.Indentation(text)
		return []parse.Edit{parse.Replace(first.Start, first.Start, note)}
	}
	return append(edits, parse.Replace(after.End, after.End, after.Indentation(text)+note))
}
