package document

import (
	"regexp"
	"slices"
	"strings"
)

// This file keeps each printf directive of an XLIFF message with its argument. Unlike a catalogue, XLIFF has no
// flag for a format string, so a message counts as one only if all its percent signs read as directives.

var (
	// plainDirective has no space among its flags, so that it does not match in "5% of them".
	plainDirective = regexp.MustCompile(
		`%%|%[-+#0]*(?:\*|\d+)?(?:\.(?:\*|\d+))?(?:hh|ll|[hlLqjzt])?[@cdfgiopsuxX]`)
	// lacksNumbers finds a sign that a program is in Python or Lua, whose directives cannot be numbered.
	lacksNumbers = regexp.MustCompile(`(?i)\b(?:python|django|lua)\b|\w\.py\b`)
)

// printfDirectives returns the places of the directives that take an argument.
func printfDirectives(text string) []extent {
	var places []extent
	for _, match := range plainDirective.FindAllStringIndex(text, -1) {
		if text[match[0]:match[1]] != "%%" {
			places = append(places, extent{match[0], match[1]})
		}
	}
	return places
}

func isPrintfFormat(message string) bool {
	return !strings.Contains(plainDirective.ReplaceAllString(message, ""), "%")
}

// nativeMessage returns the text of an element, with what each of its codes stands for.
func nativeMessage(element *xmlNode) string {
	var native strings.Builder
	var add func(parent *xmlNode)
	add = func(parent *xmlNode) {
		for _, n := range parent.children {
			native.WriteString(n.text)
			if holdsText(n) {
				add(n)
			} else {
				native.WriteString(nativeCode(n))
			}
		}
	}
	add(element)
	return native.String()
}

// allowsNumberedArguments reports whether the directives of an element may be numbered. It must hold a whole
// message, since a format cannot have directives both with and without numbers.
func allowsNumberedArguments(src *source, element *xmlNode) bool {
	unit := element.parent
	if unit.is("segment") {
		unit = unit.parent
		if len(unit.all("segment")) > 1 {
			return false
		}
	}
	origin := unit.inherited("datatype") + " " + unit.inherited("original")
	notes := src.text[unit.start:element.start] + " " + src.text[element.end:unit.end]
	return !element.is("mrk") && !lacksNumbers.MatchString(origin+" "+notes)
}

// xliffArguments describes the directives of a text.
type xliffArguments struct {
	// places holds, in order, each directive that is not inside a code.
	places     []extent
	numberable bool
}

// patches returns the edits that give each directive its own argument, once the layouts have moved their marks.
// Directives that have changed their order are all numbered or, if they cannot be, put back in order.
func (a xliffArguments) patches(text string, layouts []placedLayout) []edit {
	byStart := func(place extent, at int) int { return place.start - at }
	var swaps []edit
	for _, placed := range layouts {
		var written []extent
		for _, mark := range placed.layout.marks {
			first, _ := slices.BinarySearchFunc(a.places, mark.start, byStart)
			last, _ := slices.BinarySearchFunc(a.places, mark.end, byStart)
			written = append(written, a.places[first:last]...)
		}
		inOrder := slices.SortedFunc(slices.Values(written), func(x, y extent) int { return x.start - y.start })
		for i, place := range written {
			if place != inOrder[i] {
				swaps = append(swaps, edit{place.start, place.end, text[inOrder[i].start:inOrder[i].end]})
			}
		}
	}
	if len(swaps) == 0 || !a.numberable {
		return slices.SortedFunc(slices.Values(swaps), func(x, y edit) int { return x.start - y.start })
	}
	var numbered []edit
	var arguments argumentCounter
	for _, place := range a.places {
		numbered = append(numbered, edit{place.start, place.end, arguments.number(text[place.start:place.end])})
	}
	return numbered
}
