package importer

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"nmtx/graph"
	"nmtx/models/transformer"
)

// marianSettingsName is the tensor in which Marian stores a model's settings, as YAML.
const marianSettingsName = "special:model.yml"

// marianSettings holds the settings that vary among the models that nmtx can run.
type marianSettings struct {
	Vocabularies       []int  `yaml:"dim-vocabs"`
	Dim                int    `yaml:"dim-emb"`
	EncoderLayers      int    `yaml:"enc-depth"`
	DecoderLayers      int    `yaml:"dec-depth"`
	Heads              int    `yaml:"transformer-heads"`
	FeedForward        int    `yaml:"transformer-dim-ffn"`
	DecoderFeedForward int    `yaml:"transformer-decoder-dim-ffn"` // 0: as FeedForward
	Activation         string `yaml:"transformer-ffn-activation"`
	// History is the decoder's first sublayer: "self-attention", or "rnn" with a Cell.
	History string `yaml:"transformer-decoder-autoreg"`
	Cell    string `yaml:"dec-cell"`
	// AlignmentLayer is "last", or a layer's number from 1.
	AlignmentLayer string `yaml:"transformer-guided-alignment-layer"`
	TiedAll        bool   `yaml:"tied-embeddings-all"`
	TiedSource     bool   `yaml:"tied-embeddings-src"` // the source's embedding is the target's
	TiedOutput     bool   `yaml:"tied-embeddings"`     // the target's embedding is the output layer
}

// fixedSettings holds the settings that nmtx implements for some values only. An empty value is false, 0, "", an
// empty list or null.
var fixedSettings = map[string][]string{
	"type":                          {"transformer"},
	"transformer-ffn-depth":         {"2"},
	"transformer-decoder-ffn-depth": {"", "2"},
	// The steps after a sublayer are dropout, adding the input, and normalizing. Dropout is no part of a model.
	"transformer-postprocess":     {"dan", "an"},
	"transformer-postprocess-emb": {"d", ""},
}

// offSettings must be empty.
var offSettings = strings.Fields(`
	transformer-preprocess transformer-postprocess-top transformer-no-projection transformer-rnn-projection
	transformer-no-affine transformer-no-bias transformer-pool transformer-tied-layers
	transformer-train-position-embeddings output-omit-bias right-left input-types ulr lemma-dim-emb
	lemma-dependency factors-dim-emb special-vocab`)

// ignoredSettings belong to Marian's other architectures, or to features that offSettings rules out.
var ignoredSettings = strings.Fields(`
	version dim-rnn enc-type enc-cell enc-cell-depth dec-cell-base-depth dec-cell-high-depth skip layer-normalization
	transformer-dim-aan transformer-aan-depth transformer-aan-activation transformer-aan-nogate
	bert-train-type-embeddings bert-type-vocab-size ulr-dim-emb ulr-trainable-transformation factors-combine`)

// parseMarianSettings returns the network that a model's settings describe, with the numbers of stored rows.
func parseMarianSettings(text []byte) (transformer.Shape, error) {
	// These are Marian's defaults for the keys that its first versions did not write.
	s := marianSettings{Activation: "swish", History: "self-attention", AlignmentLayer: "last"}
	var all map[string]any
	if err := cmp.Or(yaml.Unmarshal(text, &all), yaml.Unmarshal(text, &s)); err != nil {
		return transformer.Shape{}, fmt.Errorf("the settings are damaged: %.200s", strings.Join(
			strings.Fields(err.Error()), " "))
	}
	for _, key := range slices.Sorted(maps.Keys(all)) {
		if err := checkMarianSetting(key, all[key]); err != nil {
			return transformer.Shape{}, err
		}
	}
	shape, err := s.network()
	if err != nil {
		return shape, err
	}
	return shape, checkStoredShape(shape)
}

func checkMarianSetting(key string, value any) error {
	text := fmt.Sprint(value)
	if slices.Contains([]string{"false", "0", "[]", "<nil>"}, text) {
		text = ""
	}
	allowed, isFixed := fixedSettings[key]
	if slices.Contains(offSettings, key) {
		allowed, isFixed = []string{""}, true
	}
	if isFixed && !slices.Contains(allowed, text) {
		return notImplemented(key, value)
	}
	for field := range reflect.TypeFor[marianSettings]().Fields() {
		isFixed = isFixed || field.Tag.Get("yaml") == key
	}
	if !isFixed && !slices.Contains(ignoredSettings, key) {
		return fmt.Errorf("the setting %.80q is unknown to nmtx, and could change what the model computes", key)
	}
	return nil
}

func (s marianSettings) network() (shape transformer.Shape, err error) {
	activation := graph.Activation(s.Activation)
	isSSRU := s.History == "rnn"
	linkLayer := s.DecoderLayers
	if s.AlignmentLayer != "last" {
		linkLayer, err = strconv.Atoi(s.AlignmentLayer)
	}
	switch {
	case err != nil:
		return shape, notImplemented("transformer-guided-alignment-layer", s.AlignmentLayer)
	case activation != graph.ReLU && activation != graph.Swish: // Marian's "gelu" is another approximation
		return shape, notImplemented("transformer-ffn-activation", s.Activation)
	case !isSSRU && s.History != "self-attention":
		return shape, notImplemented("transformer-decoder-autoreg", s.History)
	case isSSRU && s.Cell != "ssru":
		return shape, notImplemented("dec-cell", s.Cell)
	case s.DecoderFeedForward != 0 && s.DecoderFeedForward != s.FeedForward:
		return shape, notImplemented("transformer-decoder-dim-ffn", s.DecoderFeedForward)
	case len(s.Vocabularies) != 2:
		return shape, errors.New("dim-vocabs must have the sizes of two vocabularies")
	case s.Heads < 1 || s.Dim%s.Heads != 0:
		return shape, fmt.Errorf("a dim-emb of %d cannot be shared among %d attention heads", s.Dim, s.Heads)
	}
	shape.SourceTokens, shape.TargetTokens = s.Vocabularies[0], s.Vocabularies[1]
	shape.Config = transformer.Config{
		Dim:             s.Dim,
		FeedForward:     s.FeedForward,
		Heads:           s.Heads,
		HeadDim:         s.Dim / s.Heads,
		EncoderLayers:   s.EncoderLayers,
		DecoderLayers:   s.DecoderLayers,
		Biases:          true,
		Epsilon:         1e-6,
		ScaleScores:     true,
		MarianSinusoids: true,
		SSRU:            isSSRU,
		Activation:      activation,
		SharedEmbedding: s.TiedAll || s.TiedSource,
		TiedOutput:      s.TiedAll || s.TiedOutput,
		ScaleInputs:     true,
		LinkLayer:       max(s.DecoderLayers-2, 0),
	}
	// The settings do not say whether a model was trained with guided alignment. All of Firefox's were, and Marian
	// trains only the layer's first head to align.
	if isSSRU {
		shape.LinkLayer, shape.LinkHeads = linkLayer-1, 1
	}
	return shape, nil
}
