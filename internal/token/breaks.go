package token

// A Break rates the boundary between two tokens as a place to cut an overlong sentence. Higher is better.
type Break uint8

// The kinds of break, from the worst to the best.
const (
	NoBreak       Break = iota // the tokens touch, as in 10:30
	WordBreak                  // there is only a space
	CommaBreak                 // after a comma or a dash
	ClauseBreak                // after a semicolon or a colon
	SentenceBreak              // a sentence may end here
)

// Breaks returns the kind of break before each token of a line. spans holds the tokens' bytes in the line. Closing
// quotes and brackets stay with the punctuation before them.
func Breaks(line string, tokens []string, spans []Span) []Break {
	breaks := make([]Break, len(tokens)+1) // the extra element is for the end of the line, and is not returned
	sides := english.enclosures(tokens)
	for i, token := range tokens {
		kind := WordBreak
		switch {
		case token == ";" || token == ":" || token == "；" || token == "：" || token == "؛":
			kind = ClauseBreak
		case isClausePunctuation(token) || isDash(token):
			kind = CommaBreak
		case sides[i] == left:
			kind = max(kind, breaks[i])
			breaks[i] = NoBreak
		}
		breaks[i+1] = kind
	}
	for end := 0; end < len(tokens); {
		end = nextSentenceEnd(tokens, sides, end)
		breaks[end] = SentenceBreak
	}
	for i := 1; i < len(tokens); i++ {
		if Glued(line, spans[i-1], spans[i]) {
			breaks[i] = NoBreak
		}
	}
	return breaks[:len(tokens)]
}

// Glued reports whether two tokens of a line touch, in a script that would have a space between two words.
func Glued(line string, before, after Span) bool {
	if before.End < after.Start {
		return false
	}
	return !WithoutSpaces(last(line[:before.End])) && !WithoutSpaces(first(line[after.Start:]))
}
