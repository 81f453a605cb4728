package score

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"nmtx/internal/field"
	"nmtx/internal/lines"
)

// A wordNet knows which English words share a sense.
type wordNet struct {
	synsets map[string][]int    // by base form
	bases   map[string][]string // by irregular form
}

// readWordNet reads the index and exception files of a WordNet database folder.
func readWordNet(dir string) (*wordNet, error) {
	w := &wordNet{synsets: map[string][]int{}, bases: map[string][]string{}}
	for part, name := range []string{"noun", "verb", "adj", "adv"} {
		err := eachEntry(filepath.Join(dir, "index."+name), func(f []string) bool { return w.addLemma(f, part) })
		if err == nil {
			err = eachEntry(filepath.Join(dir, name+".exc"), w.addException)
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil, field.Errorf("%w; %s takes WordNet's database folder, "+
				"such as the one in Debian's wordnet-base", err, wordNetField)
		}
		if err != nil {
			return nil, err
		}
	}
	if len(w.synsets) == 0 {
		return nil, fmt.Errorf("%s: the index files are empty; install WordNet again", dir)
	}
	return w, nil
}

// eachEntry passes the fields of each entry of a file to add, which says if they are well formed.
func eachEntry(path string, add func(fields []string) bool) error {
	lines, err := lines.ReadLines(path, "")
	if err != nil {
		return err
	}
	for i, line := range lines {
		f := strings.Fields(line)
		if len(f) == 0 || line[0] == ' ' { // the licence is indented
			continue
		}
		if !add(f) {
			return fmt.Errorf("%s:%d: not a WordNet entry; install WordNet again", path, i+1)
		}
	}
	return nil
}

// addLemma takes "lemma part n ... offset1 ... offsetn". An offset is unique only within its
// part of speech, which is 0 to 3.
func (w *wordNet) addLemma(f []string, part int) bool {
	const leadingFields = 6 // at least
	if len(f) <= leadingFields {
		return false
	}
	n, err := strconv.Atoi(f[2])
	if err != nil || n < 1 || n > len(f)-leadingFields {
		return false
	}
	for _, number := range f[len(f)-n:] {
		offset, err := strconv.Atoi(number)
		if err != nil {
			return false
		}
		w.synsets[f[0]] = append(w.synsets[f[0]], 4*offset+part)
	}
	return true
}

// addException takes "form base ...".
func (w *wordNet) addException(f []string) bool {
	w.bases[f[0]] = append(w.bases[f[0]], f[1:]...)
	return len(f) > 1
}

// synsetsOf returns the senses of a word and of its base forms, sorted.
func (w *wordNet) synsetsOf(word string) []int {
	ids := slices.Clone(w.synsets[word])
	for _, base := range w.baseForms(word) {
		ids = append(ids, w.synsets[base]...)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// detachments are WordNet's rules for regular endings of nouns, verbs and adjectives.
var detachments = []struct{ ending, baseEnding string }{
	{"s", ""}, {"ses", "s"}, {"xes", "x"}, {"zes", "z"}, {"ches", "ch"}, {"shes", "sh"}, {"men", "man"}, {"ies", "y"},
	{"es", "e"}, {"es", ""}, {"ed", "e"}, {"ed", ""}, {"ing", "e"}, {"ing", ""},
	{"er", ""}, {"est", ""}, {"er", "e"}, {"est", "e"},
}

// baseForms returns a word's irregular bases, or else the first regular one that WordNet has.
func (w *wordNet) baseForms(word string) []string {
	bases, irregular := w.bases[word]
	if irregular || len(word) <= 2 || strings.HasSuffix(word, "ss") {
		return bases
	}
	for _, d := range detachments {
		root, ok := strings.CutSuffix(word, d.ending)
		if ok && w.synsets[root+d.baseEnding] != nil {
			return []string{root + d.baseEnding}
		}
	}
	return nil
}
