package align

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// stemLetters is how much of a word its stem keeps.
const stemLetters = 4

// A Corpus holds sentence pairs, at four bytes a token. The zero value is empty.
type Corpus struct {
	source, target side
}

// Add appends a pair of tokenized sentences, either of which may be empty. Case is ignored.
func (c *Corpus) Add(source, target []string) {
	c.source.add(source)
	c.target.add(target)
}

// side is the text of one language.
type side struct {
	words, stems vocabulary
	stemOf       []int32 // by word
	sentences    [][]int32
}

func (s *side) add(tokens []string) {
	sentence := make([]int32, len(tokens))
	for i, token := range tokens {
		token = strings.ToLower(token)
		word := s.words.id(token)
		if int(word) == len(s.stemOf) {
			s.stemOf = append(s.stemOf, s.stems.id(stem(token)))
		}
		sentence[i] = word
	}
	s.sentences = append(s.sentences, sentence)
}

// vocabulary numbers strings from 0, as they come.
type vocabulary map[string]int32

func (v *vocabulary) id(s string) int32 {
	id, ok := (*v)[s]
	if !ok {
		if *v == nil {
			*v = vocabulary{}
		}
		id = int32(len(*v))
		(*v)[strings.Clone(s)] = id
	}
	return id
}

// stem returns a word's first letters without their accents. That needs no knowledge of the language,
// and gives most names and many cognates the same stem on both sides.
func stem(word string) string {
	var letters []rune
	for _, r := range norm.NFD.String(word) {
		if r >= 0x300 && r <= 0x36f { // the combining accents of Latin, Greek and Cyrillic
			continue
		}
		if len(letters) >= stemLetters && !unicode.IsDigit(r) { // digits are kept, so that 10000 and 1000 differ
			break
		}
		letters = append(letters, r)
	}
	return string(letters)
}
