//go:build !unix

package modelfile

import (
	"errors"
	"os"
)

// mapFile declines. On Windows a file could not be replaced while it is mapped.
func mapFile(*os.File, int) (*mapping, []byte, error) { return nil, nil, errors.ErrUnsupported }

func unmap([]byte) error { return nil }
