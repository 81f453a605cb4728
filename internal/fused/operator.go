package fused

import (
	"fmt"
	"slices"
	"unsafe"

	"nmtx/internal/kernel"
	"nmtx/internal/onnx"
)

// An operator computes one node of the graph. It is shared by all runs, so what changes is kept in the Run.
type operator interface {
	compute(c *call)
}

// kind describes the nodes of one name.
type kind struct {
	// inputs counts the node's leading inputs, which the runtime computes and passes to each call. The node's constants
	// follow them.
	inputs  int
	outputs []onnx.Type
	build   func(n *node) operator
}

func floatOutputs(count int) []onnx.Type { return slices.Repeat([]onnx.Type{onnx.Float}, count) }

// refusal is the panic with which an operator rejects a node or a call. Bind and Run.Call return it as an error.
type refusal struct{ error }

func refuse(format string, args ...any) { panic(refusal{fmt.Errorf(format, args...)}) }

// anySize stands for a dimension that may have any positive size.
const anySize = -1

// maxElements limits a tensor that an operator makes. It is far above what a batch needs.
const maxElements = 1 << 28

// elements returns the product of dims, and refuses one that is not positive or is too large.
func elements(dims ...int) int {
	count := 1
	for _, size := range dims {
		if size < 1 || size > maxElements/count {
			refuse("a tensor of shape %v is empty or too large", slices.Clone(dims))
		}
		count *= size
	}
	return count
}

// view returns data as numbers in the machine's byte order, which is little-endian wherever there are kernels.
func view[T any](data []byte) []T {
	var element T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/int(unsafe.Sizeof(element)))
}

// tensors are the inputs of a call, or the constants of a node. An absent one is the zero Tensor.
type tensors []onnx.Tensor

func (t tensors) has(i int) bool { return i >= 0 && i < len(t) && t[i].Type != 0 }

// read returns the elements of tensor i, and refuses another type, or another shape if dims are given.
func read[T any](t tensors, i int, elementType onnx.Type, dims []int) []T {
	if !t.has(i) || t[i].Type != elementType {
		refuse("tensor %d is missing or has the wrong type", i)
	}
	fits := func(size, wanted int) bool { return size == wanted || wanted == anySize }
	if len(dims) > 0 && !slices.EqualFunc(t[i].Dims, dims, fits) {
		refuse("tensor %d has the shape %v, where %v is needed", i, t[i].Dims, slices.Clone(dims))
	}
	data := view[T](t[i].Data)
	if len(data) != elements(t[i].Dims...) {
		refuse("tensor %d has %d elements, which is not its shape %v", i, len(data), t[i].Dims)
	}
	return data
}

func (t tensors) floats(i int, dims ...int) []float32 { return read[float32](t, i, onnx.Float, dims) }
func (t tensors) ints(i int, dims ...int) []int64     { return read[int64](t, i, onnx.Int64, dims) }

// matrix returns a float32 tensor of rank 2.
func (t tensors) matrix(i, rows, cols int) kernel.Matrix {
	data := t.floats(i, rows, cols)
	return kernel.Matrix{Rows: t[i].Dims[0], Cols: t[i].Dims[1], Stride: t[i].Dims[1], Data: data}
}

// integer returns the one element of an int64 tensor of any rank.
func (t tensors) integer(i int) int {
	data := t.ints(i)
	if len(data) != 1 {
		refuse("tensor %d has %d elements, where one is needed", i, len(data))
	}
	return int(data[0])
}

// indices returns an int64 vector of count elements, and refuses any element outside [0, limit).
func (t tensors) indices(i, count, limit int) []int64 {
	data := t.ints(i, count)
	checkIndices(i, data, limit)
	return data
}

func checkIndices(i int, data []int64, limit int) {
	for _, index := range data {
		if index < 0 || index >= int64(limit) {
			refuse("tensor %d holds the index %d, which must be from 0 to %d", i, index, limit-1)
		}
	}
}

// node is what an operator is built from. Its tensors are the constants, numbered from 0. They may lie in the
// mapped file at any alignment. An attribute that is missing reads as zero.
type node struct {
	tensors
	names      []string // of the constants, and empty for one that is absent
	attributes onnx.Attributes
}

// has reports whether the node has a constant. It refuses one that the graph computes.
func (n *node) has(i int) bool {
	if i >= 0 && i < len(n.names) && n.names[i] != "" && !n.tensors.has(i) {
		refuse("%s must be an initializer", n.names[i])
	}
	return n.tensors.has(i)
}

func attribute[T int | float32 | string](n *node, name string) T {
	given, present := n.attributes[name]
	value, ok := given.(T)
	if present && !ok {
		refuse("the attribute %s has the wrong type", name)
	}
	return value
}

// call is one computation of a node. Its tensors are the inputs, which are valid until compute returns.
type call struct {
	*Run
	tensors
	number int // of the node
	// outputs counts the outputs that the node has, which may be fewer than its kind has.
	outputs  int
	types    []onnx.Type
	allocate Allocator
}

// output makes output i, whose elements have no particular values. T must be the type that the kind declares.
func output[T float32 | int64 | bool](c *call, i int, dims ...int) []T {
	count := elements(dims...)
	if i >= c.outputs {
		return make([]T, count)
	}
	c.dims = append(c.dims[:0], dims...) // keeps dims on the caller's stack
	data, err := c.allocate(i, c.types[i], c.dims)
	if err != nil {
		panic(refusal{err})
	}
	return view[T](data)[:count]
}

func (c *call) outputMatrix(i, rows, cols int) kernel.Matrix {
	return kernel.Matrix{Rows: rows, Cols: cols, Stride: cols, Data: output[float32](c, i, rows, cols)}
}
