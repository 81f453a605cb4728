//go:build !cgo

package ort

import (
	"nmtx/infer/internal/batch"
	"nmtx/internal/modelfile"
)

// Load returns ErrNoCgo.
func Load(string) (Library, error) { return Library{}, ErrNoCgo }

// Open returns ErrNoCgo.
func Open(*modelfile.File, Options) (batch.Session, error) { return nil, ErrNoCgo }
