package batch

import (
	"fmt"
	"slices"
	"strings"

	"nmtx/internal/field"
)

// Options says how large batches are, and how many run at once.
type Options struct {
	// Batch is the most sentences in a batch. 0: what suits the device, the model and the beam.
	Batch int
	// Threads is the number of batches that run at once. It is at least 1.
	Threads int
	// GPU says that the session runs on a device which takes large batches, and never more than Threads of them.
	GPU bool
	// Warn is told when batches shrink for lack of memory. It may be nil.
	Warn func(message string)
}

const (
	// A default batch gives the decoder about this many rows, one for each hypothesis: on a CPU enough to reuse
	// each weight and few enough for the cache, and on a GPU enough to fill it.
	cpuRows, gpuRows = 320, 1280
	// A default batch of a sequence network has about this many source tokens in a greedy search.
	// Each token takes some kilobytes in the KV caches.
	cpuTokens, gpuTokens = 4400, 40000
	// On a CPU, a small model has fewer: one for so many weights, and at least leastTokens. Its weights stay in the
	// last-level cache from step to step, unless the KV caches and shortlists of a large batch push them out.
	weightsPerToken, leastTokens = 20000, 1100
	// sentenceOverhead is what the task prefix, the padding and the pruned hypotheses add to a sentence, in tokens.
	sentenceOverhead = 16
	// No batch has more rows than maxRows, whatever is asked for.
	maxRows = 20000
)

// Check refuses sizes that are out of range.
func (o Options) Check() error {
	const maxBatch, maxThreads = 10000, 1024
	switch {
	case o.Batch < 0 || o.Batch > maxBatch:
		return field.Errorf("%s is %d; it must be from 1 to %d", field.Name("Batch"), o.Batch, maxBatch)
	case o.Threads < 1 || o.Threads > maxThreads:
		return field.Errorf("%s is %d; it must be from 1 to %d", field.Name("Threads"), o.Threads, maxThreads)
	}
	return nil
}

// Capacity returns the most sentences in a batch with the given beam, whose longest sentence has so many tokens.
func (s *Scheduler) Capacity(beam, longest int) int {
	rows, tokens := cpuRows, min(max(s.model.Weights/weightsPerToken, leastTokens), cpuTokens)
	if s.options.GPU {
		rows, tokens = gpuRows, gpuTokens
	}
	size := rows / beam
	switch {
	case s.options.Batch > 0:
		size = min(s.options.Batch, maxRows/beam)
	case s.model.Sequence:
		// The hypotheses of a sentence share the encoder's output, so each further one costs half of the first.
		size = min(size, tokens*2/(beam+1)/(longest+sentenceOverhead))
	}
	return max(min(size, int(s.memoryLimit.Load())), 1)
}

// shrink lowers the most sentences in a batch from one number to another, unless another thread has just done so.
func (s *Scheduler) shrink(from, to int64) {
	if s.memoryLimit.CompareAndSwap(from, to) && s.options.Warn != nil {
		s.options.Warn(fmt.Sprintf("%s ran out of memory: going on with batches of %d", s.model.Name, to))
	}
}

// outOfMemorySigns are parts of the messages of the runtime's allocators and of the GPU libraries, in lower case.
var outOfMemorySigns = []string{
	"out of memory", "out_of_memory", "outofmemory", "failed to allocate", "alloc_failed", "bad_alloc",
	"available memory of", "8007000e", "exceeds the max buffer size",
}

func outOfMemory(err error) bool {
	message := strings.ToLower(err.Error())
	return slices.ContainsFunc(outOfMemorySigns, func(sign string) bool { return strings.Contains(message, sign) })
}
