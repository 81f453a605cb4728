package exportcmd

import (
	"context"
	"errors"
	"fmt"

	"nmtx/export"
	"nmtx/internal/corpus"
	"nmtx/internal/runfolder"
	"nmtx/internal/shortlist"
	"nmtx/internal/token/codec"
	"nmtx/models"
	"nmtx/train"
)

const (
	// maxShortlistPairs is the most pairs that a shortlist learns from. A larger corpus is subsampled evenly.
	maxShortlistPairs = 1 << 20
	// maxPairTokens is the most tokens on a side of a pair. Longer pairs say little about which word translates which.
	maxPairTokens = 200
)

func (o Options) wantsShortlist() bool {
	if o.Shortlist != nil {
		return *o.Shortlist
	}
	return o.ShortlistSize != 0
}

func (o Options) hasCorpus() bool { return o.Corpus.Source != "" || o.Corpus.Table != "" }

// learnShortlist returns nil if no shortlist is wanted, if the imported one is kept, or if a learned one would
// hold the whole vocabulary or lack many of the model's words.
func (o Options) learnShortlist(ctx context.Context, checkpoint *train.Checkpoint) (*export.Shortlist, error) {
	keepsOwn := checkpoint.Shortlist != nil && o.ShortlistSize == 0 && !o.hasCorpus()
	if !o.wantsShortlist() || keepsOwn {
		return nil, nil
	}
	size := o.ShortlistSize
	if size == 0 {
		size = shortlist.DefaultSizeFor(checkpoint.Translator)
	}
	if size >= checkpoint.Target.Size() {
		o.Note(fmt.Sprintf("no shortlist: the model has only %d target words", len(checkpoint.Target.Words())))
		return nil, nil
	}
	pairs, err := o.pairs(ctx, checkpoint)
	var table *export.Shortlist
	if err == nil {
		table, err = export.LearnShortlist(ctx, checkpoint.Translator, pairs, size)
	}
	if errors.Is(err, export.ErrFewPairs) {
		o.Note(fmt.Sprintf("learned no shortlist: %v; name varied text with --src and --tgt, or --corpus", err))
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	o.Note(fmt.Sprintf("learned a shortlist from %d pairs: the %d commonest words, and %d more for each source word",
		len(pairs), size, table.PerToken))
	return table, nil
}

// pairs returns the pairs of Options.Corpus, or else the run's training pairs. A small corpus lacks most of
// the model's words, so the run's pairs are added to it.
func (o Options) pairs(ctx context.Context, checkpoint *train.Checkpoint) (named []models.Pair, err error) {
	if o.hasCorpus() {
		named, err = o.readCorpus(ctx, checkpoint.Translator)
		if err != nil || len(named) >= export.MinShortlistPairs {
			return named, err
		}
	}
	pairs, err := checkpoint.Pairs()
	switch {
	case err != nil && named != nil:
		return nil, fmt.Errorf("%w, and the corpus has %d", export.ErrFewPairs, len(named))
	case errors.Is(err, runfolder.ErrNoCorpus):
		return nil, fmt.Errorf("--shortlist: %w; name some with --src and --tgt, or --corpus", err)
	case err != nil:
		return nil, fmt.Errorf("--shortlist: %w; the run's nmtx train command writes that file again", err)
	}
	return append(named, pairs...), nil
}

func (o Options) readCorpus(ctx context.Context, model *models.Translator) ([]models.Pair, error) {
	cutter, err := codec.New(model.Text)
	if err != nil {
		return nil, err
	}
	reading := corpus.Options{Train: o.Corpus, Table: o.Table, Encoding: o.Encoding, Text: model.Text, Note: o.Note}
	var pairs []models.Pair
	read, stride := 0, 1
	err = corpus.EachPair(ctx, reading, func(pair corpus.Pair) error {
		read++
		if read%stride != 0 || pair.Lacking || pair.Damaged {
			return nil
		}
		source, target := cutter.Pair(pair.Source, pair.Target, maxPairTokens)
		if len(source.Tokens) == 0 || len(target.Tokens) == 0 {
			return nil
		}
		pairs = append(pairs, models.Pair{
			Source: model.Source.IDs(source.Tokens),
			Target: model.Target.IDs(target.Tokens),
		})
		if len(pairs) == maxShortlistPairs {
			pairs = everyOther(pairs)
			stride *= 2
		}
		return nil
	})
	if err == nil && len(pairs) == 0 {
		err = errors.New("--shortlist: the corpus has no pair with text on both sides")
	}
	return pairs, err
}

func everyOther(pairs []models.Pair) []models.Pair {
	for i := range len(pairs) / 2 {
		pairs[i] = pairs[2*i+1]
	}
	return pairs[:len(pairs)/2]
}
