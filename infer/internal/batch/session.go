// Package batch runs the searches of many callers in shared batches.
package batch

import "context"

// Session runs the graph of a model.onnx. It is the only way from the pipeline to a runtime.
type Session interface {
	// Run returns all the outputs of the graph. It may be called from many goroutines, and stops when ctx ends.
	Run(ctx context.Context, inputs Tensors) (Tensors, error)
	Close() error
}

// Tensors holds the inputs or the outputs of a graph by name.
type Tensors map[string]Tensor

// Tensor is a dense tensor in row-major order. Its elements are in Ints or in Floats, as its type requires.
type Tensor struct {
	Dims   []int64
	Ints   []int64
	Floats []float32
}
