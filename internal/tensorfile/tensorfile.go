// Package tensorfile writes and reads safetensors files without copying the tensors, which may
// be most of a process's memory. It adds a checksum of each tensor and of the metadata.
//
// The rest of the header lists the tensors, and has no checksum of its own. Instead it must agree with what has
// one: the names are those of the checksums, and the tensors fill the file, each with the size of its shape.
//
// Numbers are stored as they lie in memory, so the machine must be little-endian.
package tensorfile

import (
	"cmp"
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

const (
	// maxHeader is the limit that the safetensors format sets.
	maxHeader   = 100_000_000
	metadataKey = "__metadata__"
	// In the metadata, this key holds the checksum of all other entries, and the key followed by
	// a dot and a name holds that of a tensor.
	checksumKey = "crc32"
)

// The types of number, as safetensors names them.
const (
	floatKind = "F32"
	intKind   = "I32"
)

// Tensor is a named array of 4-byte numbers. It shares the memory that it was made from.
type Tensor struct {
	name, kind string
	shape      []int
	bytes      []byte
}

// Floats describes a matrix of float32.
func Floats(name string, rows, cols int, data []float32) Tensor {
	return Tensor{name, floatKind, []int{rows, cols}, bytesOf(data[:rows*cols])}
}

// Ints describes a vector of int32.
func Ints(name string, data []int32) Tensor {
	return Tensor{name, intKind, []int{len(data)}, bytesOf(data)}
}

func bytesOf[T float32 | int32](data []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(data))), 4*len(data))
}

type entry struct {
	Kind    string   `json:"dtype"`
	Shape   []int    `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`
}

func (e entry) hasSizeOfShape() bool {
	if e.Kind != floatKind && e.Kind != intKind {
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
		header[t.name] = entry{t.kind, t.shape, [2]int64{offset, offset + int64(len(t.bytes))}}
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

// File is a file whose header has been read and checked.
type File struct {
	Metadata map[string]string
	entries  map[string]entry
	data     *io.SectionReader
}

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrDamaged, fmt.Sprintf(format, args...))
}

// Open reads the header of a file of the given size.
func Open(r io.ReaderAt, size int64) (*File, error) {
	var prefix [8]byte
	if size < int64(len(prefix)) {
		return nil, damaged("it has only %d bytes", size)
	}
	if _, err := r.ReadAt(prefix[:], 0); err != nil {
		return nil, err
	}
	length := binary.LittleEndian.Uint64(prefix[:])
	if length > uint64(min(maxHeader, size-8)) {
		return nil, damaged("it has no whole safetensors header")
	}
	text := make([]byte, length)
	if _, err := io.ReadFull(io.NewSectionReader(r, 8, size), text); err != nil {
		return nil, err
	}
	var header map[string]json.RawMessage
	f := &File{entries: map[string]entry{}, data: io.NewSectionReader(r, 8+int64(length), size-8-int64(length))}
	if json.Unmarshal(text, &header) != nil || json.Unmarshal(header[metadataKey], &f.Metadata) != nil {
		return nil, damaged("its header cannot be read")
	}
	if f.Metadata[checksumKey] != metadataChecksum(f.Metadata) {
		return nil, damaged("its header does not match its checksum")
	}
	delete(header, metadataKey)
	for _, name := range slices.Sorted(maps.Keys(header)) {
		var e entry
		if json.Unmarshal(header[name], &e) != nil || e.Offsets[0] < 0 || e.Offsets[1] < e.Offsets[0] {
			return nil, damaged("the entry of tensor %q cannot be read", name)
		}
		if e.Offsets[1] > f.data.Size() {
			return nil, damaged("it ends before tensor %q does", name)
		}
		f.entries[name] = e
	}
	if err := f.checkNames(); err != nil {
		return nil, err
	}
	if err := f.checkLayout(); err != nil {
		return nil, err
	}
	return f, nil
}

// checkNames refuses a file in which a tensor has lost its name, lest a reader take it for one that was left out.
func (f *File) checkNames() error {
	checksums := 0
	for _, key := range slices.Sorted(maps.Keys(f.Metadata)) {
		name, isChecksum := strings.CutPrefix(key, checksumKey+".")
		if !isChecksum {
			continue
		}
		checksums++
		if _, listed := f.entries[name]; !listed {
			return damaged("it has lost tensor %q", name)
		}
	}
	if checksums != len(f.entries) {
		return damaged("it has a tensor without a checksum")
	}
	return nil
}

// checkLayout refuses a file unless its tensors follow each other to its end, each with the size of its shape.
func (f *File) checkLayout() error {
	inFileOrder := slices.SortedFunc(maps.Keys(f.entries), func(a, b string) int {
		first, second := f.entries[a].Offsets, f.entries[b].Offsets
		return cmp.Or(slices.Compare(first[:], second[:]), strings.Compare(a, b))
	})
	end := int64(0)
	for _, name := range inFileOrder {
		e := f.entries[name]
		if e.Offsets[0] != end || !e.hasSizeOfShape() {
			return damaged("the place of tensor %q does not fit its type, its shape or its neighbours", name)
		}
		end = e.Offsets[1]
	}
	if end != f.data.Size() {
		return damaged("it goes on after its last tensor")
	}
	return nil
}

// TensorsChecksum stands for the content of all the tensors.
func (f *File) TensorsChecksum() string {
	sums := maps.Clone(f.Metadata)
	maps.DeleteFunc(sums, func(key, _ string) bool { return !strings.HasPrefix(key, checksumKey+".") })
	return metadataChecksum(sums)
}

// Numbers returns how many numbers the file holds in all.
func (f *File) Numbers() int64 { return f.data.Size() / 4 }

// Len returns how many numbers a tensor holds, and 0 if there is no such tensor.
func (f *File) Len(name string) int {
	offsets := f.entries[name].Offsets
	return int((offsets[1] - offsets[0]) / 4)
}

// Read fills each tensor from the one of its name, which must have its type and shape.
func (f *File) Read(tensors ...Tensor) error {
	for _, t := range tensors {
		e := f.entries[t.name]
		if e.Kind != t.kind || !slices.Equal(e.Shape, t.shape) || e.Offsets[1]-e.Offsets[0] != int64(len(t.bytes)) {
			return damaged("it has no tensor %q of type %s and shape %v", t.name, t.kind, t.shape)
		}
		if _, err := io.ReadFull(io.NewSectionReader(f.data, e.Offsets[0], int64(len(t.bytes))), t.bytes); err != nil {
			return err
		}
		if f.Metadata[checksumKey+"."+t.name] != checksum(t.bytes) {
			return damaged("tensor %q does not match its checksum", t.name)
		}
	}
	return nil
}
