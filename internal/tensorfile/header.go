package tensorfile

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"io"
	"maps"
	"slices"
)

const (
	// lengthSize is the size of the little-endian number at the start of a file, which gives the header's length.
	lengthSize = 8
	// maxHeader is the limit that the safetensors format sets.
	maxHeader   = 100_000_000
	metadataKey = "__metadata__"
)

// Header describes any safetensors file, whoever wrote it.
type Header struct {
	// Metadata is nil if the file has none, or if it is not a map of strings.
	Metadata map[string]string
	Entries  map[string]Entry
	data     *io.SectionReader // all that follows the header
}

// Entry describes one tensor.
type Entry struct {
	Dtype   string   `json:"dtype"`
	Shape   []int    `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"` // where its bytes begin and end, counted from the header's end
}

// Data returns the bytes of a tensor. They are empty if there is no such tensor.
func (h *Header) Data(name string) *io.SectionReader {
	offsets := h.Entries[name].Offsets
	return io.NewSectionReader(h.data, offsets[0], offsets[1]-offsets[0])
}

// ReadHeader reads a file's header, and checks that the tensors fill the rest of the file without gaps or overlaps.
// It leaves their types and shapes to the caller. damaged makes the errors about the file's content.
func ReadHeader(file *io.SectionReader, damaged func(format string, args ...any) error) (*Header, error) {
	if file.Size() < lengthSize {
		return nil, damaged("it has only %d bytes", file.Size())
	}
	var length uint64
	if err := binary.Read(io.NewSectionReader(file, 0, lengthSize), binary.LittleEndian, &length); err != nil {
		return nil, err
	}
	if length > uint64(min(maxHeader, file.Size()-lengthSize)) {
		return nil, damaged("it has no whole safetensors header")
	}
	text := make([]byte, length)
	if _, err := io.ReadFull(io.NewSectionReader(file, lengthSize, int64(length)), text); err != nil {
		return nil, err
	}
	var fields map[string]json.RawMessage
	if json.Unmarshal(text, &fields) != nil {
		return nil, damaged("its header cannot be read")
	}
	dataStart := lengthSize + int64(length)
	h := &Header{Entries: map[string]Entry{}, data: io.NewSectionReader(file, dataStart, file.Size()-dataStart)}
	if json.Unmarshal(fields[metadataKey], &h.Metadata) != nil {
		h.Metadata = nil
	}
	delete(fields, metadataKey)
	names := slices.Sorted(maps.Keys(fields))
	for _, name := range names {
		var entry Entry
		if json.Unmarshal(fields[name], &entry) != nil || entry.Dtype == "" || entry.Shape == nil {
			return nil, damaged("the entry of tensor %q cannot be read", name)
		}
		h.Entries[name] = entry
	}

	slices.SortStableFunc(names, func(a, b string) int {
		first, second := h.Entries[a].Offsets, h.Entries[b].Offsets
		return cmp.Or(cmp.Compare(first[0], second[0]), cmp.Compare(first[1], second[1]))
	})
	covered := int64(0)
	for _, name := range names {
		begin, end := h.Entries[name].Offsets[0], h.Entries[name].Offsets[1]
		if begin != covered || end < begin {
			return nil, damaged("tensor %q does not begin where the one before it ends", name)
		}
		if end > h.data.Size() {
			return nil, damaged("it ends before tensor %q does", name)
		}
		covered = end
	}
	if covered != h.data.Size() {
		return nil, damaged("%d bytes follow its last tensor", h.data.Size()-covered)
	}
	return h, nil
}
