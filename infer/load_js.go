package infer

import (
	"fmt"

	"nmtx/infer/internal/batch"
	"nmtx/infer/internal/ortweb"
	"nmtx/infer/internal/pipeline"
	"nmtx/internal/field"
	"nmtx/internal/modelfile"
)

// load loads the model at an address into onnxruntime-web. The pipeline gets only the file's metadata.
func load(address string, o *Options) (model, error) {
	if o.Provider != CPU {
		return model{}, field.Errorf("%s is %s, and a browser has only cpu", field.Name("Provider"), o.Provider)
	}
	file, err := ortweb.Fetch(address)
	if err != nil {
		return model{}, err
	}
	info, err := modelfile.ReadCheckedInfo(address)
	if err != nil {
		return model{}, err
	}
	session, err := file.Open(o.Threads)
	if err != nil {
		return model{}, fmt.Errorf("%s: %w", address, err)
	}
	if !session.HasInput(modelfile.Beam) {
		_ = session.Close()
		return model{}, errSplit(address)
	}
	info.Scorable = session.HasInput(modelfile.Prefix)
	batching := o.batching()
	batching.Threads = 1 // the runtime divides each batch among its own threads
	pl, err := pipeline.New(&batch.Model{Info: *info, Name: address}, session, batching, pipeline.Options{})
	if err != nil {
		_ = session.Close()
	}
	return model{Pipeline: pl, identity: address}, err
}
