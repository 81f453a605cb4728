// Package conllu reads CoNLL-U, the format of Universal Dependencies.
package conllu

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"nmtx/internal/text"
)

// MaxWords is the length of the longest sentence that a Reader accepts.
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

// Reader reads sentences. It skips comments and empty nodes.
type Reader struct {
	lines *text.Reader
	name  string
}

// NewReader reads from lines, which errors call name.
func NewReader(lines *text.Reader, name string) *Reader { return &Reader{lines, name} }

// ReadFiles returns the sentences of all the files, which may be gzipped.
func ReadFiles(paths ...string) (all []Sentence, err error) {
	for _, path := range paths {
		lines, err := text.Open(path, "")
		if err != nil {
			return nil, err
		}
		r, before := NewReader(lines, path), len(all)
		s, err := r.Read()
		for ; err == nil; s, err = r.Read() {
			all = append(all, s)
		}
		_ = lines.Close() // it was only read
		if !errors.Is(err, io.EOF) {
			return nil, err
		}
		if len(all) == before {
			return nil, fmt.Errorf("%s: there is no sentence in it; pass a treebank in CoNLL-U", path)
		}
	}
	return all, nil
}

// Read returns the next sentence, or io.EOF after the last. Any other error starts with "name:line: ".
func (r *Reader) Read() (Sentence, error) {
	var s Sentence
	var places []int // the line of each word
	for {
		line, err := r.lines.Read()
		if err != nil && (!errors.Is(err, io.EOF) || len(s.Tokens) == 0) {
			return Sentence{}, err
		}
		line = strings.TrimSpace(line)
		switch {
		case line == "" && len(s.Tokens) > 0:
			return s, r.check(s, places)
		case line == "" || line[0] == '#':
			continue
		}
		if err := s.add(strings.Split(line, "\t")); err != nil {
			return Sentence{}, fmt.Errorf("%s:%d: %w", r.name, r.lines.Line(), err)
		}
		if len(places) < len(s.Words) {
			places = append(places, r.lines.Line())
		}
	}
}

// add takes in the columns of one line.
func (s *Sentence) add(columns []string) error {
	if len(columns) != 10 {
		return fmt.Errorf("CoNLL-U has 10 columns with tabs between them, and this line has %d", len(columns))
	}
	for i, column := range columns {
		if columns[i] = strings.TrimSpace(column); columns[i] == "_" && i != 1 {
			columns[i] = ""
		}
	}
	id, n := columns[0], len(s.Words)
	if whole, part, ok := strings.Cut(id, "."); ok && number(whole) == n && number(part) > 0 {
		return nil
	}
	first, last, isRange := strings.Cut(id, "-")
	inRange := len(s.Tokens) > 0 && s.Tokens[len(s.Tokens)-1].End > n
	token := Token{columns[1], n, n + 1, !strings.Contains(columns[9], "SpaceAfter=No")}
	switch {
	case number(first) != n+1:
		return fmt.Errorf("the ID is %.20q where %d should be; number the words from 1, and end each sentence with a blank line", id, n+1)
	case n == MaxWords:
		return fmt.Errorf("the sentence has more than %d words; divide it", MaxWords)
	case token.Form == "":
		return errors.New("the FORM column is empty; it must hold the word")
	case isRange && (inRange || number(last) <= n):
		return fmt.Errorf("the range %.20q runs backwards or overlaps another; it must name the words that follow it", id)
	case isRange:
		token.End = number(last)
		s.Tokens = append(s.Tokens, token)
		return nil
	}
	w := Word{columns[1], columns[2], columns[3], columns[4], columns[5], Unparsed, columns[7]}
	if head := columns[6]; head != "" {
		if w.Head = number(head) - 1; w.Head < Root {
			return fmt.Errorf("the HEAD is %.20q; it must be a word's ID, 0 or _", head)
		}
	}
	if w.Features != "" && strings.Count(w.Features, "=") <= strings.Count(w.Features, "|") {
		return fmt.Errorf("the FEATS are %.40q; write them as Name=Value|Name=Value, or _", w.Features)
	}
	if s.Words = append(s.Words, w); !inRange {
		s.Tokens = append(s.Tokens, token)
	}
	return nil
}

// number returns -1 for all but a whole number.
func number(s string) int {
	n, err := strconv.ParseUint(s, 10, 31)
	if err != nil {
		return -1
	}
	return int(n)
}

// check finds the faults that only the whole sentence shows.
func (r *Reader) check(s Sentence, places []int) error {
	if last := s.Tokens[len(s.Tokens)-1]; last.End > len(s.Words) {
		return fmt.Errorf("%s:%d: the sentence ends inside the range %d-%d; add its words", r.name, r.lines.Line(), last.First+1, last.End)
	}
	for i, w := range s.Words {
		if w.Head >= len(s.Words) {
			return fmt.Errorf("%s:%d: the HEAD is %d, but the sentence ends at word %d", r.name, places[i], w.Head+1, len(s.Words))
		}
	}
	visitor := make([]int, len(s.Words)) // 1 + the first word whose way to the root passed here
	for i := range s.Words {
		at := i
		for ; at >= 0 && visitor[at] == 0; at = s.Words[at].Head {
			visitor[at] = i + 1
		}
		if at >= 0 && visitor[at] == i+1 {
			return fmt.Errorf("%s:%d: word %d depends on itself; the HEAD column must form a tree", r.name, places[at], at+1)
		}
	}
	return nil
}
