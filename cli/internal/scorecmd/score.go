// Package scorecmd is the body of nmtx score.
package scorecmd

import (
	"context"
	"fmt"

	"nmtx/internal/score"
)

// Options says which files to score, and how.
type Options struct {
	score.Options
	// Reference is the file of reference translations.
	Reference string
	// Hypotheses has a file of translations for each system. The others are tested against the first.
	Hypotheses []string
	// Note is told of each warning.
	Note func(message string)
}

// Run scores each system against the reference.
func Run(ctx context.Context, o Options) (*score.Report, error) {
	if o.Resamples < 1 { // the library would take 0 for its default
		return nil, fmt.Errorf("--resamples is %d; pass 1 or more", o.Resamples)
	}
	report, err := score.Files(ctx, o.Reference, o.Hypotheses, o.Options)
	if err != nil {
		return nil, err
	}
	for _, warning := range report.Warnings {
		o.Note("warning: " + warning)
	}
	return report, nil
}
