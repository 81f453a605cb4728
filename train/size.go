package train

import (
	"fmt"
	"slices"

	"nmtx/internal/machine"
	"nmtx/models/arch"
	"nmtx/models/vocab"
)

const floatBytes = 4

// memoryLimit is replaced in tests.
var memoryLimit = machine.Memory

// checkSize refuses the model of the header, before it is allocated, if a file or the memory could not hold it.
func (t *trainer) checkSize() error {
	o := t.options
	if weights := t.architecture.Weights(t.header.Shape()); weights > arch.MaxWeights {
		return fmt.Errorf("this model has %d weights, and an ONNX file holds %d; "+
			"lower --dim, --layers or the vocabularies", weights, arch.MaxWeights)
	}
	model, batch := t.modelBytes(), t.batchBytes()
	limit := memoryLimit()
	if limit.Bytes == 0 || model+batch <= limit.Bytes {
		return nil
	}
	advice := "lower --dim, --layers or the vocabularies"
	switch {
	case model < limit.Bytes*9/10 && o.BatchTokens > 0:
		advice = "lower --batch-tokens"
	case model < limit.Bytes*9/10:
		advice = "lower --batch or --max-length"
	case o.Init != "":
		advice = "name more parts in --freeze, or give --keep 0"
	}
	return fmt.Errorf("this run needs about %s of memory (%s for the weights, their gradients and the optimizer, "+
		"and %s for a batch), and %s has %s; %s",
		machine.Size(model+batch), machine.Size(model), machine.Size(batch),
		limit.Holder, machine.Size(limit.Bytes), advice)
}

// modelBytes estimates the memory that does not depend on the batch. It errs low, so as to refuse no run that fits.
func (t *trainer) modelBytes() int64 {
	o, shape := t.options, t.header.Shape()
	// A model whose vocabularies hold only the control tokens has little else than the hidden layers.
	all := t.architecture.Weights(shape)
	outputLayer := int64(shape.TargetTokens) * int64(o.Dim)
	shape.SourceTokens, shape.TargetTokens = int(vocab.Controls), int(vocab.Controls)
	hidden := t.architecture.Weights(shape)

	frozen := o.frozenParts()
	learnedHidden := hidden
	if slices.Contains(frozen, arch.Encoder) {
		learnedHidden -= hidden / 2
	}
	if slices.Contains(frozen, arch.Decoder) {
		learnedHidden -= hidden / 2
	}
	learned, gradients := learnedHidden, learnedHidden
	if !slices.Contains(frozen, arch.Embeddings) {
		learned += all - hidden
		gradients += outputLayer // an embedding has only the gradients of a batch's rows
	}
	floats := all + gradients + 2*learned // with two moments
	if o.Optimizer == OptimizerMuon {
		floats -= learnedHidden
	}
	if o.Average > 0 {
		floats += learned
	}
	if o.Keep > 0 {
		floats += learned
	}
	switch {
	case t.ranks != nil:
		floats += 2 * learned // a gradient that is sent, and one that is received
	case o.microBatches() > 1:
		floats += learned
	}

	// A weight that a pass uses many times stays packed for its forward and for its backward products.
	packed := 2 * outputLayer
	if t.header.Architecture == arch.LSTM {
		packed += 2 * hidden
	}
	if t.bf16 {
		packed /= 2
	}
	return floatBytes * (floats + packed)
}

// batchBytes estimates the memory for the activations of the largest batch.
func (t *trainer) batchBytes() int64 {
	c := t.corpus
	perSource, perTarget := t.architecture.Activations(t.header.Shape())
	var most int64
	for _, pairs := range c.Batches(c.Train, t.options.batchSize(), nil) {
		var floats int64
		for _, pair := range pairs {
			floats += perSource*int64(len(c.Source.Sentence(pair))) + perTarget*int64(len(c.Target.Sentence(pair))+1)
		}
		most = max(most, floats)
	}
	return floatBytes * most
}
