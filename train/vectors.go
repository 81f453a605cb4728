package train

import (
	"context"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"strings"
	"unicode"

	"nmtx/internal/kernel"
	"nmtx/models/vectors"
	"nmtx/models/vocab"
)

// Vectors, read or learned, have a row for each word number of the target side, of zeros where they have none.

// Vectors are refused if they lack most of this many commonest words.
const coverageWords = 1000

func readVectors(ctx context.Context, o *Options, target *side) (kernel.Matrix, error) {
	words := target.spellings()
	table, err := vectors.Read(ctx, o.Vectors, words)
	if err != nil {
		return kernel.Matrix{}, err
	}
	m := kernel.NewMatrix(len(words), table.Dim)
	for i, word := range words {
		copy(kernel.Row(m, i), table.Vector(word))
	}
	return m, reportCoverage(o, target, table)
}

func reportCoverage(o *Options, target *side, table *vectors.Table) error {
	var words, tokens, common, commonFound int
	found := make([]bool, len(target.words))
	for i, word := range target.words {
		found[i] = table.Vector(word) != nil
		isCommon := i < coverageWords && strings.ContainsFunc(word, unicode.IsLetter)
		if isCommon {
			common++
		}
		if found[i] {
			words++
		}
		if isCommon && found[i] {
			commonFound++
		}
	}
	for _, id := range target.tokens {
		if found[id-vocab.Controls] {
			tokens++
		}
	}
	coverage := fmt.Sprintf("%s covers %d of the target side's %d words, and %.1f%% of its tokens",
		o.Vectors, words, len(found), 100*float64(tokens)/float64(len(target.tokens)))
	if words == 0 || 2*commonFound < common {
		return fmt.Errorf("%s; it lacks most of the commonest words, so give vectors of the target language", coverage)
	}
	if table.Skipped > 0 {
		coverage += fmt.Sprintf("; %d entries that are not valid UTF-8 were skipped", table.Skipped)
	}
	o.Note(coverage)
	return nil
}

func vectorsChecksum(m kernel.Matrix) string {
	sum := crc32.NewIEEE()
	for i := range m.Rows {
		_ = binary.Write(sum, binary.LittleEndian, kernel.Row(m, i)) // a hash takes every write
	}
	return fmt.Sprintf("%08x", sum.Sum32())
}

// standardize moves the vectors' mean to the origin and gives each the length 1, so that the loss
// depends neither on a file's scale nor on how common a word was in its text.
func standardize(m kernel.Matrix, missing []bool) {
	mean, count := make([]float64, m.Cols), 0.0
	for i := range m.Rows {
		for j, x := range kernel.Row(m, i) {
			mean[j] += float64(x)
		}
		if !missing[i] {
			count++
		}
	}
	for i := range m.Rows {
		if row := kernel.Row(m, i); !missing[i] {
			for j := range row {
				row[j] -= float32(mean[j] / count)
			}
			setLength(row, 1)
		}
	}
}

// fillMissing gives each word without a vector a direction drawn from its spelling, at the mean
// length of the others. It is near no other word, so the loss simply asks for it.
func fillMissing(m kernel.Matrix, missing []bool, words []string) {
	var total, count float64
	for i := range m.Rows {
		if !missing[i] {
			total, count = total+length(kernel.Row(m, i)), count+1
		}
	}
	for i, word := range words {
		if missing[i] {
			drawDirection(kernel.Row(m, i), word, total/max(count, 1))
		}
	}
}

// drawDirection gives a vector the given length, and a random direction that depends on the word alone.
func drawDirection(vector []float32, word string, length float64) {
	random := rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(word))), 0))
	for j := range vector {
		vector[j] = float32(random.NormFloat64())
	}
	setLength(vector, length)
}

func missingRows(m kernel.Matrix) []bool {
	missing := make([]bool, m.Rows)
	for i := range missing {
		missing[i] = length(kernel.Row(m, i)) == 0
	}
	return missing
}

func length(vector []float32) (l float64) {
	for _, x := range vector {
		l += float64(x) * float64(x)
	}
	return math.Sqrt(l)
}

func setLength(vector []float32, to float64) {
	scale := float32(to / max(length(vector), 1e-30))
	for j := range vector {
		vector[j] *= scale
	}
}
