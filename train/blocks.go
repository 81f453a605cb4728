package train

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"nmtx/internal/atomicfile"
	"nmtx/internal/corpus"
	"nmtx/internal/corpus/blocks"
	"nmtx/internal/runfolder"
)

// The sizes of blocks and windows. Tests lower them.
var blockPairs, windowBlocks = blocks.BlockPairs, blocks.WindowBlocks

// writeBlocks tokenizes all the text for a model that the sample has shaped, and then lets go of the sample.
func (t *trainer) writeBlocks(ctx context.Context) error {
	if err := t.writePairs(); err != nil {
		return err
	}
	t.options.notef("tokenizing into %s", t.folder.Path(runfolder.BlocksFile))
	index := &runfolder.BlockIndex{
		Header:     t.header,
		Stamp:      t.stamp,
		Pairs:      t.survey.Pairs(),
		Validation: t.corpus.Validation(),
	}
	index.Header.Settings = t.blockSettings()
	index.Header.Schedule = runfolder.Schedule{}
	err := atomicfile.Write(t.folder.Path(runfolder.BlocksFile), func(w io.Writer) (err error) {
		index.Layouts, err = t.encodeCorpora(ctx, w)
		return err
	})
	if err != nil {
		return err
	}
	t.index = index
	t.survey = nil
	t.corpus, err = index.Validation.Corpus(len(t.model.Factors))
	if err != nil {
		return err
	}
	debug.FreeOSMemory()

	file, err := t.openBlocks()
	if err != nil {
		return err
	}
	if err := file.Count(ctx, windowBlocks); err != nil {
		return cmp.Or(ctx.Err(), t.blocksError(err))
	}
	return t.folder.WriteBlockIndex(index)
}

func (t *trainer) encodeCorpora(ctx context.Context, w io.Writer) ([]blocks.Layout, error) {
	o := t.options
	encoding := corpus.Encoding{
		Sample:     t.corpus,
		Model:      t.model,
		MaxTokens:  t.maxTokens(),
		Seed:       o.Seed,
		BlockPairs: blockPairs,
		Threads:    o.Threads,
	}
	if o.Tense {
		teacher, err := t.tenseTeacher()
		if err != nil {
			return nil, err
		}
		encoding.Tense = teacher.Teach
	}
	writer, err := blocks.NewWriter(w)
	if err != nil {
		return nil, err
	}
	for i := range o.corpusNames() {
		writer.NextCorpus()
		if err := t.survey.Encode(ctx, i, encoding, writer.Write); err != nil {
			return nil, err
		}
	}
	return writer.Layouts, nil
}

// openBlocks opens the file of t.index, unless it is open.
func (t *trainer) openBlocks() (blocks.File, error) {
	if t.blocksFile == nil {
		opened, err := os.Open(t.folder.Path(runfolder.BlocksFile))
		if err != nil {
			return blocks.File{}, err
		}
		t.blocksFile = opened
	}
	info, err := t.blocksFile.Stat()
	if err != nil {
		return blocks.File{}, err
	}
	return blocks.File{
		Reader:  t.blocksFile,
		Size:    info.Size(),
		Layouts: t.index.Layouts,
		Packing: t.corpus.Packing(),
		Batch:   t.options.batchSize(),
	}, nil
}

// mixBlocks makes the blocks of t.index the source of batches.
func (t *trainer) mixBlocks() error {
	o := t.options
	if t.index.Stamp != t.stamp { // the same text was saved again
		t.index.Stamp = t.stamp
		if err := t.folder.WriteBlockIndex(t.index); err != nil {
			return err
		}
	}
	file, err := t.openBlocks()
	if err != nil {
		return err
	}
	mix, err := blocks.NewMix(file, o.weights(), o.Seed)
	if err != nil {
		return t.blocksError(err)
	}
	t.batches = mix
	if len(o.Mix) > 0 {
		for i, name := range o.corpusNames() {
			o.notef("%s gives %.3g%% of the batches", name, 100*float64(mix.Shares()[i])/float64(mix.PerEpoch()))
		}
	}
	return nil
}

func (t *trainer) blocksError(err error) error {
	return fmt.Errorf("%s: %w; remove that file, and the same command makes it again",
		t.folder.Path(runfolder.BlocksFile), err)
}
