package lines

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"nmtx/internal/field"
)

const gzipMagic = "\x1f\x8b"

var errNoByteOrder = field.Errorf("has no byte-order mark; pass %s utf-16le or utf-16be", encodingField)

// A charset says how a file's bytes become UTF-8. The zero value is UTF-8 itself.
type charset struct {
	name      string
	encoding  encoding.Encoding // nil for UTF-8, which is checked and never repaired
	legacy    bool              // it has no U+FFFD, so a decoded U+FFFD means a bad byte
	needsBOM  bool              // its name is UTF-16, which does not give the byte order
	confirmed bool              // a line outside ASCII has shown that the file is not in UTF-8
}

var byteOrderMarks = []struct {
	mark    string
	charset charset
}{
	{"\xef\xbb\xbf", charset{name: "UTF-8"}},
	{"\xff\xfe", charset{name: "UTF-16LE", encoding: unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)}},
	{"\xfe\xff", charset{name: "UTF-16BE", encoding: unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)}},
}

// findCharset looks up an IANA name, or a common spelling of one such as latin-1 or cp1252.
func findCharset(name string) (charset, error) {
	if name == "" {
		return charset{}, nil
	}
	for _, find := range encodingIndexes {
		for _, spelling := range []string{name, strings.ReplaceAll(name, "-", "")} {
			enc, err := find(spelling)
			switch {
			case err != nil || enc == nil:
				continue
			case enc == unicode.UTF8:
				return charset{}, nil
			}
			_, err = enc.NewEncoder().String(string(utf8.RuneError))
			needsBOM := strings.EqualFold(spelling, "utf-16")
			return charset{name: name, encoding: enc, legacy: err != nil, needsBOM: needsBOM}, nil
		}
	}
	return charset{}, field.Errorf("unknown encoding %q; "+
		"pass %s an IANA name such as utf-8, latin1, windows-1252 or utf-16le", name, encodingField)
}

// validate checks a decoded line.
func (c *charset) validate(line []byte) error {
	switch {
	case bytes.IndexByte(line, 0) >= 0:
		return errNUL
	case !utf8.Valid(line):
		return errNotUTF8
	case c.legacy && bytes.ContainsRune(line, utf8.RuneError):
		return field.Errorf("not valid %s; pass the file's real encoding to %s", c.name, encodingField)
	}
	return c.confirm(line)
}

// confirm refuses a file whose first text outside ASCII shows that it is in UTF-8. An encoding of single bytes would
// read any file, but real text in one is hardly ever valid UTF-8 as well.
func (c *charset) confirm(line []byte) error {
	if single, ok := c.encoding.(*charmap.Charmap); ok && !c.confirmed && utf8.RuneCount(line) < len(line) {
		c.confirmed = true
		if raw, err := single.NewEncoder().Bytes(line); err == nil && utf8.Valid(raw) {
			return field.Errorf("the text is in UTF-8, and reading it as %s would garble it; "+
				"pass %s utf-8, or save all the files in one encoding", c.name, encodingField)
		}
	}
	return nil
}

// endsInsideCharacter reports whether the decoder ran out of bytes at the end of the last line.
func (c charset) endsInsideCharacter(line []byte) bool {
	return c.encoding != nil && !c.legacy && bytes.HasSuffix(line, []byte(string(utf8.RuneError)))
}

// A confirmer passes decoded text on, and confirms its charset on the way.
type confirmer struct {
	decoded *bufio.Reader
	charset *charset
}

func (c confirmer) Read(p []byte) (int, error) {
	if !c.charset.confirmed {
		ahead, err := c.decoded.Peek(min(len(p)+utf8.UTFMax*utf8.UTFMax, bufferBytes))
		if err == nil { // the text goes on, so its last character in UTF-8 may be cut short
			ahead = bytes.TrimRightFunc(ahead, func(r rune) bool { return r >= utf8.RuneSelf })
		}
		if err := c.charset.confirm(ahead); err != nil {
			return 0, err
		}
	}
	return c.decoded.Read(p)
}

// decode returns source unzipped and as UTF-8, with the charset that it turned out to have.
func decode(source io.Reader, cs charset) (*bufio.Reader, charset, error) {
	in, err := unzip(source)
	if err != nil {
		return nil, cs, err
	}
	cs, err = skipBOM(in, cs)
	if err != nil {
		return nil, cs, err
	}
	if cs.encoding != nil {
		in = bufio.NewReaderSize(cs.encoding.NewDecoder().Reader(in), bufferBytes)
	}
	return in, cs, nil
}

// unzip returns source as it is, or unzipped if it is gzip. It returns io.EOF for an empty source.
func unzip(source io.Reader) (*bufio.Reader, error) {
	in := bufio.NewReaderSize(source, bufferBytes)
	zipped, err := startsWith(in, gzipMagic)
	if err != nil || !zipped {
		return in, err
	}
	z, err := gzip.NewReader(in)
	if err != nil {
		return nil, explainGzip(err)
	}
	return bufio.NewReaderSize(unzipper{z}, bufferBytes), nil
}

// skipBOM drops a byte-order mark and returns its charset, or else the stated one.
func skipBOM(in *bufio.Reader, stated charset) (charset, error) {
	for _, bom := range byteOrderMarks {
		found, err := startsWith(in, bom.mark)
		if err != nil {
			return stated, err
		}
		if found {
			_, err := in.Discard(len(bom.mark))
			return bom.charset, err
		}
	}
	if stated.needsBOM {
		return stated, errNoByteOrder
	}
	return stated, nil
}

// startsWith peeks one byte at a time, so that on a pipe it never waits for more than a short first line.
// It returns io.EOF for an empty input.
func startsWith(in *bufio.Reader, prefix string) (bool, error) {
	for n := 1; n <= len(prefix); n++ {
		head, err := in.Peek(n)
		if err == io.EOF && n > 1 {
			return false, nil
		}
		if err != nil || string(head) != prefix[:n] {
			return false, err
		}
	}
	return true, nil
}

// An unzipper is a gzip reader whose errors say what to do.
type unzipper struct{ zipped io.Reader }

func (u unzipper) Read(p []byte) (int, error) {
	n, err := u.zipped.Read(p)
	if err != nil && err != io.EOF {
		err = explainGzip(err)
	}
	return n, err
}

func explainGzip(err error) error {
	return fmt.Errorf("the gzip data is cut short or damaged (%w); copy or download the file again", err)
}
