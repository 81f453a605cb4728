// Package verbs finds the finite verb phrases of English and French text, each with its tense and voice.
//
// A Tagger divides tokens into words, labels them with a small network, and parses them. Rules then follow each
// finite verb to its main verb and name the tense. The same rules read CoNLL-U from another parser.
package verbs

import (
	"fmt"
	"slices"
	"strings"

	"nmtx/internal/tense/names"
)

// Word is a token, or a part of one that Universal Dependencies treats as a word. Only verbs have a Tag in French.
type Word struct {
	Form     string `json:"form"`
	Lemma    string `json:"lemma"`
	POS      string `json:"pos"`  // universal part of speech
	Tag      string `json:"tag"`  // fine tag: Penn in English, morphology in French
	Head     int    `json:"head"` // index in Words, -1 for the root
	Relation string `json:"relation"`
	Token    int    `json:"-"` // index of the caller's token that this word is, or is part of ("a-t-il", "don" "'t")
	// Mood is "Imp" or "Sub" on an English base form that is finite, which its Penn tag does not show.
	Mood string `json:"-"`
}

// Phrase is a finite verb phrase.
type Phrase struct {
	Words        []int // indices in Sentence.Words, ascending: auxiliaries and main verb
	Main         int   // the main verb
	Tense, Voice string
}

// Sentence is an analysed line. Its phrases are in the order of their main verbs.
type Sentence struct {
	Words   []Word
	Phrases []Phrase
}

var tenses = map[string][]string{
	"en": { // englishPhrase finds a tense by its place in this list
		names.SimplePast, names.PastPerfect, names.PastContinuous, names.PastPerfectContinuous,
		names.Present, names.PresentPerfect, names.PresentContinuous, names.PresentPerfectContinuous,
		names.Future, names.FuturePerfect, names.FutureContinuous, names.FuturePerfectContinuous,
		names.Conditional,
	},
	"fr": { // stored tense models number their classes in this order
		names.Present, names.Imparfait, names.PasseCompose, names.PasseSimple, names.PasseRecent,
		names.PlusQueParfait, names.PasseAnterieur, names.Futur, names.FuturAnterieur,
		names.Conditionnel, names.ConditionnelPasse, names.Subjonctif, names.Imperatif,
	},
}

// Tenses returns the names of the 13 tenses of "en" or "fr" in a fixed order, and nil for another language.
func Tenses(lang string) []string { return slices.Clone(tenses[lang]) }

// CheckLanguage refuses all but "en" and "fr".
func CheckLanguage(lang string) error {
	if tenses[lang] == nil {
		return fmt.Errorf("verb phrases cannot be tagged in language %q; use en or fr", lang)
	}
	return nil
}

// MainVerb returns the main verb of the i-th phrase.
func (s Sentence) MainVerb(i int) Word { return s.Words[s.Phrases[i].Main] }

// IsQuestionMarker reports whether the i-th phrase is the verb of "est-ce que" or "n'est-ce pas", which ask a question
// and stay in the present whatever its tense.
func (s Sentence) IsQuestionMarker(i int) bool {
	words := s.Words[s.Phrases[i].Words[0]:]
	isEstCe := len(words) > 2 && strings.EqualFold(words[0].Form, "est") && words[1].Form == "-ce"
	return isEstCe && afterEstCe[words[2].Form]
}

var afterEstCe = setOf("que qu' qu’ qui pas")
