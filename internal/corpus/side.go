package corpus

import (
	"slices"
	"strings"

	"nmtx/models/vocab"
)

// Side is the sentences of one language, or the labels of one factor, as ids.
type Side struct {
	// IDs holds all the sentences, one after the other.
	IDs []int32
	// Types has the text of each distinct token: Types[i] is that of the id vocab.Controls+i.
	Types []string

	ends []int            // of each sentence in IDs
	idOf map[string]int32 // the inverse of Types, while tokens are being added
}

// Len counts the sentences.
func (s *Side) Len() int32 { return int32(len(s.ends)) }

// Sentence returns the ids of a sentence, as a part of IDs.
func (s *Side) Sentence(i int32) []int32 {
	start := 0
	if i > 0 {
		start = s.ends[i-1]
	}
	return s.IDs[start:s.ends[i]]
}

// Spell returns the tokens of a sentence.
func (s *Side) Spell(i int32) []string {
	ids := s.Sentence(i)
	tokens := make([]string, len(ids))
	for j, id := range ids {
		tokens[j] = s.Types[id-vocab.Controls]
	}
	return tokens
}

// Spellings lists the control tokens and then Types, so that an id is an index into it.
func (s *Side) Spellings() []string { return append(vocab.New(nil).Tokens(), s.Types...) }

// Aligned returns a side whose sentences are as long as those of s, such as one of labels.
// ids has an entry for each of s.IDs, and types spells them.
func (s *Side) Aligned(ids []int32, types []string) *Side {
	return &Side{IDs: ids, Types: types, ends: slices.Clip(s.ends)}
}

// UnknownPercent returns the share of the tokens that lie outside the vocabulary that numbered them.
func (s *Side) UnknownPercent(v *vocab.Vocab) float64 {
	unknown := 0
	for _, id := range s.IDs {
		if int(id) >= v.Size() {
			unknown++
		}
	}
	return 100 * float64(unknown) / float64(len(s.IDs))
}

// addIDs appends a sentence whose tokens are among Types.
func (s *Side) addIDs(sentence []int32) {
	s.IDs = append(s.IDs, sentence...)
	s.endSentence()
}

func (s *Side) add(sentence []string) {
	for _, token := range sentence {
		s.IDs = append(s.IDs, s.intern(token))
	}
	s.endSentence()
}

func (s *Side) endSentence() { s.ends = append(s.ends, len(s.IDs)) }

// intern returns a token's id, and gives a new token the next free one.
func (s *Side) intern(token string) int32 {
	if id, ok := s.idOf[token]; ok {
		return id
	}
	if s.idOf == nil {
		s.idOf = map[string]int32{}
	}
	token = strings.Clone(token) // or it would keep its whole line alive
	id := vocab.Controls + int32(len(s.Types))
	s.idOf[token] = id
	s.Types = append(s.Types, token)
	return id
}

// byFrequency lists the types that the given sentences have at least so many times, the commonest first,
// ties in order of appearance.
func (s *Side) byFrequency(sentences []int32, leastCount int) []string {
	counts := make([]int, int(vocab.Controls)+len(s.Types))
	var seen []int32
	for _, i := range sentences {
		for _, id := range s.Sentence(i) {
			if counts[id] == 0 {
				seen = append(seen, id)
			}
			counts[id]++
		}
	}
	seen = slices.DeleteFunc(seen, func(id int32) bool { return counts[id] < leastCount })
	slices.SortStableFunc(seen, func(a, b int32) int { return counts[b] - counts[a] })
	types := make([]string, len(seen))
	for i, id := range seen {
		types[i] = s.Types[id-vocab.Controls]
	}
	return types
}

// renumber gives the tokens of v their ids there, and all other tokens ids after those.
func (s *Side) renumber(v *vocab.Vocab) {
	var next Side
	for _, token := range v.Words() {
		next.intern(token)
	}
	newIDs := make([]int32, len(s.Types))
	for i, token := range s.Types {
		newIDs[i] = next.intern(token)
	}
	for i, id := range s.IDs {
		s.IDs[i] = newIDs[id-vocab.Controls]
	}
	s.Types = next.Types
	s.idOf = nil
}
