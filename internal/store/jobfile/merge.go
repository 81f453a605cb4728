package jobfile

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"nmtx/internal/store/atomicfile"
)

// Merge writes to output what the job would have written had it not been cut. With no paths it takes the shards
// that were made with that output. It checks them all first, and leaves them in place.
func Merge(ctx context.Context, output string, paths []string) (total Counts, err error) {
	target := NewTarget(output)
	if len(paths) == 0 {
		if paths = target.shards(); len(paths) == 0 {
			return total, fmt.Errorf("there is no finished shard, such as %s; name the shards, or the --output that they were given", target.base()+ShardSuffix(1, 2))
		}
	}
	pieces, err := readShards(ctx, paths)
	if err != nil {
		return total, err
	}
	if many := pieces[0].Names[0] != ""; !many && target.Folder {
		return total, fmt.Errorf("%s is a folder, and these shards make one file", output)
	} else if many {
		target.Folder = true
	}
	for _, p := range pieces {
		if err := atomicfile.Spare("--output", output, p.path); err != nil {
			return total, err
		}
		total = Counts{total.Lines + p.Lines, total.Skipped + p.Skipped, total.Tokens + p.Tokens, total.UnknownSource + p.UnknownSource, total.UnknownTarget + p.UnknownTarget}
	}
	if target.Folder || atomicfile.Replaces(output) {
		w, err := Lock(target, 0, 0)
		if err != nil {
			return total, err
		}
		defer w.Close()
	}
	return total, target.write(ctx, pieces)
}

func (t Target) shards() (paths []string) {
	folder, name := filepath.Split(t.base())
	entries, _ := os.ReadDir(cmp.Or(folder, "."))
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), name+shardMark) {
			paths = append(paths, folder+entry.Name())
		}
	}
	return paths
}

// readShards returns all the shards of one job, in order.
func readShards(ctx context.Context, paths []string) (pieces []piece, err error) {
	var first piece
	for i, path := range paths {
		p, err := readShard(path)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		if hasState(workFolder(path)) {
			return nil, fmt.Errorf("a job that replaces %s has not finished; run it to its end", path)
		}
		if i == 0 {
			first, pieces = p, make([]piece, p.Shards)
		}
		if found := p.differences(first.Job); found != "" {
			return nil, fmt.Errorf("%s belongs to another job than %s: it was made with %s", path, first.path, found)
		}
		if other := pieces[p.Shard-1].path; other != "" {
			return nil, fmt.Errorf("%s and %s are both shard %d of %d; give each once", other, path, p.Shard, p.Shards)
		}
		p.Job = first.Job // one list of names serves all
		pieces[p.Shard-1] = p
	}
	var missing []string
	for i, p := range pieces {
		if p.path == "" {
			missing = append(missing, strconv.Itoa(i+1))
		}
	}
	if len(missing) > 0 {
		return nil, fmt.Errorf("of %d shards, %d missing: %.200s; nmtx infer --shard %s/%[1]d makes the first of those", len(pieces), len(missing), strings.Join(missing, ", "), missing[0])
	}
	return pieces, nil
}

func readShard(path string) (p piece, err error) {
	file, err := os.Open(path)
	if err != nil {
		return p, err
	}
	defer func() { _ = file.Close() }()
	p.path = path
	if p.State, p.offset, err = readState(file); err != nil || p.Shards == 0 {
		return p, fmt.Errorf("%s: %w", path, cmp.Or(err, errForeign))
	}
	intact, err := p.holds(io.NewSectionReader(file, p.offset, math.MaxInt64))
	if err == nil && !intact {
		err = fmt.Errorf("%s is cut short or changed; copy it again, or run --shard %d/%d again", path, p.Shard, p.Shards)
	}
	return p, err
}
