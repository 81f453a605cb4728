package cli

import (
	"os"
	"runtime"
	"runtime/debug"
)

// smallHeap is the GOGC of a translator. Its heap is mostly buffers without pointers, so a collection is cheap.
const smallHeap = 20

// ballast counts as live heap, so that a small heap is not collected all the time. It is never touched, and so takes
// no RAM.
var ballast []byte

// tuneCollector sets GOGC, unless the user has. Loading a model frees little, so the first collection waits until the
// process has outgrown a loaded model.
func tuneCollector(percent int) {
	const ballastBytes, startBytes = 16 << 20, 64 << 20
	if os.Getenv("GOGC") != "" || ballast != nil {
		return
	}
	debug.SetGCPercent(-1)
	limit := debug.SetMemoryLimit(-1)
	debug.SetMemoryLimit(min(limit, startBytes))
	ballast = make([]byte, ballastBytes)
	// The object is unreachable at once, so the cleanup follows the first collection.
	runtime.AddCleanup(new([64]byte), func(limit int64) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(limit)
	}, limit)
}
