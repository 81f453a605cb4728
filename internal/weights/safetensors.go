package weights

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
)

const (
	// lengthSize is the size of the little-endian number that comes before a header or a storage, and gives its length.
	lengthSize = 8
	// maxHeader leaves room for over 100,000 tensors.
	maxHeader = 16 << 20
)

// safetensorsEntry describes one tensor in the header.
type safetensorsEntry struct {
	Dtype   string   `json:"dtype"`
	Shape   []int    `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"` // where its bytes begin and end, counted from the header's end
}

// listSafetensors reads a file that holds a header's length, the header in JSON, and then the tensors with no gaps.
func listSafetensors(file *io.SectionReader) (map[string]*tensor, error) {
	entries, dataStart, err := readSafetensorsHeader(file)
	if err != nil {
		return nil, err
	}
	names := slices.Sorted(maps.Keys(entries))
	slices.SortStableFunc(names, func(a, b string) int {
		first, second := entries[a].Offsets, entries[b].Offsets
		return cmp.Or(cmp.Compare(first[0], second[0]), cmp.Compare(first[1], second[1]))
	})
	tensors := map[string]*tensor{}
	dataSize := file.Size() - dataStart
	covered := int64(0)
	for _, name := range names {
		entry := entries[name]
		begin, end := entry.Offsets[0], entry.Offsets[1]
		if begin != covered || end < begin {
			return nil, damaged("tensor %q does not begin where the one before it ends", name)
		}
		if end > dataSize {
			return nil, damaged("it is cut short, in tensor %q", name)
		}
		tensors[name], err = entry.tensor(io.NewSectionReader(file, dataStart+begin, end-begin))
		if err != nil {
			return nil, fmt.Errorf("tensor %q: %w", name, err)
		}
		covered = end
	}
	if covered != dataSize {
		return nil, damaged("%d bytes follow its last tensor", dataSize-covered)
	}
	return tensors, nil
}

func readSafetensorsHeader(file *io.SectionReader) (entries map[string]safetensorsEntry, dataStart int64, err error) {
	length, err := readLength(file, 0)
	if err != nil {
		return nil, 0, err
	}
	if length > uint64(file.Size()-lengthSize) {
		return nil, 0, damaged("it is cut short, in its header")
	}
	if length > maxHeader {
		return nil, 0, fmt.Errorf("its header claims %d bytes, and the limit is %d", length, maxHeader)
	}
	text := make([]byte, length)
	if err := readAt(file, text, lengthSize); err != nil {
		return nil, 0, err
	}
	var header map[string]json.RawMessage
	if err := json.Unmarshal(text, &header); err != nil {
		return nil, 0, damaged("its header is not JSON (%v)", err)
	}
	delete(header, "__metadata__")
	entries = map[string]safetensorsEntry{}
	for _, name := range slices.Sorted(maps.Keys(header)) {
		var entry safetensorsEntry
		if json.Unmarshal(header[name], &entry) != nil || entry.Dtype == "" || entry.Shape == nil {
			return nil, 0, damaged("the description of tensor %q cannot be read", name)
		}
		entries[name] = entry
	}
	return entries, lengthSize + int64(length), nil
}

func readLength(file io.ReaderAt, offset int64) (uint64, error) {
	var raw [lengthSize]byte
	err := readAt(file, raw[:], offset)
	return binary.LittleEndian.Uint64(raw[:]), err
}

// tensor returns the tensor whose bytes are data. One of an unknown type is listed, and cannot be read.
func (e safetensorsEntry) tensor(data *io.SectionReader) (*tensor, error) {
	elements, err := countElements(e.Shape)
	if err != nil {
		return nil, err
	}
	s := &storage{dtype: &dtype{name: e.Dtype}, length: int64(elements), data: data}
	fits := s.length <= 2*data.Size() // no type of the format takes less than 4 bits
	if i := slices.IndexFunc(dtypes, func(d *dtype) bool { return d.name == e.Dtype }); i >= 0 {
		s.dtype = dtypes[i]
		fits = s.length*s.dtype.size == data.Size()
	}
	if !fits {
		return nil, damaged("%d bytes are not shape %v of type %q", data.Size(), e.Shape, e.Dtype)
	}
	return newTensor(s, 0, e.Shape, nil)
}
