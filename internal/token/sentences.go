package token

import "slices"

// Sentences cuts a line's tokens into pieces of at most limit tokens, in linear time. Below 1 there is no limit.
//
// If paragraph is set, it is cut at each sentence end that a capital, a letter without case or a number follows.
// What is over the limit is cut at every sentence end, then at clause punctuation, and then into equal parts.
// Closing quotes, brackets and footnote marks stay with their sentence.
// The pieces are slices of tokens, and in order they hold all of it.
func Sentences(tokens []string, limit int, paragraph bool) (pieces [][]string) {
	fits := func(length int) bool { return length <= limit || limit < 1 }
	if len(tokens) == 0 || fits(len(tokens)) && !paragraph {
		return [][]string{tokens}
	}
	sides := english.enclosures(tokens)
	start := 0     // of the tokens that are in no piece yet
	var ends []int // the sentence ends since start, at which a cut is made only if the limit asks for it
	for end := 0; end < len(tokens); {
		end = nextSentenceEnd(tokens, sides, end)
		ends = append(ends, end)
		mustCut := end == len(tokens) || paragraph && startsSentence(tokens, end)
		if !mustCut {
			continue
		}
		if fits(end - start) {
			pieces = append(pieces, slices.Clip(tokens[start:end]))
		} else {
			for _, cut := range ends {
				pieces = appendClauses(pieces, tokens[start:cut], sides[start:cut], limit)
				start = cut
			}
		}
		start = end
		ends = ends[:0]
	}
	return pieces
}

// nextSentenceEnd returns the first place after i at which a sentence may end, or else len(tokens).
// That is after a stop and the closing marks that follow it, unless a comma or the like comes next.
func nextSentenceEnd(tokens []string, sides []side, i int) int {
	for i < len(tokens) {
		stops := endsSentence(tokens, i)
		i++
		if !stops {
			continue
		}
		for i < len(tokens) && (sides[i] == left || isStop(tokens[i])) {
			i++
		}
		for footnoteEnd(tokens, i) > i {
			i = footnoteEnd(tokens, i)
		}
		if !isPause(at(tokens, i)) {
			break
		}
	}
	return i
}

// appendClauses appends a sentence in pieces, each with as many whole clauses as fit.
func appendClauses(pieces [][]string, tokens []string, sides []side, limit int) [][]string {
	start := 0 // of the piece being filled
	cut := 0   // the end of its last whole clause
	for cut < len(tokens) {
		end := nextClauseEnd(tokens, sides, cut)
		if end-start > limit {
			pieces = appendEvenly(pieces, tokens[start:cut], limit)
			start = cut
		}
		cut = end
	}
	return appendEvenly(pieces, tokens[start:], limit)
}

// nextClauseEnd returns the first place after i that follows a pause or a dash and its closing marks,
// or else len(tokens).
func nextClauseEnd(tokens []string, sides []side, i int) int {
	for i < len(tokens) && !isPause(tokens[i]) && !isDash(tokens[i]) {
		i++
	}
	if i == len(tokens) {
		return i
	}
	i++
	for i < len(tokens) && sides[i] == left {
		i++
	}
	return i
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
