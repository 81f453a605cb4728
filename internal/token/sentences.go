package token

import (
	"strings"
	"unicode"
)

// SentenceEnds returns the index after the last token of each sentence of a paragraph, in linear time. A sentence ends
// at final punctuation that a capital, a letter without case or a number follows, and in text that starts its sentences
// in lower case, any letter. Closing quotes, brackets and footnote marks stay with the sentence before them.
func SentenceEnds(tokens []string) []int {
	sides := english.enclosures(tokens)
	var ends []int
	for start, end := 0, 0; end < len(tokens); {
		end = nextSentenceEnd(tokens, sides, end)
		if end == len(tokens) || startsSentence(tokens, end) || startsLowerCaseSentence(tokens, start, end) {
			ends = append(ends, end)
			start = end
		}
	}
	return ends
}

// EndsSentence reports whether a text ends in final punctuation, before any closing quotes, brackets and footnotes.
func EndsSentence(text string) bool {
	text = strings.TrimRightFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || r == '"' || r == '\'' || unicode.In(r, unicode.Pe, unicode.Pi, unicode.Pf)
	})
	if footnote := strings.LastIndexByte(text, '['); footnote > 0 && len(text)-footnote <= len("[100") {
		return EndsSentence(text[:footnote])
	}
	return isFinalPunctuation(string(last(text)))
}

// nextSentenceEnd returns the first index after i at which a sentence may end, or else len(tokens). That is after final
// punctuation and the closing quotes and brackets that follow it, unless a comma or the like comes next.
func nextSentenceEnd(tokens []string, sides []side, i int) int {
	for i < len(tokens) {
		stops := endsSentence(tokens, i)
		i++
		if !stops {
			continue
		}
		for i < len(tokens) && (sides[i] == left || isFinalPunctuation(tokens[i])) {
			i++
		}
		for footnoteEnd(tokens, i) > i {
			i = footnoteEnd(tokens, i)
		}
		if !isClausePunctuation(at(tokens, i)) {
			break
		}
	}
	return i
}

func isFinalPunctuation(token string) bool {
	switch token {
	case ".", "!", "?", "...", "…", "。", "！", "？", "؟", "।":
		return true
	}
	return false
}

func isClausePunctuation(token string) bool {
	switch token {
	case ",", ";", ":", "、", "，", "；", "،", "؛":
		return true
	}
	return false
}

func isDash(token string) bool {
	return token == "-" || token == "--" || token == "–" || token == "—"
}
