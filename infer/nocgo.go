//go:build !cgo

package infer

import "nmtx/internal/modelfile"

const withCgo = false

func loadLibrary(string) (*Runtime, error) { return nil, ErrNoCgo }

func isStarted() bool { return false }

func shareLibrary() (*Runtime, error) { return nil, ErrNoCgo }

func newSession(*modelfile.File, Options, string) (session, error) { return nil, ErrNoCgo }
