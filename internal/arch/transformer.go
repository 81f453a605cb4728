package arch

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"nmtx/internal/arch/transformer"
	"nmtx/models"
)

// Transformer is the stored name of the encoder-decoder in package transformer.
// Its Details are a transformer.Config, which alone decides the network.
const Transformer = "transformer"

type transformerRow struct{}

func (transformerRow) FormatVersion() int { return 2 }

func (transformerRow) Check(s Shape) error {
	shape, err := transformerShape(s)
	if err != nil {
		return err
	}
	return shape.Check()
}

func (transformerRow) Weights(s Shape) int64 {
	shape, _ := transformerShape(s) // Check has accepted it
	return shape.Weights()
}

func (transformerRow) New(s Shape) models.Network {
	shape, _ := transformerShape(s) // Check has accepted it
	return transformer.New(shape)
}

// Initialize sets the norms' gains to 1 and leaves the biases at 0. Every other weight is drawn from a normal
// distribution whose variance is 1 over its matrix's columns, so that a layer keeps the scale of its input.
func (transformerRow) Initialize(network models.Network, random *rand.Rand) {
	for _, p := range network.Params() {
		if strings.HasSuffix(p.Name, ".bias") {
			continue
		}
		isGain := strings.HasSuffix(p.Name, ".gain")
		deviation := 1 / math.Sqrt(float64(p.Cols))
		for i := range p.Data {
			if isGain {
				p.Data[i] = 1
			} else {
				p.Data[i] = float32(deviation * random.NormFloat64())
			}
		}
	}
}

func transformerShape(s Shape) (transformer.Shape, error) {
	shape := transformer.Shape{
		SourceTokens: s.SourceTokens,
		TargetTokens: s.TargetTokens,
		FactorLabels: s.FactorLabels,
	}
	// A setting that this nmtx does not know could change what the network computes.
	decoder := json.NewDecoder(bytes.NewReader(s.Details))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&shape.Config); err != nil {
		return shape, fmt.Errorf("the Transformer's settings cannot be read: %w", err)
	}
	return shape, nil
}
