package corpus

import (
	"context"
	"iter"

	"nmtx/internal/token/codec"
)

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

// CutPieces makes the tokens the pieces that a codec with SentencePiece cuts the lines into.
// It drops the pairs with none or more than maxTokens on a side, and counts them.
func (c *Corpus) CutPieces(ctx context.Context, pieces *codec.Codec, maxTokens int) (dropped int, err error) {
	c.Source, c.Target = new(Side), new(Side)
	c.wordOfPiece = []int32{}
	for pair := range c.SourceLines {
		if ctx.Err() != nil {
			return 0, ctx.Err()
		}
		source, target := pieces.Pair(c.SourceLines[pair], c.TargetLines[pair], maxTokens)
		c.Source.add(source.Tokens)
		c.Target.add(target.Tokens)
		for _, place := range source.Places {
			c.wordOfPiece = append(c.wordOfPiece, int32(place))
		}
	}
	return c.drop(func(pair int32) bool {
		return len(c.Source.Sentence(pair)) == 0 || len(c.Target.Sentence(pair)) == 0
	}), nil
}

// repeatForPieces returns the label of each source piece, given that of each source word.
func (c *Corpus) repeatForPieces(labels *Side) *Side {
	ids := make([]int32, 0, len(c.Source.IDs))
	for pair := range c.Source.Len() {
		ofWords := labels.Sentence(pair)
		for range c.Source.Sentence(pair) {
			ids = append(ids, ofWords[c.wordOfPiece[len(ids)]])
		}
	}
	return c.Source.Aligned(ids, labels.Types)
}
