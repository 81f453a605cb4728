package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"nmtx/internal/weights"
	"nmtx/models/transformer"
)

const (
	marianTokenizerFile = "tokenizer_config.json"
	// marianEpsilon is that of PyTorch's LayerNorm, which transformers does not change.
	marianEpsilon = 1e-5
)

// marianMT is the config.json of MarianMT, the form in which the OPUS-MT models are published.
type marianMT struct {
	generation
	Rows               int    `json:"vocab_size"`
	DecoderRows        int    `json:"decoder_vocab_size"` // 0: as many as Rows
	Dim                int    `json:"d_model"`
	EncoderFeedForward int    `json:"encoder_ffn_dim"`
	DecoderFeedForward int    `json:"decoder_ffn_dim"`
	EncoderHeads       int    `json:"encoder_attention_heads"`
	DecoderHeads       int    `json:"decoder_attention_heads"`
	EncoderLayers      int    `json:"encoder_layers"`
	DecoderLayers      int    `json:"decoder_layers"`
	Positions          int    `json:"max_position_embeddings"`
	Activation         string `json:"activation_function"`
	ScaleInputs        bool   `json:"scale_embedding"`
	SharedEmbedding    bool   `json:"share_encoder_decoder_embeddings"`
	Tied               bool   `json:"tie_word_embeddings"`

	// Older files have these keys, from the time when MarianMT was a setting of BART.
	NormalizeBefore    bool `json:"normalize_before"`
	NormalizeEmbedding bool `json:"normalize_embedding"`
	FinalNorm          bool `json:"add_final_layer_norm"`
	StaticPositions    bool `json:"static_position_embeddings"`
}

// marianTokenizer is the model's tokenizer_config.json.
type marianTokenizer struct {
	SourceLang     string `json:"source_lang"`
	TargetLang     string `json:"target_lang"`
	SeparateVocabs bool   `json:"separate_vocabs"`
}

// newMarianMT returns the values that transformers gives to the keys that a file leaves out.
func newMarianMT() *marianMT {
	return &marianMT{
		generation:         generation{Pad: new(58100), End: new(0)},
		Rows:               58101,
		Dim:                1024,
		EncoderFeedForward: 4096,
		DecoderFeedForward: 4096,
		EncoderHeads:       16,
		DecoderHeads:       16,
		EncoderLayers:      12,
		DecoderLayers:      12,
		Positions:          1024,
		Activation:         "gelu",
		SharedEmbedding:    true,
		Tied:               true,
		StaticPositions:    true,
	}
}

func (c *marianMT) targetRows() int {
	if c.SharedEmbedding {
		return c.Rows
	}
	return cmp.Or(c.DecoderRows, c.Rows)
}

func (c *marianMT) network() (transformer.Shape, error) {
	activation, err := findActivation("activation_function", c.Activation)
	if err := cmp.Or(c.checkOptions(), err); err != nil {
		return transformer.Shape{}, err
	}
	config := transformer.Config{
		Dim:             c.Dim,
		FeedForward:     c.EncoderFeedForward,
		Heads:           c.EncoderHeads,
		HeadDim:         c.Dim / c.EncoderHeads,
		EncoderLayers:   c.EncoderLayers,
		DecoderLayers:   c.DecoderLayers,
		Biases:          true,
		Epsilon:         marianEpsilon,
		ScaleScores:     true,
		Activation:      activation,
		SharedEmbedding: c.SharedEmbedding,
		TiedOutput:      c.Tied,
		ScaleInputs:     c.ScaleInputs,
		LinkLayer:       max(c.DecoderLayers-2, 0),
	}
	return transformer.Shape{Config: config, SourceTokens: c.Rows, TargetTokens: c.targetRows()}, nil
}

func (c *marianMT) checkOptions() error {
	switch {
	case c.NormalizeBefore:
		return notImplemented("normalize_before", true)
	case c.NormalizeEmbedding:
		return notImplemented("normalize_embedding", true)
	case c.FinalNorm:
		return notImplemented("add_final_layer_norm", true)
	case !c.StaticPositions:
		return notImplemented("static_position_embeddings", false)
	case c.DecoderFeedForward != c.EncoderFeedForward:
		return errors.New("a decoder_ffn_dim that differs from encoder_ffn_dim is not implemented")
	case c.DecoderHeads != c.EncoderHeads:
		return errors.New("a decoder_attention_heads that differs from encoder_attention_heads is not implemented")
	case c.EncoderHeads < 1 || c.Dim%c.EncoderHeads != 0:
		return fmt.Errorf("a d_model of %d cannot be shared among %d attention heads", c.Dim, c.EncoderHeads)
	}
	return nil
}

// readText takes a piece's row from vocab.json. The SentencePiece files only cut the text.
func (c *marianMT) readText(ctx context.Context, files Files, _ Options) (*textFiles, error) {
	var tokenizer marianTokenizer
	if err := readOptionalJSON(ctx, files, marianTokenizerFile, &tokenizer); err != nil {
		return nil, err
	}
	if tokenizer.SeparateVocabs && c.SharedEmbedding {
		return nil, fmt.Errorf("%s: %w with share_encoder_decoder_embeddings",
			marianTokenizerFile, notImplemented("separate_vocabs", true))
	}
	controls, err := c.readControls(ctx, files)
	if err != nil {
		return nil, err
	}
	readVocabulary := func(name string, storedRows int) (*vocabulary, error) {
		return parseFile(ctx, files, name, func(text []byte) (*vocabulary, error) {
			var rows map[string]int
			if err := parseJSON(text, &rows); err != nil {
				return nil, err
			}
			return marianVocabulary(rows, storedRows, controls)
		})
	}
	t := &textFiles{trainedLength: c.Positions}
	targetFile := "vocab.json"
	if tokenizer.SeparateVocabs {
		targetFile = "target_vocab.json"
	}
	t.target, err = readVocabulary(targetFile, c.targetRows())
	if err != nil {
		return nil, err
	}
	t.source = t.target
	if !c.SharedEmbedding {
		controls.start = controls.end // the encoder never reads <s>, and the decoder's row may lie outside its table
		t.source, err = readVocabulary("vocab.json", c.Rows)
		if err != nil {
			return nil, err
		}
	}
	t.sourcePieces, err = parseFile(ctx, files, "source.spm", parsePieces)
	if err != nil {
		return nil, err
	}
	t.targetPieces, err = parseFile(ctx, files, "target.spm", parsePieces)
	if err != nil {
		return nil, err
	}
	if err := t.source.checkCovers(t.sourcePieces, "source.spm"); err != nil {
		return nil, fmt.Errorf("vocab.json: %w", err)
	}
	if err := t.target.checkCovers(t.targetPieces, "target.spm"); err != nil {
		return nil, fmt.Errorf("%s: %w", targetFile, err)
	}
	t.offers = tokenizer.offers(t.source.Words())
	return t, nil
}

// marianVocabulary takes the row of each token. It finds the rows of <pad> and <unk> itself.
func marianVocabulary(rows map[string]int, storedRows int, controls controlRows) (*vocabulary, error) {
	tokens, err := tokensByRow(rows, storedRows)
	if err != nil {
		return nil, err
	}
	for _, token := range []string{"<pad>", "<unk>", "</s>"} {
		if _, ok := rows[token]; !ok {
			return nil, fmt.Errorf("it lacks %s", token)
		}
	}
	if rows["</s>"] != controls.end {
		return nil, fmt.Errorf("</s> has the id %d, and eos_token_id is %d", rows["</s>"], controls.end)
	}
	controls.pad = rows["<pad>"]
	controls.unknown = rows["<unk>"]
	return newVocabulary(tokens, storedRows, controls)
}

// offers pairs each source language with each target language. A model that has language tokens needs one of them.
func (t marianTokenizer) offers(sourceTokens []string) offers {
	var targets offers
	for _, token := range sourceTokens {
		if match := languageToken.FindStringSubmatch(token); match != nil && match[0] == token {
			targets = append(targets, offer{target: match[1], prefix: token})
		}
	}
	if targets == nil {
		for _, code := range namedLanguages(t.TargetLang) {
			targets = append(targets, offer{target: code})
		}
	}
	var all offers
	for _, source := range namedLanguages(t.SourceLang) {
		for _, o := range targets {
			o.source = source
			all = append(all, o)
		}
	}
	return all
}

func (c *marianMT) mapTensors(shape *transformer.Shape, text *textFiles, stored *weights.File) *mapping {
	const output, bias = "lm_head.weight", "final_logits_bias"
	m := newMapping(configFile)
	encoder := table{vocabulary: text.source, names: []string{"model.encoder.embed_tokens.weight"}}
	decoder := table{vocabulary: text.target, names: []string{"model.decoder.embed_tokens.weight"}}
	if shape.TiedOutput {
		// Some published checkpoints hold a stale copy, which the versions of transformers that made them never read.
		decoder.names, decoder.stale = append(decoder.names, output), output
	} else {
		m.tables["output.weight"] = table{vocabulary: text.target, names: []string{output}}
	}
	if shape.SharedEmbedding {
		decoder.names = slices.Concat([]string{"model.shared.weight"}, encoder.names, decoder.names)
		m.tables["embedding"] = decoder
	} else {
		m.tables["encoder.embedding"], m.tables["decoder.embedding"] = encoder, decoder
	}
	if has(stored, bias) {
		m.tables["output.bias"] = table{vocabulary: text.target, names: []string{bias}}
	} else {
		m.stack("output.bias", zeroTensor)
	}
	mapMarianMTStack(m, "encoder", shape.EncoderLayers)
	mapMarianMTStack(m, "decoder", shape.DecoderLayers)
	return m
}

func mapMarianMTStack(m *mapping, stack string, layers int) {
	const biases = true
	m.sinusoids = append(m.sinusoids, "model."+stack+".embed_positions.weight")
	for i := range layers {
		ours := fmt.Sprintf("%s.%d.", stack, i)
		theirs := fmt.Sprintf("model.%s.layers.%d.", stack, i)

		self := theirs + "self_attn."
		m.layer(ours+"self.qkv", biases, self+"q_proj", self+"k_proj", self+"v_proj")
		m.layer(ours+"self.out", biases, self+"out_proj")
		m.norm(ours+"self.norm", biases, theirs+"self_attn_layer_norm")

		if stack == "decoder" {
			cross := theirs + "encoder_attn."
			m.layer(ours+"cross.q", biases, cross+"q_proj")
			m.layer(ours+"cross.kv", biases, cross+"k_proj", cross+"v_proj")
			m.layer(ours+"cross.out", biases, cross+"out_proj")
			m.norm(ours+"cross.norm", biases, theirs+"encoder_attn_layer_norm")
		}

		m.layer(ours+"ff.in", biases, theirs+"fc1")
		m.layer(ours+"ff.out", biases, theirs+"fc2")
		m.norm(ours+"ff.norm", biases, theirs+"final_layer_norm")
	}
}
