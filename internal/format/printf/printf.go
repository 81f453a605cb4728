// Package printf is the one grammar of printf directives, such as %s, %2$5.1f, %(name)d, %@ and %<PRIu64>.
// It covers C and the languages that follow it, and strftime.
package printf

import (
	"regexp"
	"strconv"
	"strings"
)

const (
	flags      = `-+#0'_^,`
	size       = `(?:\*(?:\d+\$)?|\d+)?`
	sizes      = size + `(?:\.` + size + `)?`
	conversion = `(?:<PRI\w+>|(?:hh|ll|I64|[hlLqjzZt])[diouxXaAeEfFgGcCsSn]|[A-Za-z@])`

	// Modifiers is the pattern of a directive's argument number, flags, width and precision.
	// A language with conversions of its own builds its pattern from it.
	Modifiers = `(?:\d+\$)?[` + flags + ` I]*` + sizes
	// InFormat is the pattern of a directive in a text that is known to be a format string.
	InFormat = `%(?:\([^()]*\))?` + Modifiers + conversion
	// InProse is the pattern of a directive in any other text. It has no space flag, so "5% of" holds none.
	InProse = `%(?:\d+\$|\([\w .-]+\))?` + afterArgument
	// Positional is the pattern of those directives of InProse that have neither a number nor a name,
	// and so take their arguments by their order.
	Positional = `%` + afterArgument

	afterArgument = `[` + flags + `]*` + sizes + conversion
)

var positionalOrEscape = regexp.MustCompile(`%%|` + Positional)

// usualConversions holds the common conversion letters. It leaves out letters that are more likely to be strftime's,
// such as B and Y.
const usualConversions = "@cdfgiopsuxX"

// Arguments returns the start and end of each positional directive with a usual conversion.
// isFormat reports whether every other percent sign is escaped, so that the text is safe to treat as a format string.
func Arguments(text string) (places [][2]int, isFormat bool) {
	escapes := 0
	for _, match := range positionalOrEscape.FindAllStringIndex(text, -1) {
		switch last := text[match[1]-1]; {
		case last == '%':
			escapes++
		case strings.IndexByte(usualConversions, last) >= 0:
			places = append(places, [2]int(match))
		}
	}
	return places, strings.Count(text, "%") == len(places)+2*escapes
}

// Number takes all the positional directives of a format string in order, and returns each with the number of its
// argument, so that they may change places: %s and %d become %1$s and %2$d.
func Number(directives []string) []string {
	taken := 0
	next := func() string {
		taken++
		return strconv.Itoa(taken) + "$"
	}
	numbered := make([]string, len(directives))
	for i, directive := range directives {
		// Each * takes an argument of its own, before the one that is printed.
		pieces := strings.SplitAfter(directive[1:], "*")
		for j := range len(pieces) - 1 {
			pieces[j] += next()
		}
		numbered[i] = "%" + next() + strings.Join(pieces, "")
	}
	return numbered
}
