// Package export writes a trained model as one ONNX file, which holds the encoder, the decoder,
// the beam search, the vocabularies and the tokenizer's settings. docs/model-file.md describes the file.
//
// A model is written once, in the operations of graph.Ops, and the emitter here turns those into ONNX nodes.
// The hot operations are fused: each is a call of an ONNX function in the domain nmtx, whose body has only operators
// that ONNX Runtime comes with. Any copy of that runtime inlines the bodies, on any provider. On the CPU, infer puts
// the operators of package fused in their place. A body and its operator must compute the same values.
//
// In the comments, a shape's rows are the source tokens of a batch in the encoder, and the live hypotheses in the
// decoder. Slots are a sentence's hypotheses, ended ones included. Places are source positions, padding included.
//
// No row of a tensor affects another, in int8 too, so a sentence's translation does not depend on its batch.
package export

import (
	"cmp"
	"context"
	"fmt"

	"nmtx/internal/modelfile"
	"nmtx/internal/onnx"
	"nmtx/internal/shortlist"
	"nmtx/models"
	"nmtx/models/arch"
)

// Options says what kind of file to make. The zero value gives float32.
type Options struct {
	// Int8 stores the weights in bytes, and runs the products in integers.
	Int8 bool
	// Shortlist makes the output layer score only each sentence's likely tokens. nil: the one that came with
	// an imported model, if any.
	Shortlist *Shortlist
	// NoShortlist scores all tokens, even if a shortlist came with the model.
	NoShortlist bool
	// Memory is a translation memory for the file to carry, as package memory encodes it. Anyone who has the file can
	// read it.
	Memory string
}

// ShortlistOf returns the shortlist that a model's file gets, or nil for none.
func (o Options) ShortlistOf(t *models.Translator) *Shortlist {
	switch {
	case o.NoShortlist:
		return nil
	case o.Shortlist != nil:
		return o.Shortlist
	}
	return shortlist.FromModel(t)
}

// Shortlist holds each source token's likely target tokens.
type Shortlist = shortlist.Table

// MinShortlistPairs is the number of pairs below which a corpus lacks many of the words that a public model knows.
const MinShortlistPairs = 50_000

// ErrFewPairs says that a shortlist would keep a model from writing many of the words that it knows.
var ErrFewPairs = fmt.Errorf("it takes %d pairs to cover the words that the model knows", MinShortlistPairs)

// LearnShortlist learns from pairs, such as those that a model was trained on. Every sentence then scores the
// size most frequent target tokens, and size/32 more for each of its own tokens. Size 0 means 256.
// For a Transformer it means 10240, and a sentence scores 2 more for each token.
// For a public model, or one that is fine-tuned from it, fewer than MinShortlistPairs give ErrFewPairs.
func LearnShortlist(ctx context.Context, t *models.Translator, pairs []models.Pair, size int) (*Shortlist, error) {
	size = cmp.Or(size, shortlist.DefaultSizeFor(t))
	if size < shortlist.MinSize || size >= t.Target.Size() {
		return nil, fmt.Errorf("a shortlist's size is %d; it must be from %d to %d, one less than the target tokens",
			size, shortlist.MinSize, t.Target.Size()-1)
	}
	if t.Origin.Name != "" && len(pairs) < MinShortlistPairs {
		return nil, fmt.Errorf("%w, and there are %d", ErrFewPairs, len(pairs))
	}
	return shortlist.Learn(ctx, t, pairs, size)
}

// The pruning margins that a file recommends, as log-probabilities. Dropping the hypotheses that have fallen
// further behind spares the decoder their rows.
const (
	sequenceMargin      = 1.2
	recurrentInt8Margin = 1.6
)

// Write replaces the file at path, atomically, with what Encode returns.
func Write(path string, t *models.Translator, o Options) error {
	return modelfile.Write(path, Encode(t, o))
}

// Encode returns the content of model.onnx.
func Encode(t *models.Translator, o Options) []byte {
	o.Shortlist = o.ShortlistOf(t)
	e := newEmitter(modelfile.TranslatorGraph, o.Int8)
	writeSearch(e, t, o.Shortlist)
	return finish(e.Graph, t, o)
}

// finish adds the metadata to a graph and encodes it.
func finish(g *onnx.Graph, t *models.Translator, o Options) []byte {
	g.Prune()
	if err := g.Describe(); err != nil {
		panic(err) // the emitter has written an operator that package onnx has no rule for
	}
	info := modelfile.Info{
		Source: t.Source, Target: t.Target, Text: t.Text, Factors: t.Factors, Tense: t.Tense,
		Origin: t.Origin, Search: t.Search, Network: t.Network.String(), Precision: modelfile.Float32, Memory: o.Memory,
	}
	name, settings, details := arch.Describe(t.Network)
	info.Architecture = modelfile.Architecture{Name: name, Dim: settings.Dim, Layers: settings.Layers, Details: details}
	_, info.Sequence = t.Network.(models.SequenceNetwork)
	switch {
	case g.Name != modelfile.TranslatorGraph:
	case info.Sequence:
		info.Margin = sequenceMargin
	case o.Int8:
		info.Margin = recurrentInt8Margin
	}
	for _, p := range t.Network.Params() {
		info.Weights += len(p.Data)
	}
	if o.Int8 {
		info.Precision = modelfile.Int8
	}
	if o.Shortlist != nil {
		info.Shortlist = len(o.Shortlist.Common)
	}
	return modelfile.Encode(g, &info)
}
