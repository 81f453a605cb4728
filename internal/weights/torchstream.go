package weights

import (
	"fmt"
	"io"
)

const (
	// torchMagic is the little-endian number that the first pickle of the stream format holds.
	torchMagic = "\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19"
	// torchStreamVersion is the only version that the stream format has had.
	torchStreamVersion = 1001
)

// listTorchStream reads the format that torch.save wrote before PyTorch 1.6. It has five pickles: a magic number, a
// version, facts about the machine, the state dict, and the keys of the storages. The storages follow in the order
// of those keys, each after its length in elements, and are little-endian whatever the machine. It has no checksums.
func listTorchStream(file *io.SectionReader) (map[string]*tensor, error) {
	reader := newUnpickler(io.NewSectionReader(file, 0, file.Size()))
	var preamble [3]any
	for i := range preamble {
		value, err := reader.load()
		if err != nil {
			return nil, err
		}
		preamble[i] = value
	}
	magic, _ := preamble[0].(bigInt)
	version, _ := preamble[1].(int64)
	if magic != torchMagic || version != torchStreamVersion {
		return nil, damaged("it does not begin as the files of torch.save do")
	}
	tensors, err := reader.tensors()
	if err != nil {
		return nil, err
	}
	value, err := reader.load()
	if err != nil {
		return nil, err
	}
	keys, ok := value.(*pyList)
	if !ok || len(keys.items) != len(reader.storages) {
		return nil, damaged("its list of storages does not match its tensors")
	}
	return tensors, locateStorages(&fieldReader{file: file, offset: reader.position}, keys.items, reader.storages)
}

// locateStorages gives each storage its data, which r reads in the order of keys.
func locateStorages(r *fieldReader, keys []any, storages map[string]*storage) error {
	for _, item := range keys {
		key, _ := item.(string)
		s := storages[key]
		if s == nil || s.data != nil {
			return damaged("its list of storages does not match its tensors")
		}
		var length uint64
		if r.read(&length); r.err == nil && length != uint64(s.length) {
			return damaged("storage %q has %d elements, and its tensors expect %d", key, length, s.length)
		}
		if s.data = r.section(uint64(s.length * s.dtype.size)); r.err != nil {
			return fmt.Errorf("storage %q: %w", key, r.err)
		}
	}
	if r.offset != r.file.Size() {
		return damaged("%d bytes follow its last storage", r.file.Size()-r.offset)
	}
	return nil
}
