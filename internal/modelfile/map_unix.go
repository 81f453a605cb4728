//go:build unix

package modelfile

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// mapFile maps a file for reading. The mapping has a descriptor of its own.
func mapFile(file *os.File, size int) (*mapping, []byte, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, nil, err
	}
	descriptor, err := unix.FcntlInt(file.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, nil, err
	}
	m := &mapping{os.NewFile(uintptr(descriptor), file.Name()), info}
	data, err := unix.Mmap(descriptor, 0, size, unix.PROT_READ, unix.MAP_PRIVATE)
	if err != nil {
		return nil, nil, errors.Join(err, m.file.Close())
	}
	return m, data, nil
}

func unmap(data []byte) error { return unix.Munmap(data) }
