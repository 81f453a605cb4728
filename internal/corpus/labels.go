package corpus

import (
	"errors"
	"fmt"
	"io"

	"nmtx/internal/lines"
	"nmtx/internal/token/factor"
)

// labelFiles has a file for each factor, which goes line by line with the source.
type labelFiles []*lines.Reader

func openLabels(paths []string, encoding string) (labelFiles, error) {
	var files labelFiles
	for _, path := range paths {
		file, err := lines.Open(path, encoding)
		if err != nil {
			files.close()
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

func (files labelFiles) close() {
	for _, file := range files {
		_ = file.Close()
	}
}

// checkNoneIsLeft reads the rest of the files, which must be blank.
func (files labelFiles) checkNoneIsLeft() error {
	for _, file := range files {
		for {
			line, err := file.Read()
			if errors.Is(err, io.EOF) {
				break
			}
			if err != nil {
				return err
			}
			if _, err := splitLabels(line, 0, file.Name(), file.Line()); err != nil {
				return err
			}
		}
	}
	return nil
}

// readLabelLine reads the next line of a factor's file, which may end early if no word is left to label.
func readLabelLine(file *lines.Reader, hasWords bool) (string, error) {
	line, err := file.Read()
	switch {
	case !errors.Is(err, io.EOF):
		return line, err
	case hasWords:
		return "", fmt.Errorf("%s ends after %d lines; it needs one for each line of the source",
			file.Name(), file.Line())
	}
	return "", nil
}

func splitLabels(line string, words int, path string, number int) ([]string, error) {
	labels, err := factor.Labels(line, words)
	if err != nil {
		return nil, fmt.Errorf("%s:%d: %w", path, number, err)
	}
	return labels, nil
}

// labelsOf returns, for each factor, the labels of a pair from these files, whose source has so many words.
func (f Files) labelsOf(pair Pair, words int) ([][]string, error) {
	var all [][]string
	for i, line := range pair.Labels {
		labels, err := splitLabels(line, words, f.Labels[i], pair.Line)
		if err != nil {
			return nil, err
		}
		all = append(all, labels)
	}
	return all, nil
}
