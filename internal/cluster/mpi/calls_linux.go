//go:build cgo

package mpi

// #cgo LDFLAGS: -ldl
// #include <stdlib.h>
// #include "calls.h"
import "C"

import (
	"errors"
	"fmt"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// errUnsupported is nil in a build that can load MPI.
var errUnsupported error

// All of this file but allowedCPUs is called from the one thread that has initialized MPI.

func load(path string) error {
	name := C.CString(path)
	defer C.free(unsafe.Pointer(name))
	if reason := C.nmtx_load(name); reason != nil {
		return errors.New(C.GoString(reason))
	}
	return nil
}

func initialize() (rank, size int, err error) {
	var cRank, cSize C.int
	if code := C.nmtx_init(&cRank, &cSize); code != 0 {
		return 0, 0, fmt.Errorf("MPI could not start: error %d", code)
	}
	return int(cRank), int(cSize), nil
}

func finalize() error { return errorOf(C.nmtx_finalize()) }

func errorOf(code C.int) error {
	if code == 0 {
		return nil
	}
	var text [C.NMTX_ERROR_BYTES]C.char
	C.nmtx_explain(code, &text[0])
	return fmt.Errorf("MPI failed, as it does when a rank has died: %s", C.GoString(&text[0]))
}

// request is a collective under way.
type request struct {
	handle C.nmtx_handle
	// buffers keeps in place what MPI uses after the call has returned.
	buffers runtime.Pinner
}

// pin returns the address of a buffer, as a pointer to its C type.
func pin[CType, T any](r *request, buffer []T) *CType {
	if len(buffer) == 0 {
		buffer = make([]T, 1) // MPI refuses a null pointer
	}
	r.buffers.Pin(&buffer[0])
	return (*CType)(unsafe.Pointer(&buffer[0]))
}

func (r *request) broadcast(data []byte, root int) error {
	return errorOf(C.nmtx_broadcast(unsafe.Pointer(pin[C.char](r, data)), C.int(len(data)), C.int(root), &r.handle))
}

func (r *request) exchange(send []float32, sendParts []int32, receive []float32, receiveParts []int32) error {
	return errorOf(C.nmtx_exchange(
		pin[C.float](r, send), pin[C.int](r, sendParts), pin[C.int](r, startsOf(sendParts)),
		pin[C.float](r, receive), pin[C.int](r, receiveParts), pin[C.int](r, startsOf(receiveParts)), &r.handle))
}

func (r *request) gather(x []float32, parts []int32) error {
	return errorOf(C.nmtx_gather(pin[C.float](r, x), pin[C.int](r, parts), pin[C.int](r, startsOf(parts)), &r.handle))
}

// startsOf returns where each part starts, if each follows the one before.
func startsOf(parts []int32) []int32 {
	starts := make([]int32, len(parts))
	for i := 1; i < len(parts); i++ {
		starts[i] = starts[i-1] + parts[i-1]
	}
	return starts
}

func (r *request) sum(x []float64) error {
	return errorOf(C.nmtx_sum(pin[C.double](r, x), C.int(len(x)), 0, &r.handle))
}

// sumHeartbeat is sum on the heartbeat's own communicator.
func (r *request) sumHeartbeat(x []float64) error {
	return errorOf(C.nmtx_sum(pin[C.double](r, x), C.int(len(x)), 1, &r.handle))
}

// poll tests the collective until it is done, or has slept the given number of times, each for about 0.1 ms.
func (r *request) poll(sleeps int) (done bool, err error) {
	var isDone C.int
	if code := C.nmtx_poll(&r.handle, C.int(sleeps), &isDone); code != 0 || isDone == 0 {
		return false, errorOf(code)
	}
	r.release()
	return true, nil
}

func (r *request) release() { r.buffers.Unpin() }

// allowedCPUs returns this process's CPU affinity mask, as text that can be compared.
func allowedCPUs() string {
	var set unix.CPUSet
	_ = unix.SchedGetaffinity(0, &set) // if this fails, all ranks have the empty mask, and so count as sharing cores
	return fmt.Sprint(set)
}
