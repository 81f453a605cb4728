package infer

import (
	"context"
	"slices"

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
func (t *Translator) Placement(ctx context.Context) ([]Placed, error) {
	file, err := modelfile.Read(t.path)
	if err != nil {
		return nil, err
	}
	return ort.Placement(ctx, file, t.options.runtime(), t.request(t.madeUpBatch()))
}

// madeUpBatch returns a few sentences of the first tokens in the vocabulary, without labels.
func (t *Translator) madeUpBatch() []*sentence {
	const sentences, length = 8, 8
	vocabulary := len(t.info.Source.Words())
	noLabels := slices.Repeat([]int32{vocab.Unknown}, length)
	batch := make([]*sentence, sentences)
	for i := range batch {
		batch[i] = &sentence{factors: slices.Repeat([][]int32{noLabels}, len(t.info.Factors))}
		for j := range length {
			batch[i].source = append(batch[i].source, vocab.Controls+int32((i+j)%vocabulary))
		}
	}
	return batch
}
