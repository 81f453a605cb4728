package vectorscmd

import (
	"context"
	"fmt"

	"nmtx/models/vectors"
)

// NearOptions says whose neighbours to find.
type NearOptions struct {
	// Vectors is the file to look into.
	Vectors string
	Word    string
	// Top is the most neighbours to return.
	Top int
	// Note is told of each warning.
	Note func(message string)
}

// Near returns the word's nearest neighbours by cosine, the closest first.
func Near(ctx context.Context, o NearOptions) ([]vectors.Neighbor, error) {
	if o.Top < 1 {
		return nil, fmt.Errorf("--top is %d; pass 1 or more", o.Top)
	}
	table, err := vectors.Read(ctx, o.Vectors, nil)
	if err != nil {
		return nil, err
	}
	if table.Skipped > 0 {
		o.Note(fmt.Sprintf("warning: %s: words skipped as empty or not valid UTF-8: %d", o.Vectors, table.Skipped))
	}
	neighbors, err := table.Near(o.Word, o.Top)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", o.Vectors, err)
	}
	return neighbors, nil
}
