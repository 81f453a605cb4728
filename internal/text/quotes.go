package text

import (
	"slices"
	"strings"
)

// A side is the neighbour that a token touches, with no space between them.
type side uint8

const (
	neither side = 0
	left    side = 1 // as a closing bracket does
	right   side = 2 // as an opening bracket does
	both         = left | right
)

// enclosures returns right for each quote or bracket that opens, left for each that closes,
// and neither for the other tokens. With possessives, a ' after a plural may belong to it.
func enclosures(tokens []string, possessives bool) []side {
	sides := make([]side, len(tokens))
	// These say which kinds of quote are open: ", ', „, « and a » that points inwards.
	var double, single, low, guillemet, reversed bool
	for i, token := range tokens {
		opens := false
		switch token {
		case "(", "[", "{", "¿", "¡", "‹", "「", "『", "（":
			opens = true
		case ")", "]", "}", "›", "」", "』", "）":
		case `"`:
			opens = !double && startsQuotation(tokens, i+1)
			double = opens
		case "'":
			opens = !single && startsQuotation(tokens, i+1) && !isApostrophe(tokens, i, possessives)
			single = opens
		case "„":
			opens = true
			low = true
		case "“", "”": // “English”, „German“ and „Polish”
			opens = token == "“" && !low
			low = false
		case "«":
			opens = !reversed
			guillemet = opens
			reversed = false
		case "»": // »German« and Danish guillemets point inwards, and never follow a final mark
			opens = !guillemet && (i == 0 || !isStop(tokens[i-1])) && pointsInwards(tokens[i+1:])
			guillemet = false
			reversed = opens
		default:
			continue
		}
		sides[i] = left
		if opens {
			sides[i] = right
		}
	}
	return sides
}

// startsQuotation reports whether tokens[i] could be the first token inside quotes.
func startsQuotation(tokens []string, i int) bool {
	return i < len(tokens) && (len(tokens[i]) != 1 || !strings.Contains(".,;:!?)]", tokens[i]))
}

// pointsInwards reports whether the guillemets that follow a » are a « with no » to match it.
func pointsInwards(rest []string) bool {
	isGuillemet := func(token string) bool { return token == "«" || token == "»" }
	i := slices.IndexFunc(rest, isGuillemet)
	if i <= 0 || rest[i] != "«" {
		return false
	}
	return isStop(rest[i-1]) || !startsQuotation(rest, i+1) || !slices.ContainsFunc(rest[i+1:], isGuillemet)
}

// isApostrophe reports whether the ' at tokens[i] ends a word (boys', goin', 6') and opens no quote.
func isApostrophe(tokens []string, i int, possessives bool) bool {
	if i == 0 || !inWord(last(tokens[i-1])) {
		return false
	}
	n := slices.Index(tokens[i+1:], "'")
	if n < 0 {
		return !isDigit(first(tokens[i+1])) // the '90s
	}
	// A partner that cannot itself be a possessive makes a pair of quotes.
	return possessives && isPlural(tokens[i-1]) && isPlural(tokens[i+n]) && startsQuotation(tokens, i+n+2)
}

// notPlurals end in s, but are more often followed by a quotation than by a possessive apostrophe.
var notPlurals = words(`'s is as was has his this its says reads means words terms`)

func isPlural(word string) bool { return last(word) == 's' && !notPlurals[word] }
