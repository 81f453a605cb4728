//go:build !linux || !cgo

package mpi

import "errors"

var errUnsupported = errors.New("MPI needs Linux, and an nmtx that was built with cgo")

// Join returns that error, so nothing below is called.

func load(string) error                                                { return errUnsupported }
func initialize() (int, int, error)                                    { return 0, 0, errUnsupported }
func finalize() error                                                  { return errUnsupported }
func allowedCPUs() string                                              { return "" }
func (*request) broadcast([]byte, int) error                           { return errUnsupported }
func (*request) exchange([]float32, []int32, []float32, []int32) error { return errUnsupported }
func (*request) gather([]float32, []int32) error                       { return errUnsupported }
func (*request) sum([]float64) error                                   { return errUnsupported }
func (*request) sumHeartbeat([]float64) error                          { return errUnsupported }
func (*request) poll(int) (bool, error)                                { return false, errUnsupported }
func (*request) release()                                              {}

type request struct{}
