package job

import (
	"bytes"
	"errors"
	"hash/crc32"
	"io"
)

// blockBytes is how much of an input one checksum covers.
const blockBytes = 64 << 10

var errInputChanged = errors.New("the input changed while it was translated; run the job again")

// blockReader passes on an input block by block. In a job's first pass it records the checksum of each block.
// In the second it passes on only blocks that still have their checksum, so that nothing is translated or saved
// which the job's identity does not describe. The last block is empty.
type blockReader struct {
	source io.Reader
	sums   *[]uint32
	blocks int // how many have been read
	unread bytes.Buffer
	err    error
}

func (b *blockReader) Read(p []byte) (int, error) {
	if b.unread.Len() == 0 && b.err == nil {
		b.err = b.readBlock()
	}
	if b.err != nil {
		return 0, b.err
	}
	return b.unread.Read(p)
}

func (b *blockReader) readBlock() error {
	n, err := b.unread.ReadFrom(io.LimitReader(b.source, blockBytes))
	if err != nil {
		return err
	}
	sum := crc32.ChecksumIEEE(b.unread.Bytes())
	if b.blocks == len(*b.sums) {
		*b.sums = append(*b.sums, sum)
		if n < blockBytes {
			b.source = io.MultiReader() // a terminal would wait for a second Ctrl-D
		}
	}
	if (*b.sums)[b.blocks] != sum {
		return errInputChanged
	}
	b.blocks++
	if n == 0 {
		return io.EOF
	}
	return nil
}
