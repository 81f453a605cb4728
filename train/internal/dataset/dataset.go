// Package dataset gives a run its batches, whether the corpus is held in memory or tokenized into blocks on disk.
//
// [Open] reads the words of the corpus, or of a sample of it. The caller then chooses a model's tokens from those
// words, cuts and numbers them, and calls [Dataset.Finish].
package dataset

import (
	"cmp"
	"context"
	"math/rand/v2"
	"os"
	"strings"

	"nmtx/internal/corpus"
	"nmtx/internal/corpus/clean"
	"nmtx/internal/field"
	"nmtx/internal/runfolder"
)

// maxHeldBytes is the most text that a new run holds in memory, where it takes about five times its size.
// A gzip file counts as gzipRatio times its size.
const (
	maxHeldBytes = 200 << 20
	gzipRatio    = 3
)

// maxKeptTokens is about the most tokens of training pairs that a run folder keeps for learning a shortlist.
const maxKeptTokens = 8_000_000

// Corpus is one of a run's training corpora.
type Corpus struct {
	Name  string
	Files corpus.Files
	// Weight is how many times an epoch goes over it.
	Weight float64
}

// Options says what to read.
type Options struct {
	Corpora []Corpus
	// Reading says how to read them, and names the validation files. Its Train is not used.
	Reading corpus.Options
	Folder  runfolder.Folder
	// Blocks says whether the pairs go into blocks. nil: they do if the corpus is large, or mixed.
	Blocks *bool
	// CanReuse reports whether the blocks in Folder serve this run. They hold its text, of so many pairs, and
	// were made with the given settings.
	CanReuse func(made runfolder.Settings, pairs int) bool
}

// Dataset is the training and validation pairs of a run.
type Dataset struct {
	// Corpus has the validation pairs and, in memory, all the training pairs. With blocks it has a sample of the
	// training pairs until the blocks are written, and then none.
	*corpus.Corpus
	// Pairs counts the distinct training pairs of an epoch, and Checksum identifies all the text.
	Pairs    int
	Checksum string
	InBlocks bool

	options Options
	batches batchSource
	// With blocks there is a survey until they are written, and from then on an index and a file.
	stamp  string
	survey *corpus.Survey
	index  *index
	file   *os.File
}

// batchSource gives the batches of training. Each is a function of its epoch and its place there, counted from 0.
type batchSource interface {
	PerEpoch() int
	Batch(epoch, place int) (*corpus.Corpus, []int32, error)
}

// Open reads the corpora, and writes nothing. The caller closes the dataset.
func Open(ctx context.Context, o Options) (*Dataset, error) {
	o.Reading.Train = o.Corpora[0].Files
	d := &Dataset{options: o}
	if err := d.chooseStorage(); err != nil {
		return nil, err
	}
	if d.InBlocks {
		return d, d.openForBlocks(ctx)
	}
	c, err := corpus.Read(ctx, o.Reading)
	if err != nil {
		return nil, err
	}
	d.Corpus, d.Pairs, d.Checksum = c, len(c.Train), c.Checksum
	return d, nil
}

// Close closes the file of blocks, if there is one.
func (d *Dataset) Close() {
	if d.file != nil {
		_ = d.file.Close()
	}
}

// files lists the files of each corpus, and then those of validation.
func (o Options) files() (files []corpus.Files) {
	for _, c := range o.Corpora {
		files = append(files, c.Files)
	}
	return append(files, o.Reading.Valid)
}

// pipe returns the first input that can be read only once, or "".
func (o Options) pipe() (path string) {
	for _, files := range o.files() {
		path = cmp.Or(path, files.Pipe())
	}
	return path
}

func (d *Dataset) chooseStorage() error {
	o := d.options
	pipe := o.pipe()
	isMixed := len(o.Corpora) > 1 || o.Corpora[0].Weight != 1
	d.InBlocks = isMixed || pipe == "" && textBytes(o.Corpora[0].Files) > maxHeldBytes
	if o.Blocks != nil {
		d.InBlocks = *o.Blocks
	}
	switch {
	case isMixed && !d.InBlocks:
		return field.Errorf("%s and %s need blocks; leave out %s=false",
			field.Name("Mix"), field.Name("Weights"), field.Name("Blocks"))
	case d.InBlocks && pipe != "":
		return field.Errorf("%s is a pipe, and a corpus in blocks is read twice; save it to a file", pipe)
	}
	return nil
}

// textBytes estimates the size of the files' text. It skips a missing file, which the reader reports.
func textBytes(files corpus.Files) (total int64) {
	for _, path := range files.Paths() {
		info, err := os.Stat(path)
		switch {
		case err != nil:
		case strings.HasSuffix(path, ".gz"):
			total += gzipRatio * info.Size()
		default:
			total += info.Size()
		}
	}
	return total
}

// CanReadAgain reports whether Corpus holds words that were read from files, none of which is a pipe.
func (d *Dataset) CanReadAgain() bool { return d.index == nil && d.options.pipe() == "" }

// Languages returns the codes of the source's and the target's language, corrected by the text. It needs CanReadAgain.
func (d *Dataset) Languages() [2]string { return clean.Languages(d.Corpus, d.options.Reading) }

// Warn tells of the faults of a corpus whose words have just been read.
func (d *Dataset) Warn() {
	if d.index != nil {
		return
	}
	for _, warning := range clean.Warnings(d.Corpus, d.options.Reading) {
		d.options.Reading.Note("warning: " + warning)
	}
}

// Batching says how pairs are grouped and ordered.
type Batching struct {
	Size corpus.BatchSize
	// Random returns the source of an epoch's order, for a corpus in memory. Blocks use the Encoding's Seed.
	Random func(epoch int) *rand.Rand
}

// Finish makes the batches ready, once Corpus has the ids of the model that the header describes. It writes the
// pairs for a shortlist, and any blocks, to the folder, which the caller has locked. e.Sample is not used.
func (d *Dataset) Finish(ctx context.Context, h *runfolder.Header, e corpus.Encoding, b Batching) error {
	if d.index == nil {
		d.AttachLabels(e.Model)
		if err := d.options.Folder.WritePairs(d.TrainingPairs(e.Model, maxKeptTokens), d.Checksum); err != nil {
			return err
		}
	}
	if !d.InBlocks {
		held := &heldBatches{Batching: b, corpus: d.Corpus}
		held.shuffle(0)
		d.batches = held
		return nil
	}
	if d.index == nil {
		if err := d.writeBlocks(ctx, h, e, b); err != nil {
			return err
		}
	}
	return d.mixBlocks(b.Size, e.Seed)
}

// PerEpoch counts the batches of an epoch.
func (d *Dataset) PerEpoch() int { return d.batches.PerEpoch() }

// Batch returns a batch of an epoch, both counted from 0, as pairs of a corpus. They are valid until the next call.
func (d *Dataset) Batch(epoch, place int) (*corpus.Corpus, []int32, error) {
	c, pairs, err := d.batches.Batch(epoch, place)
	return c, pairs, d.blocksError(err)
}

// heldBatches is the batchSource of a corpus in memory.
type heldBatches struct {
	Batching
	corpus *corpus.Corpus
	// batches are those of epoch.
	batches [][]int32
	epoch   int
}

func (h *heldBatches) shuffle(epoch int) {
	h.epoch = epoch
	h.batches = h.corpus.Batches(h.corpus.Train, h.Size, h.Random(epoch))
}

func (h *heldBatches) PerEpoch() int { return len(h.batches) }

func (h *heldBatches) Batch(epoch, place int) (*corpus.Corpus, []int32, error) {
	if epoch != h.epoch {
		h.shuffle(epoch)
	}
	return h.corpus, h.batches[place], nil
}
