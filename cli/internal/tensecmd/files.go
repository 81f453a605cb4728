// Package tensecmd is the body of the commands under nmtx tense, with a function for each.
package tensecmd

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"nmtx/internal/lines"
)

// Stream is the input and the output of Tag and Predict.
type Stream struct {
	// Input is the file to read. Empty or "-": Stdin.
	Input, Encoding string
	Stdin           io.Reader
	Stdout          io.Writer
}

// writeEach writes each value that next makes of the input as a line of JSON, until next returns io.EOF.
func (s Stream) writeEach(ctx context.Context, next func(input *lines.Reader) (any, error)) (err error) {
	var input *lines.Reader
	if s.Input == "" || s.Input == "-" {
		input, err = lines.NewReader(s.Stdin, "standard input", s.Encoding)
	} else {
		input, err = lines.Open(s.Input, s.Encoding)
	}
	if err != nil {
		return err
	}
	defer func() { _ = input.Close() }()
	encoder := newJSONLines(s.Stdout)
	for ctx.Err() == nil {
		value, err := next(input)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if err := encoder.Encode(value); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// newJSONLines returns an encoder that leaves <, > and & as they are.
func newJSONLines(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}

// loadFile decodes the first limit bytes of a file.
func loadFile[T any](path string, limit int64, decode func([]byte) (*T, error)) (*T, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, limit))
	if err != nil {
		return nil, err
	}
	decoded, err := decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return decoded, nil
}
