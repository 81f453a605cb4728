package text

import (
	"fmt"
	"unicode"
)

// Words of Chinese and Japanese have under two characters on average, and clauses over five. The other
// scripts without spaces spell their words with about three times as many.
const (
	signWeight, letterWeight = 3, 1
	mostMeanWeight           = 4 * signWeight
	// leastWeight is the least text from which a mean tells anything.
	leastWeight = 8 * signWeight
)

// Spacing notices a text whose words have not been separated. The zero value has seen nothing.
type Spacing struct {
	// tokens and weight count the tokens in a script without spaces, and their characters.
	tokens, weight int
	others         int
}

// Add looks at the tokens of a line.
func (s *Spacing) Add(tokens []string) {
	for _, token := range tokens {
		weight := 0
		for _, r := range token {
			switch {
			case r < '\u0e00':
			case unicode.In(r, unicode.Han, unicode.Hiragana):
				weight += signWeight
			case unicode.In(r, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan):
				weight += letterWeight
			}
		}
		if s.weight += weight; weight > 0 {
			s.tokens++
		} else {
			s.others++
		}
	}
}

// Check returns an error if most of the text, which it calls name, is in runs too long to be words.
func (s *Spacing) Check(name string) error {
	if s.weight < leastWeight || s.weight <= mostMeanWeight*s.tokens || s.weight < signWeight*s.others {
		return nil
	}
	return fmt.Errorf("%s is written without spaces, so whole clauses become single words; "+
		"the moses tokenizer segments the language ja, and any other needs a word segmenter first", name)
}
