package corpus

import (
	"context"
	"iter"
	"slices"

	"nmtx/internal/token/bpe"
	"nmtx/internal/token/codec"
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

// Segment cuts the words into BPE subwords, and makes those the tokens.
// It drops the pairs with more than maxTokens on a side, and counts them.
func (c *Corpus) Segment(merges []string, maxTokens int) (dropped int) {
	codes := bpe.New(merges)
	c.Source, c.wordOfToken = segment(c.SourceWords, codes)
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

// segment cuts each distinct word once. wordOfToken is as in Corpus.
func segment(words *Side, codes *bpe.Codes) (subwords *Side, wordOfToken []int32) {
	subwords = new(Side)
	pieces := make([][]int32, len(words.Types))
	for i, word := range words.Types {
		for _, piece := range codes.Split(word) {
			pieces[i] = append(pieces[i], subwords.intern(piece))
		}
	}
	for sentence := range words.Len() {
		for place, id := range words.Sentence(sentence) {
			for _, piece := range pieces[id-vocab.Controls] {
				subwords.IDs = append(subwords.IDs, piece)
				wordOfToken = append(wordOfToken, int32(place))
			}
		}
		subwords.endSentence()
	}
	words.idOf = nil // the words are only spelled from here on
	return subwords, wordOfToken
}

// TrainingLines yields the text of each training pair, from SourceLines, TargetLines or both.
func (c *Corpus) TrainingLines(sides ...[]string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, lines := range sides {
			for _, pair := range c.Train {
				if !yield(lines[pair]) {
					return
				}
			}
		}
	}
}

// CutPieces tokenizes the raw lines with a SentencePiece codec, and makes its pieces the tokens.
// It drops the pairs with none or more than maxTokens on a side, and counts them.
func (c *Corpus) CutPieces(ctx context.Context, pieces *codec.Codec, maxTokens int) (dropped int, err error) {
	c.Source, c.Target = new(Side), new(Side)
	c.wordOfToken = []int32{}
	for pair := range c.SourceLines {
		if ctx.Err() != nil {
			return 0, ctx.Err()
		}
		source, target := pieces.Pair(c.SourceLines[pair], c.TargetLines[pair], maxTokens)
		c.Source.add(source.Tokens)
		c.Target.add(target.Tokens)
		for _, place := range source.Places {
			c.wordOfToken = append(c.wordOfToken, int32(place))
		}
	}
	return c.drop(func(pair int32) bool {
		return len(c.Source.Sentence(pair)) == 0 || len(c.Target.Sentence(pair)) == 0
	}), nil
}

// repeatForSubwords returns the label of each source subword, given that of each source word.
func (c *Corpus) repeatForSubwords(labels *Side) *Side {
	ids := make([]int32, 0, len(c.Source.IDs))
	for pair := range c.Source.Len() {
		ofWords := labels.Sentence(pair)
		for range c.Source.Sentence(pair) {
			ids = append(ids, ofWords[c.wordOfToken[len(ids)]])
		}
	}
	return c.Source.Aligned(ids, labels.Types)
}
