package modelfile

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"runtime/debug"

	"nmtx/internal/panics"
)

// mapping is an open file whose bytes are mapped into memory.
type mapping struct {
	file *os.File
	info fs.FileInfo // from before the bytes were checked
}

// Map is Read, but maps the file into memory where the system can. That saves copying it, and lets processes share
// it. The result must be closed, and its Bytes and its Graph's tensors must not be used afterwards.
//
// Replacing the file by a rename, as Write does, leaves the mapping as it was. Writing into the file does not:
// whoever reads the bytes later must ask Changed, and be ready for a fault with debug.SetPanicOnFault.
func Map(path string) (*File, error) {
	return withFile(path, func(content *io.SectionReader) (*File, error) {
		opened, _, size := content.Outer()
		m, data, err := mapFile(opened.(*os.File), int(size))
		if err != nil {
			return readAll(content)
		}
		f := &File{Bytes: data}
		err = panics.Catch(func() error {
			defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
			decoded, err := decode(data)
			if err == nil {
				f = decoded
			}
			return err
		})
		f.mapping = m
		if changed := f.Changed(); changed != nil || err != nil {
			return nil, errors.Join(cmp.Or(changed, err), f.Close())
		}
		return f, nil
	})
}

// Changed returns an error if the file is mapped, and has been written to since.
func (f *File) Changed() error {
	if f.mapping == nil {
		return nil
	}
	now, err := f.mapping.file.Stat()
	if err == nil && (now.Size() != int64(len(f.Bytes)) || !now.ModTime().Equal(f.mapping.info.ModTime())) {
		return errors.New("the file was overwritten while in use; start again, and replace a model in use by renaming")
	}
	return err
}

// Close frees the memory of a file that is mapped, and does nothing otherwise or a second time.
func (f *File) Close() error {
	m := f.mapping
	if m == nil {
		return nil
	}
	f.mapping = nil
	return errors.Join(unmap(f.Bytes), m.file.Close())
}
