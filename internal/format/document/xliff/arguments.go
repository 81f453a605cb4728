package xliff

import (
	"regexp"
	"slices"

	"nmtx/internal/format/inline"
	"nmtx/internal/format/markup"
	"nmtx/internal/format/parse"
	"nmtx/internal/format/printf"
	"nmtx/internal/format/xmltree"
)

// lacksNumbers finds a sign that a program is in Python or Lua, whose directives cannot be numbered.
var lacksNumbers = regexp.MustCompile(`(?i)\b(?:python|django|lua)\b|\w\.py\b`)

// allowsNumberedArguments reports whether the directives of an element may be numbered. It must hold a whole
// message, since a format cannot have directives both with and without numbers.
func allowsNumberedArguments(src *parse.Source, element *xmltree.Node) bool {
	unit := element.Parent
	if unit.Is("segment") {
		unit = unit.Parent
		if len(unit.All("segment")) > 1 {
			return false
		}
	}
	origin := unit.Inherited("datatype") + " " + unit.Inherited("original")
	notes := src.Text[unit.Start:element.Start] + " " + src.Text[element.End:unit.End]
	return !element.Is("mrk") && !lacksNumbers.MatchString(origin+" "+notes)
}

// arguments keeps each printf directive of a message with its argument. Unlike gettext, XLIFF has no flag for a format
// string, so a message counts as one only if all its percent signs read as directives.
type arguments struct {
	// places holds, in order, each directive that is not inside a code.
	places     []markup.Span
	numberable bool
}

// patches returns the edits that give each directive its own argument, once the layouts have moved their marks.
// Directives that have changed their order are all numbered or, if they cannot be, put back in order.
func (a arguments) patches(text string, layouts []inline.Placed) []parse.Edit {
	byStart := func(place markup.Span, at int) int { return place.Start - at }
	var swaps []parse.Edit
	for _, placed := range layouts {
		var written []markup.Span
		for _, mark := range placed.Layout.Marks {
			first, _ := slices.BinarySearchFunc(a.places, mark.Start, byStart)
			last, _ := slices.BinarySearchFunc(a.places, mark.End, byStart)
			written = append(written, a.places[first:last]...)
		}
		inOrder := slices.SortedFunc(slices.Values(written), func(x, y markup.Span) int { return x.Start - y.Start })
		for i, place := range written {
			if place != inOrder[i] {
				swaps = append(swaps, parse.Replace(place.Start, place.End, text[inOrder[i].Start:inOrder[i].End]))
			}
		}
	}
	if len(swaps) == 0 || !a.numberable {
		return slices.SortedFunc(slices.Values(swaps), func(x, y parse.Edit) int { return x.Start - y.Start })
	}
	var directives []string
	for _, place := range a.places {
		directives = append(directives, text[place.Start:place.End])
	}
	var numbered []parse.Edit
	for i, directive := range printf.Number(directives) {
		numbered = append(numbered, parse.Replace(a.places[i].Start, a.places[i].End, directive))
	}
	return numbered
}
