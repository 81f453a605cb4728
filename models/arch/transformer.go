package arch

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"nmtx/graph"
	"nmtx/internal/field"
	"nmtx/models"
	"nmtx/models/transformer"
)

// Transformer is the stored name of the encoder-decoder in package transformer.
// Its Details are a transformer.Config, which alone decides the network.
const Transformer = "transformer"

// SSRU is the value of Settings.Arch for a Transformer whose decoder is recurrent. It is stored as a Transformer.
const SSRU = "ssru"

type transformerArchitecture struct{}

func (transformerArchitecture) Check(s Shape) error {
	shape, err := transformerShape(s)
	if err != nil {
		return err
	}
	return shape.Check()
}

func (transformerArchitecture) Weights(s Shape) int64 {
	shape, _ := transformerShape(s) // Check has accepted it
	return shape.Weights()
}

// Activations counts the results that each layer keeps for the backward pass, which reuses their memory.
func (transformerArchitecture) Activations(s Shape) (source, target int64) {
	shape, _ := transformerShape(s) // Check has accepted it
	dim, inner := int64(shape.Dim), int64(shape.Heads*shape.HeadDim)
	hidden := 2 * int64(shape.FeedForward)
	if shape.Gated {
		hidden *= 2
	}
	if shape.Activation == graph.ReLU {
		hidden -= int64(shape.FeedForward)
	}
	encoderLayers, decoderLayers := int64(shape.EncoderLayers), int64(shape.DecoderLayers)
	source = encoderLayers*(4*dim+4*inner+hidden) + decoderLayers*2*inner
	return source, decoderLayers * (6*dim + 6*inner + hidden)
}

func (transformerArchitecture) New(s Shape) models.Network {
	shape, _ := transformerShape(s) // Check has accepted it
	return transformer.New(shape)
}

// Initialize sets the norms' gains to 1 and leaves the biases at 0. Every other weight is drawn from a normal
// distribution whose variance is 1 over its matrix's columns, so that a layer keeps the scale of its input.
// The last layer of each sublayer starts smaller, so that at first the embeddings pass through the stack.
func (transformerArchitecture) Initialize(network models.Network, random *rand.Rand) {
	for _, p := range network.Params() {
		if strings.HasSuffix(p.Name, ".bias") {
			continue
		}
		isGain := strings.HasSuffix(p.Name, ".gain")
		deviation := 1 / math.Sqrt(float64(p.Cols))
		if strings.HasSuffix(p.Name, ".out.weight") {
			deviation /= 4
		}
		for i := range p.Data {
			if isGain {
				p.Data[i] = 1
			} else {
				p.Data[i] = float32(deviation * random.NormFloat64())
			}
		}
	}
}

// describe returns the nearest settings, which are only for display.
func (transformerArchitecture) describe(network models.Network) (Settings, json.RawMessage, bool) {
	model, ok := network.(*transformer.Model)
	if !ok {
		return Settings{}, nil, false
	}
	c := model.Config()
	s := Settings{Dim: c.Dim, Layers: min(c.DecoderLayers, MaxLayers), Tied: c.TiedOutput}
	if c.SSRU {
		s.Arch = SSRU
	}
	return s, []byte(c.JSON()), true
}

// transformerDetails describes a Transformer that is trained from nothing. It normalizes before each sublayer,
// which needs little warm-up, and has no biases, which int8 products are faster without.
func transformerDetails(s Settings) (json.RawMessage, error) {
	const usualHeadDim = 64
	heads := cmp.Or(s.Heads, max(s.Dim/usualHeadDim, 1))
	if s.Dim%heads != 0 {
		return nil, field.Errorf("%s is %d; it must be a multiple of %s (%d)", dimField, s.Dim, headsField, heads)
	}
	return json.Marshal(transformer.Config{
		Dim:             s.Dim,
		FeedForward:     cmp.Or(s.FeedForward, 4*s.Dim),
		Heads:           heads,
		HeadDim:         s.Dim / heads,
		EncoderLayers:   s.Layers,
		DecoderLayers:   s.Layers,
		SSRU:            s.Arch == SSRU,
		PreNorm:         true,
		Epsilon:         1e-6,
		ScaleScores:     true,
		Activation:      graph.ReLU,
		SharedEmbedding: s.Tied && s.Pieces > 0,
		TiedOutput:      s.Tied,
		ScaleInputs:     true,
		LinkLayer:       max(s.Layers-2, 0),
	})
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
