// Package maxent is a maximum-entropy classifier (multinomial logistic regression) over sparse
// features. A feature is a number that the caller chooses, and an example is a list of them.
package maxent

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Model has a row of weights for each feature, and a column for each class. It is safe for concurrent use.
type Model struct {
	features []uint64 // ascending
	rows     map[uint64]int32
	weights  *mat.Dense // [features, classes]
}

func newModel(features []uint64, classes int) *Model {
	m := &Model{
		features: features,
		rows:     make(map[uint64]int32, len(features)),
		weights:  mat.NewDense(max(len(features), 1), classes, nil), // gonum has no matrix without rows
	}
	for row, feature := range features {
		m.rows[feature] = int32(row)
	}
	return m
}

// Classes returns the number of classes.
func (m *Model) Classes() int { return m.weights.RawMatrix().Cols }

// Features returns the number of features that have weights.
func (m *Model) Features() int { return len(m.features) }

// Probabilities returns the probability of each class. Unknown features count for nothing.
func (m *Model) Probabilities(features []uint64) []float64 {
	p := make([]float64, m.Classes())
	for _, feature := range features {
		if row, ok := m.rows[feature]; ok {
			floats.Add(p, m.weights.RawRowView(int(row)))
		}
	}
	softmax(p)
	return p
}

func softmax(scores []float64) {
	top := floats.Max(scores)
	for k, score := range scores {
		scores[k] = math.Exp(score - top)
	}
	floats.Scale(1/floats.Sum(scores), scores)
}
