package weights

import (
	"fmt"
	"io"
	"maps"
	"slices"

	"nmtx/internal/tensorfile"
)

// listSafetensors lists the tensors of a safetensors file. One of an unknown type is listed, and cannot be read.
func listSafetensors(file *io.SectionReader) (map[string]*tensor, error) {
	header, err := tensorfile.ReadHeader(file, damaged)
	if err != nil {
		return nil, err
	}
	tensors := map[string]*tensor{}
	for _, name := range slices.Sorted(maps.Keys(header.Entries)) {
		entry := header.Entries[name]
		tensors[name], err = denseTensor(entry.Dtype, entry.Shape, header.Data(name))
		if err != nil {
			return nil, fmt.Errorf("tensor %q: %w", name, err)
		}
	}
	return tensors, nil
}

// denseTensor returns the row-major tensor whose bytes are data. dtypeName is the type's name in safetensors.
func denseTensor(dtypeName string, shape []int, data *io.SectionReader) (*tensor, error) {
	elements, err := countElements(shape)
	if err != nil {
		return nil, err
	}
	s := &storage{dtype: &dtype{name: dtypeName}, length: int64(elements), data: data}
	fits := s.length <= 2*data.Size() // no type of the format takes less than 4 bits
	if known := findDtype(dtypeName); known != nil {
		s.dtype = known
		fits = s.length*s.dtype.size == data.Size()
	}
	if !fits {
		return nil, damaged("%d bytes are not shape %v of type %q", data.Size(), shape, dtypeName)
	}
	return newTensor(s, 0, shape, nil)
}
