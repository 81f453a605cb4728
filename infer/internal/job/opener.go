package job

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"strings"

	"nmtx/internal/lines"
)

// readsOnce reports whether path is a pipe or the like, which cannot be read a second time.
func readsOnce(path string) bool {
	if path == stdinPath {
		return true
	}
	// /dev/stdin and /dev/fd/3 may lead to a regular file, but need not start again at its beginning.
	if strings.HasPrefix(path, "/dev/") && !strings.HasPrefix(path, "/dev/shm/") {
		return true
	}
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular()
}

// opener opens the files of one pass over the input. They are numbered in the order of opening,
// which is the same in every pass.
type opener struct {
	stdin io.Reader
	// spoolPath names the file in which to keep a copy of an input that can be read only once. nil: none is kept.
	spoolPath func(number int) string
	// spooled holds the paths of those copies, by number. A later pass reads them in place of the inputs.
	spooled map[int]string
	// hashing is set in the first of two passes, which fills in hashes and blockSums.
	hashing bool
	// blockSums holds the checksums of each input's blocks, by number.
	blockSums []*[]uint32

	hashes []hash.Hash // by number
	opened int
	// files holds what closeFiles has yet to close.
	files []*os.File
}

// open returns a reader of the next input. The caller must call closeFiles, even after an error.
func (o *opener) open(path, encoding string) (*lines.Reader, error) {
	number := o.opened
	o.opened++
	source, err := o.source(cmp.Or(o.spooled[number], path))
	if err != nil {
		return nil, err
	}
	if o.spoolPath != nil && readsOnce(path) {
		spool, err := os.Create(o.spoolPath(number))
		if err != nil {
			return nil, err
		}
		o.files = append(o.files, spool)
		o.spooled[number] = spool.Name()
		source = io.TeeReader(source, spool)
	}
	if o.hashing {
		sum := sha256.New()
		o.hashes = append(o.hashes, sum)
		o.blockSums = append(o.blockSums, new([]uint32))
		source = io.TeeReader(source, sum)
	}
	if number < len(o.blockSums) {
		source = &blockReader{source: source, sums: o.blockSums[number]}
	}
	return lines.NewReader(source, nameOf(path), encoding)
}

// again returns the opener of a second pass, whose readers fail with errInputChanged at any difference from this one.
func (o *opener) again() *opener { return &opener{spooled: o.spooled, blockSums: o.blockSums} }

// source returns the bytes at path.
func (o *opener) source(path string) (io.Reader, error) {
	if path == stdinPath {
		if o.stdin == nil {
			return nil, errors.New("the job has no input")
		}
		return o.stdin, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
	}
	o.files = append(o.files, file)
	return file, nil
}

// closeFiles closes all that has been opened so far.
func (o *opener) closeFiles() {
	for _, file := range o.files {
		_ = file.Close()
	}
	o.files = nil
}

// combineHashes returns the SHA-256 of some hashes and texts, in hexadecimal. It is the checksum of a job's input.
func combineHashes(hashes []hash.Hash, texts ...string) string {
	all := sha256.New()
	for _, sum := range hashes {
		all.Write(sum.Sum(nil))
	}
	all.Write([]byte(strings.Join(texts, "")))
	return fmt.Sprintf("%x", all.Sum(nil))
}
