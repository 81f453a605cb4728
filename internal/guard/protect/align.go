package protect

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"nmtx/internal/token"
)

// This file projects spans and offsets of the source onto the translation, using the model's attention.

// shortWord is the length, in letters, up to which a word is assumed to be an article or a preposition.
const shortWord = 3

// The weights of target tokens in the score of a range. Only their ratios matter: an unaligned short word between two
// aligned words is included, as in "pomme de terre", and an unaligned long word is not.
const (
	wordGain        = 1.0
	shortWordGain   = 0.5
	constraintGain  = 4.0
	punctuationGain = 0.1
)

// alignedRange returns the range of free target tokens that best translates a span of Text, which must hold whole
// words. Aligned tokens add their weight and others subtract it, and the range with the highest sum wins.
func (p *Passage) alignedRange(tokens []targetToken, span token.Span, isFree func(index int) bool) (token.Span, bool) {
	enclosed := span.In(p.Text)
	words := strings.FieldsFunc(enclosed, func(r rune) bool { return !inWord(r) })
	// A word is aligned if half of its bytes attended to the span. If no word is, any of its bytes will do.
	for _, least := range []float64{0.5, 0.01} {
		var best token.Span
		var bestGain, gain float64
		start := 0
		for i, t := range tokens {
			if gain <= 0 {
				gain = 0
				start = i
			}
			if !isFree(i) {
				gain = 0
				continue
			}
			gain += t.gain(share(t.links, span) >= least, enclosed)
			if gain > bestGain {
				best = token.Span{Start: start, End: i + 1}
				bestGain = gain
			}
		}
		if bestGain > 0 {
			return trimFunctionWords(tokens, best, words), true
		}
	}
	return token.Span{}, false
}

// gain returns what a token adds to the score of a range that translates source. It is negative for an unaligned token,
// and for punctuation that source lacks.
func (t targetToken) gain(isAligned bool, source string) float64 {
	var gain float64
	switch {
	case t.kind == spaceToken:
		return 0
	case t.kind == constraintToken:
		gain = constraintGain
	case t.kind == punctuationToken:
		gain = punctuationGain
		isAligned = isAligned && hasLike(source, token.RuneAt(t.text, 0))
	case isShort(t.text):
		gain = shortWordGain
	default:
		gain = wordGain
	}
	if isAligned {
		return gain
	}
	return -gain
}

func hasLike(s string, mark rune) bool {
	return strings.ContainsFunc(s, func(r rune) bool { return alike(r, mark) })
}

// longerFunctionWords are Portuguese's common prepositions of over shortWord letters.
var longerFunctionWords = token.WordSet(`para pela pelo pelas pelos numa`)

// isShort reports whether a word is probably an article or a preposition.
func isShort(word string) bool {
	if longerFunctionWords[word] {
		return true
	}
	first := token.RuneAt(word, 0)
	return utf8.RuneCountInString(word) <= shortWord && unicode.IsLetter(first) && !token.WithoutSpaces(first)
}

// trimFunctionWords removes short words from the ends of a range, since an article attends to its noun. It leaves an
// end alone if words, the source's, are several and have a short one at that end too.
func trimFunctionWords(tokens []targetToken, aligned token.Span, words []string) token.Span {
	if len(words) == 0 {
		return aligned
	}
	isFunctionWord := func(t targetToken) bool {
		isAcronym := len(t.text) > 1 && t.text == strings.ToUpper(t.text)
		return t.kind == wordToken && isShort(t.text) && !isAcronym
	}
	for (len(words) == 1 || !isShort(words[0])) && isFunctionWord(tokens[aligned.Start]) {
		next := aligned.Start + 1
		for next < aligned.End && !tokens[next].isWord() {
			next++
		}
		if next == aligned.End {
			break
		}
		aligned.Start = next
	}
	for (len(words) == 1 || !isShort(words[len(words)-1])) && isFunctionWord(tokens[aligned.End-1]) {
		end := aligned.End - 1
		for end > aligned.Start && !tokens[end-1].isWord() {
			end--
		}
		if end == aligned.Start {
			break
		}
		aligned.End = end
	}
	return aligned
}

// boundary returns the index among a sentence's target tokens that best separates those that attended before an offset
// of Text from those that attended after it. That is the start of the sentence, or the end of a word or of a
// punctuation mark.
func boundary(tokens []targetToken, offset int) int {
	first := 0
	if len(tokens) > 0 && tokens[0].kind == spaceToken {
		first = 1
	}
	best, bestScore, score := first, 0, 0
	for i := first; i < len(tokens); i++ {
		t := tokens[i]
		weight := 2
		switch t.kind {
		case spaceToken:
			continue
		case punctuationToken:
			weight = 1
		}
		if t.links[0] >= offset {
			weight = -weight
		}
		score += weight
		if score > bestScore && endsWord(tokens, i) {
			best = i + 1
			bestScore = score
		}
	}
	return best
}

// endsWord reports whether something can be inserted after the token at an index without splitting a word like l'eau.
func endsWord(tokens []targetToken, index int) bool {
	rest := tokens[index+1:]
	if len(rest) == 0 || rest[0].kind == spaceToken || token.WithoutSpaces(token.RuneAt(rest[0].text, 0)) {
		return true
	}
	return rest[0].kind == punctuationToken && (len(rest) == 1 || !rest[1].isWord())
}

// wholeWords trims the spaces from a span of Text, and widens it so that it splits no word and no constraint.
func (p *Passage) wholeWords(span token.Span) token.Span {
	span.Start = span.End - len(strings.TrimLeftFunc(span.In(p.Text), unicode.IsSpace))
	span.End = span.Start + len(strings.TrimRightFunc(span.In(p.Text), unicode.IsSpace))
	// The search is bounded, because a line may be one long run of letters with many tags in it.
	const reach = 100
	if inWord(token.RuneAt(p.Text, span.Start)) {
		from := max(span.Start-reach, 0)
		span.Start = from + len(strings.TrimRightFunc(p.Text[from:span.Start], inWord))
	}
	if inWord(token.RuneBefore(p.Text, span.End)) {
		to := min(span.End+reach, len(p.Text))
		span.End = to - len(strings.TrimLeftFunc(p.Text[span.End:to], inWord))
	}
	before := p.constraintsIn(token.Span{End: span.Start})
	if len(before) > 0 && before[len(before)-1].End > span.Start {
		span.Start = before[len(before)-1].Start
	}
	return span
}
