// Package arch holds the table of architectures, and the settings that describe a model.
//
// A new architecture is a file like lstm.go and a row in the table. A new setting is a field of
// [Settings] and its use in an architecture's file.
package arch

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"

	"nmtx/models"
)

// table holds each architecture under the name that checkpoints store, which never changes.
var table = map[string]Architecture{
	LSTM:        lstmRow{},
	Transformer: transformerRow{},
}

// MaxWeights is the limit on a model's size: that many float32 numbers still fit the 2 GiB of an ONNX file.
const MaxWeights = 500_000_000

// Architecture is a kind of network. Weights and New take only a shape that Check has accepted.
type Architecture interface {
	// FormatVersion is the lowest version of the checkpoint format that describes such a network.
	FormatVersion() int
	// Check refuses what the architecture cannot build. The shape may come from a damaged file,
	// and its vocabularies may not be known yet.
	Check(Shape) error
	// Weights counts the numbers that the network learns, without allocating them.
	Weights(Shape) int64
	// Activations estimates how many numbers a pass that learns holds for each source and each target token.
	Activations(Shape) (source, target int64)
	// New builds the network with all weights zero.
	New(Shape) models.Network
	// Initialize draws the weights from which a network that New has built starts training.
	Initialize(network models.Network, random *rand.Rand)
}

// Shape is all that an architecture needs to build a network.
type Shape struct {
	Settings
	// Details is the architecture's own struct as JSON, for settings that are no flags. nil: it has none.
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

// Choose returns the name and the Details of the architecture that the settings of a new model ask for.
func Choose(s Settings) (name string, details json.RawMessage, err error) {
	switch {
	case s.Arch == Transformer:
		details, err = transformerDetails(s)
		return Transformer, details, err
	case s.Arch != "":
		return "", nil, fmt.Errorf("--arch is %q; it must be lstm or transformer", s.Arch)
	case s.Heads != 0 || s.FeedForward != 0:
		return "", nil, errors.New("--heads and --ff-dim need --arch transformer")
	}
	return LSTM, nil, nil
}

// NewestFormatVersion is the highest FormatVersion of any architecture.
func NewestFormatVersion() int {
	newest := 0
	for _, architecture := range table {
		newest = max(newest, architecture.FormatVersion())
	}
	return newest
}
