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

// openInput opens the file at path, or stdin if the path is "" or "-".
func openInput(path string, stdin io.Reader, encoding string) (*lines.Reader, error) {
	if path == "" || path == "-" {
		return lines.NewReader(stdin, "standard input", encoding)
	}
	return lines.Open(path, encoding)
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

// writeEach writes each value that next returns as a line of JSON, until next returns io.EOF.
func writeEach(ctx context.Context, w io.Writer, next func() (any, error)) error {
	encoder := newJSONLines(w)
	for ctx.Err() == nil {
		value, err := next()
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
