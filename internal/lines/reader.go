package lines

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"nmtx/internal/field"
)

// MaxLineBytes is the length of the longest line that a Reader accepts, in UTF-8 and without
// its line end. It keeps a file with no line ends from filling the memory.
const MaxLineBytes = 16 << 20

const bufferBytes = 64 << 10

// encodingField is the option by which every caller states an encoding.
const encodingField = field.Name("Encoding")

var (
	errFolder  = errors.New("is a folder; name a text file inside it")
	errNotUTF8 = field.Errorf("not valid UTF-8; if the file is Latin-1, pass %s latin1", encodingField)
	errNUL     = field.Errorf("holds a NUL byte, so it is not plain text; "+
		"if the file is UTF-16, pass %s utf-16le or utf-16be", encodingField)
	errCutShort = errors.New("ends inside a character, so it is cut short; copy or download the file again")
	errOnlyCR   = errors.New(`its lines end in CR alone, as on old Macs; ` +
		`save it with LF or CRLF, or convert it with tr "\r" "\n"`)
	errLongLine = fmt.Errorf("line is longer than %d MiB; "+
		"put one sentence on each line, ended by LF or CRLF", MaxLineBytes>>20)
)

// A Reader reads the lines of a plain or gzipped text. Only LF or CRLF ends a line, and the
// last line needs neither. A byte-order mark is dropped, and overrides the stated encoding.
type Reader struct {
	name    string
	source  io.Reader
	file    *os.File // nil unless Open made the Reader
	charset charset
	decoded *bufio.Reader // nil until the first Read
	long    []byte        // gathers a line that is longer than the buffer
	line    int
	crlf    bool  // whether the last line ended in CRLF
	err     error // the first error, which every later Read repeats
}

// Open opens the file at path. The encoding is an IANA name such as latin1, or "" for UTF-8.
func Open(path, encoding string) (*Reader, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, withoutPath(err))
	}
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, errFolder), file.Close())
	}
	r, err := NewReader(file, path, encoding)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	r.file = file
	return r, nil
}

// NewReader returns a Reader of r, which errors call name. The encoding is as for [Open].
// It reads nothing until the first Read, and a Read waits for no more than its own line,
// so r may be a pipe or a terminal.
func NewReader(r io.Reader, name, encoding string) (*Reader, error) {
	cs, err := findCharset(encoding)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return &Reader{name: name, source: r, charset: cs}, nil
}

// Read returns the next line without its line end, or io.EOF after the last one.
// Any other error starts with "name:line: " and wraps its cause.
func (r *Reader) Read() (line string, err error) {
	if r.err != nil {
		return "", r.err
	}
	b, err := r.next()
	switch {
	case err == io.EOF:
		r.err = io.EOF
	case err != nil:
		r.err = fmt.Errorf("%s:%d: %w", r.name, r.line+1, withoutPath(err))
	default:
		r.line++
	}
	return string(b), r.err
}

// Line returns the number of the last line read, counting from 1, or 0 before the first.
func (r *Reader) Line() int { return r.line }

// Name returns what errors call the text.
func (r *Reader) Name() string { return r.name }

// End returns the terminator of the last line that had one: "\r\n" or "\n". Before any, it returns "\n".
func (r *Reader) End() string {
	if r.crlf {
		return "\r\n"
	}
	return "\n"
}

// IsPlainUTF8 reports whether the file is in UTF-8 with no byte-order mark. It is valid once reading has begun.
func (r *Reader) IsPlainUTF8() bool { return r.charset.name == "" }

// DecodedStream returns the whole file as a stream of UTF-8, for a caller that parses it as XML or sniffs its start
// instead of calling Read. It unzips and decodes, but does not check for NUL bytes or invalid UTF-8.
func (r *Reader) DecodedStream() (io.Reader, error) {
	decoded, cs, err := decode(r.source, r.charset)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.name, withoutPath(err))
	}
	r.charset = cs
	if !cs.legacy {
		return decoded, nil
	}
	return confirmer{decoded, &r.charset}, nil
}

// Close closes the file that [Open] opened. It leaves the source of [NewReader] open.
func (r *Reader) Close() error {
	if r.file == nil {
		return nil
	}
	file := r.file
	r.file = nil
	return file.Close()
}

// ReadLines returns all the lines of the file at path. The encoding is as for [Open].
func ReadLines(path, encoding string) ([]string, error) {
	r, err := Open(path, encoding)
	if err != nil {
		return nil, err
	}
	return r.ReadAll()
}

// ReadAll returns the remaining lines, and closes the reader.
func (r *Reader) ReadAll() ([]string, error) {
	var lines []string
	for {
		line, err := r.Read()
		if err == io.EOF {
			return lines, r.Close()
		}
		if err != nil {
			return nil, errors.Join(err, r.Close())
		}
		lines = append(lines, line)
	}
}

// next returns the next line, checked. The bytes are valid until the next call.
func (r *Reader) next() (line []byte, err error) {
	if r.decoded == nil {
		r.decoded, r.charset, err = decode(r.source, r.charset)
		if err != nil {
			return nil, err
		}
	}
	line, err = r.throughLF()
	switch {
	case err == nil:
		line, r.crlf = bytes.CutSuffix(line[:len(line)-1], []byte("\r"))
	case err == io.EOF && r.charset.endsInsideCharacter(line):
		return nil, errCutShort
	case err == io.EOF && r.line == 0 && bytes.ContainsRune(bytes.TrimSpace(line), '\r'):
		return nil, errOnlyCR
	case err == io.EOF && len(line) > 0:
		// A terminal would wait for a second Ctrl-D if it were read again.
		r.decoded.Reset(bytes.NewReader(nil))
	default:
		return nil, err
	}
	if len(line) > MaxLineBytes {
		return nil, errLongLine
	}
	if err := r.charset.validate(line); err != nil {
		return nil, err
	}
	return line, nil
}

// throughLF is bufio.Reader.ReadSlice for lines of up to MaxLineBytes.
func (r *Reader) throughLF() ([]byte, error) {
	part, err := r.decoded.ReadSlice('\n')
	if err != bufio.ErrBufferFull {
		return part, err
	}
	r.long = append(r.long[:0], part...)
	for err == bufio.ErrBufferFull {
		if len(r.long) > MaxLineBytes+len("\r") {
			return nil, errLongLine
		}
		part, err = r.decoded.ReadSlice('\n')
		r.long = append(r.long, part...)
	}
	return r.long, err
}

// withoutPath strips "open PATH: " from an error whose caller names the file itself.
func withoutPath(err error) error {
	if pathErr, ok := err.(*fs.PathError); ok {
		return pathErr.Err
	}
	return err
}
