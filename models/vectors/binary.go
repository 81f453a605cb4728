package vectors

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math"
)

// A binaryDecoder reads the entries of a word2vec binary file.
type binaryDecoder struct {
	in    *bufio.Reader
	name  string
	entry int64
	word  []byte
	raw   []byte // the current vector, 4 bytes a dimension
}

func (d *binaryDecoder) place() string { return fmt.Sprintf("%s: binary entry %d", d.name, d.entry) }

func (d *binaryDecoder) next() ([]byte, error) {
	d.entry++
	word, err := d.in.ReadSlice(' ')
	word = bytes.TrimLeft(word, "\r\n") // some writers end each vector with a line feed
	switch {
	case err == io.EOF && len(word) == 0:
		return nil, io.EOF
	case err == bufio.ErrBufferFull:
		return nil, fmt.Errorf("%s: the word is longer than %d bytes; the file is damaged, so fetch it again",
			d.place(), maxLine)
	case err == nil:
		d.word = append(d.word[:0], word[:len(word)-1]...)
		_, err = io.ReadFull(d.in, d.raw)
	}
	if err == io.EOF {
		err = io.ErrUnexpectedEOF
	}
	if err != nil {
		return nil, readError(d.place(), err)
	}
	return d.word, nil
}

func (d *binaryDecoder) vector(dst []float32) error {
	const exponent = 0xff << 23 // all ones in NaN and the infinities
	for i := range len(d.raw) / 4 {
		bits := binary.LittleEndian.Uint32(d.raw[4*i:])
		if bits&exponent == exponent {
			return fmt.Errorf("%s: number %d of %.40q is %v; fetch or train the vectors again",
				d.place(), i+1, d.word, math.Float32frombits(bits))
		}
		if dst != nil {
			dst[i] = math.Float32frombits(bits)
		}
	}
	return nil
}
