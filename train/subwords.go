package train

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"

	"nmtx/internal/token/codec"
	"nmtx/internal/token/sentencepiece"
)

// usesPieces reports whether the tokens are SentencePiece's.
func (t *trainer) usesPieces() bool { return t.options.Pieces > 0 || t.header.SourcePieces != nil }

// maxTokens is the most that a side of a pair may have once it is cut into subwords.
func (t *trainer) maxTokens() int {
	return cmp.Or(t.header.MaxTokens, codec.PiecesPerWord*t.options.MaxLength)
}

// cutSubwords makes subwords the tokens of the corpus, if the model has those.
func (t *trainer) cutSubwords(ctx context.Context) error {
	var err error
	switch {
	case t.usesPieces():
		err = t.cutPieces(ctx)
	case t.options.BPE > 0:
		err = t.cutBytePairs(ctx)
	}
	if err == nil && (len(t.corpus.Train) == 0 || len(t.corpus.Valid) == 0) {
		return errors.New("no training or no validation pair is left; raise --bpe or --max-length, or split long lines")
	}
	return err
}

// cutBytePairs learns the merges unless they are inherited, and drops the pairs that they make far too long.
func (t *trainer) cutBytePairs(ctx context.Context) error {
	o, c := t.options, t.corpus
	if o.Init == "" {
		merges, err := c.LearnMerges(ctx, o.BPE)
		if err != nil {
			return err
		}
		t.header.Merges = merges
	}
	maxTokens := t.maxTokens()
	dropped := c.Segment(t.header.Merges, maxTokens)
	o.notef("subwords: %d merges; dropped %d pairs over %d subwords", len(t.header.Merges), dropped, maxTokens)
	return nil
}

// cutPieces is cutBytePairs for SentencePiece.
func (t *trainer) cutPieces(ctx context.Context) error {
	o, h := t.options, &t.header
	var err error
	if o.Init == "" {
		err = t.learnPieces(ctx)
	} else if t.fineTunes {
		err = t.addCharacters()
	}
	if err != nil {
		return err
	}
	pieces, err := codec.New(h.Translator(nil).Text)
	if err != nil {
		return err
	}
	maxTokens := t.maxTokens()
	dropped, err := t.corpus.CutPieces(ctx, pieces, maxTokens)
	if err != nil {
		return err
	}
	o.notef("subwords: dropped %d pairs over %d subwords", dropped, maxTokens)
	return nil
}

// learnPieces gives both languages one SentencePiece model, and all its pieces as their vocabulary.
// A run that is resumed has them already.
func (t *trainer) learnPieces(ctx context.Context) error {
	h, c := &t.header, t.corpus
	var err error
	if stored := t.stored; stored.Settings.Data == t.data && stored.Settings.Pieces == h.Settings.Pieces {
		h.SourcePieces = stored.SourcePieces
	} else {
		h.SourcePieces, err = sentencepiece.Learn(ctx, c.TrainingLines(c.SourceLines, c.TargetLines), h.Settings.Pieces)
	}
	if err != nil {
		return err
	}
	model, err := sentencepiece.Parse(h.SourcePieces)
	if err != nil {
		return err
	}
	for id := range int32(model.Size()) {
		if id != model.UnknownID() {
			h.SourceWords = append(h.SourceWords, model.Piece(id))
		}
	}
	h.TargetPieces = h.SourcePieces
	h.TargetWords = h.SourceWords
	return nil
}

// addCharacters makes a piece of each character of the training pairs that the inherited files lack.
func (t *trainer) addCharacters() error {
	h, c := &t.header, t.corpus
	var err error
	if bytes.Equal(h.SourcePieces, h.TargetPieces) {
		h.SourcePieces, err = withCharacters(h.SourcePieces, c.TrainingLines(c.SourceLines, c.TargetLines))
		h.TargetPieces = h.SourcePieces
		return err
	}
	h.SourcePieces, err = withCharacters(h.SourcePieces, c.TrainingLines(c.SourceLines))
	if err != nil {
		return err
	}
	h.TargetPieces, err = withCharacters(h.TargetPieces, c.TrainingLines(c.TargetLines))
	return err
}

func withCharacters(file []byte, lines iter.Seq[string]) ([]byte, error) {
	model, err := sentencepiece.Parse(file)
	if err != nil {
		return nil, err
	}
	var characters []string
	for line := range lines {
		for _, piece := range model.Encode(line) {
			if piece.ID != model.UnknownID() {
				continue
			}
			for _, r := range piece.Text {
				characters = append(characters, string(r))
			}
		}
	}
	slices.Sort(characters)
	return sentencepiece.AddPieces(file, slices.Compact(characters))
}
