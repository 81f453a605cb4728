// Package mpi joins the processes that mpirun or srun has started, through the collectives of Open MPI or MPICH.
// It loads the library at run time, so nmtx builds and runs without one.
package mpi

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync/atomic"
	"time"
	"unsafe"

	"nmtx/internal/cluster/launcher"
)

// maxMessageBytes keeps a count within MPI's 32 bits.
const maxMessageBytes = 1 << 30

// maxJoinWait is how long all ranks may take to start. MPICH's launcher does not end a job whose rank has exited before
// it joined, for example over a mistyped flag, so the others would wait for ever.
const maxJoinWait = 5 * time.Minute

// joined is never reset, since MPI starts only once in a process.
var joined atomic.Bool

// World is the ranks of MPI_COMM_WORLD. Each makes the same collective calls in the same order, from one goroutine.
// After a failure these return at once, with no result, and Err tells why.
type World struct {
	rank, size int
	progressLoop
}

// Join waits for all ranks. onStop is called, from another goroutine, once any of them has called RequestStop.
func Join(onStop func()) (*World, error) {
	if errUnsupported != nil {
		return nil, errUnsupported
	}
	if joined.Swap(true) {
		return nil, errors.New("a process can use MPI for only one run")
	}
	w := &World{progressLoop: progressLoop{
		calls:      make(chan func(*request) error, 1),
		done:       make(chan struct{}, 1),
		ended:      make(chan struct{}),
		allLeaving: make(chan struct{}),
		onStop:     onStop,
	}}
	started := make(chan error, 1)
	go func() {
		runtime.LockOSThread() // MPI is called only from the thread that has started it
		err := w.connect()
		started <- err
		if err == nil {
			w.run(w.size)
		}
	}()
	select {
	case err := <-started:
		if err != nil {
			return nil, err
		}
		return w, nil
	case <-time.After(maxJoinWait):
		return nil, fmt.Errorf("not all ranks have joined after %v; one may have printed why", maxJoinWait)
	}
}

func (w *World) connect() error {
	path, err := loadLibrary()
	if err != nil {
		return err
	}
	w.rank, w.size, err = initialize()
	if err != nil {
		return err
	}
	if _, launched := launcher.Process(os.Getenv); launched > 1 && w.size == 1 {
		return fmt.Errorf("%d ranks were started, but %s does not find them; start them with that library's mpirun, "+
			"or give srun the --mpi that suits it, or name another library in %s", launched, path, LibraryVariable)
	}
	return nil
}

// Rank is this process's number, from 0.
func (w *World) Rank() int { return w.rank }

// Size counts the ranks.
func (w *World) Size() int { return w.size }

// RequestStop tells all ranks, this one too. It may be called from any goroutine.
func (w *World) RequestStop() { w.wantsStop.Store(true) }

// Leave waits until all ranks leave, and ends MPI. The work is done by then, so it gives up on a library that hangs.
func (w *World) Leave() error {
	w.leaving.Store(true)
	select {
	case <-w.allLeaving:
	case <-w.ended:
	}
	select {
	case <-time.After(maxSilence):
	case <-w.ended:
	}
	return w.Err()
}

// Abandon leaves without the others, which then fail. After Leave it does nothing.
func (w *World) Abandon() { w.abandoned.Store(true) }

// Broadcast returns the data of the rank root. The other ranks' data is ignored.
func (w *World) Broadcast(root int, data []byte) []byte {
	length := binary.LittleEndian.AppendUint64(nil, uint64(len(data)))
	w.overwrite(root, length)
	if w.Err() != nil {
		return nil
	}
	if w.rank != root {
		data = make([]byte, binary.LittleEndian.Uint64(length))
	}
	w.overwrite(root, data)
	return data
}

// BroadcastFloats overwrites x, which is equally long on all ranks, by that of rank 0.
func (w *World) BroadcastFloats(x []float32) {
	w.overwrite(0, unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(x))), 4*len(x)))
}

func (w *World) overwrite(root int, data []byte) {
	for message := range slices.Chunk(data, maxMessageBytes) {
		w.start(func(r *request) error { return r.broadcast(message, root) })
		w.Wait()
	}
}

// Collect returns the data of each rank.
func (w *World) Collect(data []byte) (all [][]byte) {
	for rank := range w.size {
		all = append(all, w.Broadcast(rank, data))
	}
	return all
}

// Neighbours counts the ranks that run on the same cores as this one, itself included.
func (w *World) Neighbours() (count int) {
	host, _ := os.Hostname() // without one, ranks count as neighbours, and only take fewer threads
	own := host + " " + allowedCPUs()
	for _, place := range w.Collect([]byte(own)) {
		if string(place) == own {
			count++
		}
	}
	return max(count, 1)
}

// StartExchange is MPI_Ialltoallv: send and receive are cut into a part for each rank, in their order.
// Wait comes before any other call.
func (w *World) StartExchange(send []float32, sendParts []int32, receive []float32, receiveParts []int32) {
	w.start(func(r *request) error { return r.exchange(send, sendParts, receive, receiveParts) })
}

// Gather fills each part of x from the same part of that rank's x.
func (w *World) Gather(x []float32, parts []int32) {
	w.start(func(r *request) error { return r.gather(x, parts) })
	w.Wait()
}

// Sum replaces each element by its sum over the ranks.
func (w *World) Sum(x []float64) {
	w.start(func(r *request) error { return r.sum(x) })
	w.Wait()
}
