// Package export writes a trained model as one ONNX file, which holds the encoder, the decoder,
// the beam search, the vocabularies and the tokenizer's settings. docs/formats.md describes the file.
package export

import (
	"cmp"
	"context"
	"fmt"

	"nmtx/internal/modelfile"
	"nmtx/internal/onnx"
	"nmtx/internal/shortlist"
	"nmtx/models"
	"nmtx/models/transformer"
)

// Options says what kind of file to make. The zero value gives float32 and the whole vocabulary.
type Options struct {
	// Int8 stores the weights in bytes, and runs the decoder's products in integers.
	Int8 bool
	// Shortlist makes the output layer score only each sentence's likely words. nil: all words.
	Shortlist *Shortlist
}

// Shortlist holds each source word's likely target words.
type Shortlist = shortlist.Table

// LearnShortlist learns from pairs, such as those that a model was trained on. It keeps the size commonest words, and
// size/32 more for each source word. Size 0 means 256. A Transformer gets 2 more for each source token,
// and its 0 means 10240.
func LearnShortlist(ctx context.Context, t *models.Translator, pairs []models.Pair, size int) (*Shortlist, error) {
	size = cmp.Or(size, shortlist.DefaultSizeFor(t))
	if size < shortlist.MinSize || size >= t.Target.Size() {
		return nil, fmt.Errorf("a shortlist's size is %d; it must be from %d to %d, one less than the target tokens",
			size, shortlist.MinSize, t.Target.Size()-1)
	}
	return shortlist.Learn(ctx, t, pairs, size)
}

// Write replaces the file at path, atomically, with what Encode returns.
func Write(path string, t *models.Translator, o Options) error {
	return modelfile.Write(path, Encode(t, o))
}

// Encode returns the content of model.onnx.
func Encode(t *models.Translator, o Options) []byte {
	s := &search{emitter: newEmitter(modelfile.TranslatorGraph, o.Int8), network: t.Network}
	_, isSequence := t.Network.(models.SequenceNetwork)
	switch output := t.Network.Output(); {
	case isSequence && o.Shortlist != nil:
		s.choice = listedTable{output, o.Shortlist}
	case isSequence:
		s.choice = wholeTable{output}
	case o.Shortlist != nil:
		s.choice = someWords{output, o.Shortlist}
	default:
		s.choice = allWords{output}
	}
	var margin float64
	switch {
	case isSequence:
		margin = sequenceMargin
	case o.Int8:
		margin = recurrentMargin
	}
	s.translator(t, margin > 0)
	return finish(s.Graph, t, o, margin)
}

// finish adds the metadata to a graph and encodes it.
func finish(g *onnx.Graph, t *models.Translator, o Options, margin float64) []byte {
	g.Prune()
	if err := g.Describe(); err != nil {
		panic(err) // the emitter has written an operator that package onnx has no rule for
	}
	info := modelfile.Info{
		Source: t.Source, Target: t.Target, Text: t.Text, Factors: t.Factors, Tense: t.Tense,
		Network: t.Network.String(), Precision: modelfile.Float32, Origin: t.Origin, Margin: margin,
	}
	_, info.Sequence = t.Network.(models.SequenceNetwork)
	if network, ok := t.Network.(*transformer.Model); ok {
		info.Details = network.Config().JSON()
	}
	for _, p := range t.Network.Params() {
		info.Weights += len(p.Data)
	}
	if o.Int8 {
		info.Precision = modelfile.Int8
	}
	if o.Shortlist != nil {
		info.Shortlist = o.Shortlist.Common
	}
	return modelfile.Encode(g, &info)
}
