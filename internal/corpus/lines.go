package corpus

import (
	"context"
	"errors"
	"io"

	"nmtx/internal/lines"
)

// readLines reads a set from a file for each language, and a file for each factor.
func (r *reader) readLines(ctx context.Context, role string, files Files) ([]int32, error) {
	languages, err := lines.OpenParallel(r.options.Encoding, files.Source, files.Target)
	if err != nil {
		return nil, err
	}
	defer func() { _ = languages.Close() }()
	languages.RefuseEmpty = true
	labelFiles, err := openLabels(files.Labels, r.options.Encoding)
	if err != nil {
		return nil, err
	}
	defer labelFiles.close()

	var t tally
	labels := make([][]string, len(labelFiles))
	for {
		lines, err := languages.Read(ctx)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		pair := r.tokenize(lines[0], lines[1])
		for i, file := range labelFiles {
			labels[i], err = readLabels(file, len(pair.source))
			if err != nil {
				return nil, err
			}
		}
		r.add(&t, pair, labels)
	}
	if err := labelFiles.checkNoneIsLeft(); err != nil {
		return nil, err
	}
	return t.kept, r.report(&t, role, files.Source, files.Target)
}
