package infer

import (
	"fmt"

	"nmtx/infer/internal/pipeline"
)

// model is a loaded file. Its pipeline has the default options.
type model struct {
	*pipeline.Pipeline
	// identity is the size and the checksum of the file, so that a job is not resumed with another model.
	identity string
}

func errSplit(path string) error {
	return fmt.Errorf("%s is half of a split model, for other runtimes; export it whole", path)
}
