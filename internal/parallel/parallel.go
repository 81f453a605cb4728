// Package parallel runs the iterations of a loop on several goroutines.
package parallel

import (
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"nmtx/internal/panics"
)

// For calls do(i) for each i from 0 to n-1, on at most so many threads; 0 threads means one for each core.
// It starts no further call once one has failed or ctx is done, and waits for those that have started.
// It returns ctx's error, or else the error of the lowest i that failed, which does not depend on timing.
// A panic in do is such an error.
func For(ctx context.Context, threads, n int, do func(i int) error) error {
	return ForWorker(ctx, threads, n, func(_, i int) error { return do(i) })
}

// ForWorker is like For, but also tells do which worker calls it, from 0 to threads-1.
// A worker makes one call at a time, so it can keep scratch space of its own.
// Worker 0 is the caller's goroutine.
func ForWorker(ctx context.Context, threads, n int, do func(worker, i int) error) error {
	if threads <= 0 {
		threads = runtime.GOMAXPROCS(0)
	}
	threads = max(min(threads, n), 1)
	running, stop := context.WithCancel(ctx)
	defer stop()

	// Indexes are handed out in order, and each that is handed out is run.
	// So when one fails, all lower ones still finish.
	var handedOut atomic.Int64
	failures := make([]failure, threads)
	work := func(worker int) error {
		for running.Err() == nil {
			i := int(handedOut.Add(1)) - 1
			if i >= n {
				break
			}
			if err := panics.Catch(func() error { return do(worker, i) }); err != nil {
				failures[worker] = failure{i, err}
				stop()
				return err
			}
		}
		return nil
	}
	var others errgroup.Group
	for worker := 1; worker < threads; worker++ {
		others.Go(func() error { return work(worker) })
	}
	ownErr := work(0)
	othersErr := others.Wait()
	if ctx.Err() != nil || ownErr == nil && othersErr == nil {
		return ctx.Err()
	}
	return lowest(failures)
}

// A failure is the error that stopped a worker, if any, and the index at which it did.
type failure struct {
	index int
	err   error
}

// lowest returns the error with the lowest index.
func lowest(failures []failure) error {
	var first failure
	for _, f := range failures {
		if f.err != nil && (first.err == nil || f.index < first.index) {
			first = f
		}
	}
	return first.err
}
