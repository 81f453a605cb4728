package cli

import (
	"context"
	"errors"
	"testing"
	"time"

	"nmtx/internal/kernel"
	"nmtx/internal/parallel"
	"nmtx/internal/testenv"
)

// faultyJob panics on every thread but its caller's, which waits for that.
type faultyJob struct{ started chan struct{} }

func (j faultyJob) Do(thread, _ int) {
	if thread == 0 {
		<-j.started
		return
	}
	j.started <- struct{}{}
	panic("broken")
}

func TestAPanicOnAnyThreadBecomesOneMessage(t *testing.T) {
	for name, run := range map[string]func() error{
		"the command": func() error { panic("broken") },
		"a parallel loop": func() error {
			job := faultyJob{make(chan struct{}, 2)}
			return parallel.ForWorker(t.Context(), 2, 2, func(worker, i int) error {
				job.Do(worker, i)
				return nil
			})
		},
		"a kernel": func() error {
			engine := testenv.Must(kernel.New("", 2))
			defer engine.Close()
			engine.Run(faultyJob{make(chan struct{}, 2)}, 2)
			return nil
		},
	} {
		t.Run(name, func(t *testing.T) {
			testenv.ExpectError(t, runInterruptibly(t.Context(), run), "internal error", "interrupt_test.go:", "broken")
		})
	}
}

func TestAnInterruptWaitsForASaveAndReportsItsFailure(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	full := errors.New("the disk is full")
	err := runInterruptibly(ctx, func() error {
		saveBeforeExit()
		interrupt()
		time.Sleep(2 * grace)
		return full
	})
	if !errors.Is(err, full) {
		t.Errorf("got %v", err)
	}
}
