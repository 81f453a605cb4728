// Package verbpair pairs each finite English verb phrase with the French one that translates it:
// by word links in a corpus, or by a lexicon of verbs in a single pair of sentences.
package verbpair

import (
	"nmtx/internal/tense/verbs"
	"nmtx/models/align"
)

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

// ByLinks gives each English phrase the French phrase that it is most strongly linked to, the
// first of equals. A link counts once, and once more for each end that is a main verb.
//
// This is the whole filter: one link is enough, and no tense or voice is looked at, so that the
// pairs are no easier to predict than the corpus is.
func ByLinks(english, french verbs.Sentence, links []align.Link) Pair {
	targets := map[int][]int{} // the French tokens that each English token is linked to
	for _, link := range links {
		targets[int(link.Source)] = append(targets[int(link.Source)], int(link.Target))
	}
	owners := map[int][]int{} // the French phrases of each token
	for j, phrase := range french.Phrases {
		for _, token := range Tokens(french, phrase) {
			owners[token] = append(owners[token], j)
		}
	}
	p := Pair{English: english, French: french, Partners: make([]int, len(english.Phrases))}
	for i, phrase := range english.Phrases {
		strength := map[int]int{} // by French phrase
		best := None
		for _, source := range Tokens(english, phrase) {
			fromMain := source == english.Words[phrase.Main].Token
			for _, target := range targets[source] {
				for _, j := range owners[target] {
					toMain := target == french.Words[french.Phrases[j].Main].Token
					strength[j] += 1 + countIf(fromMain) + countIf(toMain)
					if strength[j] > strength[best] || strength[j] == strength[best] && j < best {
						best = j
					}
				}
			}
		}
		p.Partners[i] = best
	}
	return p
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

func countIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
