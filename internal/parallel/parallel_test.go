package parallel

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
)

func TestEachIndexIsRunOnce(t *testing.T) {
	for _, threads := range []int{0, 1, 3, 64} {
		for _, n := range []int{0, 1, 2, 1000} {
			calls := make([]int, n)
			err := For(t.Context(), threads, n, func(i int) error {
				calls[i]++
				return nil
			})
			if err != nil {
				t.Fatal(err)
			}
			for i, count := range calls {
				if count != 1 {
					t.Fatalf("%d threads, %d indexes: index %d was run %d times", threads, n, i, count)
				}
			}
		}
	}
}

func TestAWorkerMakesOneCallAtATime(t *testing.T) {
	var busy [4]atomic.Bool
	err := ForWorker(t.Context(), len(busy), 10000, func(worker, _ int) error {
		if busy[worker].Swap(true) {
			return errors.New("two calls share a worker")
		}
		busy[worker].Store(false)
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}

func TestTheLowestFailureIsReturnedThoughItComesLast(t *testing.T) {
	low, high := errors.New("low"), errors.New("high")
	highFailed := make(chan struct{})
	err := For(t.Context(), 2, 100, func(i int) error {
		switch i {
		case 0:
			<-highFailed
			return low
		case 5:
			close(highFailed)
			return high
		}
		return nil
	})
	if err != low {
		t.Errorf("got error %v, want %v", err, low)
	}
}

func TestAFailureStopsTheLoop(t *testing.T) {
	calls := 0
	err := For(t.Context(), 1, 100, func(int) error {
		calls++
		return errors.ErrUnsupported
	})
	if calls != 1 || err != errors.ErrUnsupported {
		t.Errorf("got %d calls and error %v, want 1 and its error", calls, err)
	}
}

func TestCancellingStopsTheLoop(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	calls := 0
	err := For(ctx, 1, 100, func(i int) error {
		calls++
		if i == 2 {
			cancel()
		}
		return nil
	})
	if calls != 3 || !errors.Is(err, context.Canceled) {
		t.Errorf("got %d calls and error %v, want 3 and a cancellation", calls, err)
	}
}
