// Package tensorfile writes and reads safetensors files without copying the tensors, which may
// be most of a process's memory. It adds a checksum of each tensor and of the metadata.
//
// The checksums are CRC-32s in the metadata. The header's list of tensors has none, and is checked by consistency:
// its names must be those of the checksums, and the tensors must fill the file, each with the size of its shape.
//
// Numbers are stored as they lie in memory, so the machine must be little-endian.
package tensorfile

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"slices"
	"strings"
	"unsafe"
)

// ErrDamaged is wrapped by every error about a file's content.
var ErrDamaged = errors.New("damaged, or not written by nmtx")

// In the metadata, checksumKey holds the checksum of all other entries, and checksumKey.NAME that of a tensor.
const checksumKey = "crc32"

// The element types, as safetensors names them.
const (
	floatType = "F32"
	intType   = "I32"
)

// Tensor is a named array of 4-byte numbers. It shares the memory that it was made from.
type Tensor struct {
	name, dtype string
	shape       []int
	bytes       []byte
}

// Floats describes a matrix of float32.
func Floats(name string, rows, cols int, data []float32) Tensor {
	return Tensor{name, floatType, []int{rows, cols}, bytesOf(data[:rows*cols])}
}

// Ints describes a vector of int32.
func Ints(name string, data []int32) Tensor {
	return Tensor{name, intType, []int{len(data)}, bytesOf(data)}
}

func bytesOf[T float32 | int32](data []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(data))), 4*len(data))
}

func (e Entry) hasSizeOfShape() bool {
	if e.Dtype != floatType && e.Dtype != intType {
		return false
	}
	size := 4.0 // a float, so that no shape can overflow it
	for _, length := range e.Shape {
		size *= float64(length)
	}
	return size == float64(e.Offsets[1]-e.Offsets[0])
}

func checksum(data []byte) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE(data)) }

func metadataChecksum(metadata map[string]string) string {
	var all []byte
	for _, key := range slices.Sorted(maps.Keys(metadata)) {
		if key != checksumKey {
			all = fmt.Appendf(all, "%s\x00%s\x00", key, metadata[key])
		}
	}
	return checksum(all)
}

// Write writes a whole file.
func Write(w io.Writer, metadata map[string]string, tensors []Tensor) error {
	metadata = maps.Clone(metadata)
	header, offset := map[string]any{metadataKey: metadata}, int64(0)
	for _, t := range tensors {
		header[t.name] = Entry{t.dtype, t.shape, [2]int64{offset, offset + int64(len(t.bytes))}}
		metadata[checksumKey+"."+t.name] = checksum(t.bytes)
		offset += int64(len(t.bytes))
	}
	metadata[checksumKey] = metadataChecksum(metadata)
	text, err := json.Marshal(header)
	if err != nil {
		return err
	}
	if len(text) > maxHeader {
		return fmt.Errorf("the header takes %d bytes, and safetensors allows %d", len(text), maxHeader)
	}
	text = append(text, strings.Repeat(" ", -len(text)&7)...)
	if _, err := w.Write(append(binary.LittleEndian.AppendUint64(nil, uint64(len(text))), text...)); err != nil {
		return err
	}
	for _, t := range tensors {
		if _, err := w.Write(t.bytes); err != nil {
			return err
		}
	}
	return nil
}

// File is a file of Write's whose header has been read and checked.
type File struct{ *Header }

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrDamaged, fmt.Sprintf(format, args...))
}

// Open reads the header of a file of the given size.
func Open(r io.ReaderAt, size int64) (*File, error) {
	header, err := ReadHeader(io.NewSectionReader(r, 0, size), damaged)
	if err != nil {
		return nil, err
	}
	if header.Metadata[checksumKey] != metadataChecksum(header.Metadata) {
		return nil, damaged("its header does not match its checksum")
	}
	// A tensor whose name is damaged must not pass for an optional one that was left out.
	checksums := 0
	for _, key := range slices.Sorted(maps.Keys(header.Metadata)) {
		name, isChecksum := strings.CutPrefix(key, checksumKey+".")
		if !isChecksum {
			continue
		}
		checksums++
		entry, listed := header.Entries[name]
		if !listed {
			return nil, damaged("it has lost tensor %q", name)
		}
		if !entry.hasSizeOfShape() {
			return nil, damaged("the size of tensor %q does not fit its type and shape", name)
		}
	}
	if checksums != len(header.Entries) {
		return nil, damaged("it has a tensor without a checksum")
	}
	return &File{header}, nil
}

// TensorsChecksum returns one checksum for the content of all the tensors.
func (f *File) TensorsChecksum() string {
	sums := maps.Clone(f.Metadata)
	maps.DeleteFunc(sums, func(key, _ string) bool { return !strings.HasPrefix(key, checksumKey+".") })
	return metadataChecksum(sums)
}

// Numbers returns how many numbers the file holds in all.
func (f *File) Numbers() int64 { return f.data.Size() / 4 }

// Len returns how many numbers a tensor holds, and 0 if there is no such tensor.
func (f *File) Len(name string) int { return int(f.Data(name).Size() / 4) }

// Read fills each tensor from the one of its name, which must have its type and shape.
func (f *File) Read(tensors ...Tensor) error {
	for _, t := range tensors {
		if e := f.Entries[t.name]; e.Dtype != t.dtype || !slices.Equal(e.Shape, t.shape) {
			return damaged("it has no tensor %q of type %s and shape %v", t.name, t.dtype, t.shape)
		}
		if _, err := io.ReadFull(f.Data(t.name), t.bytes); err != nil {
			return err
		}
		if f.Metadata[checksumKey+"."+t.name] != checksum(t.bytes) {
			return damaged("tensor %q does not match its checksum", t.name)
		}
	}
	return nil
}
