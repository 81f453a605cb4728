// Package address finds the form in which a translation addresses its reader, such as French "tu" or "vous", and
// rewrites the translation in the other form. Training labels its pairs with it, and translation checks its output.
//
// A target language is a table in tables.go. French also has a grammar, which reads and conjugates its verbs.
package address

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"nmtx/internal/language"
	"nmtx/internal/tense/verbs"
	"nmtx/internal/token"
)

// Form is the set of the forms of address that a sentence has.
type Form uint8

// None is the form of a sentence that addresses nobody, or that addresses several people and so has no choice.
const (
	None     Form = 0
	Informal Form = 1
	Formal   Form = 2
	Mixed         = Informal | Formal
)

// String returns the form's name. Those of Informal and Formal are the labels of the formality factor.
func (f Form) String() string { return [...]string{"none", "informal", "formal", "mixed"}[f] }

// Other returns Formal for Informal, and Informal for Formal.
func (f Form) Other() Form { return f ^ Mixed }

// Labels returns the vocabulary of the formality factor.
func Labels() []string { return []string{Informal.String(), Formal.String()} }

// Parse returns the form that a label names, and None for "".
func Parse(label string) (Form, error) {
	switch label {
	case "":
		return None, nil
	case Informal.String():
		return Informal, nil
	case Formal.String():
		return Formal, nil
	}
	return None, fmt.Errorf("%q is no form of address; give formal or informal", label)
}

// Language reads the translations of one pair of languages. It is safe for concurrent use.
type Language struct {
	table
	source sourceCues
}

// Find returns the Language for two language codes. Only the target needs a table.
func Find(source, target string) (*Language, error) {
	newTable, ok := tables[language.Primary(target)]
	if !ok {
		return nil, fmt.Errorf("the forms of address are known only for translations into %s, not %s",
			strings.Join(slices.Sorted(maps.Keys(tables)), " and "), target)
	}
	l := &Language{table: newTable()}
	if newCues, ok := sources[language.Primary(source)]; ok {
		l.source = newCues()
	}
	return l, nil
}

// FormOf returns the form of address of a translation. source and target are words, as the Moses tokenizer gives them.
func (l *Language) FormOf(source, target []string) Form {
	return l.read(source, target).form()
}

// IsForGroup reports whether a source addresses several people, for whom the target language has only its formal form.
func (l *Language) IsForGroup(source []string) bool {
	return l.group != nil && matches(l.source.group, spaced(source))
}

// LosesPossessive reports whether a translation gives to a third person what the source says is the reader's,
// as "Ferme sa porte" does for "Close your door".
func (l *Language) LosesPossessive(source, target []string) bool {
	from, to := spaced(source), spaced(target)
	return matches(l.source.your, from) && !matches(l.source.owners, from) &&
		matches(l.othersOwn, to) && !matches(l.readerOwns, to)
}

// Recast returns the words of a translation with all its address in the form to, which is Informal or Formal.
// It returns nil if there is nothing to change, or if it cannot be sure of the result.
func (l *Language) Recast(source, target []string, to Form) []string {
	if l.recast == nil {
		return nil
	}
	s := l.read(source, target)
	if s.form()&to.Other() == 0 {
		return nil
	}
	words := l.recast(s, to)
	if words == nil || l.FormOf(source, words) != to {
		return nil
	}
	return words
}

// sentence is a translation whose words are marked with their forms of address.
type sentence struct {
	words []verbs.Word
	// keys holds the normalized spelling of each word, and marks its form.
	keys  []string
	marks []Form
	// hasOnlyYou says that the source has a pronoun of the second person, and none that could be translated alike.
	hasOnlyYou bool
}

// key returns the normalized spelling of word i, or "" outside the sentence.
func (s *sentence) key(i int) string {
	if i < 0 || i >= len(s.keys) {
		return ""
	}
	return s.keys[i]
}

// word returns word i, or the zero Word outside the sentence.
func (s *sentence) word(i int) verbs.Word {
	if i < 0 || i >= len(s.words) {
		return verbs.Word{}
	}
	return s.words[i]
}

func (s *sentence) form() (f Form) {
	for _, mark := range s.marks {
		f |= mark
	}
	return f
}

// read marks the words of a translation.
func (l *Language) read(source, target []string) *sentence {
	s := &sentence{words: l.analyse(slices.DeleteFunc(slices.Clone(target), func(w string) bool { return w == "" }))}
	for _, w := range s.words {
		s.keys = append(s.keys, verbs.Key(w.Form))
	}
	sourceText := spaced(source)
	s.hasOnlyYou = matches(l.source.you, sourceText) && !matches(l.source.others, sourceText)
	s.marks = make([]Form, len(s.words))
	for i := range s.words {
		s.marks[i] = l.listed(s, i)
		if l.mark != nil {
			s.marks[i] = l.mark(s, i, s.marks[i])
		}
	}
	text := spaced(s.keys)
	s.unmark(text, l.traps)
	if matches(l.group, text) || l.IsForGroup(source) {
		for i := range s.marks {
			s.marks[i] &^= Formal
		}
	}
	return s
}

func matches(pattern *regexp.Regexp, text string) bool {
	return pattern != nil && pattern.MatchString(text)
}

// listed returns the form that the table gives word i.
func (t *table) listed(s *sentence, i int) Form {
	key := strings.TrimPrefix(s.keys[i], "-")
	switch {
	case t.informal[key], t.imperatives[key] && startsClause(s, i):
		return Informal
	case !t.formal[key]:
		return None
	case t.formalHasCapital && (s.words[i].Form == s.keys[i] || startsSentence(s, i) && !s.hasOnlyYou):
		return None
	}
	return Formal
}

var beforeSentence = token.WordSet(`. ! ? : " „ - … ...`)

func startsSentence(s *sentence, i int) bool { return i == 0 || beforeSentence[s.key(i-1)] }

func startsClause(s *sentence, i int) bool { return startsSentence(s, i) || s.key(i-1) == "," }

// unmark clears the marks of the words that a pattern matches in text, which is the result of spaced.
func (s *sentence) unmark(text string, pattern *regexp.Regexp) {
	word, at := 0, 0 // text[at] is the space before the word
	for _, match := range pattern.FindAllStringIndex(text, -1) {
		for ; word < len(s.keys) && at+1 < match[1]; word++ {
			if at >= match[0] {
				s.marks[word] = None
			}
			at += 2 + len(s.keys[word])
		}
	}
}

// spaced returns the text that a table's patterns match: the words in lower case, each with a space of its own on
// both sides, so that one match can start where another ends.
func spaced(words []string) string {
	return " " + strings.ReplaceAll(strings.ToLower(strings.Join(words, "  ")), "’", "'") + " "
}

// phrases compiles regular expressions over whole words, with single spaces between them, into one pattern for
// the result of spaced. An expression may start with "^ ", which is the start of the text.
func phrases(expressions ...string) *regexp.Regexp {
	alternatives := make([]string, len(expressions))
	for i, expression := range expressions {
		anchor := ""
		if rest, ok := strings.CutPrefix(expression, "^ "); ok {
			anchor, expression = "^", rest
		}
		alternatives[i] = anchor + " (?:" + strings.ReplaceAll(expression, " ", "  ") + ") "
	}
	return regexp.MustCompile(strings.Join(alternatives, "|"))
}
