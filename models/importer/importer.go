// Package importer turns a published model into a models.Translator. It reads T5 and MarianMT as Hugging Face's
// transformers saves them, and the files of the Marian toolkit itself, in which Firefox's models come.
//
// Each family of models is a file here. It reads the family's settings and vocabularies, and says which stored
// tensors make each parameter of the one Transformer. What a family does not know, it refuses by name.
package importer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"nmtx/internal/hub"
	"nmtx/internal/weights"
	"nmtx/models"
	"nmtx/models/arch"
	"nmtx/models/transformer"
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
	// SourceLang and TargetLang are language tags. Either may be empty if just one pair fits.
	SourceLang, TargetLang string
	// Prefix is the text that goes before every sentence, and may be empty. nil: the languages choose it.
	Prefix *string
	// Weights names the weight file of a Marian model in a Folder that has several. It is empty otherwise.
	Weights string
}

// Model is an imported model, with what a run folder needs to describe it.
type Model struct {
	// Translator's Origin has the licence and the prefix. Its name and revision are for the caller to fill in.
	*models.Translator
	// These are as arch.Describe returns them, but the Settings are complete.
	Architecture string
	Settings     arch.Settings
	Details      json.RawMessage
	// Notes tell the user of anything in the files that was passed over.
	Notes []string
}

// family is a kind of model, as one model's settings describe it.
type family interface {
	// readText reads the vocabularies and finds the pairs of languages.
	readText(ctx context.Context, files Files, o Options) (*textFiles, error)
	// mapTensors says where each parameter is stored. It may correct the shape by the tensors that exist.
	mapTensors(shape *transformer.Shape, text *textFiles, stored *weights.File) *mapping
}

// Import reads a model. All that can be refused without the weights is refused before they are asked for.
func Import(ctx context.Context, files Files, o Options) (*Model, error) {
	if folder, ok := files.(Folder); ok {
		m, err := findMarian(folder, o)
		if err != nil {
			return nil, err
		}
		if m != nil {
			return m.convert(ctx, o)
		}
	}
	f, shape, err := readFamily(ctx, files)
	if err != nil {
		return nil, err
	}
	return convert(ctx, files, f, shape, o, nil)
}

// convert reads a model whose family and stored shape are known. If stored is nil, it opens the weights itself,
// and does so last, since that may download them.
func convert(
	ctx context.Context, files Files, f family, shape transformer.Shape, o Options, stored *weights.File,
) (*Model, error) {
	text, err := f.readText(ctx, files, o)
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
	reserved := len(shape.Prefix) + 1 // tokens of each source: the prefix and </s>
	if text.trainedLength <= reserved {
		return nil, fmt.Errorf("%s: a length of %d tokens leaves no room for a sentence",
			configFile, text.trainedLength)
	}
	m := new(Model)
	card, err := read(ctx, files, "README.md")
	if errors.Is(err, hub.ErrNotCached) {
		m.Notes = append(m.Notes, "the cache lacks README.md, so the licence is unknown")
	} else if err != nil && !isAbsent(err) {
		return nil, err
	}
	if stored == nil {
		if stored, err = openWeights(ctx, files); err != nil {
			return nil, err
		}
		defer func() { _ = stored.Close() }()
	}
	tensors := f.mapTensors(&shape, text, stored)
	network, err := tensors.read(ctx, shape, stored)
	if err != nil {
		return nil, err
	}

	m.Notes = append(m.Notes, tensors.notes...)
	m.Architecture, m.Settings, m.Details = arch.Describe(network)
	m.Settings.SourceVocab, m.Settings.TargetVocab = len(text.source.Words()), len(text.target.Words())
	m.Settings.SourceLang, m.Settings.TargetLang = pair.source, pair.target
	m.Settings.Tokenizer = "moses"
	m.Translator = &models.Translator{
		Network:   network,
		Source:    text.source.Vocab,
		Target:    text.target.Vocab,
		Text:      m.Settings.Text(maxWords, nil),
		Origin:    models.Origin{License: cmp.Or(hub.License(card), text.license), Prefix: pair.prefix},
		Search:    text.search,
		Shortlist: text.shortlist,
	}
	m.Text.SourcePieces = text.sourcePieces.file
	m.Text.TargetPieces = text.targetPieces.file
	m.Text.MaxTokens = min(text.trainedLength-reserved, maxTokens)
	return m, nil
}

// readFamily reads config.json, and refuses a network that cannot be built or is too large.
func readFamily(ctx context.Context, files Files) (family, transformer.Shape, error) {
	config, err := read(ctx, files, configFile)
	if _, isFolder := files.(Folder); isFolder && isAbsent(err) {
		err = fmt.Errorf("%w, and the folder has no model.*.bin of Firefox's and no .npz of Marian's", err)
	}
	if err != nil {
		return nil, transformer.Shape{}, err
	}
	f, shape, err := parseConfig(config)
	if err != nil {
		return nil, shape, fmt.Errorf("%s: %w", configFile, err)
	}
	return f, shape, nil
}
