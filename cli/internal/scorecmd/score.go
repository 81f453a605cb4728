// Package scorecmd is the body of nmtx score.
package scorecmd

import (
	"context"
	"io"

	"nmtx/internal/lines"
	"nmtx/internal/score"
)

// StandardInput is the name of the hypothesis that is read from Options.Stdin.
const StandardInput = "-"

// Options says which files to score, and how.
type Options struct {
	score.Options
	// References has one or more files of reference translations, each of the whole text.
	References []string
	// Hypotheses has a file of translations for each system. The others are tested against the first.
	// StandardInput among them stands for Stdin.
	Hypotheses []string
	Stdin      io.Reader
	// Note is told of each warning.
	Note func(message string)
}

// Run scores each system against the references.
func Run(ctx context.Context, o Options) (*score.Report, error) {
	references, err := readEach(o.References, o.openFile)
	if err != nil {
		return nil, err
	}
	hypotheses, err := readEach(o.Hypotheses, o.openHypothesis)
	if err != nil {
		return nil, err
	}
	report, err := score.Against(ctx, references, hypotheses, o.Options)
	if err != nil {
		return nil, err
	}
	for _, warning := range report.Warnings {
		o.Note("warning: " + warning)
	}
	return report, nil
}

func (o Options) openFile(path string) (*lines.Reader, error) { return lines.Open(path, o.Encoding) }

func (o Options) openHypothesis(path string) (*lines.Reader, error) {
	if path == StandardInput {
		return lines.NewReader(o.Stdin, "standard input", o.Encoding)
	}
	return o.openFile(path)
}

func readEach(paths []string, open func(path string) (*lines.Reader, error)) ([]score.Text, error) {
	var texts []score.Text
	for _, path := range paths {
		reader, err := open(path)
		if err != nil {
			return nil, err
		}
		lines, err := reader.ReadAll()
		if err != nil {
			return nil, err
		}
		texts = append(texts, score.Text{Name: reader.Name(), Lines: lines})
	}
	return texts, nil
}
