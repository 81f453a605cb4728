package learner

import (
	"hash/crc32"
	"math"
	"math/rand/v2"

	"nmtx/internal/corpus"
	"nmtx/internal/kernel"
	"nmtx/models/vocab"
)

// missingRows marks the rows of zeros, which are those of tokens without a vector.
func missingRows(vectors kernel.Matrix) []bool {
	missing := make([]bool, vectors.Rows)
	for i := range missing {
		missing[i] = norm(kernel.Row(vectors, i)) == 0
	}
	return missing
}

// ClearVectors takes the vectors of some of target's words away, so that they get no stand-in.
// vectors is as for UseVectors.
func ClearVectors(vectors kernel.Matrix, target *corpus.Side, words []string) {
	cleared := vocab.New(words)
	for i, word := range target.Types {
		if cleared.ID(word) != vocab.Unknown {
			clear(kernel.Row(vectors, int(vocab.Controls)+i))
		}
	}
}

// standardize moves the vectors' mean to the origin and gives each the norm 1, so that the loss
// depends neither on a file's scale nor on how common a word was in its text.
func standardize(vectors kernel.Matrix, missing []bool) {
	sum := make([]float64, vectors.Cols)
	var count float64
	for i := range vectors.Rows {
		if missing[i] {
			continue
		}
		for j, x := range kernel.Row(vectors, i) {
			sum[j] += float64(x)
		}
		count++
	}
	for i := range vectors.Rows {
		if missing[i] {
			continue
		}
		row := kernel.Row(vectors, i)
		for j := range row {
			row[j] -= float32(sum[j] / count)
		}
		setNorm(row, 1)
	}
}

// equalizeNorms centres the vectors and gives each the mean of their norms. Skip-gram leaves those of the
// commonest words short, and so near all others.
func equalizeNorms(vectors kernel.Matrix) {
	missing := missingRows(vectors)
	wanted := meanNorm(vectors, missing)
	standardize(vectors, missing)
	for i := range vectors.Rows {
		setNorm(kernel.Row(vectors, i), wanted)
	}
}

// fillMissing gives each token without a vector a direction drawn from its spelling, at the mean
// norm of the others. It is near no other token, so the loss simply asks for it.
func fillMissing(vectors kernel.Matrix, missing []bool, spellings []string) {
	wanted := meanNorm(vectors, missing)
	for i, spelling := range spellings {
		if missing[i] {
			drawDirection(kernel.Row(vectors, i), spelling, wanted)
		}
	}
}

func meanNorm(vectors kernel.Matrix, missing []bool) float64 {
	var sum, count float64
	for i := range vectors.Rows {
		if !missing[i] {
			sum += norm(kernel.Row(vectors, i))
			count++
		}
	}
	return sum / max(count, 1)
}

// drawDirection gives a vector the wanted norm, and a random direction that depends on the spelling alone.
func drawDirection(vector []float32, spelling string, wanted float64) {
	seed := uint64(crc32.ChecksumIEEE([]byte(spelling)))
	random := rand.New(rand.NewPCG(seed, 0))
	for j := range vector {
		vector[j] = float32(random.NormFloat64())
	}
	setNorm(vector, wanted)
}

func norm(vector []float32) float64 {
	var squares float64
	for _, x := range vector {
		squares += float64(x) * float64(x)
	}
	return math.Sqrt(squares)
}

// setNorm leaves a vector of zeros as it is.
func setNorm(vector []float32, wanted float64) {
	scale := float32(wanted / max(norm(vector), 1e-30))
	for j := range vector {
		vector[j] *= scale
	}
}
