package infer

import (
	"context"
	"slices"

	"nmtx/infer/internal/batch"
	"nmtx/infer/internal/ort"
	"nmtx/internal/modelfile"
	"nmtx/models/vocab"
)

// The values of Options.Provider.
const (
	CPU      = ort.CPU
	CUDA     = ort.CUDA
	TensorRT = ort.TensorRT
	CoreML   = ort.CoreML
	DirectML = ort.DirectML
	WebGPU   = ort.WebGPU
)

// ErrNoCgo is what a program built without cgo gets from Open and LoadRuntime.
var ErrNoCgo = ort.ErrNoCgo

// Runtime has the Path, the Version and the Providers of the ONNX Runtime library that this process has loaded.
type Runtime = ort.Library

// LoadRuntime loads ONNX Runtime, with telemetry off, unless it is loaded already. An empty path
// means the library that $NMTX_ORT_LIB names, or else the one packaged with nmtx or that of nmtx runtime install.
//
// If the program has initialized onnxruntime_go itself, that environment and its library are shared. The program
// must then close every Translator before it destroys the environment.
func LoadRuntime(path string) (Runtime, error) { return ort.Load(path) }

// Placed sums up the runs of one kind of operator on one provider.
type Placed = ort.Placed

// Placement shows what runs where. It translates a made-up batch in a new session, with ONNX Runtime's profiler on.
// Of a chain it shows the first model.
func (t *Translator) Placement(ctx context.Context) ([]Placed, error) {
	model := t.models[0].Model
	file, err := modelfile.Read(model.Name)
	if err != nil {
		return nil, err
	}
	// The sentences are made of the first tokens in the vocabulary, and have no labels.
	const count, length = 8, 8
	noLabels := slices.Repeat([][]int32{slices.Repeat([]int32{vocab.Unknown}, length)}, len(model.Factors))
	sentences := make([]*batch.Sentence, count)
	for i := range sentences {
		s := &batch.Sentence{Factors: noLabels, Search: batch.Search{Beam: t.engine.Beam()}}
		for j := range length {
			s.Source = append(s.Source, vocab.Controls+int32((i+j)%len(model.Source.Words())))
		}
		sentences[i] = s
	}
	return ort.Placement(ctx, file, t.options.runtime(), model.Inputs(sentences))
}
