package train

import (
	"fmt"
	"slices"

	"nmtx/internal/store/tensorfile"
	"nmtx/models"
	"nmtx/models/vocab"
)

// A run keeps its training pairs as word numbers, so that a shortlist can be learned after the
// corpus has moved. A corpus with more tokens than maxPairTokens is thinned evenly.
const (
	pairsFormat   = "nmtx-pairs"
	maxPairTokens = 8_000_000
)

func writePairs(path string, c *corpus, m *models.Translator) error {
	every := 1 + (len(c.source.tokens)+len(c.target.tokens))/maxPairTokens
	flat := func(s *side, v *vocab.Vocab) (ids []int32) {
		for i := 0; i < len(c.train); i += every {
			for _, id := range s.sentence(c.train[i]) {
				ids = append(ids, known(id, v.Size()))
			}
			ids = append(ids, vocab.End)
		}
		return ids
	}
	return writeTensors(path, pairsFormat, map[string]string{"data": c.fingerprint}, []tensorfile.Tensor{
		tensorfile.Ints("src", flat(&c.source, m.Source)), tensorfile.Ints("tgt", flat(&c.target, m.Target)),
	})
}

// Pairs returns the training pairs that the checkpoint's run has kept, as word numbers.
func (c *Checkpoint) Pairs() (pairs []models.Pair, err error) {
	err = readTensors(c.run.path(pairsFile), pairsFormat, func(f *tensorfile.File) error {
		source, target := make([]int32, f.Len("src")), make([]int32, f.Len("tgt"))
		if err := f.Read(tensorfile.Ints("src", source), tensorfile.Ints("tgt", target)); err != nil {
			return err
		}
		outside := func(ids []int32, v *vocab.Vocab) bool {
			return slices.ContainsFunc(ids, func(id int32) bool { return id < 0 || int(id) >= v.Size() })
		}
		if f.Metadata["data"] != c.settings.Data || outside(source, c.Source) || outside(target, c.Target) {
			return fmt.Errorf("it belongs to another run than %s", c.Path)
		}
		for {
			s, t := slices.Index(source, vocab.End), slices.Index(target, vocab.End)
			if s < 0 || t < 0 {
				return nil
			}
			pairs = append(pairs, models.Pair{Source: source[:s], Target: target[:t]})
			source, target = source[s+1:], target[t+1:]
		}
	})
	return pairs, err
}
