package cli

import (
	"cmp"
	"context"
	"sync/atomic"
	"time"

	"nmtx/internal/panics"
)

// grace is how long an interrupted command gets to end by itself. One that waits for a pipe or a terminal never
// does, since such a read cannot be cancelled. All files are written atomically, so it is safe to leave it behind.
const grace = 500 * time.Millisecond

// saving says that the command has work to save. Like a signal, it belongs to the process.
var saving atomic.Bool

// saveBeforeExit makes an interrupt wait for the command, however long that takes.
// From the call on, the command must not wait for anything that its context cannot cancel.
func saveBeforeExit() { saving.Store(true) }

// runInterruptibly returns the error of run, which may be a panic. Once ctx has ended it never returns nil:
// Ctrl-C also ends the program that feeds a pipe, so what the command took for the end of its input may not be.
func runInterruptibly(ctx context.Context, run func() error) error {
	saving.Store(false)
	done := make(chan error, 1)
	go func() { done <- panics.Catch(run) }()
	select {
	case err := <-done:
		return cmp.Or(err, ctx.Err())
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return cmp.Or(err, ctx.Err())
	case <-time.After(grace):
	}
	if saving.Load() {
		return cmp.Or(<-done, ctx.Err())
	}
	return ctx.Err()
}
