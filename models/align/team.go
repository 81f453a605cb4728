package align

import (
	"context"
	"sync"
	"sync/atomic"
)

// A team shares out the pairs among threads, and reports how far it has come.
type team struct {
	spaces      []workspace
	progress    func(done, total int)
	done, total int
}

// each calls do for every number below n, in no fixed order.
func (t *team) each(ctx context.Context, n int, do func(w *workspace, n int)) error {
	const batch = 32
	var claimed atomic.Int64
	work := func(thread int) {
		for ctx.Err() == nil {
			from := int(claimed.Add(batch)) - batch
			if from >= n {
				return
			}
			if thread == 0 && t.progress != nil {
				t.progress(t.done+from, t.total)
			}
			for i := from; i < min(from+batch, n); i++ {
				do(&t.spaces[thread], i)
			}
		}
	}
	var others sync.WaitGroup
	for thread := 1; thread < len(t.spaces); thread++ {
		others.Go(func() { work(thread) })
	}
	work(0)
	others.Wait()
	t.done += n
	return ctx.Err()
}
