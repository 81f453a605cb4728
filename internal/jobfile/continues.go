package jobfile

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
)

// Continues reports whether what is on the disk was begun as the given job. For a shard that has saved nothing,
// the other shards tell, since all must be of one job to be merged.
func (w *Work) Continues(job Job) bool {
	paths := []string{w.path(stateFile)}
	if job.Shards > 0 {
		paths = append(append(paths, w.name), w.target.shardStates()...)
	}
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			continue
		}
		state, _, err := readState(file)
		_ = file.Close()
		if err == nil && state.Shards == job.Shards {
			return state.differences(job) == ""
		}
	}
	return false
}

// shardStates lists the files that hold the State of a shard of the target, finished or not.
func (t Target) shardStates() []string {
	paths := t.findShards()
	folder, name := filepath.Split(t.base())
	entries, _ := os.ReadDir(cmp.Or(folder, "."))
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), "."+name+shardMark) {
			paths = append(paths, filepath.Join(folder+entry.Name(), stateFile))
		}
	}
	return paths
}
