package vectors

import (
	"bufio"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Read loads the vectors in a file, in the file's order.
//
// If wanted is nil it keeps every word. Otherwise it keeps only vectors for the wanted words,
// under their wanted spelling: an exact match wins, or else the first word in the file that
// differs only in case. Wanted words that the file lacks are left out. Memory then depends
// on wanted alone, not on the size of the file.
func Read(ctx context.Context, path string, wanted []string) (*Table, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }() // read-only
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return nil, fmt.Errorf("%s: is a folder; name a file of word vectors", path)
	}
	return read(ctx, f, path, info.Size(), wanted)
}

// A decoder yields the entries of one file format.
type decoder interface {
	// next moves to the next entry and returns its word, which is valid until the following
	// call. It returns io.EOF after the last entry.
	next() (word []byte, err error)
	// vector decodes the entry's vector into dst. With a nil dst it only checks the vector.
	vector(dst []float32) error
	// place names the file and the entry, for an error message.
	place() string
}

// read is Read on a stream of about size bytes.
func read(ctx context.Context, r io.Reader, name string, size int64, wanted []string) (*Table, error) {
	in, err := unwrap(r)
	if err != nil {
		return nil, readError(name, err)
	}
	dec, shape, err := detect(in, name)
	if err != nil {
		return nil, err
	}
	table := &Table{Dim: shape.dim}
	// Trust the header's size only if the file is large enough to hold that much.
	values := shape.words * int64(shape.dim)
	if wanted == nil && 4*values <= size {
		table.Data = make([]float32, 0, values)
	}
	keep := newSelection(table, wanted)
	for entries := int64(0); ; entries++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		word, err := dec.next()
		switch {
		case err == io.EOF && entries < shape.words:
			return nil, fmt.Errorf("%s: the file ends after %d of the %d words that its header promises; "+
				"fetch it again, or correct the header", dec.place(), entries, shape.words)
		case err == io.EOF:
			return table, nil
		case err != nil:
			return nil, err
		case shape.words > 0 && entries == shape.words:
			return nil, fmt.Errorf("%s: more words than the %d that the header promises; correct the header",
				dec.place(), shape.words)
		}
		var rows []int
		if len(word) > 0 && utf8.Valid(word) {
			rows = keep.claim(word)
		} else {
			table.Skipped++
		}
		if err := fill(table, rows, dec); err != nil {
			return nil, err
		}
	}
}

// fill stores the decoder's current vector in each of the rows, or checks it if there are none.
func fill(t *Table, rows []int, dec decoder) error {
	if len(rows) == 0 {
		return dec.vector(nil)
	}
	first := t.row(rows[0])
	if err := dec.vector(first); err != nil {
		return err
	}
	for _, i := range rows[1:] {
		copy(t.row(i), first)
	}
	return nil
}

// unwrap removes gzip and a byte-order mark. Bytes that are not UTF-8 pass unchanged.
func unwrap(r io.Reader) (*bufio.Reader, error) {
	raw := bufio.NewReader(r)
	r = raw
	if magic, _ := raw.Peek(2); string(magic) == "\x1f\x8b" { // a later read repeats any error
		unzipped, err := gzip.NewReader(raw)
		if err != nil {
			return nil, err
		}
		r = unzipped
	}
	return bufio.NewReaderSize(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxLine), nil
}

// readError explains a failure of the stream itself.
func readError(place string, err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("%s: the file ends early (%w); fetch it again", place, err)
	}
	return fmt.Errorf("%s: %w; if the file is damaged, fetch it again", place, err)
}
