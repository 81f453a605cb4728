// Package blocks keeps training pairs on disk, and gives their batches in a random order.
//
// A block is a few hundred pairs that follow each other in a corpus, packed and with a checksum.
// A window is some hundred blocks from all over one corpus, and the unit that is held in memory, shuffled and
// sorted into batches. Its blocks are always the same, and so is its number of batches.
// That makes a batch a function of its number alone, so a run resumes anywhere by reading one window.
package blocks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"

	"nmtx/internal/corpus"
)

// BlockPairs is the most pairs that a block should have, and WindowBlocks the most blocks of a window.
const (
	BlockPairs   = 256
	WindowBlocks = 512
)

// magic starts the file, and ends in its version.
const magic = "nmtx-blocks\x01"

// ErrDamaged is wrapped by the errors about a file that is not the one that its Layout describes.
var ErrDamaged = errors.New("damaged")

// Layout describes the blocks of one corpus in a file.
type Layout struct {
	// Start is the offset of the first block. The blocks are contiguous, and Ends has the end offset of each.
	Start int64   `json:"start"`
	Ends  []int64 `json:"ends"`
	// Checksums has the CRC-32 of each block.
	Checksums []uint32 `json:"checksums"`
	// Batches has the number of batches in each window. With n windows, window i has the blocks i, i+n, i+2n and so on.
	Batches []int `json:"batches"`
}

// Writer writes the blocks of some corpora, one corpus after the other.
type Writer struct {
	// Layouts has an entry for each corpus so far. Its Batches stay empty until File.Count fills them in.
	Layouts []Layout

	w      io.Writer
	offset int64
}

// NewWriter starts a file.
func NewWriter(w io.Writer) (*Writer, error) {
	n, err := io.WriteString(w, magic)
	return &Writer{w: w, offset: int64(n)}, err
}

// NextCorpus comes before the first block of each corpus.
func (w *Writer) NextCorpus() { w.Layouts = append(w.Layouts, Layout{Start: w.offset}) }

// Write appends a block of packed pairs.
func (w *Writer) Write(block []byte) error {
	w.offset += int64(len(block))
	l := &w.Layouts[len(w.Layouts)-1]
	l.Ends = append(l.Ends, w.offset)
	l.Checksums = append(l.Checksums, crc32.ChecksumIEEE(block))
	_, err := w.w.Write(block)
	return err
}

// File is a file of blocks, with the way that its pairs are batched.
type File struct {
	Reader  io.ReaderAt
	Size    int64
	Layouts []Layout
	Packing corpus.Packing
	Batch   corpus.BatchSize
}

// check refuses layouts that do not fill the file.
func (f File) check() error {
	end := int64(len(magic))
	for _, l := range f.Layouts {
		fits := l.Start == end && len(l.Ends) > 0 && l.Ends[0] > l.Start && slices.IsSorted(l.Ends)
		hasBatches := len(l.Batches) > 0 && slices.Min(l.Batches) > 0
		if !fits || !hasBatches || len(l.Checksums) != len(l.Ends) {
			return fmt.Errorf("its index is %w", ErrDamaged)
		}
		end = l.Ends[len(l.Ends)-1]
	}
	if end != f.Size {
		return fmt.Errorf("%w: it has %d bytes, not %d", ErrDamaged, f.Size, end)
	}
	return nil
}

// window holds the pairs of one window. Each read reuses its memory.
type window struct {
	pairs  corpus.Corpus
	packed []byte
}

// read loads the window with the given number. The length of l.Batches is the number of windows.
func (w *window) read(f File, l Layout, number int) error {
	w.packed = w.packed[:0]
	for block := number; block < len(l.Ends); block += len(l.Batches) {
		start := l.Start
		if block > 0 {
			start = l.Ends[block-1]
		}
		size := int(l.Ends[block] - start)
		from := len(w.packed)
		w.packed = slices.Grow(w.packed, size)[:from+size]
		if n, err := f.Reader.ReadAt(w.packed[from:], start); n < size {
			return fmt.Errorf("the block at byte %d: %w", start, err)
		}
		if crc32.ChecksumIEEE(w.packed[from:]) != l.Checksums[block] {
			return fmt.Errorf("the block at byte %d is %w", start, ErrDamaged)
		}
	}
	if err := w.pairs.Unpack(w.packed, f.Packing); err != nil || len(w.pairs.Train) == 0 {
		return fmt.Errorf("window %d is %w", number, ErrDamaged)
	}
	return nil
}

// Count gives each layout windows of up to windowBlocks blocks, and counts their batches.
func (f File) Count(ctx context.Context, windowBlocks int) error {
	var w window
	for i := range f.Layouts {
		l := &f.Layouts[i]
		l.Batches = make([]int, (len(l.Ends)+windowBlocks-1)/windowBlocks)
		for number := range l.Batches {
			if err := cmp.Or(ctx.Err(), w.read(f, *l, number)); err != nil {
				return err
			}
			l.Batches[number] = len(w.pairs.Batches(w.pairs.Train, f.Batch, nil))
		}
	}
	return nil
}
