package infer

import (
	"errors"
	"hash/crc32"
	"io"
)

// blockBytes is how much of an input one checksum covers.
const blockBytes = 64 << 10

var errInputChanged = errors.New("the input changed while it was translated; run the job again")

// blockSum describes a block. The last of an input is empty.
type blockSum struct {
	bytes int32
	crc   uint32
}

// blockReader hands on an input block by block. In a job's first pass it notes the sum of each block. In the second
// it hands on only blocks that still have their sum, so nothing is translated or saved that the job's identity
// does not describe.
type blockReader struct {
	source io.Reader
	sums   *[]blockSum
	// verifies is set in the second pass.
	verifies bool

	buffer, unread []byte
	blocks         int // how many have been read
	err            error
}

func (b *blockReader) Read(p []byte) (int, error) {
	if len(b.unread) == 0 && b.err == nil {
		b.unread, b.err = b.nextBlock()
	}
	if b.err != nil {
		return 0, b.err
	}
	n := copy(p, b.unread)
	b.unread = b.unread[n:]
	return n, nil
}

func (b *blockReader) nextBlock() ([]byte, error) {
	if b.buffer == nil {
		b.buffer = make([]byte, blockBytes)
	}
	n := 0
	var err error
	for n < blockBytes && err == nil {
		var more int
		more, err = b.source.Read(b.buffer[n:])
		n += more
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	sum := blockSum{bytes: int32(n), crc: crc32.ChecksumIEEE(b.buffer[:n])}
	if b.verifies {
		if b.blocks >= len(*b.sums) || (*b.sums)[b.blocks] != sum {
			return nil, errInputChanged
		}
	} else {
		*b.sums = append(*b.sums, sum)
		if err != nil {
			b.source = io.MultiReader() // a terminal would wait for a second Ctrl-D
		}
	}
	b.blocks++
	if n == 0 {
		return nil, io.EOF
	}
	return b.buffer[:n], nil
}
