// Package weights reads the weight files of other toolkits as named float32 tensors: safetensors, and the state
// dicts that PyTorch's torch.save writes, as a zip (since 1.6) or as a bare stream of pickles (before).
//
// A file's format is detected from its content, not its name. No code in a pickle is ever run.
// Open reads and checks only the tensors' names, types and shapes; their data stays on disk until Read.
package weights

import (
	"bytes"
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
	tensors, err := list(io.NewSectionReader(file, 0, info.Size()))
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
	case head[8] == '{': // JSON follows the header's length
		return listSafetensors(file)
	case bytes.HasPrefix(head, []byte("PK\x03\x04")):
		return listTorchZip(file)
	case head[0] == opProto && bytes.Contains(head, []byte(torchMagic)):
		return listTorchStream(file)
	case bytes.HasPrefix(head, []byte("version https://git-lfs")):
		return nil, errors.New(`a Git LFS pointer stands in place of the weights; run "git lfs pull" in its folder`)
	}
	return nil, fmt.Errorf("neither safetensors nor a file of torch.save: it begins with %q", head[:16])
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

// Close closes the files.
func (f *File) Close() error {
	var errs []error
	for _, file := range f.files {
		errs = append(errs, file.Close())
	}
	f.files = nil
	return errors.Join(errs...)
}
