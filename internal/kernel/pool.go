package kernel

import (
	"runtime"
	"sync/atomic"

	"nmtx/internal/panics"
)

// Job is work that is divided into numbered tasks, which may run concurrently. thread is below Pool.Threads.
type Job interface {
	Do(thread, task int)
}

// A recurrent network starts a job every few hundred microseconds, which is about what waking a
// thread costs. So idle threads spin this many times before they sleep.
const spins = 1 << 14

// Pool hands out the tasks of one job at a time, to whichever thread is free.
type Pool struct {
	threads    int
	job        Job
	tasks      int
	wake       chan struct{}
	fault      atomic.Pointer[error] // a panic in a worker thread, which Run raises again
	_          [64]byte              // keeps the counters off the cache lines that tasks read
	unclaimed  atomic.Int64
	unfinished atomic.Int64
	sleeping   atomic.Int64
	_          [64]byte
}

// Start starts the threads other than the caller's, once.
func (p *Pool) Start(threads int) {
	p.threads = threads
	p.wake = make(chan struct{}, threads)
	for thread := 1; thread < threads; thread++ {
		go p.serveSafely(thread)
	}
}

// Threads returns the number of threads, the caller's included.
func (p *Pool) Threads() int { return p.threads }

// Close ends the threads.
func (p *Pool) Close() { close(p.wake) }

// Run calls job.Do for each task and waits for them all. A job must not call Run.
func (p *Pool) Run(job Job, tasks int) {
	p.job = job
	p.tasks = tasks
	p.unfinished.Store(int64(tasks))
	p.unclaimed.Store(int64(tasks))
	for range min(int(p.sleeping.Load()), tasks-1) {
		select {
		case p.wake <- struct{}{}:
		default:
		}
	}
	p.work(0)
	for waited := 0; p.unfinished.Load() > 0; waited++ {
		pause()
		if waited > spins {
			runtime.Gosched()
		}
	}
	p.job = nil // lets the garbage collector free what the job points into
	if p.fault.Load() != nil {
		panic(*p.fault.Swap(nil))
	}
}

// work runs tasks until none is unclaimed, and reports whether it ran any.
func (p *Pool) work(thread int) (worked bool) {
	for {
		left := p.unclaimed.Load()
		if left == 0 {
			return worked
		}
		if p.unclaimed.CompareAndSwap(left, left-1) {
			p.job.Do(thread, p.tasks-int(left))
			p.unfinished.Add(-1)
			worked = true
		}
	}
}

// serveSafely is serve, but leaves a task's panic to Run, whose caller can recover from it.
func (p *Pool) serveSafely(thread int) {
	for {
		err := panics.Catch(func() error {
			p.serve(thread)
			return nil
		})
		if err == nil {
			return
		}
		p.fault.Store(&err)
		p.unfinished.Add(-1)
	}
}

// serve is a worker thread's loop: it runs tasks, spins for a while, and sleeps until it is woken or the pool closes.
func (p *Pool) serve(thread int) {
	for open := true; open; {
		for idle := 0; idle < spins; idle++ {
			if p.work(thread) {
				idle = 0
			}
			pause()
		}
		p.sleeping.Add(1)
		if p.unclaimed.Load() == 0 {
			_, open = <-p.wake
		}
		p.sleeping.Add(-1)
	}
}
