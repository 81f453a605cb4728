package weights

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"strings"
)

const (
	// marianVersion starts a file in Marian's binary format.
	marianVersion = "\x01\x00\x00\x00\x00\x00\x00\x00"
	// These bound the lists at the start of such a file. A model has some hundreds of tensors.
	maxMarianTensors = 1 << 14
	maxMarianName    = 1024
)

// marianDtypes maps Marian's plain element types to their names in safetensors.
var marianDtypes = map[uint64]string{0x0101: "I8", 0x0402: "F16", 0x0404: "F32"}

// marianIntgemm8 is int8, followed by one float32 to divide by. Marian's other types are packed for one kind of CPU.
const marianIntgemm8 = 0x4101

// marianEntry is the fixed part of a tensor's description.
type marianEntry struct {
	NameBytes, Type, Dimensions, DataBytes uint64
}

// listMarian reads the binary format of the Marian toolkit, in which Firefox's models come. It is little-endian:
// the version and the number of tensors as uint64; a marianEntry for each; their names, each ending in a zero byte;
// their shapes as int32; a uint64 and that many bytes of padding; and each tensor's data, which may be padded too.
// It has no checksums.
func listMarian(file *io.SectionReader) (map[string]*tensor, error) {
	r := &fieldReader{file: file, offset: int64(len(marianVersion))}
	var count, padding uint64
	r.read(&count)
	if count > maxMarianTensors {
		return nil, damaged("it claims %d tensors, and the limit is %d", count, maxMarianTensors)
	}
	entries := make([]marianEntry, count)
	r.read(entries)
	names, shapes := make([]string, count), make([][]int, count)
	for i, entry := range entries {
		if entry.NameBytes > maxMarianName || entry.Dimensions > maxDimensions {
			return nil, damaged("the description of tensor %d cannot be read", i)
		}
		name := make([]byte, entry.NameBytes)
		r.read(name)
		names[i] = string(bytes.TrimSuffix(name, []byte{0}))
	}
	for i, entry := range entries {
		shape := make([]int32, entry.Dimensions)
		r.read(shape)
		for _, size := range shape {
			shapes[i] = append(shapes[i], int(size))
		}
	}
	r.read(&padding)
	r.section(padding)

	tensors := map[string]*tensor{}
	for i, name := range names {
		data := r.section(entries[i].DataBytes)
		if r.err != nil {
			break
		}
		if tensors[name] != nil {
			return nil, damaged("it has two tensors named %.100q", name)
		}
		t, err := marianTensor(name, entries[i].Type, shapes[i], data)
		if err != nil {
			return nil, fmt.Errorf("tensor %.100q: %w", name, err)
		}
		tensors[name] = t
	}
	if r.err == nil && r.offset != file.Size() {
		return nil, damaged("%d bytes follow its last tensor", file.Size()-r.offset)
	}
	return tensors, r.err
}

func marianTensor(name string, marianType uint64, shape []int, data *io.SectionReader) (*tensor, error) {
	elements, err := countElements(shape)
	if err != nil {
		return nil, err
	}
	s := &storage{dtype: findDtype(marianDtypes[marianType]), length: int64(elements), data: data}
	var strides []int
	if marianType == marianIntgemm8 {
		var divisor float32
		scale := fieldReader{file: data, offset: s.length}
		if scale.read(&divisor); scale.err != nil {
			return nil, scale.err
		}
		s.dtype = quantizedDtype(divisor)
		// All matrices but the embeddings are stored transposed, though their shapes do not say so.
		if len(shape) == 2 && !strings.Contains(name, "Wemb") {
			strides = []int{1, shape[0]}
		}
	} else if s.dtype == nil {
		return nil, fmt.Errorf("its type %#x is not implemented; import the model that it was packed from", marianType)
	}
	if s.length*s.dtype.size > data.Size() {
		return nil, damaged("%d bytes cannot hold shape %v", data.Size(), shape)
	}
	return newTensor(s, 0, shape, strides)
}

func quantizedDtype(divisor float32) *dtype {
	return &dtype{name: "intgemm8", size: 1, decode: func(dst []float32, src []byte) {
		for i := range dst {
			dst[i] = float32(int8(src[i])) / divisor
		}
	}}
}

// fieldReader reads little-endian fields one after the other. After its first error it reads nothing more.
type fieldReader struct {
	file   *io.SectionReader
	offset int64
	err    error
}

// section returns the next size bytes without reading them.
func (r *fieldReader) section(size uint64) *io.SectionReader {
	if r.err == nil && (r.offset > r.file.Size() || size > uint64(r.file.Size()-r.offset)) {
		r.err = damaged("it is cut short")
	}
	if r.err != nil {
		return nil
	}
	r.offset += int64(size)
	return io.NewSectionReader(r.file, r.offset-int64(size), int64(size))
}

// read fills dst, which is as for binary.Read.
func (r *fieldReader) read(dst any) {
	if data := r.section(uint64(binary.Size(dst))); data != nil {
		r.err = binary.Read(data, binary.LittleEndian, dst)
	}
}
