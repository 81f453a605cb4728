package runfolder

import (
	"fmt"
	"io"
	"maps"
	"os"
	"strconv"

	"nmtx/internal/atomicfile"
	"nmtx/internal/tensorfile"
)

// format is the kind and the version that a safetensors file of the folder states in its metadata.
// A file is written with the version given, and read if its own is no higher.
type format struct {
	name    string
	version int
}

func (f format) write(path string, metadata map[string]string, tensors ...tensorfile.Tensor) error {
	all := map[string]string{"format": f.name, "version": strconv.Itoa(f.version)}
	maps.Copy(all, metadata)
	return atomicfile.Write(path, func(w io.Writer) error { return tensorfile.Write(w, all, tensors) })
}

// read opens a file, checks its format, and hands it to use. Every error names the path.
func (f format) read(path string, use func(*tensorfile.File) error) error {
	opened, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = opened.Close() }()
	info, err := opened.Stat()
	if err != nil {
		return err
	}
	file, err := tensorfile.Open(opened, info.Size())
	if err == nil {
		err = f.check(file.Metadata)
	}
	if err == nil {
		err = use(file)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func (f format) check(metadata map[string]string) error {
	version, err := strconv.Atoi(metadata["version"])
	if err != nil || metadata["format"] != f.name {
		return fmt.Errorf("%w: its format is not %s", tensorfile.ErrDamaged, f.name)
	}
	if version > f.version {
		return fmt.Errorf("its format version is %d and this nmtx reads up to %d; upgrade nmtx", version, f.version)
	}
	return nil
}

// readInts reads a whole tensor of int32.
func readInts(file *tensorfile.File, name string) ([]int32, error) {
	numbers := make([]int32, file.Len(name))
	err := file.Read(tensorfile.Ints(name, numbers))
	return numbers, err
}
