package arch

import (
	"errors"
	"fmt"
	"math/rand/v2"

	"nmtx/models"
	"nmtx/models/seq2seq"
)

// LSTM is the stored name of the attentional encoder-decoder in package seq2seq.
const LSTM = "seq2seq"

type lstm struct{}

func (lstm) FormatVersion() int { return 1 }

func (lstm) Check(s Shape) error {
	if s.Dim%2 != 0 {
		return fmt.Errorf("--dim is %d; it must be even, since each encoder direction gets half", s.Dim)
	}
	if s.Details != nil {
		return errors.New("the LSTM has no settings besides its flags")
	}
	return nil
}

func (lstm) Weights(s Shape) int64 { return lstmShape(s).Weights() }

// Activations counts each layer's gates, state and dropout, and the gradients that are alive at once.
func (lstm) Activations(s Shape) (source, target int64) {
	dim, layers := int64(s.Dim), int64(s.Layers)
	return dim * (7*layers + 4), dim * (7*layers + 9)
}

func (lstm) New(s Shape) models.Network { return seq2seq.New(lstmShape(s)) }

// Initialize draws every weight and bias uniformly from -0.1 to 0.1.
func (lstm) Initialize(network models.Network, random *rand.Rand) {
	for _, p := range network.Params() {
		for i := range p.Data {
			p.Data[i] = 0.2 * (random.Float32() - 0.5)
		}
	}
}

func lstmShape(s Shape) seq2seq.Shape {
	return seq2seq.Shape{
		Dim:          s.Dim,
		Layers:       s.Layers,
		SourceWords:  s.SourceTokens,
		TargetWords:  s.TargetTokens,
		Tied:         s.Tied,
		FactorLabels: s.FactorLabels,
	}
}
