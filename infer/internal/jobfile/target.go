package jobfile

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nmtx/internal/atomicfile"
	"nmtx/internal/field"
)

const outputField, restartField = field.Name("Output"), field.Name("Restart")

// Target is where a job's output goes: a file, or a folder with a file for each input.
type Target struct {
	Path   string
	Folder bool
}

// NewTarget takes path for a folder if it is one, or ends in a separator.
func NewTarget(path string) Target {
	info, err := os.Stat(path)
	isFolder := err == nil && info.IsDir()
	endsInSeparator := path != "" && os.IsPathSeparator(path[len(path)-1])
	return Target{Path: path, Folder: isFolder || endsInSeparator}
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

// ShardFile returns the path of a shard's file.
func (t Target) ShardFile(shard, shards int) string { return t.base() + ShardSuffix(shard, shards) }

// AddTo adds the outputs with the given Names to a plan.
func (t Target) AddTo(plan *atomicfile.Plan, names []string) {
	folders := map[string]bool{}
	for _, name := range names {
		path := t.File(name)
		if folder := filepath.Dir(path); t.Folder && !folders[folder] {
			folders[folder] = true
			plan.MakeFolder(outputField, folder)
		}
		plan.Write(outputField, path)
	}
}

// ShardSuffix ends the name of a shard's file. It is empty for a job that is not cut.
func ShardSuffix(shard, shards int) string {
	if shards == 0 {
		return ""
	}
	return fmt.Sprintf("%s%d-of-%d", shardMark, shard, shards)
}

const shardMark = ".shard-"

// piece is a file that holds a part of each output, one after the other: a shard's file, or a work folder's output.
type piece struct {
	State
	path   string
	offset int64 // where the next part starts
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

// Render writes the document that a draft describes.
type Render func(out io.Writer, draft io.Reader) error

// write makes each output from the pieces, in order.
func (t Target) write(ctx context.Context, pieces []piece, render Render) error {
	var batch atomicfile.Batch
	for i, name := range pieces[0].Names {
		path := t.File(name)
		if t.Folder {
			if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
				return err
			}
		}
		fill := func(out io.Writer) error { return joinParts(ctx, out, pieces, i) }
		if _, isDraft := slices.BinarySearch(pieces[0].Drafts, i); isDraft {
			fill = func(out io.Writer) error {
				var draft bytes.Buffer
				if err := joinParts(ctx, &draft, pieces, i); err != nil {
					return err
				}
				return render(out, &draft)
			}
		}
		if err := batch.Write(path, zippedByName(path, fill)); err != nil {
			return err
		}
	}
	return nil
}

// zippedByName makes fill write gzip if the path ends in .gz.
func zippedByName(path string, fill func(io.Writer) error) func(io.Writer) error {
	if !strings.HasSuffix(path, ".gz") {
		return fill
	}
	return func(out io.Writer) error {
		zipped := gzip.NewWriter(out)
		if err := fill(zipped); err != nil {
			return err
		}
		return zipped.Close()
	}
}

// joinParts copies each piece's part of the i-th output.
func joinParts(ctx context.Context, out io.Writer, pieces []piece, i int) error {
	for n := range pieces {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := pieces[n].copyNext(out, i); err != nil {
			return err
		}
	}
	return nil
}
