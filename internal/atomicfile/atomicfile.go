// Package atomicfile writes files that a reader sees either whole or not at all.
package atomicfile

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

const bufferSize = 256 << 10

// Write replaces the file at path with what fill writes to w, which is buffered.
// The data goes to a temporary file in the same folder, which is synced and then renamed,
// so the old file survives any failure. An error of fill's own is returned as it is;
// every other error, including those of w, is an *fs.PathError that names path.
//
// A new file gets mode 0666 less the umask, and an existing one keeps its mode.
// A symbolic link is followed. A device, a pipe or an open descriptor such as /dev/stdout
// cannot be replaced, and is written directly.
// The temporary files that killed writers of path left behind are removed first.
func Write(path string, fill func(w io.Writer) error) error {
	return new(Batch).Write(path, 0o666, fill)
}

// Write is the function Write for one of many files. A new file gets the given mode less the umask.
func (b *Batch) Write(path string, mode fs.FileMode, fill func(w io.Writer) error) error {
	target, replaceable, err := resolve(path)
	if err != nil {
		return errorOf(path, err)
	}
	if !replaceable {
		return writeDirectly(path, fill)
	}
	b.sweep(target)
	file, err := newPending(target, mode)
	if err != nil {
		return errorOf(path, err)
	}
	defer func() { _ = file.Cleanup() }()
	if err := fillBuffered(file, path, fill); err != nil {
		return err
	}
	if err := file.CloseAtomicallyReplace(); err != nil {
		return errorOf(path, err)
	}
	syncFolder(filepath.Dir(target))
	return nil
}

// From returns a fill for Write that copies the file at path.
func From(path string) func(io.Writer) error {
	return func(w io.Writer) error {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }()
		_, err = io.Copy(w, file)
		return err
	}
}

// writeDirectly appends, so that /dev/stdout redirected to a file keeps what it already holds.
func writeDirectly(path string, fill func(w io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return errorOf(path, err)
	}
	if err := fillBuffered(file, path, fill); err != nil {
		_ = file.Close()
		return err
	}
	return errorOf(path, file.Close())
}

// fillBuffered lets fill write to file through a buffer, and flushes that.
func fillBuffered(file io.Writer, path string, fill func(w io.Writer) error) error {
	w := bufio.NewWriterSize(namedWriter{file, path}, bufferSize)
	if err := fill(w); err != nil {
		return err
	}
	return w.Flush()
}

// syncFolder makes a rename survive a power cut, on the systems that can sync a folder.
func syncFolder(dir string) {
	if folder, err := os.Open(dir); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
}

// namedWriter reports the errors of file as errors of path.
type namedWriter struct {
	file io.Writer
	path string
}

func (w namedWriter) Write(p []byte) (int, error) {
	n, err := w.file.Write(p)
	return n, errorOf(w.path, err)
}

// errorOf makes err an error of path, in place of the names that it carries, such as that of the temporary file.
// It returns nil for nil.
func errorOf(path string, err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	} else if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkErr.Err
	}
	return &fs.PathError{Op: "write", Path: path, Err: err}
}
