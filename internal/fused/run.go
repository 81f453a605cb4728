package fused

import (
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"nmtx/internal/kernel"
	"nmtx/internal/onnx"
)

// Options says how the operators run.
type Options struct {
	// Path names the kernels, as kernel.PathVariable does. Empty: the fastest.
	Path string
	// Threads is the most threads that a run divides its work among while no other run is under way.
	// 0 counts as 1.
	Threads int
	// CopyConstants makes the operators share no memory with the graph.
	CopyConstants bool
	// Profile, unless it is nil, is told where the time goes.
	Profile *Profile
}

// maxThreads limits the threads of one run. A step is too short to divide further.
const maxThreads = 8

// Program holds the operators of a model. Any number of runs may use it at once.
type Program struct {
	nodes   []boundNode
	worker  *kernel.Worker // each thread has a clone of it
	profile *Profile
	running atomic.Int32

	mu   sync.Mutex
	idle []*Run // finished runs, whose memory the next ones reuse

	// The run that holds helpersLock divides its work among the pool's threads.
	helpersLock sync.Mutex
	pool        kernel.Pool
	job         job
	unhelped    int // how many splits in a row the run's own thread has done alone
	// restUntil is the time, in nanoseconds since started, before which no run uses the pool.
	restUntil atomic.Int64
	started   time.Time
}

func newProgram(nodes []boundNode, o Options) (*Program, error) {
	worker, err := kernel.NewWorker(o.Path)
	if err != nil {
		return nil, err
	}
	p := &Program{nodes: nodes, worker: worker, profile: o.Profile, started: time.Now()}
	p.pool.Start(min(max(o.Threads, 1), maxThreads))
	for range p.pool.Threads() {
		p.job.threads = append(p.job.threads, &thread{Worker: worker.Clone()})
	}
	return p, nil
}

// Close ends the program's threads. No run may be under way.
func (p *Program) Close() {
	p.pool.Close()
	p.profile.measurePeak(p.worker)
}

// thread is the kernels and the scratch memory of one thread.
type thread struct {
	*kernel.Worker
	rows    kernel.Int8Rows
	buffers [3][]float32
	entries [][]float32
}

// scratch returns the thread's buffer of that number as a matrix with undefined content. The matrix is valid until
// that buffer is asked for again.
func (t *thread) scratch(buffer, rows, cols int) kernel.Matrix {
	stride := kernel.Stride(cols)
	t.buffers[buffer] = kernel.Grow(t.buffers[buffer], elements(rows, stride))
	return kernel.Matrix{Rows: rows, Cols: cols, Stride: stride, Data: t.buffers[buffer]}
}

// Run is one run of the graph. It holds what outlives a call: the KV caches, and scratch memory.
type Run struct {
	program *Program
	*thread
	states  []any // by the number of the node
	sources []*sourceCache
	arena   arena
	// shared holds the scratch matrices that all threads of a call read or write. It has no Worker.
	shared thread
	call   call
	dims   []int
}

// Start begins a run, which must end in Finish.
func (p *Program) Start() *Run {
	p.running.Add(1)
	p.mu.Lock()
	defer p.mu.Unlock()
	if last := len(p.idle) - 1; last >= 0 {
		r := p.idle[last]
		p.idle = p.idle[:last]
		return r
	}
	return &Run{program: p, thread: &thread{Worker: p.worker.Clone()}, states: make([]any, len(p.nodes))}
}

// Finish ends a run, which must not be used afterwards.
func (r *Run) Finish() {
	for _, s := range r.states {
		if resettable, ok := s.(interface{ reset() }); ok {
			resettable.reset()
		}
	}
	r.sources = r.sources[:0]
	r.arena.reset()
	p := r.program
	p.running.Add(-1)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, r)
}

// An Allocator makes an output of the node that is being computed, and returns its memory.
type Allocator func(output int, element onnx.Type, dims []int) ([]byte, error)

// Call computes the node with that number. An absent input is the zero Tensor.
func (r *Run) Call(number int, inputs []onnx.Tensor, allocate Allocator) error {
	if number < 0 || number >= len(r.program.nodes) {
		return fmt.Errorf("no operator of the domain %s has the number %d", onnx.Domain, number)
	}
	n := &r.program.nodes[number]
	r.call = call{Run: r, tensors: inputs, number: number, types: n.types, outputs: n.outputs, allocate: allocate}
	defer r.program.profile.addOperator(n.kind, r.program.profile.now())
	return catch(n.kind, func() { n.compute(&r.call) })
}

// state returns what the current node keeps between its calls. Later runs reuse it, for its memory; if it has
// a method reset, Finish calls that.
func state[T any](c *call) *T {
	if c.states[c.number] == nil {
		c.states[c.number] = new(T)
	}
	return c.states[c.number].(*T)
}

// leastShare is the least work that is worth handing to another thread. Work is counted in int8 multiplications.
const leastShare = 1 << 18

// shares returns how many threads should divide some work, which can be cut into at most that many pieces.
// It returns 1 while other runs occupy the cores.
func (r *Run) shares(work, pieces int) int {
	p := r.program
	shares := min(p.pool.Threads(), pieces, work/leastShare)
	if shares < 2 || p.running.Load() > 1 || int64(time.Since(p.started)) < p.restUntil.Load() {
		return 1
	}
	return shares
}

// If other programs keep the cores busy, the pool's threads only slow a run down, and it does without them for a while.
const (
	// A thread that loses its core in the middle of a task makes the run wait. After a wait of at least leastStall,
	// the pool rests restPerStall times as long, up to longestRest.
	leastStall   = 500 * time.Microsecond
	restPerStall = 50
	longestRest  = time.Second
	// Threads that get no core take no task. After maxUnhelped such splits in a row, the pool rests for unhelpedRest.
	maxUnhelped  = 200
	unhelpedRest = 100 * time.Millisecond
)

// restIfBusy judges the job that has just ended, which had that many shares and took that long.
func (p *Program) restIfBusy(shares int, took time.Duration) {
	p.unhelped++
	if p.job.ownShares < shares {
		p.unhelped = 0
	}
	if waited := took - p.job.ownWork; waited > leastStall+p.job.ownWork {
		p.restUntil.Store(int64(time.Since(p.started) + min(restPerStall*waited, longestRest)))
	} else if p.unhelped == maxUnhelped {
		p.restUntil.Store(int64(time.Since(p.started) + unhelpedRest))
		p.unhelped = 0
	}
}

// split calls do with each share from 0 to shares-1. The calls run on the pool's threads if the pool is free,
// and otherwise one after another.
func (r *Run) split(shares int, do func(t *thread, share int)) {
	p := r.program
	if shares > 1 && p.helpersLock.TryLock() {
		defer p.helpersLock.Unlock()
		p.job.do = do
		p.job.ownShares, p.job.ownWork = 0, 0
		start := time.Now()
		p.pool.Run(&p.job, shares)
		p.restIfBusy(shares, time.Since(start))
		if fault := p.job.fault.Swap(nil); fault != nil {
			panic(*fault)
		}
		return
	}
	for share := range shares {
		do(r.thread, share)
	}
}

// job adapts a call of split to kernel.Job. It holds a panic back until all tasks have ended, since they write
// to tensors that the runtime frees after an error.
type job struct {
	threads []*thread
	do      func(t *thread, share int)
	fault   atomic.Pointer[any]
	// The run's own thread, number 0, has done ownShares tasks, in the time ownWork.
	ownShares int
	ownWork   time.Duration
}

func (j *job) Do(thread, task int) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true)) // as in catch
	defer func() {
		if fault := recover(); fault != nil {
			held := fault
			j.fault.Store(&held)
		}
	}()
	start := time.Now()
	j.do(j.threads[thread], task)
	if thread == 0 {
		j.ownShares++
		j.ownWork += time.Since(start)
	}
}

// arena hands out memory that lasts until the run ends.
type arena struct {
	chunks      [][]float32
	chunk, used int // the current chunk, and how many of its words have been handed out
}

const chunkWords = 1 << 18

// take returns n words with no particular content, which start on a cache line.
func (a *arena) take(n int) []float32 {
	for a.chunk < len(a.chunks) && a.used+n > len(a.chunks[a.chunk]) {
		a.chunk, a.used = a.chunk+1, 0
	}
	if a.chunk == len(a.chunks) {
		a.chunks = append(a.chunks, kernel.Floats(max(n, chunkWords)))
	}
	words := a.chunks[a.chunk][a.used:][:n:n]
	a.used += kernel.Groups(n)
	return words
}

func (a *arena) reset() { a.chunk, a.used = 0, 0 }
