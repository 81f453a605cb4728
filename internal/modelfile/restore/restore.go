// Package restore takes a model back out of a model.onnx, so that training can start from it.
// The weights of an int8 file come back as they were rounded.
//
// It undoes what package export does to each parameter, and finds the tensors by the names that export gives them.
package restore

import (
	"crypto/sha256"
	"errors"
	"fmt"

	"nmtx/internal/modelfile"
	"nmtx/internal/runfolder"
	"nmtx/models"
	"nmtx/models/arch"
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
	if file.Precision != modelfile.Float32 && file.Version < 3 {
		return nil, errors.New("it is an int8 file of an earlier nmtx; start from its run, or export that again")
	}
	if file.Graph.Name != modelfile.TranslatorGraph {
		return nil, errors.New("it is half of a split model; start from the whole one")
	}
	stored, err := index(file.Graph)
	if err != nil {
		return nil, err
	}
	description := describe(file, stored)
	model := &models.Translator{
		Source: file.Source, Target: file.Target, Text: file.Text,
		Factors: file.Factors, Tense: file.Tense, Origin: file.Origin, Search: file.Search,
	}
	if model.Shortlist, err = importedShortlist(file.Graph, model); err != nil {
		return nil, err
	}
	c := runfolder.Unsaved(model, description)
	shape := c.Header.Shape()
	architecture, err := arch.Find(description.Architecture, shape)
	if err != nil || architecture.Weights(shape) > int64(len(file.Bytes)) {
		return nil, errDamaged
	}
	model.Network = architecture.New(shape)
	if file.Version < 3 {
		stored.upgrade(model.Network.Output(), file.Sequence)
	}
	return c, fill(model.Network, stored)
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
		Tense:       models.HasFactor(file.Factors, models.TenseFactor),
		Formality:   models.HasFactor(file.Factors, models.FormalityFactor),
	}
	a := file.Architecture
	return runfolder.Description{Architecture: a.Name, Details: a.Details, Settings: settings}
}
