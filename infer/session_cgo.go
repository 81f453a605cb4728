//go:build cgo

package infer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	ort "github.com/yalue/onnxruntime_go"

	"nmtx/internal/modelfile"
)

const withCgo = true

type ortSession struct{ *ort.DynamicAdvancedSession }

// newSession loads a model. Unless profile is empty, closing it writes profiles whose paths start with that.
func newSession(model *modelfile.File, o Options, profile string) (session, error) {
	if !takesLoops(o.Provider) {
		d, err := newDriver(model, o, profile)
		if err != nil {
			return nil, err
		}
		return d, nil
	}
	outputs := []string{modelfile.Target, modelfile.Scores, modelfile.Attended}
	s, err := loadGraph(model.Bytes, inputNames(model), outputs, newTarget(model, o), profile)
	if err != nil {
		return nil, err
	}
	return ortSession{s}, nil
}

// inputNames names what request.shaped returns.
func inputNames(model *modelfile.File) []string {
	names := []string{modelfile.Beam, modelfile.BanUnknown, modelfile.Source}
	for _, f := range model.Factors {
		names = append(names, modelfile.FactorInput(f.Name))
	}
	if model.TakesPrefix() {
		names = append(names, modelfile.Prefix)
	}
	return names
}

type integers struct{ dims, data []int64 }

// shaped returns the inputs of the graph.
func (r request) shaped() (all []integers) {
	for _, data := range [][]int64{r.beam, r.banUnknown} {
		all = append(all, integers{dims: []int64{int64(len(data))}, data: data})
	}
	for _, data := range r.inputs {
		all = append(all, integers{dims: []int64{int64(r.sentences), int64(len(data) / r.sentences)}, data: data})
	}
	return all
}

// loadGraph loads the content of an ONNX file.
func loadGraph(file []byte, inputs, outputs []string, on target, profile string) (*ort.DynamicAdvancedSession, error) {
	options, err := ort.NewSessionOptions()
	if err != nil {
		return nil, err
	}
	defer func() { _ = options.Destroy() }()
	if err := configure(options, profile); err != nil {
		return nil, err
	}
	if err := appendProvider(options, on); err != nil {
		return nil, fmt.Errorf("--provider %s cannot start (%s); it needs %s",
			on.provider, oneLine(err), needs(on.provider, thisPlatform))
	}
	s, err := ort.NewDynamicAdvancedSessionWithONNXData(file, inputs, outputs, options)
	if err != nil {
		return nil, fmt.Errorf("ONNX Runtime cannot load the model on %s: %s", on.provider, oneLine(err))
	}
	trimHeap()
	return s, nil
}

// configure sets the options that are the same for every provider.
func configure(options *ort.SessionOptions, profile string) error {
	// One single-threaded run on each core beats one run on all.
	if err := options.SetIntraOpNumThreads(1); err != nil {
		return err
	}
	if err := options.SetInterOpNumThreads(1); err != nil {
		return err
	}
	// Memory patterns help only where every run has the same shapes.
	if err := options.SetMemPattern(false); err != nil {
		return err
	}
	if err := options.SetLogSeverityLevel(ort.LoggingLevelFatal); err != nil {
		return err
	}
	if profile == "" {
		return nil
	}
	return options.EnableProfiling(profile)
}

func oneLine(err error) string { return strings.Join(strings.Fields(err.Error()), " ") }

func appendProvider(options *ort.SessionOptions, on target) error {
	switch on.provider {
	case TensorRT:
		wanted, err := on.prepareTensorRT()
		if err != nil {
			return err
		}
		settings, err := ort.NewTensorRTProviderOptions()
		if err != nil {
			return err
		}
		defer func() { _ = settings.Destroy() }()
		if err := settings.Update(wanted); err != nil {
			return err
		}
		if err := options.AppendExecutionProviderTensorRT(settings); err != nil {
			return err
		}
		// What TensorRT does not take should go to CUDA, not to the CPU.
		on.provider = CUDA
		return appendProvider(options, on)
	case CUDA:
		settings, err := ort.NewCUDAProviderOptions()
		if err != nil {
			return err
		}
		defer func() { _ = settings.Destroy() }()
		if err := settings.Update(on.cudaSettings()); err != nil {
			return err
		}
		return options.AppendExecutionProviderCUDA(settings)
	case CoreML:
		settings := map[string]string{"ModelFormat": "MLProgram", "EnableOnSubgraphs": "1"}
		return options.AppendExecutionProviderCoreMLV2(settings)
	case DirectML:
		return options.AppendExecutionProviderDirectML(on.device)
	case WebGPU:
		return options.AppendExecutionProvider("WebGPU", nil)
	}
	return nil
}

func (s ortSession) close() error { return s.Destroy() }

func (s ortSession) run(ctx context.Context, r request) (found beams, err error) {
	given := r.shaped()
	inputs := make([]ort.Value, len(given))
	outputs := make([]ort.Value, 3) // the runtime makes them: target, scores and attended
	defer func() {
		destroyErr := destroy(slices.Concat(outputs, inputs))
		err = cmp.Or(err, destroyErr)
	}()
	for i, input := range given {
		tensor, err := ort.NewTensor(input.dims, input.data)
		if err != nil {
			return beams{}, err
		}
		inputs[i] = tensor
	}
	if err := s.runUntil(ctx, inputs, outputs); err != nil {
		return beams{}, err
	}
	target, isTarget := outputs[0].(*ort.Tensor[int64])
	scores, isScores := outputs[1].(*ort.Tensor[float32])
	attended, isAttended := outputs[2].(*ort.Tensor[int64])
	if !isTarget || !isScores || !isAttended || len(target.GetShape()) != 3 {
		return beams{}, errors.New("its outputs are not those that nmtx export writes")
	}
	// The data is Go's own, and outlives the tensors.
	return beams{
		target:   target.GetData(),
		attended: attended.GetData(),
		scores:   scores.GetData(),
		steps:    int(target.GetShape()[2]),
	}, nil
}

// destroy frees every value that is not nil, and returns the first error.
func destroy(values []ort.Value) error {
	var first error
	for _, value := range values {
		if value != nil {
			err := value.Destroy()
			first = cmp.Or(first, err)
		}
	}
	return first
}

// runUntil runs the model, and stops it if ctx ends.
func (s ortSession) runUntil(ctx context.Context, inputs, outputs []ort.Value) error {
	options, err := ort.NewRunOptions()
	if err != nil {
		return err
	}
	terminated := make(chan error, 1)
	unregister := context.AfterFunc(ctx, func() { terminated <- options.Terminate() })
	err = s.RunWithOptions(inputs, outputs, options)
	if err != nil {
		err = errors.New(oneLine(err))
	}
	terminating := !unregister()
	if terminating {
		terminateErr := <-terminated // the options must outlive the call of Terminate
		err = cmp.Or(terminateErr, ctx.Err())
	}
	destroyErr := options.Destroy()
	return cmp.Or(err, destroyErr)
}
