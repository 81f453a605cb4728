package train

import (
	"context"
	"errors"
	"slices"

	"nmtx/internal/text/codec"
	"nmtx/internal/text/subword/bpe"
	"nmtx/models/vocab"
)

// learnMerges learns one list for both languages, so that a name is cut alike on both sides.
func (c *corpus) learnMerges(ctx context.Context, n int) ([]string, error) {
	counts := map[string]int{}
	for _, s := range []*side{&c.source, &c.target} {
		for _, pair := range c.train {
			for _, id := range s.sentence(pair) {
				counts[s.words[id-vocab.Controls]]++
			}
		}
	}
	return bpe.Learn(ctx, counts, n)
}

// segment cuts every word into subwords, and drops the pairs that this makes far too long.
func (c *corpus) segment(merges []string, o *Options) error {
	codes, most := bpe.New(merges), codec.PiecesPerWord*o.MaxLength
	c.source, c.target = c.source.segmented(codes), c.target.segmented(codes)
	long := func(pair int32) bool { return max(len(c.source.sentence(pair)), len(c.target.sentence(pair))) > most }
	before := len(c.train) + len(c.valid)
	c.train, c.valid = slices.DeleteFunc(c.train, long), slices.DeleteFunc(c.valid, long)
	o.notef("subwords: %d merges; dropped %d pairs over %d subwords", len(merges), before-len(c.train)-len(c.valid), most)
	if len(c.train) == 0 || len(c.valid) == 0 {
		return errors.New("no training or no validation pair is left; raise --bpe or --max-length")
	}
	return nil
}

func (s *side) segmented(codes *bpe.Codes) (cut side) {
	pieces := make([][]int32, len(s.words))
	for i, word := range s.words {
		for _, piece := range codes.Split(word) {
			pieces[i] = append(pieces[i], cut.id(piece))
		}
	}
	for i := range int32(len(s.ends)) {
		for _, id := range s.sentence(i) {
			cut.tokens = append(cut.tokens, pieces[id-vocab.Controls]...)
		}
		cut.ends = append(cut.ends, len(cut.tokens))
	}
	return cut
}
