package runfolder

import (
	"io"
	"maps"
	"slices"

	"nmtx/internal/atomicfile"
	"nmtx/internal/tensorfile"
	"nmtx/models"
	"nmtx/models/vocab"
)

var tenseLabelsFormat = format{"nmtx-tense-labels", 1}

// In the file, a rewritten target sentence is the number of its pair, its token ids, and recastEnd.
const recastEnd = -1

// TenseLabels holds the tense labels that a run trains on.
type TenseLabels struct {
	// Labels has an id of the tense factor for every source word of the corpus, before any is cut into
	// subwords. A word without a label has the size of that factor's vocabulary.
	Labels []int32
	// Recast holds the target sentences that were rewritten in another tense, by the number of their pair.
	Recast map[int32][]int32
}

// WriteTenseModel writes TenseModelFile, whose content package models/tense encodes.
func (f Folder) WriteTenseModel(model []byte) error {
	return atomicfile.Write(f.Path(TenseModelFile), func(w io.Writer) error {
		_, err := w.Write(model)
		return err
	})
}

// WriteTenseLabels writes TenseLabelsFile.
func (f Folder) WriteTenseLabels(t TenseLabels) error {
	var recast []int32
	for _, pair := range slices.Sorted(maps.Keys(t.Recast)) {
		recast = append(recast, pair)
		recast = append(recast, t.Recast[pair]...)
		recast = append(recast, recastEnd)
	}
	tensors := []tensorfile.Tensor{tensorfile.Ints("labels", t.Labels), tensorfile.Ints("recast", recast)}
	return tenseLabelsFormat.write(f.Path(TenseLabelsFile), nil, tensors...)
}

// ReadTenseLabels reads the labels of a corpus with so many source words, which is at least one.
// It checks every id against the model, whose last factor is the tense.
func (f Folder) ReadTenseLabels(words int, model *models.Translator) (TenseLabels, error) {
	t := TenseLabels{Labels: make([]int32, words)}
	err := tenseLabelsFormat.read(f.Path(TenseLabelsFile), func(file *tensorfile.File) error {
		if err := file.Read(tensorfile.Ints("labels", t.Labels)); err != nil {
			return err
		}
		noLabel := model.Factors[len(model.Factors)-1].Labels.Size()
		if slices.Min(t.Labels) < vocab.Controls || int(slices.Max(t.Labels)) > noLabel {
			return tensorfile.ErrDamaged
		}
		if file.Len("recast") == 0 {
			return nil
		}
		recast, err := readInts(file, "recast")
		if err != nil {
			return err
		}
		t.Recast, err = splitRecast(recast, model.Target)
		return err
	})
	return t, err
}

func splitRecast(stored []int32, target *vocab.Vocab) (map[int32][]int32, error) {
	recast := map[int32][]int32{}
	for len(stored) > 0 {
		end := slices.Index(stored, recastEnd)
		if end < 2 {
			return nil, tensorfile.ErrDamaged
		}
		pair, sentence := stored[0], stored[1:end]
		if slices.Min(sentence) < vocab.Controls || !allInside(sentence, target) {
			return nil, tensorfile.ErrDamaged
		}
		recast[pair] = sentence
		stored = stored[end+1:]
	}
	return recast, nil
}
