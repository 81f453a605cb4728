package weights

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
)

// torchZip is the format that torch.save writes since PyTorch 1.6: a zip, without compression, of one folder.
// In it, data.pkl is the state dict and data/KEY is each storage.
type torchZip struct {
	file    *io.SectionReader
	records map[string]*zip.File // by their names inside the folder
}

// listZip reads a file of torch.save or, if all its records are arrays, an .npz.
func listZip(file *io.SectionReader) (map[string]*tensor, error) {
	directory, err := zip.NewReader(file, file.Size())
	if err != nil {
		return nil, damaged("it is cut short, or its zip directory cannot be read (%v)", err)
	}
	isOther := func(record *zip.File) bool { return !strings.HasSuffix(record.Name, npySuffix) }
	if !slices.ContainsFunc(directory.File, isOther) {
		return listNpz(file, directory.File)
	}
	archive := torchZip{file: file, records: map[string]*zip.File{}}
	for _, record := range directory.File {
		_, name, _ := strings.Cut(record.Name, "/")
		archive.records[name] = record
	}
	if archive.records["data.pkl"] == nil {
		return nil, errors.New("a zip with no data.pkl, so not a file of torch.save; if it holds a model, unpack it")
	}
	pickle, verify, err := archive.open("data.pkl")
	if err := cmp.Or(archive.checkByteOrder(), err); err != nil {
		return nil, err
	}
	if pickle.Size() > maxPickleBytes {
		return nil, fmt.Errorf("its pickle has %d bytes, and the limit is %d", pickle.Size(), maxPickleBytes)
	}
	if err := verify(); err != nil {
		return nil, err
	}
	reader := newUnpickler(pickle)
	tensors, err := reader.tensors()
	if err != nil {
		return nil, err
	}
	for _, key := range slices.Sorted(maps.Keys(reader.storages)) {
		s := reader.storages[key]
		s.data, s.verify, err = archive.open("data/" + key)
		if err != nil {
			return nil, err
		}
		if size := s.length * s.dtype.size; size != s.data.Size() {
			return nil, damaged("storage %q has %d bytes, and its tensors expect %d", key, s.data.Size(), size)
		}
	}
	return tensors, nil
}

// checkByteOrder refuses a file from a big-endian machine. Older files do not say, and are little-endian.
func (z torchZip) checkByteOrder() error {
	if z.records["byteorder"] == nil {
		return nil
	}
	data, _, err := z.open("byteorder")
	if err != nil {
		return err
	}
	order, err := io.ReadAll(io.LimitReader(data, 16))
	if err != nil {
		return err
	}
	if string(order) != "little" {
		return fmt.Errorf("its byte order is %q, and only little-endian is read; %s", order, resave)
	}
	return nil
}

// open is openStored for the record of the given name.
func (z torchZip) open(name string) (data *io.SectionReader, verify func() error, err error) {
	record := z.records[name]
	if record == nil {
		return nil, nil, damaged("it has no record %q", name)
	}
	if record.Method != zip.Store {
		return nil, nil, fmt.Errorf("its record %q is compressed, which torch.save never does; %s", name, resave)
	}
	return openStored(z.file, record)
}

// openStored returns the bytes of an uncompressed record of a zip, and a function that compares them with their
// CRC, reading them on its first call.
func openStored(file *io.SectionReader, record *zip.File) (data *io.SectionReader, verify func() error, err error) {
	name := record.Name
	offset, err := record.DataOffset()
	if err != nil || offset < 0 || offset > file.Size() || record.UncompressedSize64 > uint64(file.Size()-offset) {
		return nil, nil, damaged("its record %q is not where its zip directory says", name)
	}
	data = io.NewSectionReader(file, offset, int64(record.UncompressedSize64))
	verify = sync.OnceValue(func() error {
		if record.CRC32 == 0 { // torch.save can be told to compute none.
			return nil
		}
		sum := crc32.NewIEEE()
		if _, err := io.Copy(sum, io.NewSectionReader(data, 0, data.Size())); err != nil {
			return err
		}
		if sum.Sum32() != record.CRC32 {
			return damaged("its record %q does not match its CRC", name)
		}
		return nil
	})
	return data, verify, nil
}
