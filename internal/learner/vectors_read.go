package learner

import (
	"context"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"strings"
	"unicode"

	"nmtx/internal/corpus"
	"nmtx/internal/kernel"
	"nmtx/models/vectors"
	"nmtx/models/vocab"
)

// commonWords is how many of the commonest words are looked up to tell a file of the wrong language.
const commonWords = 1000

// ReadVectors reads a file of word vectors for UseVectors, and says in words how much of target it covers.
// It refuses a file that lacks most of the commonest words.
func ReadVectors(ctx context.Context, path string, target *corpus.Side) (m kernel.Matrix, coverage string, err error) {
	spellings := target.Spellings()
	table, err := vectors.Read(ctx, path, spellings)
	if err != nil {
		return kernel.Matrix{}, "", err
	}
	coverage = describeCoverage(path, target, table)
	if !coversCommonWords(target, table) {
		err := fmt.Errorf("%s; it lacks most of the commonest words, so give vectors of the target language", coverage)
		return kernel.Matrix{}, "", err
	}
	if table.Skipped > 0 {
		coverage += fmt.Sprintf("; %d entries that are not valid UTF-8 were skipped", table.Skipped)
	}
	m = kernel.NewMatrix(len(spellings), table.Dim)
	for i, word := range spellings {
		copy(kernel.Row(m, i), table.Vector(word))
	}
	return m, coverage, nil
}

func describeCoverage(path string, target *corpus.Side, table *vectors.Table) string {
	found := make([]bool, len(target.Types))
	var foundTypes, foundTokens int
	for i, word := range target.Types {
		if table.Vector(word) != nil {
			found[i] = true
			foundTypes++
		}
	}
	for _, id := range target.IDs {
		if found[id-vocab.Controls] {
			foundTokens++
		}
	}
	return fmt.Sprintf("%s covers %d of the target side's %d words, and %.1f%% of its tokens",
		path, foundTypes, len(found), 100*float64(foundTokens)/float64(len(target.IDs)))
}

// coversCommonWords reports whether the table has some word of target, and at least half of the commonest.
// Punctuation and numbers do not count among those, since every language has them.
func coversCommonWords(target *corpus.Side, table *vectors.Table) bool {
	var common, commonFound int
	anyFound := false
	for i, word := range target.Types {
		found := table.Vector(word) != nil
		anyFound = anyFound || found
		if i < commonWords && strings.ContainsFunc(word, unicode.IsLetter) {
			common++
			if found {
				commonFound++
			}
		}
	}
	return anyFound && 2*commonFound >= common
}

// VectorsChecksum identifies the vectors. It must be called before UseVectors changes them.
func VectorsChecksum(m kernel.Matrix) string {
	sum := crc32.NewIEEE()
	for i := range m.Rows {
		_ = binary.Write(sum, binary.LittleEndian, kernel.Row(m, i)) // writing to a hash cannot fail
	}
	return fmt.Sprintf("%08x", sum.Sum32())
}
