package importer

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"nmtx/internal/weights"
	"nmtx/models/transformer"
)

const t5Pieces = "spiece.model"

// t5 is the config.json of T5 (Raffel et al. 2020), and of T5 1.1, which is gated and has an output layer of its own.
type t5 struct {
	generation
	Rows          int     `json:"vocab_size"`
	Dim           int     `json:"d_model"`
	FeedForward   int     `json:"d_ff"`
	Heads         int     `json:"num_heads"`
	HeadDim       int     `json:"d_kv"`
	Layers        int     `json:"num_layers"`
	DecoderLayers *int    `json:"num_decoder_layers"` // nil: as many as Layers
	Buckets       int     `json:"relative_attention_num_buckets"`
	MaxDistance   int     `json:"relative_attention_max_distance"`
	Epsilon       float32 `json:"layer_norm_epsilon"`
	Positions     int     `json:"n_positions"`

	// Projection is an activation's name, with or without "gated-" before it. transformers derives Activation
	// and Gated from it, and writes them too.
	Projection string  `json:"feed_forward_proj"`
	Activation *string `json:"dense_act_fn"`
	Gated      *bool   `json:"is_gated_act"`

	// Until version 5 of transformers, Tied also decides whether the decoder's result is scaled. From then on
	// ScaleOutputs does, and an output layer that the file has is used whatever Tied says.
	Tied         bool  `json:"tie_word_embeddings"`
	ScaleOutputs *bool `json:"scale_decoder_outputs"`

	// Tasks has keys such as "translation_en_to_fr".
	Tasks map[string]struct {
		Prefix string `json:"prefix"`
	} `json:"task_specific_params"`
}

// newT5 returns the values that transformers gives to the keys that a file leaves out.
func newT5() *t5 {
	return &t5{
		generation:  generation{Pad: new(0), End: new(1)},
		Rows:        32128,
		Dim:         512,
		FeedForward: 2048,
		Heads:       8,
		HeadDim:     64,
		Layers:      6,
		Buckets:     32,
		MaxDistance: 128,
		Epsilon:     1e-6,
		Positions:   512,
		Projection:  "relu",
		Tied:        true,
	}
}

func (c *t5) network() (transformer.Shape, error) {
	name, gated := strings.CutPrefix(c.Projection, "gated-")
	if c.Projection == "gated-gelu" {
		name = "gelu_new" // transformers makes this exception, for T5 1.1
	}
	activation, err := findActivation("feed_forward_proj", name)
	switch {
	case err != nil:
		return transformer.Shape{}, err
	case c.Activation != nil && activations[*c.Activation] != activation:
		err = notImplemented("dense_act_fn", *c.Activation)
		return transformer.Shape{}, fmt.Errorf("%w with feed_forward_proj %q", err, c.Projection)
	case c.Gated != nil && *c.Gated != gated:
		err = notImplemented("is_gated_act", *c.Gated)
		return transformer.Shape{}, fmt.Errorf("%w with feed_forward_proj %q", err, c.Projection)
	case c.Buckets == 0:
		return transformer.Shape{}, notImplemented("relative_attention_num_buckets", 0)
	}
	config := transformer.Config{
		Dim:             c.Dim,
		FeedForward:     c.FeedForward,
		Heads:           c.Heads,
		HeadDim:         c.HeadDim,
		EncoderLayers:   c.Layers,
		DecoderLayers:   *cmp.Or(c.DecoderLayers, &c.Layers),
		PreNorm:         true,
		Epsilon:         c.Epsilon,
		Buckets:         c.Buckets,
		MaxDistance:     c.MaxDistance,
		Activation:      activation,
		Gated:           gated,
		SharedEmbedding: true,
		TiedOutput:      c.Tied,
		ScaleOutputs:    *cmp.Or(c.ScaleOutputs, &c.Tied),
	}
	// Measured against gold alignments, a layer two thirds of the way up aligns best. In the original T5 with six
	// layers, the second attends to the source of the token that it has just read, which corrects many links.
	config.LinkLayer = max(2*config.DecoderLayers-1, 0) / 3
	if !gated && config.DecoderLayers == 6 {
		config.ReadLinkLayer = 1
	}
	return transformer.Shape{Config: config, SourceTokens: c.Rows, TargetTokens: c.Rows}, nil
}

// readText takes a piece's id as its row. The rows past the pieces are T5's sentinel tokens, which go.
func (c *t5) readText(ctx context.Context, files Files, _ Options) (*textFiles, error) {
	controls, err := c.readControls(ctx, files)
	if err != nil {
		return nil, err
	}
	model, err := parseFile(ctx, files, t5Pieces, parsePieces)
	if err != nil {
		return nil, err
	}
	controls.unknown = int(model.UnknownID())
	v, err := newVocabulary(model.tokens(), c.Rows, controls)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", t5Pieces, err)
	}
	t := &textFiles{source: v, target: v, sourcePieces: model, targetPieces: model, offers: c.offers()}
	t.trainedLength = c.Positions
	t.search.SplitTokens = 80 // t5-small tends to end its translation early on longer sentences
	return t, nil
}

func (c *t5) offers() offers {
	var all offers
	for _, task := range slices.Sorted(maps.Keys(c.Tasks)) {
		pair, isTranslation := strings.CutPrefix(task, "translation_")
		source, target, _ := strings.Cut(pair, "_to_")
		if isTranslation && registered(source) != anyLanguage && registered(target) != anyLanguage {
			all = append(all, offer{source: source, target: target, prefix: c.Tasks[task].Prefix})
		}
	}
	return all
}

func (c *t5) mapTensors(shape *transformer.Shape, text *textFiles, stored *weights.File) *mapping {
	const output = "lm_head.weight"
	if c.ScaleOutputs != nil && has(stored, output) {
		shape.TiedOutput = false
	}
	m := newMapping(configFile)
	embeddings := []string{"shared.weight", "encoder.embed_tokens.weight", "decoder.embed_tokens.weight"}
	if shape.TiedOutput {
		embeddings = append(embeddings, output)
	} else {
		m.tables["output.weight"] = table{vocabulary: text.target, names: []string{output}}
	}
	m.tables["embedding"] = table{vocabulary: text.source, names: embeddings}
	mapT5Stack(m, "encoder", shape.EncoderLayers, shape.Gated)
	mapT5Stack(m, "decoder", shape.DecoderLayers, shape.Gated)
	m.unused = []string{"decoder.block.0.layer.1.EncDecAttention.relative_attention_bias.weight"}
	return m
}

func mapT5Stack(m *mapping, stack string, layers int, gated bool) {
	const biases = false
	m.stacks[stack+".distances"] = []string{stack + ".block.0.layer.0.SelfAttention.relative_attention_bias.weight"}
	m.norm(stack+".norm", biases, stack+".final_layer_norm")
	for i := range layers {
		ours := fmt.Sprintf("%s.%d.", stack, i)
		sublayers := fmt.Sprintf("%s.block.%d.layer.", stack, i) // T5 numbers them from 0

		self := sublayers + "0.SelfAttention."
		m.norm(ours+"self.norm", biases, sublayers+"0.layer_norm")
		m.layer(ours+"self.qkv", biases, self+"q", self+"k", self+"v")
		m.layer(ours+"self.out", biases, self+"o")

		last := sublayers + "1."
		if stack == "decoder" {
			cross := sublayers + "1.EncDecAttention."
			m.norm(ours+"cross.norm", biases, sublayers+"1.layer_norm")
			m.layer(ours+"cross.q", biases, cross+"q")
			m.layer(ours+"cross.kv", biases, cross+"k", cross+"v")
			m.layer(ours+"cross.out", biases, cross+"o")
			last = sublayers + "2."
		}

		feedForward := last + "DenseReluDense."
		m.norm(ours+"ff.norm", biases, last+"layer_norm")
		if gated {
			m.layer(ours+"ff.in", biases, feedForward+"wi_0")
			m.layer(ours+"ff.linear", biases, feedForward+"wi_1")
		} else {
			m.layer(ours+"ff.in", biases, feedForward+"wi")
		}
		m.layer(ours+"ff.out", biases, feedForward+"wo")
	}
}
