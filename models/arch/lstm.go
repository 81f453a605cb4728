package arch

import (
	"encoding/json"
	"errors"
	"math/rand/v2"

	"nmtx/internal/field"
	"nmtx/models"
	"nmtx/models/lstm"
)

// LSTM is the stored name of the attentional encoder-decoder in package lstm.
const LSTM = "seq2seq"

type lstmArchitecture struct{}

func (lstmArchitecture) Check(s Shape) error {
	if s.Dim%2 != 0 {
		return field.Errorf("%s is %d; it must be even, since each encoder direction gets half", dimField, s.Dim)
	}
	if s.Details != nil {
		return errors.New("the LSTM has no settings besides its flags")
	}
	return nil
}

func (lstmArchitecture) Weights(s Shape) int64 { return lstmShape(s).Weights() }

// Activations counts each layer's gates, state and dropout, and the gradients that are alive at once.
func (lstmArchitecture) Activations(s Shape) (source, target int64) {
	dim, layers := int64(s.Dim), int64(s.Layers)
	return dim * (7*layers + 4), dim * (7*layers + 9)
}

func (lstmArchitecture) New(s Shape) models.Network { return lstm.New(lstmShape(s)) }

// Initialize draws every weight and bias uniformly from -0.1 to 0.1.
func (lstmArchitecture) Initialize(network models.Network, random *rand.Rand) {
	for _, p := range network.Params() {
		for i := range p.Data {
			p.Data[i] = 0.2 * (random.Float32() - 0.5)
		}
	}
}

func (lstmArchitecture) describe(network models.Network) (Settings, json.RawMessage, bool) {
	model, ok := network.(*lstm.Model)
	if !ok {
		return Settings{}, nil, false
	}
	s := model.Shape()
	return Settings{Dim: s.Dim, Layers: s.Layers, Tied: s.Tied}, nil, true
}

func lstmShape(s Shape) lstm.Shape {
	return lstm.Shape{
		Dim:          s.Dim,
		Layers:       s.Layers,
		SourceWords:  s.SourceTokens,
		TargetWords:  s.TargetTokens,
		Tied:         s.Tied,
		FactorLabels: s.FactorLabels,
	}
}
