// Package verbpair pairs each finite English verb phrase with the French one that translates it, in a single
// pair of sentences, by a lexicon of verbs that was counted on an aligned corpus.
package verbpair

import "nmtx/internal/tense/verbs"

// None is the partner of a phrase that has no counterpart.
const None = -1

// Pair is a sentence and its translation, analysed.
type Pair struct {
	English, French verbs.Sentence
	// Partners holds, for each English phrase, the index of its French phrase, or None.
	Partners []int
}

// FrenchTense returns the tense of English phrase i's partner, or "" if it has none.
func (p Pair) FrenchTense(i int) string {
	if p.Partners[i] == None {
		return ""
	}
	return p.French.Phrases[p.Partners[i]].Tense
}

// Tokens returns the tokens that hold a phrase's words, ascending, each once.
func Tokens(s verbs.Sentence, phrase verbs.Phrase) []int {
	tokens := make([]int, 0, len(phrase.Words))
	for _, word := range phrase.Words {
		if token := s.Words[word].Token; len(tokens) == 0 || tokens[len(tokens)-1] != token {
			tokens = append(tokens, token)
		}
	}
	return tokens
}

// Forms returns a phrase's words as they are written.
func Forms(s verbs.Sentence, phrase verbs.Phrase) []string {
	forms := make([]string, len(phrase.Words))
	for i, word := range phrase.Words {
		forms[i] = s.Words[word].Form
	}
	return forms
}
