//go:build !cgo

package infer

import (
	"errors"

	"nmtx/internal/modelfile"
)

var errNoCgo = errors.New("this nmtx was built without cgo, so it cannot load ONNX Runtime: it trains, and exports with --no-check; to translate, build it with CGO_ENABLED=1")

func loadLibrary(string) (*Runtime, error) { return nil, errNoCgo }

func newSession(*modelfile.File, Options, string) (session, error) { return nil, errNoCgo }
