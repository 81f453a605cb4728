// Package restore takes a model back out of a float32 model.onnx, so that training can start from it.
//
// It undoes what package export does to each parameter, and finds the tensors by the names that export gives them.
package restore

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"nmtx/internal/modelfile"
	"nmtx/internal/runfolder"
	"nmtx/models"
	"nmtx/models/arch"
	"nmtx/models/vocab"
)

var errDamaged = errors.New("it does not hold the network that it describes; export it again")

// Read returns the model of a file as a checkpoint at step 0.
func Read(path string) (*runfolder.Checkpoint, error) {
	file, err := modelfile.Read(path)
	if err != nil {
		return nil, err
	}
	c, err := rebuild(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	c.Path = path
	c.Checksum = fmt.Sprintf("%x", sha256.Sum256(file.Bytes))
	return c, nil
}

func rebuild(file *modelfile.File) (*runfolder.Checkpoint, error) {
	if file.Precision != modelfile.Float32 {
		return nil, errors.New(
			"its weights are rounded to int8; start from its run, or from a file exported without --int8")
	}
	if file.Graph.Name != modelfile.TranslatorGraph {
		return nil, errors.New("it is half of a split model; start from the whole one")
	}
	stored := index(file.Graph)
	description, err := describe(file, stored)
	if err != nil {
		return nil, err
	}
	model := &models.Translator{
		Source: file.Source, Target: file.Target, Text: file.Text,
		Factors: file.Factors, Tense: file.Tense, Origin: file.Origin,
	}
	c := runfolder.Unsaved(model, description)
	shape := c.Header.Shape()
	architecture, err := arch.Find(description.Architecture, shape)
	if err != nil || architecture.Weights(shape) > int64(len(file.Bytes)) {
		return nil, errDamaged
	}
	model.Network = architecture.New(shape)
	if file.Sequence {
		err = fillTransformer(model.Network, stored)
	} else {
		err = fillLSTM(model.Network, stored)
	}
	if err != nil {
		return nil, err
	}
	// The search rules out these two by a bias so large that label smoothing would make the loss huge.
	if bias := model.Network.Output().Bias; bias != nil {
		const logOfNegligibleShare = -40
		for _, id := range []int32{vocab.Pad, vocab.Start} {
			bias.Data[id] = max(bias.Data[id], logOfNegligibleShare)
		}
	}
	return c, nil
}

func describe(file *modelfile.File, stored tensors) (runfolder.Description, error) {
	text := file.Text
	settings := arch.Settings{
		SourceVocab: len(file.Source.Words()),
		TargetVocab: len(file.Target.Words()),
		Tokenizer:   text.Tokenizer,
		SourceLang:  text.SourceLang,
		TargetLang:  text.TargetLang,
		Lowercase:   text.Lowercase,
		BPE:         len(text.Merges),
		Tied:        stored["output.weight"] == nil,
		Tense: slices.ContainsFunc(file.Factors, func(f models.Factor) bool {
			return f.Name == models.TenseFactor
		}),
	}
	if !file.Sequence {
		_, err := fmt.Sscanf(file.Network, "attentional LSTM, dim %d, layers %d", &settings.Dim, &settings.Layers)
		if err != nil {
			return runfolder.Description{}, errDamaged
		}
		return runfolder.Description{Architecture: arch.LSTM, Settings: settings}, nil
	}
	var sizes struct {
		Dim    int `json:"dim"`
		Layers int `json:"decoder_layers"`
	}
	details := json.RawMessage(file.Details)
	if err := json.Unmarshal(details, &sizes); err != nil {
		return runfolder.Description{}, errDamaged
	}
	settings.Dim = sizes.Dim
	settings.Layers = min(sizes.Layers, arch.MaxLayers)
	return runfolder.Description{Architecture: arch.Transformer, Details: details, Settings: settings}, nil
}
