package jobfile

import (
	"cmp"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"nmtx/internal/store/atomicfile"
)

// Target is where a job's output goes: a file, or a folder with a file for each input.
type Target struct {
	Path   string
	Folder bool
}

// NewTarget takes path for a folder if it is one, or ends as one does.
func NewTarget(path string) Target {
	info, err := os.Stat(path)
	return Target{path, err == nil && info.IsDir() || path != "" && os.IsPathSeparator(path[len(path)-1])}
}

// base is what the work folder and the shards are named after. Those of a folder lie inside it, since
// it may be the only place that is mounted.
func (t Target) base() string {
	if t.Folder {
		return filepath.Join(t.Path, "job")
	}
	return t.Path
}

// File returns the path of the output with one of a job's Names.
func (t Target) File(name string) string {
	if name == "" {
		return t.Path
	}
	return filepath.Join(t.Path, filepath.FromSlash(name))
}

// ShardSuffix ends the name of a shard's file.
func ShardSuffix(shard, shards int) string {
	return fmt.Sprintf("%s%d-of-%d", shardMark, shard, shards)
}

const shardMark = ".shard-"

// piece is a file that holds a part of the output from offset on.
type piece struct {
	State
	path   string
	offset int64
}

// copyNext copies the part that belongs to the i-th output, which must follow the last one copied.
func (p *piece) copyNext(out io.Writer, i int) error {
	if p.Sizes[i] == 0 {
		return nil
	}
	file, err := os.Open(p.path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	_, err = io.CopyN(out, io.NewSectionReader(file, p.offset, p.Sizes[i]), p.Sizes[i])
	p.offset += p.Sizes[i]
	return err
}

// write makes each output from the pieces, in order. A name that ends in .gz gets gzip.
func (t Target) write(ctx context.Context, pieces []piece) error {
	var paths []string
	for _, name := range pieces[0].Names {
		paths = append(paths, t.File(name))
	}
	atomicfile.Sweep(paths...)
	for i, path := range paths {
		if t.Folder {
			if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
				return err
			}
		}
		join := func(out io.Writer) (err error) {
			for j := 0; j < len(pieces) && err == nil; j++ {
				err = cmp.Or(ctx.Err(), pieces[j].copyNext(out, i))
			}
			return err
		}
		err := atomicfile.Write(path, func(out io.Writer) error {
			if !strings.HasSuffix(path, ".gz") {
				return join(out)
			}
			zipped := gzip.NewWriter(out)
			return cmp.Or(join(zipped), zipped.Close())
		})
		if err != nil {
			return err
		}
	}
	return nil
}
