package text

import (
	"slices"
	"unicode"
)

// Sentences cuts a line's tokens into pieces of at most limit tokens, in linear time.
//
// A line within the limit comes back whole, as does any line if limit is below 1. A longer one
// is cut at every sentence end, after any closing quotes and brackets. A sentence still over
// the limit is cut at clause punctuation, and a clause still over it into equal parts.
// The pieces are slices of tokens, and in order they hold all of it.
func Sentences(tokens []string, limit int) [][]string {
	if len(tokens) <= limit || limit < 1 {
		return [][]string{tokens}
	}
	sides := enclosures(tokens, true)
	var pieces [][]string
	start := 0
	for i := 0; i < len(tokens); {
		ends := endsSentence(tokens, i)
		for i++; ends && i < len(tokens) && (sides[i] == left || isStop(tokens[i])); {
			i++
		}
		if i == len(tokens) || ends && !isPause(tokens[i]) {
			pieces = appendClauses(pieces, tokens[start:i], sides[start:i], limit)
			start = i
		}
	}
	return pieces
}

// appendClauses appends a sentence in pieces, each with as many whole clauses as fit.
func appendClauses(pieces [][]string, tokens []string, sides []side, limit int) [][]string {
	start, cut := 0, 0 // the piece being filled, and the end of its last whole clause
	for i := 0; i < len(tokens); {
		pauses := isPause(tokens[i]) || isDash(tokens[i])
		for i++; pauses && i < len(tokens) && sides[i] == left; {
			i++
		}
		if !pauses && i < len(tokens) {
			continue
		}
		if i-start > limit {
			pieces = appendEvenly(pieces, tokens[start:cut], limit)
			start = cut
		}
		cut = i
	}
	return appendEvenly(pieces, tokens[start:], limit)
}

// appendEvenly appends tokens in the fewest pieces that fit, of nearly equal lengths.
func appendEvenly(pieces [][]string, tokens []string, limit int) [][]string {
	for n := (len(tokens) + limit - 1) / limit; n > 0; n-- {
		size := (len(tokens) + n - 1) / n
		pieces = append(pieces, slices.Clip(tokens[:size]))
		tokens = tokens[size:]
	}
	return pieces
}

// endsSentence counts an ellipsis only before a capital, since it may be a mere hesitation.
func endsSentence(tokens []string, i int) bool {
	if tokens[i] == "..." || tokens[i] == "…" {
		return unicode.IsUpper(first(at(tokens, i+1)))
	}
	return isStop(tokens[i])
}

func isStop(token string) bool {
	switch token {
	case ".", "!", "?", "...", "…", "。", "！", "？", "؟", "।":
		return true
	}
	return false
}

func isPause(token string) bool {
	switch token {
	case ",", ";", ":", "、", "，", "；", "،", "؛":
		return true
	}
	return false
}

func isDash(token string) bool {
	return token == "-" || token == "--" || token == "–" || token == "—"
}
