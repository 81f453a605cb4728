// Package graph defines the few operations that a model is written in. A Tape runs them with
// gradients, to train; package export writes the same operations out as ONNX.
//
// A value is a matrix with one row for each hypothesis or, in a sequence, for each source word.
// How the rows of a sequence are arranged is up to whoever runs the operations.
package graph

import "gonum.org/v1/gonum/blas/blas32"

// Value names an input or a result. It has meaning only to the Ops that made it.
type Value int32

// Param is a matrix that is learned. Its rows have no gaps between them.
type Param struct {
	Name string
	blas32.General
}

// Dense is an affine map: Weight is [outputs, inputs] and Bias is [1, outputs].
// As an LSTM it maps the input followed by H to the input, forget, cell and output gates.
type Dense struct {
	Weight, Bias *Param
}

// State is what an LSTM carries from one step to the next. Both parts are [rows, size].
type State struct {
	H, C Value
}

// Ops are the operations. Only nmtx implements this interface, which will gain methods.
type Ops interface {
	// Embed looks up a row of table for each word.
	Embed(table *Param, words Value) Value
	// BiLSTM runs one LSTM each way along the sequence x. It returns their outputs side by
	// side, as a sequence, and likewise their last states, with a row for each sentence.
	BiLSTM(x, lengths Value, forward, backward Dense) (Value, State)
	// LSTMCell takes one step.
	LSTMCell(x Value, before State, layer Dense) State
	// Linear returns x·Weightᵀ + Bias.
	Linear(x Value, layer Dense) Value
	// DotAttention mixes the vectors of each row's sentence in the sequence memory, weighted by
	// the softmax of their dot products with that row of query.
	DotAttention(query, memory, lengths Value) Value
	// Concat puts b's columns after a's.
	Concat(a, b Value) Value
	// Add returns a + b, which have one shape.
	Add(a, b Value) Value
	// Tanh applies tanh to each element.
	Tanh(x Value) Value
	// Dropout zeroes random elements and scales up the others in training, and else returns x.
	Dropout(x Value) Value
	// ZerosLike returns zeros in the shape of x.
	ZerosLike(x Value) Value
}
