package weights

import (
	"fmt"
	"io"
	"math"
)

const (
	maxDimensions = 16
	// maxElements bounds every size, stride and offset, so that a product of two fits an int64.
	maxElements = math.MaxInt32
	// maxExpanded bounds a tensor that has more elements than its storage, as one with a stride of 0 may.
	// Without it, a tiny file could make a caller allocate gigabytes.
	maxExpanded = 1 << 24
	// chunkElements is how many elements are read from disk at a time.
	chunkElements = 1 << 16
)

// storage is a flat array in a file. Several tensors may be views of it.
type storage struct {
	dtype  *dtype
	length int64 // in elements
	data   *io.SectionReader
	verify func() error // compares data with its checksum; nil where the format has none
}

// read converts the elements that start at offset into dst.
func (s *storage) read(dst []float32, offset int64) error {
	size := s.dtype.size
	buffer := make([]byte, int64(min(len(dst), chunkElements))*size)
	for len(dst) > 0 {
		n := min(len(dst), chunkElements)
		if err := readAt(s.data, buffer[:int64(n)*size], offset*size); err != nil {
			return err
		}
		s.dtype.decode(dst[:n], buffer)
		dst = dst[n:]
		offset += int64(n)
	}
	return nil
}

// tensor is a view of a storage: its element [i, j] is the storage's offset + i*strides[0] + j*strides[1].
type tensor struct {
	storage  *storage
	offset   int64
	shape    []int
	strides  []int
	elements int
	span     int64 // the number of the storage's elements from the view's first to its last
}

// newTensor checks that a view lies inside its storage. No strides means row-major order.
func newTensor(s *storage, offset int64, shape, strides []int) (*tensor, error) {
	elements, err := countElements(shape)
	if err != nil {
		return nil, err
	}
	t := &tensor{storage: s, offset: offset, shape: shape, strides: strides, elements: elements}
	if elements == 0 {
		return t, nil
	}
	if strides == nil {
		t.strides = rowMajorStrides(shape)
	}
	if len(t.strides) != len(shape) {
		return nil, damaged("a tensor has %d dimensions and %d strides", len(shape), len(strides))
	}
	t.span = 1
	for i, stride := range t.strides {
		if stride < 0 || stride > maxElements {
			return nil, damaged("a tensor has a stride of %d", stride)
		}
		t.span += int64(shape[i]-1) * int64(stride)
	}
	if offset < 0 || t.span > s.length || offset > s.length-t.span {
		return nil, damaged("a tensor of shape %v lies outside its storage of %d elements", shape, s.length)
	}
	if int64(elements) > max(s.length, maxExpanded) {
		return nil, fmt.Errorf("a tensor repeats %d stored numbers to fill shape %v, past the limit of %d elements",
			s.length, shape, maxExpanded)
	}
	return t, nil
}

func countElements(shape []int) (int, error) {
	if len(shape) > maxDimensions {
		return 0, fmt.Errorf("a tensor has %d dimensions, and the limit is %d", len(shape), maxDimensions)
	}
	elements := int64(1)
	for _, size := range shape {
		if size < 0 {
			return 0, damaged("a tensor has shape %v", shape)
		}
		if size > maxElements || elements*int64(size) > maxElements {
			return 0, fmt.Errorf("a tensor has shape %v, past the limit of %d elements", shape, maxElements)
		}
		elements *= int64(size)
	}
	return int(elements), nil
}

func rowMajorStrides(shape []int) []int {
	strides := make([]int, len(shape))
	stride := 1
	for i := len(shape) - 1; i >= 0; i-- {
		strides[i] = stride
		stride *= shape[i]
	}
	return strides
}

// contiguous reports whether the elements lie in the storage one after another, in row-major order.
func (t *tensor) contiguous() bool {
	for i, stride := range rowMajorStrides(t.shape) {
		if t.shape[i] > 1 && t.strides[i] != stride {
			return false
		}
	}
	return true
}

func (t *tensor) read(dst []float32) error {
	if t.storage.dtype.decode == nil {
		return fmt.Errorf("its type is %q, and only F32, F16, BF16 and F64 can be read", t.storage.dtype.name)
	}
	if len(dst) != t.elements {
		return fmt.Errorf("its shape %v has %d elements, not the %d expected", t.shape, t.elements, len(dst))
	}
	if t.elements == 0 {
		return nil
	}
	if t.storage.verify != nil {
		if err := t.storage.verify(); err != nil {
			return err
		}
	}
	if err := t.copyTo(dst); err != nil {
		return err
	}
	return checkFinite(dst)
}

func (t *tensor) copyTo(dst []float32) error {
	if t.contiguous() {
		return t.storage.read(dst, t.offset)
	}
	spanned := make([]float32, t.span)
	if err := t.storage.read(spanned, t.offset); err != nil {
		return err
	}
	gather(dst, spanned, t.shape, t.strides)
	return nil
}

// gather copies a strided view of src, which has at least one dimension and one element, into dst in row-major order.
func gather(dst, src []float32, shape, strides []int) {
	if len(shape) == 1 {
		for i := range dst {
			dst[i] = src[i*strides[0]]
		}
		return
	}
	rowSize := len(dst) / shape[0]
	for i := range shape[0] {
		gather(dst[i*rowSize:(i+1)*rowSize], src[i*strides[0]:], shape[1:], strides[1:])
	}
}

func checkFinite(values []float32) error {
	const exponentBits = 0xff << 23 // all are set in an infinity and in a NaN
	for i, value := range values {
		if math.Float32bits(value)&exponentBits == exponentBits {
			return fmt.Errorf("element %d is %v; a model with such a weight cannot be used", i, value)
		}
	}
	return nil
}
