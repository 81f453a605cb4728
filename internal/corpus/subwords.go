package corpus

import (
	"context"
	"slices"

	"nmtx/internal/token/bpe"
	"nmtx/models/vocab"
)

// LearnMerges learns up to n merges from the training pairs. Both languages share them, so that a name is
// cut alike on both sides.
func (c *Corpus) LearnMerges(ctx context.Context, n int) ([]string, error) {
	counts := map[string]int{}
	for _, side := range []*Side{c.SourceWords, c.TargetWords} {
		for _, pair := range c.Train {
			for _, id := range side.Sentence(pair) {
				counts[side.Types[id-vocab.Controls]]++
			}
		}
	}
	return bpe.Learn(ctx, counts, n)
}

// Segment makes subwords the tokens. It drops the pairs with more than maxTokens on a side, and counts them.
func (c *Corpus) Segment(merges []string, maxTokens int) (dropped int) {
	codes := bpe.New(merges)
	c.Source, c.subwordCounts = segment(c.SourceWords, codes)
	c.Target, _ = segment(c.TargetWords, codes)
	return c.drop(func(pair int32) bool {
		return max(len(c.Source.Sentence(pair)), len(c.Target.Sentence(pair))) > maxTokens
	})
}

// drop takes some pairs out of training and validation, and counts them.
func (c *Corpus) drop(isUnfit func(pair int32) bool) (dropped int) {
	before := len(c.Train) + len(c.Valid)
	c.Train = slices.DeleteFunc(c.Train, isUnfit)
	c.Valid = slices.DeleteFunc(c.Valid, isUnfit)
	return before - len(c.Train) - len(c.Valid)
}

// segment cuts each distinct word once. counts says into how many subwords, for each of words.Types.
func segment(words *Side, codes *bpe.Codes) (subwords *Side, counts []int) {
	subwords = new(Side)
	counts = make([]int, len(words.Types))
	pieces := make([][]int32, len(words.Types))
	for i, word := range words.Types {
		for _, piece := range codes.Split(word) {
			pieces[i] = append(pieces[i], subwords.intern(piece))
		}
		counts[i] = len(pieces[i])
	}
	for sentence := range words.Len() {
		for _, id := range words.Sentence(sentence) {
			subwords.IDs = append(subwords.IDs, pieces[id-vocab.Controls]...)
		}
		subwords.endSentence()
	}
	words.idOf = nil // the words are only spelled from here on
	return subwords, counts
}

// repeatForSubwords returns the label of each source subword, given that of each source word.
func (c *Corpus) repeatForSubwords(labels *Side) *Side {
	ids := make([]int32, 0, len(c.Source.IDs))
	for i, word := range c.SourceWords.IDs {
		for range c.subwordCounts[word-vocab.Controls] {
			ids = append(ids, labels.IDs[i])
		}
	}
	return c.Source.Aligned(ids, labels.Types)
}
