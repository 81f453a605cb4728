package text

import (
	"slices"
	"unicode"
)

// Sentences cuts a line's tokens into pieces of at most limit tokens, in linear time. Below 1 there is no limit.
//
// If paragraph is set, it is cut at each sentence end that a capital or a letter without case follows,
// but not after the number of a list's item. What is over the limit is cut at every sentence end, then at clause punctuation, and then into equal
// parts. Closing quotes and brackets stay with their sentence. The pieces are slices of tokens, and in
// order they hold all of it.
func Sentences(tokens []string, limit int, paragraph bool) (pieces [][]string) {
	fits := func(from, to int) bool { return to-from <= limit || limit < 1 }
	if len(tokens) == 0 || fits(0, len(tokens)) && !paragraph {
		return [][]string{tokens}
	}
	sides := enclosures(tokens, true)
	var ends []int // of the sentences since start
	for start, i := 0, 0; i < len(tokens); {
		stops := endsSentence(tokens, i)
		for i++; stops && i < len(tokens) && (sides[i] == left || isStop(tokens[i])); {
			i++
		}
		if i < len(tokens) && (!stops || isPause(tokens[i])) {
			continue
		}
		if ends = append(ends, i); i < len(tokens) && (!paragraph || !startsSentence(tokens[i:]) || i-start == 2 && isNumber(tokens[start])) {
			continue
		}
		if fits(start, i) {
			pieces = append(pieces, slices.Clip(tokens[start:i]))
		} else {
			for _, end := range ends {
				pieces, start = appendClauses(pieces, tokens[start:end], sides[start:end], limit), end
			}
		}
		start, ends = i, ends[:0]
	}
	return pieces
}

// startsSentence looks past opening marks at the first letter. A Japanese particle goes on from a quotation.
func startsSentence(tokens []string) bool {
	for _, token := range tokens[:min(len(tokens), 3)] {
		if r := first(token); inWord(r) {
			return unicode.IsLetter(r) && !unicode.IsLower(r) && token != "と" && token != "って"
		}
	}
	return false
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
