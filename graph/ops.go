// Package graph defines the few operations that a model is written in. A Tape runs them with
// gradients, to train; package export writes the same operations out as ONNX.
//
// A value is a matrix with one row for each hypothesis or, in a sequence, for each token of the source or of the
// target. The implementation of Ops chooses the order of a sequence's rows, and owns the decoder's caches: the tape
// computes a whole target sequence at once, while the exported search computes one token at each step.
//
// A new operation is a method of Ops, its forward and backward pass in a file here, and its ONNX form in export.
package graph

import "gonum.org/v1/gonum/blas/blas32"

// Value names an input or a result. It has meaning only to the Ops that made it.
type Value int32

// Param is a matrix that is learned. Its rows have no gaps between them.
type Param struct {
	Name string
	blas32.General
}

// Dense is an affine map: Weight is [outputs, inputs] and Bias is [1, outputs], or nil for none.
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
	// DotAttention returns each row's context vector: the encoder's outputs for the row's sentence, weighted by
	// the softmax of their dot products with that row of query. encoded is [source tokens, dim].
	DotAttention(query, encoded, lengths Value) Value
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

	// Mul returns the product of each element of a and that of b, which have one shape.
	Mul(a, b Value) Value
	// Scale multiplies each element by a constant.
	Scale(x Value, factor float32) Value
	// Activate applies a function to each element.
	Activate(x Value, f Activation) Value
	// Normalize scales each row to a root mean square of 1, and then applies the norm's gain and bias.
	Normalize(x Value, norm Norm) Value
	// AddSinusoids adds to each row of a sequence the Sinusoids of its position in its sentence. There is a
	// frequency for every two columns.
	AddSinusoids(x Value, frequencies []float64) Value
	// SelfAttention lets each token of the source sequence attend to all the tokens of its sentence.
	// qkv holds the queries, the keys and the values side by side: [tokens, 3·heads·size].
	// The result is [tokens, heads·size].
	SelfAttention(qkv Value, a Attention) Value
	// CausalAttention is SelfAttention for the target sequence, with a mask that hides the later tokens.
	CausalAttention(qkv Value, a Attention) Value
	// SSRU runs the recurrence of the Simpler Simple Recurrent Unit along each sentence of the target sequence.
	// gates is [target tokens, 2·dim]: each token's candidate x, and then the logits of its forget gate f. The cell
	// starts at zero and becomes f·cell + (1 − f)·x. The result is the ReLU of each cell, [target tokens, dim].
	SSRU(gates Value) Value
	// CrossAttention lets each token of the target sequence attend to the source tokens of its sentence.
	// query is [target tokens, heads·size], like the result, and kv is [source tokens, 2·heads·size].
	CrossAttention(query, kv Value, a Attention) Value
}
