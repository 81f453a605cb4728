package corpus

import (
	"context"
	"errors"
	"fmt"
	"io"

	"nmtx/internal/text"
	"nmtx/internal/text/factor"
)

// readLines reads a set from a file for each language, and a file for each factor.
func (r *reader) readLines(ctx context.Context, role string, files Files) ([]int32, error) {
	languages, err := text.OpenParallel(r.options.Encoding, files.Source, files.Target)
	if err != nil {
		return nil, err
	}
	defer func() { _ = languages.Close() }()
	languages.RefuseEmpty = true
	var labelFiles []*text.Reader
	for _, path := range files.Labels {
		file, err := text.Open(path, r.options.Encoding)
		if err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }()
		labelFiles = append(labelFiles, file)
	}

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
	for _, file := range labelFiles {
		if err := checkNoLabelIsLeft(file); err != nil {
			return nil, err
		}
	}
	return t.kept, r.report(&t, role, files.Source, files.Target)
}

// readLabels reads the next line of a factor's file, whose source line has so many words.
// The file may end early if no word is left to label.
func readLabels(file *text.Reader, words int) ([]string, error) {
	line, err := file.Read()
	ended := errors.Is(err, io.EOF)
	if err != nil && !ended {
		return nil, err
	}
	if ended && words > 0 {
		return nil, fmt.Errorf("%s ends after %d lines; it needs one for each line of the source",
			file.Name(), file.Line())
	}
	labels, err := factor.Labels(line, words)
	if err != nil {
		return nil, fmt.Errorf("%s:%d: %w", file.Name(), file.Line(), err)
	}
	return labels, nil
}

// checkNoLabelIsLeft reads the rest of a factor's file, which must be blank.
func checkNoLabelIsLeft(file *text.Reader) error {
	for {
		before := file.Line()
		if _, err := readLabels(file, 0); err != nil {
			return err
		}
		if file.Line() == before {
			return nil
		}
	}
}
