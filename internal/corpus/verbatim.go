package corpus

import (
	"slices"

	"nmtx/models/vocab"
)

// VerbatimWords returns the target tokens, outside a vocabulary of the given size, that stand letter for letter in
// the source of most training pairs that have them. They are mostly names and numbers. It needs [Corpus.Number].
func (c *Corpus) VerbatimWords(vocabSize int) (words []string) {
	// lead counts, for each type, the times that it is in the source less the times that it is not.
	lead := make([]int, len(c.Target.Types))
	for _, pair := range c.Train {
		for _, id := range c.Target.Sentence(pair) {
			if int(id) < vocabSize {
				continue
			}
			word := c.Target.Types[id-vocab.Controls]
			isSame := func(source int32) bool { return c.Source.Types[source-vocab.Controls] == word }
			if slices.ContainsFunc(c.Source.Sentence(pair), isSame) {
				lead[id-vocab.Controls]++
			} else {
				lead[id-vocab.Controls]--
			}
		}
	}
	for i, word := range c.Target.Types {
		if lead[i] > 0 {
			words = append(words, word)
		}
	}
	return words
}
