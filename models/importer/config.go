package importer

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"nmtx/graph"
	"nmtx/models/arch"
	"nmtx/models/transformer"
)

const (
	configFile     = "config.json"
	generationFile = "generation_config.json"
)

// activations holds transformers' names for the functions that nmtx has. Its "gelu" is the exact form.
var activations = map[string]graph.Activation{
	"relu":              graph.ReLU,
	"gelu_new":          graph.GELU,
	"gelu_fast":         graph.GELU,
	"gelu_pytorch_tanh": graph.GELU,
	"swish":             graph.Swish,
	"silu":              graph.Swish,
}

// kindConfig holds the keys of config.json that say what kind of model it describes.
type kindConfig struct {
	ModelType        string   `json:"model_type"`
	Architectures    []string `json:"architectures"`
	IsEncoderDecoder bool     `json:"is_encoder_decoder"`

	AutoMap      map[string]any `json:"auto_map"`
	Quantization map[string]any `json:"quantization_config"`
	PrunedHeads  map[string]any `json:"pruned_heads"`
}

// configured is a family whose settings are a config.json, which is decoded into it.
type configured interface {
	family
	// network returns the settings, with the numbers of rows that the stored embeddings have.
	network() (transformer.Shape, error)
}

// parseConfig returns the family that a config.json describes, and its network, which can be built.
func parseConfig(config []byte) (f configured, shape transformer.Shape, err error) {
	kind := kindConfig{IsEncoderDecoder: true}
	if err := parseJSON(config, &kind); err != nil {
		return nil, shape, err
	}
	var classes []string
	switch kind.ModelType {
	case "t5":
		f = newT5()
		classes = []string{"T5ForConditionalGeneration", "T5WithLMHeadModel"}
	case "marian":
		f = newMarianMT()
		classes = []string{"MarianMTModel"}
	default:
		return nil, shape, fmt.Errorf("%w; nmtx imports t5 and marian", notImplemented("model_type", kind.ModelType))
	}
	if err := kind.check(classes); err != nil {
		return nil, shape, err
	}
	if err := parseJSON(config, f); err != nil {
		return nil, shape, err
	}
	shape, err = f.network()
	if err != nil {
		return nil, shape, err
	}
	return f, shape, checkStoredShape(shape)
}

// checkStoredShape refuses the network of a model's settings if it cannot be built or is too large.
func checkStoredShape(shape transformer.Shape) error {
	for _, rows := range []int{shape.SourceTokens, shape.TargetTokens} {
		if rows < 1 || rows > arch.MaxVocab {
			return fmt.Errorf("the vocabulary has %d rows; it must have from 1 to %d", rows, arch.MaxVocab)
		}
	}
	if err := shape.Check(); err != nil {
		return err
	}
	return checkSize(shape)
}

// check refuses a model that is not of one of the given classes of transformers, or is quantized or pruned.
func (c kindConfig) check(classes []string) error {
	for _, class := range c.Architectures {
		if !slices.Contains(classes, class) {
			return fmt.Errorf("%w; nmtx imports %s", notImplemented("architectures", class), classes[0])
		}
	}
	switch {
	case !c.IsEncoderDecoder:
		return notImplemented("is_encoder_decoder", false)
	case len(c.AutoMap) > 0:
		return errors.New("auto_map is not implemented: it names code of the model's own")
	case len(c.Quantization) > 0:
		return errors.New("quantization_config is not implemented; import the original model, and export it in int8")
	case len(c.PrunedHeads) > 0:
		return errors.New("pruned_heads is not implemented")
	}
	return nil
}

func checkSize(shape transformer.Shape) error {
	if count := shape.Weights(); count > arch.MaxWeights {
		return fmt.Errorf("the model has %d million weights, and nmtx takes up to %d million, "+
			"which is what an ONNX file holds; choose a smaller model", count/1e6, arch.MaxWeights/1_000_000)
	}
	return nil
}

func findActivation(key, name string) (graph.Activation, error) {
	activation, ok := activations[name]
	if name == "gelu" {
		return "", fmt.Errorf("%w: it is the exact GELU, and nmtx has gelu_new", notImplemented(key, name))
	}
	if !ok {
		return "", notImplemented(key, name)
	}
	return activation, nil
}

// generation holds the keys that decide which tokens a translation may have. They stand in config.json, and
// generation_config.json overrides them. Preferences such as the beam size are not read.
type generation struct {
	Pad   *int `json:"pad_token_id"`
	End   *int `json:"eos_token_id"`
	Start *int `json:"decoder_start_token_id"`

	BadWords        [][]int `json:"bad_words_ids"`
	ForcedStart     *int    `json:"forced_bos_token_id"`
	ForcedTokens    []any   `json:"forced_decoder_ids"`
	Suppressed      []int   `json:"suppress_tokens"`
	SuppressedFirst []int   `json:"begin_suppress_tokens"`
}

// controlRows says which stored rows of an embedding the control tokens have.
type controlRows struct {
	pad, unknown, start, end int
}

// readControls returns the rows of the decoder's control tokens, but for the unknown one.
func (g generation) readControls(ctx context.Context, files Files) (controlRows, error) {
	if err := readOptionalJSON(ctx, files, generationFile, &g); err != nil {
		return controlRows{}, err
	}
	if err := g.check(); err != nil {
		return controlRows{}, fmt.Errorf("%s or %s: %w", configFile, generationFile, err)
	}
	return controlRows{pad: *g.Pad, start: *cmp.Or(g.Start, g.Pad), end: *g.End}, nil
}

func (g generation) check() error {
	switch {
	case g.Pad == nil || g.End == nil:
		return errors.New("pad_token_id or eos_token_id is missing")
	case min(*g.Pad, *g.End, *cmp.Or(g.Start, g.Pad)) < 0:
		return errors.New("a control token has a negative id")
	case g.ForcedStart != nil:
		return notImplemented("forced_bos_token_id", *g.ForcedStart)
	case len(g.ForcedTokens) > 0:
		return notImplemented("forced_decoder_ids", g.ForcedTokens)
	case len(g.Suppressed) > 0:
		return notImplemented("suppress_tokens", g.Suppressed)
	case len(g.SuppressedFirst) > 0:
		return notImplemented("begin_suppress_tokens", g.SuppressedFirst)
	}
	for _, banned := range g.BadWords {
		if !slices.Equal(banned, []int{*g.Pad}) { // the search never writes <pad> anyway
			return notImplemented("bad_words_ids", banned)
		}
	}
	return nil
}

// notImplemented refuses a key's value, which it shows as JSON.
func notImplemented(key string, value any) error {
	text, _ := json.Marshal(value) // for the few values of YAML that JSON lacks, the key must do
	return fmt.Errorf("%s %.80s is not implemented", key, text)
}

// parseJSON is json.Unmarshal, with errors that name the file's keys and not Go's types.
func parseJSON(text []byte, dst any) error {
	err := json.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), dst)
	if wrongType, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s cannot be a JSON %.40s", cmp.Or(wrongType.Field, "the value"), wrongType.Value)
	}
	if err != nil {
		return fmt.Errorf("the file is damaged: %w", err)
	}
	return nil
}
