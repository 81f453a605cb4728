//go:build cgo

package ort

// #include "api.h"
import "C"

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"nmtx/infer/internal/batch"
)

// memory is where a tensor lies, on the host or on a device. The runtime owns the OrtMemoryInfo.
type memory struct{ info *C.OrtMemoryInfo }

func hostMemory() (m memory, err error) {
	err = statusError(C.host_memory(&m.info))
	return m, err
}

func (m memory) isDevice() bool { return bool(C.is_device(m.info)) }

// tensor is a reference-counted OrtValue.
type tensor struct {
	value      *C.OrtValue
	references int
}

func newTensor(t batch.Tensor) (*tensor, error) {
	var value *C.OrtValue
	status := C.new_int64_tensor((*C.int64_t)(unsafe.SliceData(t.Dims)), C.size_t(len(t.Dims)),
		(*C.int64_t)(unsafe.SliceData(t.Ints)), C.size_t(len(t.Ints)), &value)
	return &tensor{value: value}, statusError(status)
}

// describe returns a tensor's dimensions and where it lies.
func (t *tensor) describe() (dims []int64, place memory, err error) {
	var info C.tensor_info
	if err := statusError(C.describe_tensor(t.value, &info)); err != nil {
		return nil, memory{}, err
	}
	return copyOf[int64](unsafe.Pointer(&info.dims), info.rank), memory{info.memory}, nil
}

// read copies a tensor from the host's memory. Booleans become the integers 0 and 1.
func (t *tensor) read() (batch.Tensor, error) {
	var info C.tensor_info
	if err := statusError(C.describe_tensor(t.value, &info)); err != nil {
		return batch.Tensor{}, err
	}
	result := batch.Tensor{Dims: copyOf[int64](unsafe.Pointer(&info.dims), info.rank)}
	switch {
	case info.data == nil && info.count > 0:
		return result, errors.New("a tensor that the host must read was left on the device")
	case info.element == C.ONNX_TENSOR_ELEMENT_DATA_TYPE_INT64:
		result.Ints = copyOf[int64](info.data, info.count)
	case info.element == C.ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT:
		result.Floats = copyOf[float32](info.data, info.count)
	case info.element == C.ONNX_TENSOR_ELEMENT_DATA_TYPE_BOOL:
		for _, b := range copyOf[uint8](info.data, info.count) {
			result.Ints = append(result.Ints, int64(b))
		}
	default:
		return result, errors.New("its outputs are not those that nmtx export writes")
	}
	return result, nil
}

func copyOf[T any](data unsafe.Pointer, count C.size_t) []T {
	return slices.Clone(unsafe.Slice((*T)(data), count))
}

// scope holds a reference to each named tensor of one run of a graph. A loop's body also sees the scopes around it.
type scope struct {
	outer   *scope
	tensors map[string]*tensor
}

func newScope(outer *scope) *scope { return &scope{outer: outer, tensors: map[string]*tensor{}} }

func (s *scope) add(name string, t *tensor) {
	t.references++
	s.tensors[name] = t
}

func (s *scope) find(names ...string) ([]*tensor, error) {
	found := make([]*tensor, len(names))
	for i, name := range names {
		for in := s; in != nil && found[i] == nil; in = in.outer {
			found[i] = in.tensors[name]
		}
		if found[i] == nil {
			return nil, fmt.Errorf("nothing computes %s; export it again", name)
		}
	}
	return found, nil
}

// release frees the tensors that no other scope refers to.
func (s *scope) release() {
	for _, t := range s.tensors {
		t.references--
		if t.references == 0 {
			C.release_value(t.value)
		}
	}
}

// runInScope calls run on a scope that holds the inputs, and returns copies of the outputs that it adds.
func runInScope(inputs batch.Tensors, outputs []string, run func(*scope) error) (batch.Tensors, error) {
	values := newScope(nil)
	defer values.release()
	for name, input := range inputs {
		t, err := newTensor(input)
		if err != nil {
			return nil, err
		}
		values.add(name, t)
	}
	if err := run(values); err != nil {
		return nil, err
	}
	tensors, err := values.find(outputs...)
	if err != nil {
		return nil, err
	}
	results := batch.Tensors{}
	for i, t := range tensors {
		results[outputs[i]], err = t.read()
		if err != nil {
			return nil, err
		}
	}
	return results, nil
}
