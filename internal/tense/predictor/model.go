// Package predictor predicts, from English alone, the tense that each finite verb phrase takes in
// French. It follows section 5 of Loáiciga, Meyer and Popescu-Belis (2014).
package predictor

import (
	"math"
	"slices"

	"nmtx/internal/tense/maxent"
	"nmtx/internal/tense/verbpair"
	"nmtx/internal/tense/verbs"
)

// MaxContext is the most preceding sentences that a model can read.
const MaxContext = 10

// frenchTenses names the classes.
var frenchTenses = verbs.Tenses("fr")

// Model is safe for concurrent use.
type Model struct {
	Classifier Classifier
	header     header
	lexicon    verbpair.Lexicon
	english    *verbs.Tagger
}

// Classifier chooses a French tense by a maximum-entropy model. Its classes are in the order of verbs.Tenses.
type Classifier struct {
	Weights *maxent.Model
	Offsets []float64 // added to each class's log-probability
}

// Decide returns the chosen class and the probabilities of all.
func (c Classifier) Decide(features []uint64) (int, []float64) {
	p := c.Weights.Probabilities(features)
	best, top := 0, math.Inf(-1)
	for k := range p {
		if score := math.Log(p[k]) + c.Offsets[k]; score > top {
			best, top = k, score
		}
	}
	return best, p
}

// Prediction is the French tense of one phrase.
type Prediction struct {
	Tense       string
	Probability float64
}

// Context returns how many preceding sentences the model reads.
func (m *Model) Context() int { return m.header.Context }

// Tag analyses English tokens with the tagger that the model was trained with.
func (m *Model) Tag(english []string) verbs.Sentence { return m.english.Tag(english) }

// Predict returns a prediction for each phrase of s. before holds the preceding sentences, or is nil.
func (m *Model) Predict(s verbs.Sentence, before History) []Prediction {
	predictions := make([]Prediction, len(s.Phrases))
	for i, features := range Features(s, before) {
		class, p := m.Classifier.Decide(features)
		predictions[i] = Prediction{frenchTenses[class], p[class]}
	}
	return predictions
}

// Match pairs the phrases of a sentence with those of a translation, by the model's lexicon.
func (m *Model) Match(english, french verbs.Sentence) verbpair.Pair {
	return m.lexicon.Match(english, french)
}

// Translates is [verbpair.Lexicon.Translates] for the model's lexicon.
func (m *Model) Translates(english, french string) bool { return m.lexicon.Translates(english, french) }

// History holds the last sentences of a text, the nearest last.
type History []verbs.Sentence

// After returns the history of at most n sentences that follows s. An empty line starts a new text.
func (h History) After(s verbs.Sentence, n int) History {
	if n == 0 || len(s.Words) == 0 {
		return nil
	}
	kept := h[max(len(h)-n+1, 0):]
	return append(slices.Clip(kept), s) // Clip makes append copy, so h stays as it is
}
