// Package importer turns a model in the file layout of Hugging Face's transformers into a models.Translator.
//
// Each family of models is one file here. It reads the family's config.json and vocabulary, and says which stored
// tensors make each parameter of the one Transformer. What a family does not know, it refuses by name.
package importer

import (
	"context"
	"encoding/json"
	"fmt"

	"nmtx/internal/hub"
	"nmtx/internal/weights"
	"nmtx/models"
	"nmtx/models/arch"
	"nmtx/models/transformer"
	"nmtx/models/vocab"
)

const (
	// maxTokens bounds a source sentence whatever the model allows. Public models saw few longer ones in training,
	// and leave out parts of them.
	maxTokens = 256
	// maxWords is the models.Text.MaxLength of every imported model.
	maxWords = 150
)

// Options chooses among the translations that a model offers.
type Options struct {
	// SourceLang and TargetLang are codes of two or three letters. Either may be empty if just one pair fits.
	SourceLang, TargetLang string
	// Prefix is the text that goes before every sentence, and may be empty. nil: the languages choose it.
	Prefix *string
}

// Model is an imported model, with what a run folder needs to describe it.
type Model struct {
	// Translator's Origin has the licence and the prefix. Its name and revision are for the caller to fill in.
	*models.Translator
	// These are as arch.Describe returns them, but the Settings are complete.
	Architecture string
	Settings     arch.Settings
	Details      json.RawMessage
}

// family is a kind of model, as one config.json describes it.
type family interface {
	// network returns the settings, with the numbers of rows that the stored embeddings have.
	network() (transformer.Shape, error)
	// trainedLength is the most tokens that a sentence could have in training.
	trainedLength() int
	// search returns the settings of decoding that suit the family.
	search() models.Search
	// readText reads the vocabularies and finds the pairs of languages.
	readText(ctx context.Context, files Files) (*textFiles, error)
	// mapTensors says where each parameter is stored. It may correct the shape by the tensors that exist.
	mapTensors(shape *transformer.Shape, text *textFiles, stored *weights.File) *mapping
}

// Import reads a model. All that can be refused without the weights is refused before they are asked for.
func Import(ctx context.Context, files Files, o Options) (*Model, error) {
	f, shape, err := readFamily(ctx, files)
	if err != nil {
		return nil, err
	}
	text, err := f.readText(ctx, files)
	if err != nil {
		return nil, err
	}
	pair, err := text.offers.choose(o)
	if err != nil {
		return nil, err
	}
	shape.SourceTokens = text.source.Size()
	shape.TargetTokens = text.target.Size()
	shape.Prefix, err = text.encodePrefix(pair.prefix)
	if err != nil {
		return nil, err
	}
	if err := shape.Check(); err != nil {
		return nil, err
	}
	frame := len(shape.Prefix) + 1 // with </s>
	if f.trainedLength() <= frame {
		return nil, fmt.Errorf("%s: a length of %d tokens leaves no room for a sentence", configFile, f.trainedLength())
	}
	card, err := readOptional(ctx, files, "README.md")
	if err != nil {
		return nil, err
	}
	network, err := readNetwork(ctx, files, f, shape, text)
	if err != nil {
		return nil, err
	}

	m := new(Model)
	m.Architecture, m.Settings, m.Details = arch.Describe(network)
	m.Settings.SourceVocab, m.Settings.TargetVocab = len(text.source.Words()), len(text.target.Words())
	m.Settings.SourceLang, m.Settings.TargetLang = pair.source, pair.target
	m.Settings.Tokenizer = "moses"
	m.Translator = &models.Translator{
		Network: network,
		Source:  text.source.Vocab,
		Target:  text.target.Vocab,
		Text:    m.Settings.Text(maxWords, nil),
		Origin:  models.Origin{License: hub.License(card), Prefix: pair.prefix},
	}
	m.Text.SourcePieces = text.sourcePieces.file
	m.Text.TargetPieces = text.targetPieces.file
	m.Text.MaxTokens = min(f.trainedLength()-frame, maxTokens)
	m.Search = f.search()
	return m, nil
}

// readFamily reads config.json, and refuses a network that cannot be built or is too large.
func readFamily(ctx context.Context, files Files) (family, transformer.Shape, error) {
	config, err := read(ctx, files, configFile)
	if err != nil {
		return nil, transformer.Shape{}, err
	}
	f, shape, err := parseConfig(config)
	if err != nil {
		return nil, shape, fmt.Errorf("%s: %w", configFile, err)
	}
	return f, shape, nil
}

func readNetwork(
	ctx context.Context, files Files, f family, shape transformer.Shape, text *textFiles,
) (*transformer.Model, error) {
	paths, err := fetchWeights(ctx, files)
	if err != nil {
		return nil, err
	}
	stored, err := weights.Open(paths...)
	if err != nil {
		return nil, err
	}
	defer func() { _ = stored.Close() }()
	m := f.mapTensors(&shape, text, stored)
	if err := checkSize(shape); err != nil {
		return nil, err
	}
	if err := m.checkNames(stored); err != nil {
		return nil, err
	}
	network := transformer.New(shape)
	if err := m.fill(ctx, network, stored); err != nil {
		return nil, err
	}
	// <s> is a copy of another token's row, as a rule of <pad>'s. Where the output layer has a bias, this keeps
	// the copy from taking a share of the softmax.
	if bias := network.Output().Bias; bias != nil {
		const logOfNegligibleShare = -40
		bias.Data[vocab.Start] += logOfNegligibleShare
	}
	return network, nil
}
