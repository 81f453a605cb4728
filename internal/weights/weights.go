// Package weights reads the weight files of other toolkits as named float32 tensors: safetensors; the state
// dicts that PyTorch's torch.save writes, as a zip (since 1.6) or as a bare stream of pickles (before); and Marian's
// .npz and binary files. Any of them may be gzipped, and is then unpacked into memory.
//
// A file's format is detected from its content, not its name. No code in a pickle is ever run.
// Open reads and checks only the tensors' names, types and shapes; their data stays on disk until Read.
package weights

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
)

// ErrDamaged is wrapped by the errors about a file that is cut short or corrupted.
var ErrDamaged = errors.New("the file is damaged")

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s; download or copy it again", ErrDamaged, fmt.Sprintf(format, args...))
}

// File is the tensors of one file, or of all the shards of a checkpoint. Several goroutines may read it at once.
type File struct {
	tensors map[string]*tensor
	paths   map[string]string // the file that holds each tensor
	files   []*os.File
}

// Open lists the tensors of the files at paths. No two of the files may hold the same name.
func Open(paths ...string) (*File, error) {
	if len(paths) == 0 {
		return nil, errors.New("no weight file was named")
	}
	f := &File{tensors: map[string]*tensor{}, paths: map[string]string{}}
	for _, path := range paths {
		if err := f.add(path); err != nil {
			_ = f.Close()
			return nil, err
		}
	}
	return f, nil
}

func (f *File) add(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return fmt.Errorf("%s: not a regular file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	f.files = append(f.files, file)
	content, err := Gunzip(io.NewSectionReader(file, 0, info.Size()), maxUnpackedBytes)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	tensors, err := list(content)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	for _, name := range slices.Sorted(maps.Keys(tensors)) {
		if other, ok := f.paths[name]; ok {
			return fmt.Errorf("%s: tensor %q is also in %s; these are not shards of one checkpoint", path, name, other)
		}
		f.tensors[name] = tensors[name]
		f.paths[name] = path
	}
	return nil
}

// maxUnpackedBytes bounds the compressed part of a file, once unpacked. Firefox's largest model has 60 MB.
const maxUnpackedBytes = 1 << 30

// Gunzip returns the content of a gzipped file, which may have up to maxBytes, and any other file as it is.
func Gunzip(file *io.SectionReader, maxBytes int64) (*io.SectionReader, error) {
	const gzipMagic = "\x1f\x8b\x08" // with the method, as two bytes could be the start of a length
	head := make([]byte, len(gzipMagic))
	if readAt(file, head, 0) != nil || string(head) != gzipMagic {
		return file, nil
	}
	return unpack(func() (io.ReadCloser, error) { return gzip.NewReader(file) }, maxBytes)
}

// unpack reads a compressed stream into memory.
func unpack(open func() (io.ReadCloser, error), maxBytes int64) (*io.SectionReader, error) {
	var content []byte
	stream, err := open()
	if err == nil {
		content, err = io.ReadAll(io.LimitReader(stream, maxBytes+1))
		_ = stream.Close()
	}
	if err != nil {
		return nil, damaged("it cannot be unpacked (%v)", err)
	}
	if int64(len(content)) > maxBytes {
		return nil, fmt.Errorf("it unpacks to more than the limit of %d MiB", maxBytes>>20)
	}
	return io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content))), nil
}

// list detects a file's format from its first bytes, and returns its tensors.
func list(file *io.SectionReader) (map[string]*tensor, error) {
	const headSize = 32 // enough for every magic number below, and less than any file with a tensor
	if file.Size() < headSize {
		return nil, damaged("it has only %d bytes", file.Size())
	}
	head := make([]byte, headSize)
	if err := readAt(file, head, 0); err != nil {
		return nil, err
	}
	switch {
	case bytes.HasPrefix(head, []byte(marianVersion)):
		return listMarian(file)
	case head[8] == '{': // JSON follows the header's length
		return listSafetensors(file)
	case bytes.HasPrefix(head, []byte("PK\x03\x04")):
		return listZip(file)
	case head[0] == opProto && bytes.Contains(head, []byte(torchMagic)):
		return listTorchStream(file)
	case bytes.HasPrefix(head, []byte("version https://git-lfs")):
		return nil, errors.New(`a Git LFS pointer stands in place of the weights; run "git lfs pull" in its folder`)
	}
	return nil, fmt.Errorf("not a weight file of safetensors, torch.save or Marian: it begins with %q", head[:16])
}

// readAt fills dst from the given offset.
func readAt(r io.ReaderAt, dst []byte, offset int64) error {
	n, err := r.ReadAt(dst, offset)
	if n == len(dst) {
		return nil
	}
	if errors.Is(err, io.EOF) {
		return damaged("it is cut short")
	}
	return err
}

// Names returns the names of all the tensors, sorted. They include tensors of integers, which Read refuses.
func (f *File) Names() []string {
	return slices.Sorted(maps.Keys(f.tensors))
}

// Shape returns the size of each of a tensor's dimensions, and whether there is such a tensor.
func (f *File) Shape(name string) ([]int, bool) {
	t, ok := f.tensors[name]
	if !ok {
		return nil, false
	}
	return slices.Clone(t.shape), true
}

// Read fills dst with a tensor, in row-major order. dst must have exactly as many elements as the tensor.
// A NaN or an infinity is an error, as is a float64 that is too large for a float32.
func (f *File) Read(name string, dst []float32) error {
	t, ok := f.tensors[name]
	if !ok {
		return fmt.Errorf("the weights have no tensor %q", name)
	}
	if err := t.read(dst); err != nil {
		return fmt.Errorf("%s: tensor %q: %w", f.paths[name], name, err)
	}
	return nil
}

// Transpose makes Shape and Read see a matrix transposed from now on. It leaves any other tensor as it is.
func (f *File) Transpose(name string) {
	if t := f.tensors[name]; t != nil && len(t.shape) == 2 && t.elements > 0 {
		transposed := *t
		transposed.shape = []int{t.shape[1], t.shape[0]}
		transposed.strides = []int{t.strides[1], t.strides[0]}
		f.tensors[name] = &transposed
	}
}

// Text returns a tensor of bytes, of up to 1 MiB, without the zeros at its end. Marian stores its settings so.
func (f *File) Text(name string) ([]byte, error) {
	t, ok := f.tensors[name]
	if !ok || t.storage.dtype.size != 1 || t.elements > 1<<20 {
		return nil, fmt.Errorf("the weights have no text %q", name)
	}
	text := make([]byte, t.elements)
	err := readAt(t.storage.data, text, t.offset)
	if err == nil && t.storage.verify != nil {
		err = t.storage.verify()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: tensor %q: %w", f.paths[name], name, err)
	}
	return bytes.TrimRight(text, "\x00"), nil
}

// Close closes the files.
func (f *File) Close() error {
	var errs []error
	for _, file := range f.files {
		errs = append(errs, file.Close())
	}
	f.files = nil
	return errors.Join(errs...)
}
