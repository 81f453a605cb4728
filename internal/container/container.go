// Package container packs a fixed number of byte strings, its sections, into one compressed file.
//
// A file is a magic string, a byte for the version, and a gzip stream that holds each section after its
// length as a varint. The magic string and the version must match exactly, and gzip's CRC-32 covers the
// sections and their lengths. That leaves only bits that nothing reads, such as the time in gzip's header.
package container

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"io"
)

// Format describes one kind of file.
type Format struct {
	Name     string // what messages call such a file
	Maker    string // the command that writes one
	Magic    string // what every such file starts with
	Version  byte
	Sections int // how many sections a file has
	MaxBytes int // the most that the gzip stream may expand to
}

// Pack returns a file that holds the sections. The same sections give the same bytes.
func (f Format) Pack(sections ...[]byte) []byte {
	file := bytes.NewBuffer(append([]byte(f.Magic), f.Version))
	stream := gzip.NewWriter(file)
	// The stream writes to memory, which cannot fail.
	for _, section := range sections {
		_, _ = stream.Write(binary.AppendUvarint(nil, uint64(len(section))))
		_, _ = stream.Write(section)
	}
	_ = stream.Close()
	return file.Bytes()
}

// Damaged returns the error for a file of this format whose content is faulty.
func (f Format) Damaged(cause error) error {
	return fmt.Errorf("the %s is damaged: %w; copy or train it again", f.Name, cause)
}

// Unpack returns the sections of a file.
func (f Format) Unpack(data []byte) ([][]byte, error) {
	rest, ok := bytes.CutPrefix(data, []byte(f.Magic))
	if !ok || len(rest) == 0 {
		return nil, fmt.Errorf("not a %s; make one with %s", f.Name, f.Maker)
	}
	if rest[0] != f.Version {
		return nil, fmt.Errorf("the %s has format version %d, and this nmtx reads version %d; update nmtx",
			f.Name, rest[0], f.Version)
	}
	body, err := f.decompress(rest[1:])
	if err != nil {
		return nil, f.Damaged(err)
	}
	sections := make([][]byte, f.Sections)
	for i := range sections {
		length, prefix := binary.Uvarint(body)
		if prefix <= 0 || length > uint64(len(body)-prefix) {
			return nil, f.Damaged(io.ErrUnexpectedEOF)
		}
		body = body[prefix:]
		sections[i] = body[:length:length]
		body = body[length:]
	}
	return sections, nil
}

func (f Format) decompress(compressed []byte) ([]byte, error) {
	stream, err := gzip.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(io.LimitReader(stream, int64(f.MaxBytes)+1))
	if err != nil {
		return nil, err
	}
	if len(body) > f.MaxBytes {
		return nil, fmt.Errorf("it holds more than %d MiB", f.MaxBytes>>20)
	}
	return body, nil
}
