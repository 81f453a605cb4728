package vectors

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"math"
	"strconv"
)

// A textDecoder reads word2vec text, fastText .vec and GloVe.
type textDecoder struct {
	in      *bufio.Reader
	name    string
	dim     int
	line    int
	numbers []byte // the current line after its word
}

func (d *textDecoder) place() string { return fmt.Sprintf("%s:%d", d.name, d.line) }

// nextLine returns the next line that is not blank, without its trailing white space.
func (d *textDecoder) nextLine() ([]byte, error) {
	for {
		line, err := d.in.ReadSlice('\n')
		if err == io.EOF && len(line) == 0 {
			return nil, io.EOF
		}
		d.line++
		if err == bufio.ErrBufferFull {
			return nil, fmt.Errorf("%s: the line is longer than %d bytes; "+
				"each word needs a line of its own, ended by LF or CRLF", d.place(), maxLine)
		}
		if err != nil && err != io.EOF {
			return nil, readError(d.place(), err)
		}
		line = trimLine(line)
		if len(line) > 0 {
			return line, nil
		}
	}
}

func (d *textDecoder) next() ([]byte, error) {
	line, err := d.nextLine()
	if err != nil {
		return nil, err
	}
	if bytes.Count(line, []byte("\r")) > 1 {
		return nil, fmt.Errorf("%s: lines end in a bare CR; save the file with LF or CRLF line ends", d.place())
	}
	word := line
	for n := range d.dim {
		word, _ = cutLastField(word)
		// A line that starts with its numbers after a space has the empty word.
		if len(word) == 0 && (n < d.dim-1 || !isSeparator(line[0])) {
			return nil, fmt.Errorf("%s: expected a word and %d numbers, found %d fields in all; "+
				"correct or remove the line", d.place(), d.dim, n+1)
		}
	}
	d.numbers = line[len(word):]
	return bytes.TrimLeft(word, " \t"), nil
}

func (d *textDecoder) vector(dst []float32) error {
	if dst == nil && len(bytes.TrimLeft(d.numbers, "0123456789.eE+- \t")) == 0 {
		return nil // parsing the numbers of unwanted words would take most of the time
	}
	rest := d.numbers
	for i := d.dim - 1; i >= 0; i-- {
		var field []byte
		rest, field = cutLastField(rest)
		x, err := strconv.ParseFloat(string(field), 32)
		if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
			return fmt.Errorf("%s: expected a word and %d finite numbers, found %.40q as number %d; "+
				"correct or remove the line", d.place(), d.dim, field, i+1)
		}
		if dst != nil {
			dst[i] = float32(x)
		}
	}
	return nil
}

// cutLastField splits off the last field of a row that does not end in a separator.
func cutLastField(row []byte) (rest, field []byte) {
	i := len(row)
	for i > 0 && !isSeparator(row[i-1]) {
		i--
	}
	field = row[i:]
	for i > 0 && isSeparator(row[i-1]) {
		i--
	}
	return row[:i], field
}

func isSeparator(c byte) bool { return c == ' ' || c == '\t' }

func trimLine(line []byte) []byte { return bytes.TrimRight(line, " \t\r\n") }
