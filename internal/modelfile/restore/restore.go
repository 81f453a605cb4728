// Package restore takes a model back out of a float32 model.onnx, so that training can start from it.
//
// It undoes what package export does to each parameter, and finds the tensors by the names that export gives them.
package restore

import (
	"crypto/sha256"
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
			"its weights are rounded to int8; start from its run, or from a file exported in float32")
	}
	if file.Graph.Name != modelfile.TranslatorGraph {
		return nil, errors.New("it is half of a split model; start from the whole one")
	}
	stored := index(file.Graph)
	description := describe(file, stored)
	model := &models.Translator{
		Source: file.Source, Target: file.Target, Text: file.Text,
		Factors: file.Factors, Tense: file.Tense, Origin: file.Origin, Search: file.Search,
	}
	c := runfolder.Unsaved(model, description)
	shape := c.Header.Shape()
	architecture, err := arch.Find(description.Architecture, shape)
	if err != nil || architecture.Weights(shape) > int64(len(file.Bytes)) {
		return nil, errDamaged
	}
	model.Network = architecture.New(shape)
	if err := fill(model.Network, file, stored); err != nil {
		return nil, err
	}
	// Files before version 3 ban these two tokens by a bias so low that label smoothing would make the loss huge.
	if bias := model.Network.Output().Bias; bias != nil {
		const logOfNegligibleShare = -40
		for _, id := range []int32{vocab.Pad, vocab.Start} {
			bias.Data[id] = max(bias.Data[id], logOfNegligibleShare)
		}
	}
	return c, nil
}

func describe(file *modelfile.File, stored tensors) runfolder.Description {
	text := file.Text
	settings := arch.Settings{
		Dim:         file.Architecture.Dim,
		Layers:      min(file.Architecture.Layers, arch.MaxLayers),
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
	a := file.Architecture
	return runfolder.Description{Architecture: a.Name, Details: a.Details, Settings: settings}
}
