package graph

import "math"

// Activation names a function of one element.
type Activation string

// The activations.
const (
	// ReLU is max(x, 0).
	ReLU Activation = "relu"
	// GELU is x·Φ(x), with Φ approximated by tanh: x/2 · (1 + tanh(√(2/π) · (x + 0.044715·x³))).
	GELU Activation = "gelu"
	// Swish is x·sigmoid(x).
	Swish Activation = "swish"
)

// Norm is layer normalization (Ba et al. 2016) or, without a bias, RMS normalization (Zhang and Sennrich 2019).
type Norm struct {
	// Gain and Bias are [1, cols]. With a Bias, each row's mean is taken away first.
	Gain, Bias *Param
	// Epsilon is added to the mean square.
	Epsilon float32
}

// Attention describes multi-head attention. Head h has the columns from h·size on, in the queries,
// the keys, the values and the result.
type Attention struct {
	Heads int
	// Scale multiplies the dot products of the queries and the keys.
	Scale float32
	// Distances is the relative position bias of the scores. Its Table is nil for none, as in every CrossAttention.
	Distances DistanceBias
	// Links marks the one CrossAttention whose weights give the word alignment of the token that a step predicts.
	// ReadLinks marks one whose weights align the token that a step reads. If there is one, the two are combined.
	Links, ReadLinks bool
	// LinkHeads is the number of first heads whose weights give that alignment. 0: all.
	LinkHeads int
}

// DistanceBias is T5's relative positions (Raffel et al. 2020, section 2.1): a learned score for each head
// and each bucket of distances from a query to a key.
type DistanceBias struct {
	// Table is [buckets, heads].
	Table *Param
	// Farthest is the distance from which on all share the last bucket.
	Farthest int
}

// Bucket returns the row of Table for a key that lies offset tokens after its query, or before it if offset
// is negative. Unless the attention is causal, later keys have the second half of the rows.
func (d DistanceBias) Bucket(offset int, causal bool) int {
	first := 0
	buckets := d.Table.Rows
	if !causal {
		buckets /= 2
		if offset > 0 {
			first = buckets
		}
	}
	// Half of the buckets hold one distance each, and the others grow logarithmically.
	distance := max(offset, -offset)
	exact := buckets / 2
	if distance < exact {
		return first + distance
	}
	// The models were trained with these buckets computed in float32, which decides those on a boundary.
	logarithm := float32(math.Log(float64(float32(distance) / float32(exact))))
	share := logarithm / float32(math.Log(float64(d.Farthest)/float64(exact)))
	return first + min(exact+int(share*float32(buckets-exact)), buckets-1)
}

// Sinusoids fills dst, [2·len(frequencies)], with the encoding of a position that counts from 0: first all the
// sines and then all the cosines (Vaswani et al. 2017, section 3.5, in Marian's order).
func Sinusoids(dst []float32, position int, frequencies []float64) {
	for i, frequency := range frequencies {
		sine, cosine := math.Sincos(float64(position) * frequency)
		dst[i], dst[len(frequencies)+i] = float32(sine), float32(cosine)
	}
}
