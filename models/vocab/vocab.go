// Package vocab maps the tokens of one language to ids. A word here is any token but a control token.
package vocab

import "slices"

// The control tokens come before all words. No text ever maps to one of them, whatever it spells.
const (
	Pad int32 = iota
	Unknown
	Start
	End
	// Controls is their number, and the id of the first word.
	Controls
)

var controlNames = [Controls]string{"<pad>", "<unk>", "<s>", "</s>"}

// Vocab is a list of words. It is safe for concurrent use.
type Vocab struct {
	words []string
	ids   map[string]int32
}

// New numbers the words in order, from Controls on. It keeps the slice.
func New(words []string) *Vocab {
	v := &Vocab{words: words, ids: make(map[string]int32, len(words))}
	for i, word := range words {
		v.ids[word] = Controls + int32(i)
	}
	return v
}

// Size counts the words and the control tokens.
func (v *Vocab) Size() int { return int(Controls) + len(v.words) }

// Words returns the words without the control tokens. The caller must not change them.
func (v *Vocab) Words() []string { return v.words }

// ID returns a word's id, or Unknown.
func (v *Vocab) ID(word string) int32 {
	if id, ok := v.ids[word]; ok {
		return id
	}
	return Unknown
}

// IDs returns each word's id.
func (v *Vocab) IDs(words []string) []int32 {
	ids := make([]int32, len(words))
	for i, word := range words {
		ids[i] = v.ID(word)
	}
	return ids
}

// Word returns the word or the control token with an id below Size.
func (v *Vocab) Word(id int32) string {
	if id < Controls {
		return controlNames[id]
	}
	return v.words[id-Controls]
}

// Tokens returns the control tokens and the words, by id.
func (v *Vocab) Tokens() []string { return slices.Concat(controlNames[:], v.words) }
