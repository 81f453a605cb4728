// Package maxent is a maximum-entropy classifier (multinomial logistic regression) over sparse
// features. A feature is a number that the caller chooses, and an example is a list of them.
package maxent

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Model is safe for concurrent use. Its fields must not be changed.
type Model struct {
	Classes  int
	Features []uint64  // ascending
	Weights  []float64 // [len(Features), Classes]
	rows     map[uint64]int32
}

func newModel(features []uint64, classes int) *Model {
	m := &Model{classes, features, make([]float64, len(features)*classes), make(map[uint64]int32, len(features))}
	for row, feature := range features {
		m.rows[feature] = int32(row)
	}
	return m
}

// New returns the model with each feature's weights, [classes]. It rounds them as they will be stored, so that a
// loaded model answers as a new one does.
func New(weights map[uint64][]float64, classes int) *Model {
	m := newModel(slices.Sorted(maps.Keys(weights)), classes)
	for row, feature := range m.Features {
		for k, weight := range weights[feature] {
			m.Weights[row*classes+k] = math.Round(weight/Unit) * Unit
		}
	}
	return m
}

// Probabilities returns the probability of each class. Unknown features are ignored.
func (m *Model) Probabilities(features []uint64) []float64 {
	p := make([]float64, m.Classes)
	for _, feature := range features {
		if row, ok := m.rows[feature]; ok {
			floats.Add(p, m.Weights[int(row)*m.Classes:][:m.Classes])
		}
	}
	Softmax(p)
	return p
}

// Softmax replaces scores with probabilities.
func Softmax(scores []float64) {
	top := floats.Max(scores)
	for k, score := range scores {
		scores[k] = math.Exp(score - top)
	}
	floats.Scale(1/floats.Sum(scores), scores)
}
