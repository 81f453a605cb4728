// Package shard reads which part of a job a process is to do, from a setting and the scheduler's variables.
package shard

import (
	"strconv"
	"strings"

	"nmtx/internal/cluster/launcher"
	"nmtx/internal/field"
)

const shardField = field.Name("Shard")

// Parse returns the shard, counted from 1, and the number of shards for "I/N", "auto" or "auto/N".
func Parse(setting string, getenv func(string) string) (shard, shards int, err error) {
	place, count, counted := strings.Cut(setting, "/")
	shards, err = strconv.Atoi(count)
	if place == "auto" && (!counted || shards > 0 && err == nil) {
		return scheduled(environment{getenv: getenv}, shards)
	}
	shard, _ = strconv.Atoi(place) // what is no number is refused below, as out of range
	if err != nil || shard < 1 || shard > shards {
		return 0, 0, field.Errorf("%s is %q; it must be I/N with I from 1 to N, auto or auto/N", shardField, setting)
	}
	return shard, shards, nil
}

// environment reads numbers from variables, and keeps the first error.
type environment struct {
	getenv func(string) string
	err    error
}

func (e *environment) number(name string) int {
	n, err := strconv.ParseUint(e.getenv(name), 10, 24)
	if err != nil && e.err == nil {
		e.err = field.Errorf("%s auto: %s is %q, which is no count; give %[1]s I/N", shardField, name, e.getenv(name))
	}
	return int(n)
}

// process returns this process's rank among those that a launcher started together. Without one it is alone.
func (e *environment) process() (rank, size int, launched bool) {
	names, launched := launcher.Find(e.getenv)
	if !launched {
		return 0, 1, false
	}
	return e.number(names.Rank), e.number(names.Size), true
}

// arrayTask returns this task's place in a Slurm array, from 0, and the number of tasks.
func (e *environment) arrayTask() (task, tasks int) {
	first := e.number("SLURM_ARRAY_TASK_MIN")
	last := e.number("SLURM_ARRAY_TASK_MAX")
	id := e.number("SLURM_ARRAY_TASK_ID")
	tasks = e.number("SLURM_ARRAY_TASK_COUNT")
	step := 1
	if e.getenv("SLURM_ARRAY_TASK_STEP") != "" {
		step = max(e.number("SLURM_ARRAY_TASK_STEP"), 1)
	}
	evenlySpaced := (last-first)/step+1 == tasks && (id-first)%step == 0
	if !evenlySpaced && e.err == nil {
		e.err = field.Errorf("%s auto: this Slurm array has uneven gaps; submit a range such as --array 1-8, "+
			"or give each task its own %[1]s I/N, with I from 1 to N", shardField)
	}
	return (id - first) / step, tasks
}

// scheduled gives each process of each task of an array a shard. stated is the N of auto/N, or 0.
func scheduled(e environment, stated int) (shard, shards int, err error) {
	rank, size, launched := e.process()
	task, tasks := 0, 1
	switch {
	case e.getenv("SLURM_ARRAY_TASK_ID") != "":
		task, tasks = e.arrayTask()
	case e.getenv("JOB_COMPLETION_INDEX") != "":
		if stated == 0 {
			return 0, 0, field.Errorf("%s auto: Kubernetes does not tell a pod the number of completions; "+
				"give %[1]s auto/N", shardField)
		}
		task = e.number("JOB_COMPLETION_INDEX")
		tasks = stated / max(size, 1)
	case !launched:
		return 0, 0, field.Errorf("%s auto: this is no task of srun, a Slurm array, mpirun "+
			"or a Kubernetes indexed job; give %[1]s I/N", shardField)
	}
	shard = task*size + rank + 1
	shards = tasks * size
	asStated := stated == 0 || stated == shards
	inRange := rank < size && 1 <= shard && shard <= shards
	if e.err == nil && (!asStated || !inRange) {
		e.err = field.Errorf("%s auto: the scheduler makes this shard %d of %d, which does not fit; "+
			"give %[1]s I/N", shardField, shard, shards)
	}
	return shard, shards, e.err
}
