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

	"nmtx/internal/atomicfile"
	"nmtx/internal/field"
)

// Merge writes to target what the job would have written had it not been cut. With no paths it takes the shards
// that were made with that target. It checks them all first, and leaves them in place.
// plan holds the files that the caller will write, which are checked with the target.
func Merge(ctx context.Context, target Target, paths []string, plan *atomicfile.Plan, render Render) (Counts, error) {
	if len(paths) == 0 {
		paths = target.findShards()
	}
	if len(paths) == 0 {
		return Counts{}, field.Errorf("there is no finished shard, such as %s; "+
			"name the shards, or the %s that they were given", target.ShardFile(1, 2), outputField)
	}
	// The shards may take long to read, so what is known without them is checked first.
	plan.Read(paths...)
	if err := plan.CheckInputs(); err != nil {
		return Counts{}, err
	}
	pieces, err := readShards(ctx, paths)
	if err != nil {
		return Counts{}, err
	}
	makesFolder := pieces[0].Names[0] != ""
	if target.Folder && !makesFolder {
		return Counts{}, fmt.Errorf("%s is a folder, and these shards make one file", target.Path)
	}
	target.Folder = makesFolder

	target.AddTo(plan, pieces[0].Names)
	if err := plan.Check(); err != nil {
		return Counts{}, err
	}
	var total Counts
	for _, p := range pieces {
		total.Add(p.Counts)
	}
	// A device or a pipe has no work folder to lock.
	if target.Folder || atomicfile.Replaces(target.Path) {
		work, err := Lock(target, 0, 0)
		if err != nil {
			return total, err
		}
		defer work.Close()
	}
	return total, target.writeOutputs(ctx, pieces, render)
}

// findShards lists the files that are named like shards of the target.
func (t Target) findShards() (paths []string) {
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
		if err != nil {
			return nil, err
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if hasState(workFolder(path)) || hasState(workFolder(atomicfile.Real(path))) {
			return nil, fmt.Errorf("a job that replaces %s has not finished; run it to its end", path)
		}
		if i == 0 {
			first = p
			pieces = make([]piece, p.Shards)
		}
		if found := p.differences(first.Job); found != nil {
			return nil, fmt.Errorf("%s belongs to another job than %s: it was made with %w", path, first.path, found)
		}
		// Documents that are segmented differently move the shards' boundaries. A draft shows that, but lines of
		// plain text would be lost or repeated unnoticed.
		if p.isOldVersion != first.isOldVersion && 0 < len(p.Drafts) && len(p.Drafts) < len(p.Names) {
			return nil, field.Errorf("%s and %s were made by versions of nmtx that divide this input differently; "+
				"run the shards of the earlier version again, with %s", first.path, path, restartField)
		}
		if other := pieces[p.Shard-1].path; other != "" {
			return nil, fmt.Errorf("%s and %s are both shard %d of %d; give each once", other, path, p.Shard, p.Shards)
		}
		p.Job = first.Job // they are equal, and so one list of names in memory serves all
		pieces[p.Shard-1] = p
	}
	return pieces, checkComplete(pieces)
}

// checkComplete names the shards that no file was given for.
func checkComplete(pieces []piece) error {
	var missing []string
	for i, p := range pieces {
		if p.path == "" {
			missing = append(missing, strconv.Itoa(i+1))
		}
	}
	if len(missing) == 0 {
		return nil
	}
	return fmt.Errorf("of %d shards, %d missing: %.200s; nmtx infer --shard %s/%[1]d makes the first of those",
		len(pieces), len(missing), strings.Join(missing, ", "), missing[0])
}

// readShard reads the State of a shard's file, and checks the rest of the file against it.
func readShard(path string) (piece, error) {
	file, err := os.Open(path)
	if err != nil {
		return piece{}, err
	}
	defer func() { _ = file.Close() }()
	state, offset, err := readState(file)
	if err != nil {
		return piece{}, fmt.Errorf("%s: %w", path, err)
	}
	if state.Shards == 0 {
		return piece{}, fmt.Errorf("%s: %w", path, errForeign)
	}
	intact, err := state.matches(io.NewSectionReader(file, offset, math.MaxInt64))
	if err != nil {
		return piece{}, err
	}
	if !intact {
		return piece{}, fmt.Errorf("%s is cut short or changed; copy it again, or run shard %d of %d again",
			path, state.Shard, state.Shards)
	}
	return piece{State: state, path: path, offset: offset}, nil
}
