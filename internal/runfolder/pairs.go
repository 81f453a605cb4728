package runfolder

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"slices"

	"nmtx/internal/tensorfile"
	"nmtx/models"
	"nmtx/models/vocab"
)

// The pairs file has a tensor for each language, in which vocab.End follows every sentence.
var pairsFormat = format{"nmtx-pairs", 1}

// WritePairs keeps training pairs as ids, so that a shortlist can be learned after the corpus has moved.
// data is the corpus's checksum in the run's Settings.
func (f Folder) WritePairs(pairs iter.Seq[models.Pair], data string) error {
	var source, target []int32
	for pair := range pairs {
		source = append(source, pair.Source...)
		source = append(source, vocab.End)
		target = append(target, pair.Target...)
		target = append(target, vocab.End)
	}
	tensors := []tensorfile.Tensor{tensorfile.Ints("src", source), tensorfile.Ints("tgt", target)}
	return pairsFormat.write(f.Path(PairsFile), map[string]string{"data": data}, tensors...)
}

// Pairs returns the training pairs that the checkpoint's run has kept.
// If it has kept none, the error wraps fs.ErrNotExist.
func (c *Checkpoint) Pairs() ([]models.Pair, error) {
	if c.Header.Settings.Data == "" && !c.Folder.Has(PairsFile) {
		return nil, noCorpusError{c.Folder}
	}
	var pairs []models.Pair
	err := pairsFormat.read(c.Folder.Path(PairsFile), func(file *tensorfile.File) error {
		source, err := readInts(file, "src")
		if err != nil {
			return err
		}
		target, err := readInts(file, "tgt")
		if err != nil {
			return err
		}
		sameData := file.Metadata["data"] == c.Header.Settings.Data
		if !sameData || !allInside(source, c.Model.Source) || !allInside(target, c.Model.Target) {
			return fmt.Errorf("it belongs to another run than %s", c.Path)
		}
		pairs = splitPairs(source, target)
		return nil
	})
	return pairs, err
}

// ErrNoCorpus is wrapped by the error of Pairs for a run that was imported, and so never had any.
var ErrNoCorpus = errors.New("no corpus")

type noCorpusError struct{ folder Folder }

func (e noCorpusError) Error() string {
	return fmt.Sprintf("%s holds an imported model, and so has no training pairs", e.folder)
}

func (noCorpusError) Unwrap() []error { return []error{ErrNoCorpus, fs.ErrNotExist} }

func allInside(ids []int32, v *vocab.Vocab) bool {
	return !slices.ContainsFunc(ids, func(id int32) bool { return id < 0 || int(id) >= v.Size() })
}

func splitPairs(source, target []int32) []models.Pair {
	var pairs []models.Pair
	for {
		sourceEnd := slices.Index(source, vocab.End)
		targetEnd := slices.Index(target, vocab.End)
		if sourceEnd < 0 || targetEnd < 0 {
			return pairs
		}
		pairs = append(pairs, models.Pair{Source: source[:sourceEnd], Target: target[:targetEnd]})
		source = source[sourceEnd+1:]
		target = target[targetEnd+1:]
	}
}
