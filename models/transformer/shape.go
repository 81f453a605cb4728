package transformer

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"nmtx/graph"
	"nmtx/models/vocab"
)

// Config holds the sizes and the choices that tell one Transformer from another. Checkpoints store it as JSON.
type Config struct {
	// Dim is the width of the embeddings and of the residual stream, and FeedForward the hidden width of an FFN.
	Dim         int `json:"dim"`
	FeedForward int `json:"feed_forward"`
	// Heads times HeadDim need not be Dim.
	Heads         int `json:"heads"`
	HeadDim       int `json:"head_dim"`
	EncoderLayers int `json:"encoder_layers"`
	DecoderLayers int `json:"decoder_layers"`

	// PreNorm normalizes the input of each sublayer and the output of each stack, and not each residual sum.
	PreNorm bool `json:"pre_norm"`
	// Biases gives every dense layer and every norm a bias. Without them, the norms are RMS norms.
	Biases  bool    `json:"biases"`
	Epsilon float32 `json:"epsilon"`
	// ScaleScores divides attention's scores by the root of HeadDim.
	ScaleScores bool `json:"scale_scores"`
	// Buckets and MaxDistance describe relative positions. With no buckets, sinusoids are added to the embeddings.
	Buckets     int `json:"buckets"`
	MaxDistance int `json:"max_distance"`
	// MarianSinusoids spaces the sinusoids' frequencies as the Marian toolkit does, so that the last is 1/10000.
	MarianSinusoids bool `json:"marian_sinusoids,omitzero"`
	// SSRU replaces the decoder's self-attention by a Simpler Simple Recurrent Unit (Kim et al. 2019).
	SSRU bool `json:"ssru,omitzero"`
	// Gated multiplies the feed-forward activations by a second projection of the input.
	Activation graph.Activation `json:"activation"`
	Gated      bool             `json:"gated"`

	// SharedEmbedding gives both languages one table, and TiedOutput makes the target's the output layer's weight.
	SharedEmbedding bool `json:"shared_embedding"`
	TiedOutput      bool `json:"tied_output"`
	// ScaleInputs multiplies the embeddings by the root of Dim, and ScaleOutputs divides the decoder's result by it.
	ScaleInputs  bool `json:"scale_inputs"`
	ScaleOutputs bool `json:"scale_outputs"`

	// Prefix holds the source tokens that go before each sentence, to name the task or the target language.
	Prefix []int32 `json:"prefix"`
	// LinkLayer is the decoder layer, from 0, whose cross-attention gives the word alignment: see graph.Attention.
	LinkLayer int `json:"link_layer"`
	// ReadLinkLayer is a layer whose cross-attention, one step later, refines that alignment. 0: none.
	ReadLinkLayer int `json:"read_link_layer,omitzero"`
	// LinkHeads is the number of first heads that give the alignment. 0: all.
	LinkHeads int `json:"link_heads,omitzero"`
}

// Frequencies returns those of the sinusoids, in radians for each position (section 3.5).
func (c Config) Frequencies() []float64 {
	frequencies := make([]float64, c.Dim/2)
	steps := len(frequencies)
	if c.MarianSinusoids {
		steps = max(steps-1, 1)
	}
	for i := range frequencies {
		frequencies[i] = math.Pow(10000, -float64(i)/float64(steps))
	}
	return frequencies
}

// JSON returns the stored form of a Config that has passed Shape.Check.
func (c Config) JSON() string {
	text, _ := json.Marshal(c) // it has only plain, finite fields
	return string(text)
}

// Shape is a Config with the sizes of the vocabularies.
type Shape struct {
	Config
	// SourceTokens and TargetTokens include the control tokens.
	SourceTokens, TargetTokens int
	// FactorLabels counts the labels of each source factor, with the control tokens.
	FactorLabels []int
}

// The limits on sizes.
const (
	maxDim         = 4096
	maxFeedForward = 32768
	maxHeads       = 128
	maxLayers      = 48
	maxBuckets     = 1024
	maxDistance    = 4096
	maxPrefix      = 64
)

// Check returns an error unless New can build the shape.
func (s Shape) Check() error {
	for _, size := range []struct {
		name               string
		value, least, most int
	}{
		{"width", s.Dim, 2, maxDim},
		{"feed-forward width", s.FeedForward, 1, maxFeedForward},
		{"number of heads", s.Heads, 1, maxHeads},
		{"width of a head", s.HeadDim, 1, maxDim},
		{"number of encoder layers", s.EncoderLayers, 1, maxLayers},
		{"number of decoder layers", s.DecoderLayers, 1, maxLayers},
		{"number of position buckets", s.Buckets, 0, maxBuckets},
		{"greatest relative distance", s.MaxDistance, 0, maxDistance},
		{"number of prefix tokens", len(s.Prefix), 0, maxPrefix},
		{"number of heads that give the links", s.LinkHeads, 0, s.Heads},
		{"layer of the links", s.LinkLayer, 0, s.DecoderLayers - 1},
		{"second layer of the links", s.ReadLinkLayer, 0, s.DecoderLayers - 1},
	} {
		if size.value < size.least || size.value > size.most {
			return fmt.Errorf("the %s is %d; it must be from %d to %d", size.name, size.value, size.least, size.most)
		}
	}
	outsideVocabulary := func(id int32) bool { return id <= vocab.Pad || int(id) >= s.SourceTokens }
	switch {
	case s.Buckets == 0 && s.Dim%2 != 0:
		return fmt.Errorf("the width is %d; it must be even, for the sines and cosines of the positions", s.Dim)
	case s.Buckets > 0 && (s.Buckets < 4 || s.MaxDistance <= s.Buckets/2):
		return fmt.Errorf("%d position buckets do not suit a greatest distance of %d", s.Buckets, s.MaxDistance)
	case !slices.Contains([]graph.Activation{graph.ReLU, graph.GELU, graph.Swish}, s.Activation):
		return fmt.Errorf("the activation %q is not implemented", s.Activation)
	case !(s.Epsilon > 0 && s.Epsilon < 1):
		return fmt.Errorf("the norms' epsilon is %g; it must lie between 0 and 1", s.Epsilon)
	case s.SharedEmbedding && s.SourceTokens != s.TargetTokens:
		return fmt.Errorf("%d source and %d target tokens cannot share an embedding", s.SourceTokens, s.TargetTokens)
	case slices.ContainsFunc(s.Prefix, outsideVocabulary):
		return fmt.Errorf("the prefix %v has a token outside the vocabulary", s.Prefix)
	}
	return nil
}
