package train

import (
	"slices"

	"nmtx/internal/field"
	"nmtx/internal/machine"
	"nmtx/models/arch"
	"nmtx/models/vocab"
)

const floatBytes = 4

// memoryLimit is replaced in tests.
var memoryLimit = machine.Memory

// checkSize refuses the model of the header, before it is allocated, if a file or the memory could not hold it.
func checkSize(s *setup) error {
	smaller := field.Errorf("lower %s, %s or the vocabularies", name("Dim"), name("Layers"))
	if weights := s.architecture.Weights(s.header.Shape()); weights > arch.MaxWeights {
		return field.Errorf("this model has %d weights, and an ONNX file holds %d; %w",
			weights, arch.MaxWeights, smaller)
	}
	model, batch := modelBytes(s), batchBytes(s)
	limit := memoryLimit()
	if limit.Bytes == 0 || model+batch <= limit.Bytes {
		return nil
	}
	advice := smaller
	switch {
	case model < limit.Bytes*9/10 && s.BatchTokens > 0:
		advice = field.Errorf("lower %s", name("BatchTokens"))
	case model < limit.Bytes*9/10:
		advice = field.Errorf("lower %s or %s", name("Batch"), name("MaxLength"))
	case s.Init != "":
		advice = field.Errorf("name more parts in %s, or give %s 0", name("Freeze"), name("Keep"))
	}
	return field.Errorf("this run needs about %s of memory (%s for the weights, their gradients and the optimizer, "+
		"and %s for a batch), and %s has %s; %w",
		machine.Size(model+batch), machine.Size(model), machine.Size(batch),
		limit.Holder, machine.Size(limit.Bytes), advice)
}

// modelBytes estimates the memory that does not depend on the batch. It errs low, so as to refuse no run that fits.
func modelBytes(s *setup) int64 {
	shape := s.header.Shape()
	// A model whose vocabularies hold only the control tokens has little else than the hidden layers.
	all := s.architecture.Weights(shape)
	outputLayer := int64(shape.TargetTokens) * int64(s.Dim)
	shape.SourceTokens, shape.TargetTokens = int(vocab.Controls), int(vocab.Controls)
	hidden := s.architecture.Weights(shape)

	frozen := frozenParts(s.Freeze)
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
	if s.Optimizer == OptimizerMuon {
		floats -= learnedHidden
	}
	if s.Average > 0 {
		floats += learned
	}
	if s.Keep > 0 {
		floats += learned
	}
	switch {
	case s.MPI:
		floats += 2 * learned // a gradient that is sent, and one that is received
	case s.Accumulate > 1:
		floats += learned
	}

	// A weight matrix that a pass uses many times has a packed copy for each of its forward and its backward products.
	packed := 2 * outputLayer
	if s.header.Architecture == arch.LSTM {
		packed += 2 * hidden
	}
	if s.bf16 {
		packed /= 2
	}
	return floatBytes * (floats + packed)
}

// batchBytes estimates the memory for the activations of the largest batch.
func batchBytes(s *setup) int64 {
	c := s.data
	perSource, perTarget := s.architecture.Activations(s.header.Shape())
	var most int64
	for _, pairs := range c.Batches(c.Train, s.batchSize(), nil) {
		var floats int64
		for _, pair := range pairs {
			floats += perSource*int64(len(c.Source.Sentence(pair))) + perTarget*int64(len(c.Target.Sentence(pair))+1)
		}
		most = max(most, floats)
	}
	return floatBytes * most
}
