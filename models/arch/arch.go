// Package arch holds the table of architectures, and the settings that describe a model.
//
// A new architecture is a package with its models.Network, a file like lstm.go, and a row in the table. A new kind
// of Transformer decoder is only a field of transformer.Config and its sublayer. A new flag of a model is a field of
// [Settings] and its use in an architecture's file.
package arch

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"

	"nmtx/internal/field"
	"nmtx/models"
)

// table holds each architecture under the name that checkpoints store, which never changes.
var table = map[string]Architecture{
	LSTM:        lstmArchitecture{},
	Transformer: transformerArchitecture{},
}

// MaxWeights is the limit on a model's size: that many float32 numbers still fit the 2 GiB of an ONNX file.
const MaxWeights = 500_000_000

// Architecture is a kind of network. Weights and New take only a shape that Check has accepted.
type Architecture interface {
	// Check refuses what the architecture cannot build. The shape may come from a damaged file,
	// and its vocabularies may not be known yet.
	Check(Shape) error
	// Weights counts the numbers that the network learns, without allocating them.
	Weights(Shape) int64
	// Activations estimates how many floats a training pass keeps for each source and each target token.
	Activations(Shape) (source, target int64)
	// New builds the network with all weights zero.
	New(Shape) models.Network
	// Initialize draws the weights from which a network that New has built starts training.
	Initialize(network models.Network, random *rand.Rand)
	// describe is the inverse of New. ok is false for a network of another architecture.
	describe(network models.Network) (s Settings, details json.RawMessage, ok bool)
}

// Shape is all that an architecture needs to build a network.
type Shape struct {
	Settings
	// Details is the architecture's own struct as JSON, for the settings that have no flag. nil: it has none.
	Details json.RawMessage
	// SourceTokens and TargetTokens are the sizes of the vocabularies, with the control tokens.
	SourceTokens, TargetTokens int
	// FactorLabels counts the labels of each source factor, with the control tokens.
	FactorLabels []int
}

// Find returns the named architecture, after checking that it can build the shape.
func Find(name string, shape Shape) (Architecture, error) {
	architecture, ok := table[name]
	if !ok {
		return nil, fmt.Errorf("this nmtx has no architecture %q", name)
	}
	if err := shape.CheckLimits(); err != nil {
		return nil, err
	}
	if err := architecture.Check(shape); err != nil {
		return nil, err
	}
	return architecture, nil
}

const archField, dimField, headsField field.Name = "Arch", "Dim", "Heads"

// Choose returns the name and the Details of the architecture that the settings of a new model ask for.
func Choose(s Settings) (name string, details json.RawMessage, err error) {
	switch {
	case s.Arch == Transformer || s.Arch == SSRU:
		details, err = transformerDetails(s)
		return Transformer, details, err
	case s.Arch != "" && s.Arch != "lstm":
		return "", nil, field.Errorf("%s is %q; it must be lstm, transformer or ssru", archField, s.Arch)
	case s.Heads != 0 || s.FeedForward != 0:
		return "", nil, field.Errorf("%s and %s need %s transformer", headsField, field.Name("FeedForward"), archField)
	}
	return LSTM, nil, nil
}

// Describe returns the name of a network's architecture, the settings that the network itself shows, and its Details.
func Describe(network models.Network) (name string, s Settings, details json.RawMessage) {
	for name, architecture := range table {
		if s, details, ok := architecture.describe(network); ok {
			return name, s, details
		}
	}
	panic(fmt.Sprintf("arch: the table has no architecture for a %T", network))
}
