package token

import (
	"fmt"
	"unicode"
)

// Words of Chinese and Japanese have under two characters on average, and clauses over five. The other scripts without
// spaces need about three times as many characters. So a token's length is a weighted count of its characters.
const (
	hanWeight    = 3 // of a Han character or a hiragana
	letterWeight = 1 // of a character in another script without spaces
	// maxMeanWeight is the highest mean length of tokens that are single words.
	maxMeanWeight = 4 * hanWeight
	// minWeight is the least amount of text whose mean token length is meaningful.
	minWeight = 8 * hanWeight
)

// letterScripts are the scripts without spaces whose characters have letterWeight.
var letterScripts = []*unicode.RangeTable{
	unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan,
}

// WithoutSpaces reports whether r is of a script that has no spaces between its words, or is a Chinese or
// Japanese punctuation mark, which has none around it.
func WithoutSpaces(r rune) bool {
	if r < '\u0e00' { // none of the scripts starts before Thai
		return false
	}
	return isWideMark(r) || r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana) || unicode.In(r, letterScripts...)
}

// isWideMark reports whether r is punctuation from the CJK or the full-width block, such as 。 or （.
func isWideMark(r rune) bool {
	return ('\u3001' <= r && r <= '\u303f' || '\uff01' <= r && r <= '\uff65' || r == '・') && !inWord(r)
}

// Spacing detects a text whose words have not been separated by spaces. The zero value is ready to use.
type Spacing struct {
	// tokens counts the tokens in a script without spaces, and weight sums their weighted lengths.
	tokens, weight int
	// others counts the remaining tokens.
	others int
}

// Add looks at the tokens of a line.
func (s *Spacing) Add(tokens []string) {
	for _, token := range tokens {
		weight := 0
		for _, r := range token {
			switch {
			case r < '\u0e00': // none of the scripts starts before Thai
			case unicode.In(r, unicode.Han, unicode.Hiragana):
				weight += hanWeight
			case unicode.In(r, letterScripts...):
				weight += letterWeight
			}
		}
		s.weight += weight
		if weight > 0 {
			s.tokens++
		} else {
			s.others++
		}
	}
}

// Check returns an error if most of the text is in tokens too long to be words. name is what the error calls it.
func (s *Spacing) Check(name string) error {
	if s.weight < minWeight || s.weight <= maxMeanWeight*s.tokens || s.weight < hanWeight*s.others {
		return nil
	}
	return fmt.Errorf("%s is written without spaces, so whole clauses become single words; "+
		"the moses tokenizer segments the language ja, and any other needs a word segmenter first", name)
}
