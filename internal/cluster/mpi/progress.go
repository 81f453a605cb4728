package mpi

import (
	"errors"
	"fmt"
	"sync/atomic"
	"time"
)

const (
	// heartbeatPause is the time between heartbeats.
	heartbeatPause = 100 * time.Millisecond
	// idlePause is how long the loop sleeps when it has nothing to do, or has long been waiting for a busy rank.
	idlePause = 10 * time.Millisecond
	// A collective that takes over eagerWait is polled less often, since some rank is busy, as when validating.
	eagerWait = 5 * time.Second
	// sleepsPerPoll keeps the loop in C for some 20 ms at a time, where it needs no turn from Go's scheduler.
	sleepsPerPoll = 200
)

// maxSilence is how long a heartbeat may take before a rank counts as dead.
const maxSilence = 40 * time.Second

// progressLoop owns the thread that calls MPI. It drives one collective at a time, and beside it a
// heartbeat, which is a small all-reduce that repeats. The heartbeat carries requests to stop, and detects a dead
// machine that the launcher has missed. A rank that is merely busy still takes part in it.
type progressLoop struct {
	calls chan func(*request) error
	done  chan struct{}
	// allLeaving is closed before MPI is finalized.
	allLeaving chan struct{}
	// ended is closed when run returns. err is set before.
	ended chan struct{}
	err   error

	wantsStop, leaving, abandoned atomic.Bool
	onStop                        func()

	// work is the collective under way, and workStart its start, or zero if there is none.
	work      request
	workStart time.Time

	beat request
	// votes counts the ranks that want to stop, and those that are leaving. It is nil between heartbeats.
	votes              []float64
	lastBeat, lastPoll time.Time
	silence            time.Duration
}

// start hands over a collective. Like Wait, it returns at once when the loop has ended.
func (p *progressLoop) start(call func(*request) error) {
	select {
	case p.calls <- call:
	case <-p.ended:
	}
}

// Wait returns when the collective that is under way is done.
func (p *progressLoop) Wait() {
	select {
	case <-p.done:
	case <-p.ended:
	}
}

// Err returns the failure that has ended the world, or nil.
func (p *progressLoop) Err() error {
	select {
	case <-p.ended:
		return p.err
	default:
		return nil
	}
}

// run ends MPI once all ranks are leaving. After a failure it just returns, since MPI_Finalize would wait for
// the dead rank; the process's exit then has the launcher end the job.
func (p *progressLoop) run(ranks int) {
	defer close(p.ended)
	defer p.work.release()
	defer p.beat.release()
	for leaving := 0; leaving < ranks; {
		if p.abandoned.Load() {
			p.err = errors.New("this rank has left the others")
			return
		}
		p.err = p.driveWork()
		if p.err != nil {
			return
		}
		leaving, p.err = p.driveHeartbeat()
		if p.err != nil {
			return
		}
	}
	close(p.allLeaving)
	// MPICH 4.0 over TCP hangs if one rank begins to finalize while another still polls.
	time.Sleep(2 * heartbeatPause)
	p.err = finalize()
}

func (p *progressLoop) driveWork() error {
	if p.workStart.IsZero() {
		select {
		case call := <-p.calls:
			p.workStart = time.Now()
			return call(&p.work)
		case <-time.After(idlePause):
			return nil
		}
	}
	sleeps := sleepsPerPoll
	if time.Since(p.workStart) > eagerWait {
		time.Sleep(idlePause)
		sleeps /= 10
	}
	done, err := p.work.poll(sleeps)
	if done {
		p.workStart = time.Time{}
		p.done <- struct{}{}
	}
	return err
}

// driveHeartbeat returns how many ranks are leaving, or 0 if no heartbeat has just completed.
func (p *progressLoop) driveHeartbeat() (leaving int, err error) {
	// A job that the scheduler has suspended was not silent for all that time.
	sinceLastPoll := min(time.Since(p.lastPoll), time.Second)
	p.lastPoll = time.Now()
	if p.votes == nil {
		if time.Since(p.lastBeat) < heartbeatPause {
			return 0, nil
		}
		p.silence = 0
		p.votes = []float64{vote(&p.wantsStop), vote(&p.leaving)}
		return 0, p.beat.sumHeartbeat(p.votes)
	}
	done, err := p.beat.poll(0)
	if !done {
		p.silence += sinceLastPoll
		if err == nil && p.silence > maxSilence {
			err = fmt.Errorf("a rank has not answered for %v, so its machine or its network has failed", maxSilence)
		}
		return 0, err
	}
	if p.votes[0] > 0 {
		p.onStop()
	}
	leaving = int(p.votes[1])
	p.votes = nil
	p.lastBeat = time.Now()
	return leaving, nil
}

func vote(flag *atomic.Bool) float64 {
	if flag.Load() {
		return 1
	}
	return 0
}
