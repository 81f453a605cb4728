package dataset

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime/debug"

	"nmtx/internal/atomicfile"
	"nmtx/internal/container"
	"nmtx/internal/corpus"
	"nmtx/internal/corpus/blocks"
	"nmtx/internal/runfolder"
)

// SampleBytes is how much text of a corpus in blocks the vocabularies, subwords, vectors and tenses are learned from.
// Tests lower it, and the sizes of blocks and windows.
var (
	SampleBytes              = 32 << 20
	BlockPairs, WindowBlocks = blocks.BlockPairs, blocks.WindowBlocks
)

var indexFormat = container.Format{Magic: "nmtx-block-index", Version: 1, Sections: 1, MaxBytes: 1 << 30}

// index is the content of runfolder.BlockIndexFile, as JSON. It describes the blocks, and holds all else that a run
// takes from its text, so that resuming reads none. It is written after all other files that are made from that
// text, and removed before any of them is replaced.
type index struct {
	// Header has the tokens and the settings that the blocks were made with.
	Header runfolder.Header `json:"header"`
	// Stamp is a hash of the text files' names, sizes and times, and of how they were read.
	Stamp string `json:"stamp"`
	// Pairs and Layouts have an entry for each corpus.
	Pairs      []int             `json:"pairs"`
	Layouts    []blocks.Layout   `json:"layouts"`
	Validation corpus.Validation `json:"validation"`
}

// readIndex returns nil for an index that is missing or damaged, since the blocks can be made again.
func (d *Dataset) readIndex() *index {
	data, _ := os.ReadFile(d.options.Folder.Path(runfolder.BlockIndexFile))
	sections, err := indexFormat.Unpack(data)
	found := new(index)
	if err != nil || json.Unmarshal(sections[0], found) != nil {
		return nil
	}
	return found
}

func (d *Dataset) writeIndex() error {
	d.index.Stamp = d.stamp
	text, err := json.Marshal(d.index)
	if err != nil {
		return err
	}
	return atomicfile.Write(d.options.Folder.Path(runfolder.BlockIndexFile), func(w io.Writer) error {
		_, err := w.Write(indexFormat.Pack(text))
		return err
	})
}

// RemoveStaleIndex removes the index of blocks that Finish will replace. It must be called before any other file
// that is made from the text is written.
func (d *Dataset) RemoveStaleIndex() error {
	if d.survey == nil {
		return nil
	}
	if err := os.Remove(d.options.Folder.Path(runfolder.BlockIndexFile)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Tokens returns the tokens of the blocks that Open has reused. It is nil if Corpus still holds words.
func (d *Dataset) Tokens() *runfolder.Tokens {
	if d.index == nil {
		return nil
	}
	return &d.index.Header.Tokens
}

// openForBlocks reuses the folder's blocks if they hold this text, and otherwise reads a sample of it.
// It reads no text while the files have their old sizes and times.
func (d *Dataset) openForBlocks(ctx context.Context) (err error) {
	o := d.options
	if d.stamp, err = o.stamp(); err != nil {
		return err
	}
	found := d.readIndex()
	if found != nil && found.Stamp == d.stamp && d.reuse(found) {
		return nil
	}
	o.Reading.Note("reading the text")
	survey, err := corpus.Scan(ctx, o.Reading, o.files()[1:len(o.Corpora)], SampleBytes)
	if err != nil {
		return err
	}
	if found != nil && found.Header.Settings.Data == survey.Checksum && d.reuse(found) {
		return nil
	}
	sample, err := survey.Sample(ctx, o.weights())
	if err != nil {
		return err
	}
	d.Corpus, d.Pairs, d.Checksum, d.survey = sample, o.pairsPerEpoch(survey.Pairs()), survey.Checksum, survey
	return nil
}

func (o Options) stamp() (string, error) {
	digest := sha256.New()
	_ = json.NewEncoder(digest).Encode([]any{o.Reading.Table, o.Reading.Encoding}) // writing to a hash cannot fail
	for _, name := range o.Reading.FactorNames {
		fmt.Fprintln(digest, name)
	}
	for _, files := range o.files() {
		fmt.Fprintln(digest, "files")
		for _, path := range files.Paths() {
			info, err := os.Stat(path)
			if err != nil {
				return "", err
			}
			fmt.Fprintln(digest, path, info.Size(), info.ModTime().UnixNano())
		}
	}
	return fmt.Sprintf("%x", digest.Sum(nil)), nil
}

func (o Options) weights() (weights []float64) {
	for _, c := range o.Corpora {
		weights = append(weights, c.Weight)
	}
	return weights
}

// pairsPerEpoch counts the distinct pairs of an epoch, given the number of pairs in each corpus.
func (o Options) pairsPerEpoch(counts []int) int {
	var pairs float64
	for i, c := range o.Corpora {
		pairs += float64(counts[i]) * min(c.Weight, 1)
	}
	return max(int(pairs), 1)
}

// reuse adopts an index of the right text, and reports whether the run's settings and files allow that.
func (d *Dataset) reuse(found *index) bool {
	o := d.options
	hasFiles := o.Folder.Has(runfolder.BlocksFile) && o.Folder.Has(runfolder.PairsFile)
	if !hasFiles || len(found.Pairs) != len(o.Corpora) || len(found.Layouts) != len(o.Corpora) {
		return false
	}
	pairs := o.pairsPerEpoch(found.Pairs)
	validation, err := found.Validation.Corpus(len(found.Header.Factors))
	if err != nil || !o.CanReuse(found.Header.Settings, pairs) {
		return false
	}
	d.Corpus, d.Pairs, d.Checksum, d.index = validation, pairs, found.Header.Settings.Data, found
	return true
}

// writeBlocks tokenizes all the text with the tokens that were learned from the sample, and frees the sample.
func (d *Dataset) writeBlocks(ctx context.Context, h *runfolder.Header, e corpus.Encoding, b Batching) error {
	path := d.options.Folder.Path(runfolder.BlocksFile)
	d.options.Reading.Note("tokenizing into " + path)
	d.index = &index{
		Header:     runfolder.Header{Settings: h.Settings, Tokens: h.Tokens},
		Pairs:      d.survey.Pairs(),
		Validation: d.Validation(),
	}
	e.Sample, e.BlockPairs = d.Corpus, BlockPairs
	err := atomicfile.Write(path, func(w io.Writer) error {
		writer, err := blocks.NewWriter(w)
		for i := 0; i < len(d.options.Corpora) && err == nil; i++ {
			writer.NextCorpus()
			err = d.survey.Encode(ctx, i, e, writer.Write)
		}
		d.index.Layouts = writer.Layouts
		return err
	})
	if err != nil {
		return err
	}
	d.survey, e.Sample = nil, nil
	if d.Corpus, err = d.index.Validation.Corpus(len(h.Factors)); err != nil {
		return err
	}
	debug.FreeOSMemory()

	file, err := d.openBlocks(b.Size)
	if err != nil {
		return err
	}
	if err := file.Count(ctx, WindowBlocks); err != nil {
		return cmp.Or(ctx.Err(), d.blocksError(err))
	}
	return nil
}

// openBlocks opens the file that the index describes, unless it is open.
func (d *Dataset) openBlocks(size corpus.BatchSize) (_ blocks.File, err error) {
	if d.file == nil {
		if d.file, err = os.Open(d.options.Folder.Path(runfolder.BlocksFile)); err != nil {
			return blocks.File{}, err
		}
	}
	info, err := d.file.Stat()
	if err != nil {
		return blocks.File{}, err
	}
	file := blocks.File{Reader: d.file, Size: info.Size(), Layouts: d.index.Layouts, Packing: d.Packing(), Batch: size}
	return file, nil
}

// mixBlocks makes the blocks the source of batches.
func (d *Dataset) mixBlocks(size corpus.BatchSize, seed uint64) error {
	if d.index.Stamp != d.stamp { // the index is new, or the same text was saved again
		if err := d.writeIndex(); err != nil {
			return err
		}
	}
	file, err := d.openBlocks(size)
	if err != nil {
		return err
	}
	corpora := d.options.Corpora
	mix, err := blocks.NewMix(file, d.options.weights(), seed)
	if err != nil {
		return d.blocksError(err)
	}
	d.batches = mix
	if len(corpora) > 1 {
		for i, share := range mix.Shares() {
			percent := 100 * float64(share) / float64(mix.PerEpoch())
			d.options.Reading.Note(fmt.Sprintf("%s gives %.3g%% of the batches", corpora[i].Name, percent))
		}
	}
	return nil
}

// blocksError adds the file's name and advice to an error of package blocks. err may be nil.
func (d *Dataset) blocksError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w; remove that file, and the same command makes it again",
		d.options.Folder.Path(runfolder.BlocksFile), err)
}
