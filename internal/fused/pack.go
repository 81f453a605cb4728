package fused

import (
	"fmt"
	"slices"

	"nmtx/internal/kernel"
	"nmtx/internal/onnx"
)

// Pack stores a row-major weight, [outputs, inputs], in the layout of kernel.Int8Weights.
func Pack(weight []int8, outputs, inputs int) onnx.Tensor {
	shape := kernel.Int8Shape(outputs, inputs)
	data := make([]byte, shape[0]*shape[1]*shape[2]*shape[3])
	for i, w := range weight {
		data[kernel.Int8Index(i/inputs, i%inputs, inputs)] = byte(w)
	}
	return onnx.Tensor{Type: onnx.Int8, Dims: shape, Data: data}
}

// Unpack returns the row-major weight, [outputs, inputs], that Pack stored.
func Unpack(t onnx.Tensor, outputs, inputs int) ([]int8, error) {
	shape := kernel.Int8Shape(outputs, inputs)
	plausible := min(outputs, inputs) > 0 && outputs <= len(t.Data)/inputs
	if !plausible || t.Type != onnx.Int8 || !slices.Equal(t.Dims, shape) ||
		len(t.Data) != shape[0]*shape[1]*shape[2]*shape[3] {
		return nil, fmt.Errorf("%s is no packed int8 weight of %d by %d", t.Name, outputs, inputs)
	}
	weight := make([]int8, outputs*inputs)
	for i := range weight {
		weight[i] = int8(t.Data[kernel.Int8Index(i/inputs, i%inputs, inputs)])
	}
	return weight, nil
}
