// Package inspectcmd is the body of nmtx inspect: it describes an exported model, in words or as a drawing.
package inspectcmd

import (
	"context"

	"nmtx/internal/modelfile"
)

// Options says what to describe, and how.
type Options struct {
	// Model is the file that nmtx export wrote.
	Model string
	// Dot asks for a drawing in Graphviz's language, in place of the summary.
	Dot bool
}

// Run returns the description.
func Run(_ context.Context, o Options) ([]byte, error) {
	file, err := modelfile.Read(o.Model)
	if err != nil {
		return nil, err
	}
	if o.Dot {
		return drawModel(file)
	}
	return []byte(summarize(file)), nil
}
