package train

import (
	"context"

	"nmtx/internal/corpus"
	"nmtx/internal/corpus/clean"
	"nmtx/internal/runfolder"
)

// readCorpus fills in t.corpus, t.pairs and t.data. Of a run in blocks it reads only a sample, or no text at all.
func (t *trainer) readCorpus(ctx context.Context, given Options, init *runfolder.Checkpoint) error {
	if t.inBlocks {
		return t.findBlocks(ctx, given, init)
	}
	o := t.options
	input := t.corpusOptions()
	if o.Corpus != "" || o.ValidCorpus != "" {
		input.Resumed = t.stored.Settings.Data
	}
	c, err := corpus.Read(ctx, input)
	if err != nil {
		return err
	}
	t.pairs = len(c.Train)
	t.data = c.Checksum
	t.useWords(c)
	return nil
}

func (t *trainer) corpusOptions() corpus.Options {
	o := t.options
	input := corpus.Options{
		Train:    o.trainingFiles()[0],
		Valid:    o.validationFiles(),
		Table:    corpus.Table(o.Table),
		Encoding: o.Encoding,
		Text:     t.header.Settings.Text(o.MaxLength, nil),
		Pieces:   t.usesPieces(),
		Note:     o.Note,
	}
	input.KeepLines = input.Pieces || t.fineTunes
	for _, f := range o.Factors {
		input.FactorNames = append(input.FactorNames, f.Name)
	}
	return input
}

// useWords takes a corpus that has just been read, and warns of its faults.
func (t *trainer) useWords(c *corpus.Corpus) {
	o := t.options
	for _, warning := range clean.Warnings(c, o.SourceLang, o.TargetLang) {
		o.notef("warning: %s", warning)
	}
	t.corpus = c
}
