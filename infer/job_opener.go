package infer

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"strings"

	"nmtx/internal/text"
)

// readsOnce reports whether path is a pipe or the like.
func readsOnce(path string) bool {
	info, err := os.Stat(path)
	return path == stdinPath || err == nil && !info.Mode().IsRegular() || strings.HasPrefix(path, "/dev/") && !strings.HasPrefix(path, "/dev/shm/")
}

// opener opens the files of one pass over the input, and sums their bytes.
type opener struct {
	stdin io.Reader
	// spool names a file in which to keep what can be read only once. It may be nil.
	spool func(n int) string
	// spooled holds those files, by the order of opening.
	spooled map[int]string
	// summing says that checksum will be called.
	summing bool
	sums    []hash.Hash
	opened  int
}

func (o *opener) open(path, encoding string) (_ *text.Reader, done func(), err error) {
	n, source := o.opened, o.stdin
	o.opened++
	var files [2]*os.File
	done = func() { _, _ = files[0].Close(), files[1].Close() }
	if from := cmp.Or(o.spooled[n], path); from != stdinPath {
		if files[0], err = os.Open(from); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", from, errors.Unwrap(err))
		}
		source = files[0]
	} else if source == nil {
		return nil, nil, errors.New("the job has no input")
	}
	if o.spool != nil && readsOnce(path) {
		if files[1], err = os.Create(o.spool(n)); err == nil {
			source, o.spooled[n] = io.TeeReader(source, files[1]), o.spool(n)
		}
	}
	if o.summing {
		o.sums = append(o.sums, sha256.New())
		source = io.TeeReader(source, o.sums[n])
	}
	reader, unknown := text.NewReader(source, nameOf(path), encoding)
	if err = cmp.Or(err, unknown); err != nil {
		done()
	}
	return reader, done, err
}

func (o *opener) checksum() string {
	all := sha256.New()
	for _, sum := range o.sums {
		all.Write(sum.Sum(nil))
	}
	return fmt.Sprintf("%x", all.Sum(nil))
}
