package weights

import (
	"archive/zip"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
)

const (
	npySuffix = ".npy"
	npyMagic  = "\x93NUMPY"
	// maxNpyHeader is the limit that NumPy itself sets by default.
	maxNpyHeader = 10_000
)

// npyDtypes maps NumPy's little-endian types to their names in safetensors.
var npyDtypes = map[string]string{"f4": "F32", "f2": "F16", "f8": "F64", "i1": "I8", "u1": "U8"}

// npyHeader matches the Python dictionary that describes an array. Every writer sorts its keys.
var npyHeader = regexp.MustCompile(
	`^\{'descr': *'([^']*)', *'fortran_order': *(True|False), *'shape': *\(([0-9, ]*)\)`)

// listNpz reads NumPy's .npz, in which Marian saves a model in training: a zip with an array in each NAME.npy.
func listNpz(file *io.SectionReader, records []*zip.File) (map[string]*tensor, error) {
	tensors := map[string]*tensor{}
	budget := int64(maxUnpackedBytes)
	for _, record := range records {
		var (
			data   *io.SectionReader
			verify func() error
			err    error
		)
		if record.Method == zip.Store {
			data, verify, err = openStored(file, record)
		} else if data, err = unpack(record.Open, budget); err == nil {
			budget -= data.Size()
		}
		name := strings.TrimSuffix(record.Name, npySuffix)
		if err == nil {
			tensors[name], err = npyTensor(data)
		}
		if err != nil {
			return nil, fmt.Errorf("tensor %.100q: %w", name, err)
		}
		tensors[name].storage.verify = verify
	}
	return tensors, nil
}

// npyTensor reads one array: a magic number, a version, the header's length, the header, and the elements.
func npyTensor(file *io.SectionReader) (*tensor, error) {
	r := fieldReader{file: file}
	var start struct {
		Magic        [len(npyMagic)]byte
		Major, Minor uint8
		Length       uint16
	}
	var lengthHigh uint16 // from version 2 on, the length has 32 bits
	r.read(&start)
	if start.Major > 1 {
		r.read(&lengthHigh)
	}
	header := make([]byte, min(start.Length, maxNpyHeader))
	r.read(header)
	if r.err != nil {
		return nil, r.err
	}
	match := npyHeader.FindStringSubmatch(string(header))
	if string(start.Magic[:]) != npyMagic || lengthHigh != 0 || start.Length > maxNpyHeader || match == nil {
		return nil, damaged("it has no header of a NumPy array")
	}
	dtypeName, known := npyDtypes[strings.TrimLeft(match[1], "<|")]
	if !known {
		return nil, fmt.Errorf("its type %.40q is not implemented", match[1])
	}
	var shape []int
	for field := range strings.FieldsSeq(strings.ReplaceAll(match[3], ",", " ")) {
		size, err := strconv.Atoi(field)
		if err != nil {
			return nil, damaged("its shape cannot be read")
		}
		shape = append(shape, size)
	}
	t, err := denseTensor(dtypeName, shape, r.section(uint64(file.Size()-r.offset)))
	if columnMajor := match[2] == "True"; err == nil && columnMajor {
		stride := 1
		for i := range t.strides {
			t.strides[i], stride = stride, stride*shape[i]
		}
	}
	return t, err
}
