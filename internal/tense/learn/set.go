package learn

import (
	"slices"

	"nmtx/internal/tense/predictor"
	"nmtx/internal/tense/verbpair"
)

// Set holds the finite English phrases of a text, as features.
// The zero value is empty, and reads no preceding sentences.
type Set struct {
	Context int // how many preceding sentences the features describe

	data    featureStore
	phrases []phrase
	lines   int
	history predictor.History
	lexicon verbpair.Lexicon
}

// phrase describes the example that has the same index in Set.data.
type phrase struct {
	line    int
	english string // its tense
	class   int    // of its French tense; -1 if it has no partner
}

// Add adds the next pair of sentences.
func (s *Set) Add(p verbpair.Pair) {
	for i, features := range predictor.Features(p.English, s.history) {
		s.data.Add(features)
		s.phrases = append(s.phrases, phrase{
			line:    s.lines,
			english: p.English.Phrases[i].Tense,
			class:   slices.Index(frenchTenses, p.FrenchTense(i)),
		})
	}
	s.lexicon.Count(p)
	s.lines++
	s.history = s.history.After(p.English, s.Context)
}

// examples returns the phrases that have a French tense.
func (s *Set) examples() (examples []example) {
	for i, p := range s.phrases {
		if p.class >= 0 {
			examples = append(examples, example{Index: i, Class: p.class})
		}
	}
	return examples
}

// fold returns the cross-validation fold of a phrase. Runs of consecutive lines go to the folds in rotation. A run
// keeps a speech, or the translations of one sentence, together; the rotation gives every fold its share of a corpus
// that is sorted by length or by date.
func (s *Set) fold(phrase, folds int) int {
	const runsPerFold, longestRun = 10, 500
	runLines := min(max(s.lines/(runsPerFold*folds), 1), longestRun)
	return s.phrases[phrase].line / runLines % folds
}
