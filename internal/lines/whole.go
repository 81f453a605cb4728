package lines

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
)

// An Encoding is the way that a whole file was saved. The zero value is UTF-8 with no byte-order mark.
type Encoding struct {
	mark    string
	charset charset
}

// Bytes returns up to limit bytes of the file, unzipped but not decoded. It is used instead of Read.
func (r *Reader) Bytes(limit int) ([]byte, error) {
	var data []byte
	unzipped, err := unzip(r.source)
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(unzipped, int64(limit)))
	}
	if err != nil && err != io.EOF {
		return nil, fmt.Errorf("%s: %w", r.name, withoutPath(err))
	}
	return data, nil
}

// DecodeWhole returns a file's text in UTF-8, with its line ends but without its byte-order mark,
// and the Encoding that saves it the same way. The stated encoding and the errors are as for a [Reader].
func DecodeWhole(name string, data []byte, stated string) (string, Encoding, error) {
	cs, err := findCharset(stated)
	if err != nil {
		return "", Encoding{}, fmt.Errorf("%s: %w", name, err)
	}
	e := Encoding{charset: cs}
	for _, bom := range byteOrderMarks {
		if bytes.HasPrefix(data, []byte(bom.mark)) {
			e = Encoding{mark: bom.mark, charset: bom.charset}
		}
	}
	if e.charset.needsBOM {
		return "", e, fmt.Errorf("%s:1: %w", name, errNoByteOrder)
	}
	data = data[len(e.mark):]
	if e.charset.encoding != nil {
		data, err = e.charset.encoding.NewDecoder().Bytes(data)
		if err != nil {
			return "", e, fmt.Errorf("%s: %w", name, err)
		}
	}
	number := 0
	for line := range bytes.Lines(data) {
		number++
		err := e.charset.validate(line)
		if e.charset.endsInsideCharacter(line) {
			err = errCutShort
		}
		if err != nil {
			return "", e, fmt.Errorf("%s:%d: %w", name, number, err)
		}
	}
	return string(data), e, nil
}

// Encode returns the bytes that save s. It fails if the encoding lacks one of the characters.
func (e Encoding) Encode(s string) ([]byte, error) {
	if e.charset.encoding == nil {
		return []byte(e.mark + s), nil
	}
	encoded, err := e.charset.encoding.NewEncoder().String(s)
	return []byte(e.mark + encoded), err
}

// EncodeWithReferences is Encode for HTML and XML: a character that the encoding lacks becomes &#N;.
func (e Encoding) EncodeWithReferences(s string) ([]byte, error) {
	if e.charset.encoding == nil {
		return e.Encode(s)
	}
	encoder := encoding.HTMLEscapeUnsupported(e.charset.encoding.NewEncoder())
	encoded, err := encoder.String(strings.ToValidUTF8(s, string(utf8.RuneError)))
	return []byte(e.mark + encoded), err
}
