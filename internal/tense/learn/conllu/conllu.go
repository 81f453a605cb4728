// Package conllu reads CoNLL-U, the format of Universal Dependencies.
package conllu

import "strings"

// MaxWords is the length of the longest sentence that Read accepts.
const MaxWords = 100_000

// The values of Word.Head that are not indices.
const (
	Root     = -1
	Unparsed = -2
)

// Word is a line with a whole number for its ID. A column that holds "_" is empty here, but for Form.
type Word struct {
	Form, Lemma, UPOS, XPOS, Features string
	Head                              int // index in Sentence.Words, Root or Unparsed
	Relation                          string
}

// Feature returns the value of a morphological feature, or "".
func (w Word) Feature(name string) string {
	for pair := range strings.SplitSeq(w.Features, "|") {
		if key, value, _ := strings.Cut(pair, "="); key == name {
			return value
		}
	}
	return ""
}

// Token is a piece of the text that holds Words[First:End]: "au" holds "à" and "le".
type Token struct {
	Form       string
	First, End int
	SpaceAfter bool
}

// Sentence has at least one word, and its heads form no cycle.
type Sentence struct {
	Words  []Word
	Tokens []Token
}

// Text returns the sentence as it was written.
func (s Sentence) Text() string {
	var b strings.Builder
	for i, token := range s.Tokens {
		b.WriteString(token.Form)
		if token.SpaceAfter && i+1 < len(s.Tokens) {
			b.WriteByte(' ')
		}
	}
	return b.String()
}
