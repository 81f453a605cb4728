package token

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A side says which neighbours a token attaches to, with no space between them.
type side uint8

const (
	neither side = 0
	left    side = 1 // as a closing bracket does
	right   side = 2 // as an opening bracket does
	both         = left | right
)

// enclosures returns a side for each token: right for an opening quote or bracket, left for a closing one, and neither
// for the other tokens. A " or ' that is part of a word gets the sides on which it touches that word.
func (r *rules) enclosures(tokens []string) []side {
	sides := make([]side, len(tokens))
	possessives := r.apostrophe == startsToken
	inches := inchMarks(tokens)
	// These say which kinds of quotation are open, in order: ", ', „, «, and the » of »German«.
	var double, single, low, guillemet, reversed bool
	for i, token := range tokens {
		opens := false
		switch token {
		case "(", "[", "{", "¿", "¡", "‹", "「", "『", "（":
			opens = true
		case ")", "]", "}", "›", "」", "』", "）":
		case `"`:
			if isGershayim(tokens, i) {
				sides[i] = both
				continue
			}
			opens = !double && startsQuotation(tokens, i+1) && !inches[i]
			double = opens
		case "'":
			if touches := r.insideWord(tokens, i); !single && touches != neither {
				sides[i] = touches
				continue
			}
			opens = !single && startsQuotation(tokens, i+1) && !isApostrophe(tokens, i, possessives)
			single = opens
		case "‚":
			opens = true
			single = true
		case "„":
			opens = true
			low = true
		case "“", "”": // “English”, „German“ and „Polish”
			opens = token == "“" && !low && startsQuotation(tokens, i+1)
			low = false
		case "«":
			opens = !reversed
			guillemet = opens
			reversed = false
		case "»": // a » opens a quotation in German and Danish, but never right after a sentence's end
			opens = !guillemet && (i == 0 || !isFinalPunctuation(tokens[i-1])) && pointsInwards(tokens[i+1:])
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

// pointsInwards reports whether a » opens a quotation, given the tokens after it. It does if the next guillemet is a «
// that opens no quotation of its own.
func pointsInwards(rest []string) bool {
	isGuillemet := func(token string) bool { return token == "«" || token == "»" }
	i := slices.IndexFunc(rest, isGuillemet)
	if i <= 0 || rest[i] != "«" {
		return false
	}
	return isFinalPunctuation(rest[i-1]) || !startsQuotation(rest, i+1) || !slices.ContainsFunc(rest[i+1:], isGuillemet)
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
	// The next ' closes a quotation that this one opens, unless both can be possessives.
	return possessives && isPlural(tokens[i-1]) && isPlural(tokens[i+n]) && startsQuotation(tokens, i+n+2)
}

// insideWord returns the sides on which the ' at tokens[i] touches a word that it is part of, or neither.
func (r *rules) insideWord(tokens []string, i int) side {
	before, after := at(tokens, i-1), at(tokens, i+1)
	switch {
	case r.numberEndings && isDigit(last(before)) && unicode.IsLower(first(after)): // 1962'den
		return both
	case isNumber(before) && isNumber(after) && at(tokens, i+2) == `"`: // 5'10"
		return both
	case r.apostrophe != startsToken:
		return neither
	case dropsLastLetter(before):
		return left
	case clipped[strings.ToLower(after)] && !isClosed(tokens, i):
		return right
	}
	return neither
}

// clipped are the English words that are written with an apostrophe for their first letters: 'cause.
var clipped = WordSet(`cause cos coz em til till bout tis twas round fore neath nother`)

// isClosed reports whether the next ' after tokens[i] could close a quotation.
func isClosed(tokens []string, i int) bool {
	n := slices.Index(tokens[i+1:], "'")
	return n >= 0 && !dropsLastLetter(tokens[i+n]) && !clipped[strings.ToLower(at(tokens, i+n+2))]
}

// wholeWords end in -in, but are not informal spellings of a word in -ing.
var wholeWords = WordSet(`within begin margin origin cabin cousin basin raisin resin robin satin virgin bulletin vitamin
	insulin toxin dioxin aspirin heroin penguin dolphin pumpkin napkin muffin coffin admin login plugin rejoin bitcoin`)

// dropsLastLetter reports whether an English word is like goin or ol, which an apostrophe completes.
func dropsLastLetter(word string) bool {
	switch strings.ToLower(word) {
	case "goin", "doin", "bein", "seein", "ol":
		return true
	}
	stem, found := strings.CutSuffix(word, "in")
	return found && len(stem) >= 3 && unicode.IsLower(first(stem)) && !strings.ContainsRune("ae-", last(stem)) &&
		!wholeWords[word]
}

// inchMarks returns the indexes of the " tokens that mean inches, as in 27", if no quotation is open there. Such a mark
// follows a number that is no year, and the " tokens after it can pair up without it.
func inchMarks(tokens []string) map[int]bool {
	marks := map[int]bool{}
	later, laterAfterWords := 0, 0
	for i := len(tokens) - 1; i > 0; i-- {
		if tokens[i] != `"` {
			continue
		}
		before := tokens[i-1]
		isYear := len(before) >= 4 && isNumber(before)
		if !unicode.IsNumber(last(before)) || isYear {
			laterAfterWords++
		} else if later%2 == 0 || laterAfterWords%2 == 0 {
			marks[i] = true
		}
		later++
	}
	return marks
}

// isGershayim reports whether the " at tokens[i] marks a Hebrew acronym. That mark stands before the acronym's last
// letter, which a plural suffix may follow.
func isGershayim(tokens []string, i int) bool {
	after := at(tokens, i+1)
	if !unicode.Is(unicode.Hebrew, last(at(tokens, i-1))) || !unicode.Is(unicode.Hebrew, first(after)) {
		return false
	}
	length := utf8.RuneCountInString(after)
	return length == 1 || length == 3 && (strings.HasSuffix(after, "ים") || strings.HasSuffix(after, "ות"))
}

// notPlurals end in s, but are more often followed by a quotation than by a possessive apostrophe.
var notPlurals = WordSet(`'s is as was has his this its says reads means words terms`)

func isPlural(word string) bool { return last(word) == 's' && !notPlurals[word] }
