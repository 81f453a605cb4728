package vectors

import (
	"unicode"
	"unicode/utf8"
)

// A selection decides which rows of a table each word of a file fills.
type selection struct {
	table  *Table
	seen   map[string]bool          // when every word is kept
	wanted map[string][]*wantedWord // otherwise, by case-folded spelling
	key    []byte
	rows   []int
}

// A wantedWord is a word that the caller asked for.
type wantedWord struct {
	word  string
	row   int  // -1 until a word of the file matches
	exact bool // the row holds the vector of this very spelling
}

func newSelection(t *Table, wanted []string) *selection {
	if wanted == nil {
		return &selection{table: t, seen: map[string]bool{}}
	}
	s := &selection{table: t, wanted: make(map[string][]*wantedWord, len(wanted))}
	listed := make(map[string]bool, len(wanted))
	for _, word := range wanted {
		if listed[word] || !utf8.ValidString(word) {
			continue
		}
		listed[word] = true
		key := string(appendFolded(nil, []byte(word)))
		s.wanted[key] = append(s.wanted[key], &wantedWord{word: word, row: -1})
	}
	return s
}

// claim returns the rows that take this word's vector, and adds those that are new to the
// table. The result is valid until the next call.
func (s *selection) claim(word []byte) []int {
	s.rows = s.rows[:0]
	if s.wanted == nil {
		if !s.seen[string(word)] {
			w := string(word)
			s.seen[w] = true
			s.rows = append(s.rows, s.addRow(w))
		}
		return s.rows
	}
	s.key = appendFolded(s.key[:0], word)
	for _, w := range s.wanted[string(s.key)] {
		exact := w.word == string(word)
		if w.row < 0 {
			w.row = s.addRow(w.word)
		} else if w.exact || !exact {
			continue
		}
		w.exact = exact
		s.rows = append(s.rows, w.row)
	}
	return s.rows
}

func (s *selection) addRow(word string) int {
	t := s.table
	t.Words = append(t.Words, word)
	t.Data = append(t.Data, make([]float32, t.Dim)...)
	return len(t.Words) - 1
}

// appendFolded appends a key that two words share exactly when strings.EqualFold holds.
func appendFolded(dst, word []byte) []byte {
	for _, r := range string(word) {
		least := r
		for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
			least = min(least, other)
		}
		dst = utf8.AppendRune(dst, least)
	}
	return dst
}
