package tensecmd

import (
	"encoding/json"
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

// readAtMost returns the content of a file, cut off after limit bytes.
func readAtMost(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, limit))
}

// newJSONLines returns an encoder that leaves <, > and & as they are.
func newJSONLines(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}
