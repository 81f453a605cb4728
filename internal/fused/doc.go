// Package fused implements the operators of the ONNX domain nmtx on the CPU, in pure Go on package kernel.
//
// A model.onnx defines each such operator as a function of standard operators, which any runtime can inline.
// Bind replaces those calls by nodes of custom operators. ONNX Runtime still runs the graph and its loop, and hands
// each of those nodes to Run.Call. The weights never reach the runtime: an operator reads them where they lie in
// the file.
//
// Each kind's comment gives its signature as Kind(inputs; constants; attributes) → outputs, where ? marks what may be
// absent. Constants must be initializers. A node may have further inputs, which only its function's body reads.
// Indices are int64, weights int8 in the layout of Pack, and all else float32. The shapes use these sizes:
//
//	S  the sentences of the batch
//	T  their source tokens, sentence after sentence, with no padding
//	R  the decoder's rows, one for each live hypothesis, sorted by sentence
//	D  the width of the queries, for all heads together
//
// With a shortlist, the output layer scores the common tokens, which are the same for every sentence, and each
// sentence's own tokens, which its source selects. A link is the source position that a target token is aligned to.
//
// A norm is two constants, a gain and a bias?, and an integer attribute that holds its kernel.NormKind.
//
// No row's result depends on the other rows or on the threads. Nothing in a file is trusted: a shape or an index that
// does not fit is an error.
package fused
