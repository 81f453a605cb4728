//go:build !linux || !cgo

package mpi

import "errors"

var supported = errors.New("MPI needs Linux, and an nmtx that was built with cgo")

// Join returns that error, so nothing below is called.

func load(string) error                                                { return supported }
func initialize() (int, int, error)                                    { return 0, 0, supported }
func finalize() error                                                  { return supported }
func allowedCPUs() string                                              { return "" }
func (*request) broadcast([]byte, int) error                           { return supported }
func (*request) exchange([]float32, []int32, []float32, []int32) error { return supported }
func (*request) gather([]float32, []int32) error                       { return supported }
func (*request) sum([]float64) error                                   { return supported }
func (*request) sumHeartbeat([]float64) error                          { return supported }
func (*request) poll(int) (bool, error)                                { return false, supported }
func (*request) release()                                              {}

type request struct{}
