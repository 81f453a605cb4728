//go:build !js

package infer

import (
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"

	"nmtx/infer/internal/batch"
	"nmtx/infer/internal/ort"
	"nmtx/infer/internal/pipeline"
	"nmtx/internal/modelfile"
)

// load loads a model. To start quickly, it loads the library while it reads the file, and creates the session while
// it sets up the tokenizer.
func load(path string, o *Options) (model, error) {
	var loading errgroup.Group
	loading.Go(func() error {
		_, err := ort.Load(o.Runtime)
		return err
	})
	file, err := modelfile.Map(path)
	if loadErr := loading.Wait(); err != nil {
		return model{}, err
	} else if loadErr != nil {
		return model{}, errors.Join(loadErr, file.Close())
	}
	if file.Graph.Name == modelfile.EncoderGraph || file.Graph.Name == modelfile.StepGraph {
		_ = file.Close()
		return model{}, errSplit(path)
	}
	m, metadata := model{identity: file.Identity()}, &batch.Model{Info: file.Info, Name: path}
	var session struct{ batch.Session }
	loading.Go(func() (err error) {
		m.Pipeline, err = pipeline.New(metadata, &session, o.batching(), pipeline.Options{})
		return err
	})
	session.Session, err = ort.Open(file, o.runtime())
	pipelineErr := loading.Wait()
	if err != nil {
		return model{}, fmt.Errorf("%s: %w", path, err)
	}
	if pipelineErr != nil {
		_ = session.Close()
		return model{}, pipelineErr
	}
	return m, nil
}
