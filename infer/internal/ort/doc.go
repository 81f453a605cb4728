// Package ort runs a model.onnx on ONNX Runtime. It holds all the cgo that translation needs.
//
// onnxruntime_go starts the runtime and creates the sessions. It copies every output to the host and has no call for
// custom operators, so running goes through the C API: api.c calls it, as declared in ONNX Runtime's own headers.
// Those are unchanged copies of the headers that onnxruntime_go is built with, under the MIT licence beside them.
//
// On the CPU, the functions of the domain nmtx become custom operators, which call back into package fused.
//
// Most providers get the whole graph as one session. For those that have no Loop, the driver cuts the graph
// at its loops and runs them itself.
package ort
