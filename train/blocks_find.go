package train

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"nmtx/internal/corpus"
	"nmtx/internal/runfolder"
)

// maxHeldBytes is the most text that a new run holds in memory, where it takes about five times the room.
// A gzip file counts as gzipRatio times its size.
const (
	maxHeldBytes = 200 << 20
	gzipRatio    = 3
)

// sampleBytes is how much text of a run in blocks the vocabularies, subwords, vectors and tenses are learned from.
// Tests lower it.
var sampleBytes = 32 << 20

// chooseStorage decides whether the training pairs go into blocks. A run that is resumed stays as it began.
func (t *trainer) chooseStorage() error {
	o := t.options
	var pipe string
	for _, files := range o.textFiles() {
		pipe = cmp.Or(pipe, files.Pipe())
	}
	isMixed := o.storedWeights() != ""
	switch {
	case o.Blocks != nil:
		t.inBlocks = *o.Blocks
	case isMixed:
		t.inBlocks = true
	case t.stored.Settings.Data != "":
		t.inBlocks = t.stored.Settings.Blocks
	default:
		t.inBlocks = pipe == "" && textBytes(o.trainingFiles()[0]) > maxHeldBytes
	}
	return cmp.Or(
		require(t.inBlocks || !isMixed, "--mix and --weight need blocks; leave out --blocks=false"),
		require(!t.inBlocks || !o.usesSample(),
			"--blocks and --weight need a corpus: give --src and --tgt, or --corpus"),
		require(!t.inBlocks || pipe == "",
			"%s is a pipe, and a corpus in blocks is read twice; save it to a file", pipe),
	)
}

// textBytes leaves it to the reader to report a file that is missing.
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

// findBlocks takes up the blocks in the run's folder if they are of this text and these settings. Otherwise it reads
// a sample, and leaves the survey for writeBlocks. It reads no text while the files have their sizes and times.
func (t *trainer) findBlocks(ctx context.Context, given Options, init *runfolder.Checkpoint) error {
	stamp, err := t.options.stamp()
	if err != nil {
		return err
	}
	t.stamp = stamp
	index, _ := t.folder.ReadBlockIndex() // one that is missing or damaged is made again
	if index != nil && index.Stamp == stamp && t.takeUp(index, given, init) {
		return nil
	}
	t.options.Note("reading the text")
	survey, err := corpus.Scan(ctx, t.corpusOptions(), t.options.trainingFiles()[1:], sampleBytes)
	if err != nil {
		return err
	}
	if index != nil && index.Header.Settings.Data == survey.Checksum && t.takeUp(index, given, init) {
		return nil
	}
	sample, err := survey.Sample(ctx)
	if err != nil {
		return err
	}
	t.survey = survey
	t.pairs = t.options.pairsInUse(survey.Pairs())
	t.data = survey.Checksum
	t.useWords(sample)
	return nil
}

// stamp stands for how the text files are read, and for their sizes and times.
func (o *Options) stamp() (string, error) {
	digest := sha256.New()
	_ = json.NewEncoder(digest).Encode([]any{o.Table, o.Encoding}) // a hash takes every write
	for _, f := range o.Factors {
		fmt.Fprintln(digest, f.Name)
	}
	for _, files := range o.textFiles() {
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

// pairsInUse counts the distinct pairs of an epoch, given those of each corpus.
func (o *Options) pairsInUse(counts []int) int {
	var pairs float64
	for i, weight := range o.weights() {
		pairs += float64(counts[i]) * min(weight, 1)
	}
	return max(int(pairs), 1)
}

// takeUp makes an index of the right text the trainer's, and reports whether the settings and the folder allow that.
func (t *trainer) takeUp(index *runfolder.BlockIndex, given Options, init *runfolder.Checkpoint) bool {
	corpora := len(t.options.corpusNames())
	if len(index.Pairs) != corpora || len(index.Layouts) != corpora {
		return false
	}
	t.pairs = t.options.pairsInUse(index.Pairs)
	t.data = index.Header.Settings.Data
	if t.settle(given, init) != nil || t.blockSettings() != index.Header.Settings {
		return false
	}
	needed := []string{runfolder.BlocksFile, runfolder.PairsFile}
	if t.options.Tense {
		needed = append(needed, runfolder.TenseModelFile)
	}
	if t.options.learnsVectors() {
		needed = append(needed, runfolder.VectorsFile)
	}
	if slices.ContainsFunc(needed, func(name string) bool { return !t.folder.Has(name) }) {
		return false
	}
	validation, err := index.Validation.Corpus(len(index.Header.Factors))
	if err != nil {
		return false
	}
	t.corpus = validation
	t.index = index
	return true
}

// blockSettings returns the settings that decide the blocks, and the files that are made with them.
func (t *trainer) blockSettings() runfolder.Settings {
	s := t.header.Settings
	decisive := runfolder.Settings{Model: s.Model, Data: s.Data, Init: s.Init}
	decisive.Recipe = runfolder.Recipe{
		MaxLength: s.MaxLength, Batch: s.Batch, BatchTokens: s.BatchTokens, TenseLabels: s.TenseLabels, Seed: s.Seed,
	}
	if t.options.learnsVectors() {
		decisive.Vectors = learnedVectors
		decisive.EmbForm = s.EmbForm
	}
	if t.fineTunes {
		decisive.Init += " fine-tuned" // only then do the vocabularies grow
	}
	return decisive
}
