package train

import (
	"slices"
	"strings"

	"nmtx/models/vocab"
)

// side is the sentences of one language, as numbers of words.
type side struct {
	tokens []int32
	ends   []int // of each sentence in tokens
	// words lists every word seen, by number less vocab.Controls.
	words []string
	ids   map[string]int32
}

func (s *side) sentence(i int32) []int32 {
	start := 0
	if i > 0 {
		start = s.ends[i-1]
	}
	return s.tokens[start:s.ends[i]]
}

func (s *side) spell(i int32) []string {
	words := make([]string, len(s.sentence(i)))
	for j, id := range s.sentence(i) {
		words[j] = s.words[id-vocab.Controls]
	}
	return words
}

// spellings lists the control tokens and the words, by number.
func (s *side) spellings() []string { return append(vocab.New(nil).Tokens(), s.words...) }

func (s *side) add(sentence []string) {
	for _, word := range sentence {
		s.tokens = append(s.tokens, s.id(word))
	}
	s.ends = append(s.ends, len(s.tokens))
}

func (s *side) id(word string) int32 {
	id, ok := s.ids[word]
	if !ok {
		if s.ids == nil {
			s.ids = map[string]int32{}
		}
		word = strings.Clone(word) // or it would keep its whole line alive
		id = vocab.Controls + int32(len(s.words))
		s.ids[word], s.words = id, append(s.words, word)
	}
	return id
}

// byFrequency lists the words of the given sentences, the commonest first, ties in order of appearance.
func (s *side) byFrequency(sentences []int32) []string {
	counts := make([]int, int(vocab.Controls)+len(s.words))
	var seen []int32
	for _, i := range sentences {
		for _, id := range s.sentence(i) {
			if counts[id]++; counts[id] == 1 {
				seen = append(seen, id)
			}
		}
	}
	slices.SortStableFunc(seen, func(a, b int32) int { return counts[b] - counts[a] })
	words := make([]string, len(seen))
	for i, id := range seen {
		words[i] = s.words[id-vocab.Controls]
	}
	return words
}

// renumber gives the words of v their numbers there, and all other words numbers after those.
// So a word outside the vocabulary is still known, which the embedding loss depends on.
func (s *side) renumber(v *vocab.Vocab) {
	old := s.words
	s.words, s.ids = nil, nil
	for _, word := range v.Words() {
		s.id(word)
	}
	renumbered := make([]int32, len(old))
	for i, word := range old {
		renumbered[i] = s.id(word)
	}
	for i, id := range s.tokens {
		s.tokens[i] = renumbered[id-vocab.Controls]
	}
	s.ids = nil
}

// known returns id, or vocab.Unknown if it lies outside a vocabulary of the given size.
func known(id int32, size int) int32 {
	if int(id) < size {
		return id
	}
	return vocab.Unknown
}
