package align

import (
	"context"

	"nmtx/internal/parallel"
)

// workers distributes the sentence pairs among threads, and reports progress.
type workers struct {
	spaces      []workspace // one for each thread
	progress    func(done, total int)
	done, total int // in pairs, over all passes
}

// pairsPerTask is how many pairs a thread takes at a time.
const pairsPerTask = 32

// each calls do for every number below n, in no fixed order.
func (t *workers) each(ctx context.Context, n int, do func(w *workspace, n int)) error {
	tasks := (n + pairsPerTask - 1) / pairsPerTask
	err := parallel.ForWorker(ctx, len(t.spaces), tasks, func(thread, task int) error {
		first := task * pairsPerTask
		if thread == 0 && t.progress != nil { // thread 0 is the goroutine that called Align
			t.progress(t.done+first, t.total)
		}
		for i := first; i < min(first+pairsPerTask, n); i++ {
			do(&t.spaces[thread], i)
		}
		return nil
	})
	t.done += n
	return err
}
