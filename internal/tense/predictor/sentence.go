package predictor

import (
	"slices"
	"strings"

	"nmtx/internal/tense/verbs"
)

// maxScan bounds every scan of a sentence, in words or in steps up its tree. It keeps the time linear in the
// sentence's length.
const maxScan = 30

// sentence is an analysis, indexed for the features.
type sentence struct {
	verbs.Sentence
	forms, lemmas []string // in lower case
	markers       []string // the temporal marker that starts at each word
	children      [][]int
	phraseOf      []int // the phrase that each word is in; -1 for none
	clauseOf      []int // the nearest phrase above each word; -1 for none
	clauses       []clause
}

// clause is a finite phrase with what surrounds it.
type clause struct {
	verbs.Phrase
	head    int    // the word that stands for it in the tree: the main verb, or a copula's predicate
	kind    string // the English tense, with the modal or the mood if there is one
	opener  int    // the conjunction or wh-word that introduces it; -1 for none
	subject int    // -1 for none
	negated bool
}

// openers lists the words that can introduce a clause.
var openers = strings.Fields(`that which who whom whose what where when why how if whether unless although though
	because since while whilst whereas until before after once as so whatever whoever wherever whenever lest than
	provided and but or`)

func newSentence(analysis verbs.Sentence) *sentence {
	n := len(analysis.Words)
	s := &sentence{
		Sentence: analysis,
		forms:    make([]string, n),
		lemmas:   make([]string, n),
		markers:  make([]string, n),
		children: make([][]int, n),
		phraseOf: slices.Repeat([]int{-1}, n),
		clauseOf: make([]int, n),
	}
	for i, word := range s.Words {
		s.forms[i] = strings.ToLower(word.Form)
		s.lemmas[i] = strings.ToLower(word.Lemma)
		if word.Head >= 0 && len(s.children[word.Head]) < maxScan {
			s.children[word.Head] = append(s.children[word.Head], i)
		}
	}
	for i, phrase := range s.Phrases {
		c := s.newClause(phrase)
		s.clauses = append(s.clauses, c)
		s.phraseOf[c.head] = i
		for _, word := range phrase.Words {
			s.phraseOf[word] = i
		}
	}
	for i := range s.Words {
		s.markers[i] = markerAt(s.forms[i:])
		s.clauseOf[i] = s.phraseAbove(i)
	}
	return s
}

// phraseAbove returns the first phrase on the way from a word to the root, or -1.
func (s *sentence) phraseAbove(word int) int {
	for steps := 0; word >= 0 && steps < maxScan; steps++ {
		if phrase := s.phraseOf[word]; phrase >= 0 {
			return phrase
		}
		word = s.Words[word].Head
	}
	return -1
}

func (s *sentence) newClause(phrase verbs.Phrase) clause {
	c := clause{Phrase: phrase, head: phrase.Main, kind: phrase.Tense}
	if s.relation(phrase.Main) == "cop" && s.Words[phrase.Main].Head >= 0 {
		c.head = s.Words[phrase.Main].Head
	}
	if first := phrase.Words[0]; s.Words[first].Tag == "MD" {
		c.kind += " " + s.lemmas[first]
	} else if mood := s.Words[first].Mood; mood != "" {
		c.kind += " " + mood
	}
	c.subject = s.child(c.head, "expl")
	if c.subject < 0 {
		c.subject = s.child(c.head, "nsubj")
	}
	c.opener = s.child(c.head, "mark")
	if c.opener < 0 {
		c.opener = s.openerBefore(phrase.Words[0])
	}
	for i := max(phrase.Words[0]-1, phrase.Main-maxScan); i <= phrase.Main+1; i++ {
		c.negated = c.negated || s.lemma(i) == "not" || s.form(i) == "never" || s.form(i) == "no"
	}
	return c
}

// openerBefore returns the word that introduces the clause of the phrase that starts at index first, or -1. It scans
// left up to the previous finite verb, and so does not depend on the parse.
func (s *sentence) openerBefore(first int) int {
	for i := first - 1; i >= max(first-maxScan, 0) && !s.isFinite(i); i-- {
		pos := s.Words[i].POS
		joinsOtherWords := pos == "CCONJ" && first-i > 2
		if slices.Contains(openers, s.forms[i]) && !joinsOtherWords && pos != "DET" && pos != "ADP" {
			return i
		}
	}
	return -1
}

func (s *sentence) isFinite(i int) bool {
	tag := s.tag(i)
	return tag == "VBZ" || tag == "VBP" || tag == "VBD" || tag == "MD"
}

// child returns the first dependent of a word that has the relation, or -1.
func (s *sentence) child(word int, relation string) int {
	if word >= 0 {
		for _, child := range s.children[word] {
			if s.relation(child) == relation {
				return child
			}
		}
	}
	return -1
}

// The methods below accept an index outside the sentence, and then describe an empty word.

func (s *sentence) word(i int) *verbs.Word {
	if i < 0 || i >= len(s.Words) {
		return &noWord
	}
	return &s.Words[i]
}

var noWord = verbs.Word{Head: -1}

func (s *sentence) form(i int) string  { return elementAt(s.forms, i) }
func (s *sentence) lemma(i int) string { return elementAt(s.lemmas, i) }
func (s *sentence) tag(i int) string   { return s.word(i).Tag }

// relation returns the dependency relation of word i, without its subtype.
func (s *sentence) relation(i int) string {
	relation, _, _ := strings.Cut(s.word(i).Relation, ":")
	return relation
}

// kind returns the kind of clause i.
func (s *sentence) kind(i int) string { return elementAt(s.clauses, i).kind }

// elementAt returns list[i], or the zero value if i lies outside the list.
func elementAt[T any](list []T, i int) (element T) {
	if i >= 0 && i < len(list) {
		element = list[i]
	}
	return element
}

// clauseStart returns a clause's opener, or else the first word of its subject, or else its first verb.
func (s *sentence) clauseStart(c clause) int {
	if c.opener >= 0 {
		return c.opener
	}
	if c.subject < 0 {
		return c.Words[0]
	}
	start := c.subject
	for steps := 0; steps < maxScan && s.word(start-1).Head == c.subject; steps++ {
		start--
	}
	return start
}
