package conllu

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"nmtx/internal/lines"
)

// ReadFiles returns the sentences of all the files, which may be gzipped.
func ReadFiles(paths ...string) (all []Sentence, err error) {
	for _, path := range paths {
		file, err := lines.Open(path, "")
		if err != nil {
			return nil, err
		}
		sentences, err := readAll(file)
		_ = file.Close() // it was only read
		if err != nil {
			return nil, err
		}
		if len(sentences) == 0 {
			return nil, fmt.Errorf("%s: there is no sentence in it; pass a treebank in CoNLL-U", path)
		}
		all = append(all, sentences...)
	}
	return all, nil
}

// readAll returns the remaining sentences.
func readAll(r *lines.Reader) (all []Sentence, err error) {
	for {
		s, err := Read(r)
		if errors.Is(err, io.EOF) {
			return all, nil
		}
		if err != nil {
			return nil, err
		}
		all = append(all, s)
	}
}

// Read returns the next sentence, or io.EOF after the last. It skips comments and empty nodes.
// Any other error starts with "name:line: ".
func Read(r *lines.Reader) (Sentence, error) {
	var s Sentence
	var wordLines []int // the line of each word
	for {
		line, err := r.Read()
		endsSentence := errors.Is(err, io.EOF) && len(s.Tokens) > 0 // the last blank line may be missing
		if err != nil && !endsSentence {
			return Sentence{}, err
		}
		line = strings.TrimSpace(line)
		switch {
		case line == "" && len(s.Tokens) > 0:
			return s, check(r, s, wordLines)
		case line == "" || line[0] == '#':
			continue
		}
		if err := s.add(strings.Split(line, "\t")); err != nil {
			return Sentence{}, errorAt(r, r.Line(), "%w", err)
		}
		if len(wordLines) < len(s.Words) {
			wordLines = append(wordLines, r.Line())
		}
	}
}

// The columns of a line.
const (
	idColumn = iota
	formColumn
	lemmaColumn
	uposColumn
	xposColumn
	featsColumn
	headColumn
	relationColumn
	_ // the enhanced dependencies
	miscColumn
	columnCount
)

// add adds the columns of one line: a word, a range of words that are written as one token, or an empty node.
func (s *Sentence) add(columns []string) error {
	if len(columns) != columnCount {
		return fmt.Errorf("CoNLL-U has 10 columns with tabs between them, and this line has %d", len(columns))
	}
	for i := range columns {
		columns[i] = strings.TrimSpace(columns[i])
		if columns[i] == "_" && i != formColumn {
			columns[i] = ""
		}
	}
	id, n := columns[idColumn], len(s.Words)
	if whole, part, ok := strings.Cut(id, "."); ok && number(whole) == n && number(part) > 0 {
		return nil // an empty node
	}
	first, last, isRange := strings.Cut(id, "-")
	inRange := len(s.Tokens) > 0 && s.Tokens[len(s.Tokens)-1].End > n
	token := Token{
		Form:       columns[formColumn],
		First:      n,
		End:        n + 1,
		SpaceAfter: !slices.Contains(strings.Split(columns[miscColumn], "|"), "SpaceAfter=No"),
	}
	switch {
	case number(first) != n+1:
		return fmt.Errorf("the ID is %.20q where %d should be; "+
			"number the words from 1, and end each sentence with a blank line", id, n+1)
	case n == MaxWords:
		return fmt.Errorf("the sentence has more than %d words; divide it", MaxWords)
	case token.Form == "":
		return errors.New("the FORM column is empty; it must hold the word")
	case isRange && (inRange || number(last) <= n):
		return fmt.Errorf("the range %.20q runs backwards or overlaps another; "+
			"it must name the words that follow it", id)
	case isRange:
		token.End = number(last)
		s.Tokens = append(s.Tokens, token)
		return nil
	}
	w, err := parseWord(columns)
	if err != nil {
		return err
	}
	s.Words = append(s.Words, w)
	if !inRange {
		s.Tokens = append(s.Tokens, token)
	}
	return nil
}

func parseWord(columns []string) (Word, error) {
	w := Word{
		Form:     columns[formColumn],
		Lemma:    columns[lemmaColumn],
		UPOS:     columns[uposColumn],
		XPOS:     columns[xposColumn],
		Features: columns[featsColumn],
		Head:     Unparsed,
		Relation: columns[relationColumn],
	}
	if head := columns[headColumn]; head != "" {
		w.Head = number(head) - 1
		if w.Head < Root {
			return Word{}, fmt.Errorf("the HEAD is %.20q; it must be a word's ID, 0 or _", head)
		}
	}
	if w.Features != "" && strings.Count(w.Features, "=") <= strings.Count(w.Features, "|") {
		return Word{}, fmt.Errorf("the FEATS are %.40q; write them as Name=Value|Name=Value, or _", w.Features)
	}
	return w, nil
}

// number parses a whole number, and returns -1 for anything else.
func number(s string) int {
	n, err := strconv.ParseUint(s, 10, 31)
	if err != nil {
		return -1
	}
	return int(n)
}

// check finds the faults that only the whole sentence shows.
func check(r *lines.Reader, s Sentence, wordLines []int) error {
	if last := s.Tokens[len(s.Tokens)-1]; last.End > len(s.Words) {
		return errorAt(r, r.Line(), "the sentence ends inside the range %d-%d; add its words",
			last.First+1, last.End)
	}
	for i, w := range s.Words {
		if w.Head >= len(s.Words) {
			return errorAt(r, wordLines[i], "the HEAD is %d, but the sentence ends at word %d", w.Head+1, len(s.Words))
		}
	}
	// Walk up from each word. A walk that meets its own trail has found a cycle.
	visitor := make([]int, len(s.Words)) // 1 + the first word whose way to the root passed here
	for i := range s.Words {
		at := i
		for ; at >= 0 && visitor[at] == 0; at = s.Words[at].Head {
			visitor[at] = i + 1
		}
		if at >= 0 && visitor[at] == i+1 {
			return errorAt(r, wordLines[at], "word %d depends on itself; the HEAD column must form a tree", at+1)
		}
	}
	return nil
}

// errorAt returns an error that starts with the file's name and a line.
func errorAt(r *lines.Reader, line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", r.Name(), line, fmt.Errorf(format, args...))
}
