//go:build cgo

package infer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	ort "github.com/yalue/onnxruntime_go"

	"nmtx/internal/store/modelfile"
)

const withCgo = true

type ortSession struct {
	*ort.DynamicAdvancedSession
	beam, ban int64
}

// newSession loads a model. Unless profile is empty, the runtime writes a profile there on close.
func newSession(model *modelfile.File, o Options, profile string) (session, error) {
	options, err := ort.NewSessionOptions()
	if err != nil {
		return nil, err
	}
	defer func() { _ = options.Destroy() }()
	// One single-threaded run on each core beats one run on all. Memory patterns are for fixed shapes.
	err = cmp.Or(options.SetIntraOpNumThreads(1), options.SetInterOpNumThreads(1), options.SetMemPattern(false),
		options.SetLogSeverityLevel(ort.LoggingLevelFatal))
	if profile != "" {
		err = cmp.Or(err, options.EnableProfiling(profile))
	}
	if err != nil {
		return nil, err
	}
	if err := appendProvider(options, o.Provider, o.Device); err != nil {
		return nil, fmt.Errorf("--provider %s cannot start (%s); it needs %s", o.Provider, oneLine(err), needs[o.Provider])
	}
	inputs := []string{modelfile.Beam, modelfile.BanUnknown, modelfile.Source}
	for _, f := range model.Factors {
		inputs = append(inputs, modelfile.FactorInput(f.Name))
	}
	if model.TakesPrefix() {
		inputs = append(inputs, modelfile.Prefix)
	}
	s, err := ort.NewDynamicAdvancedSessionWithONNXData(model.Bytes, inputs, []string{modelfile.Target, modelfile.Scores, modelfile.Attended}, options)
	if err != nil {
		return nil, fmt.Errorf("ONNX Runtime cannot load the model on %s: %s", o.Provider, oneLine(err))
	}
	opened := ortSession{DynamicAdvancedSession: s, beam: int64(o.Beam)}
	if o.BanUnknown {
		opened.ban = 1
	}
	return opened, nil
}

func oneLine(err error) string { return strings.Join(strings.Fields(err.Error()), " ") }

func appendProvider(options *ort.SessionOptions, provider string, device int) error {
	onDevice := map[string]string{"device_id": strconv.Itoa(device)}
	switch provider {
	case TensorRT:
		settings, err := ort.NewTensorRTProviderOptions()
		if err != nil {
			return err
		}
		defer func() { _ = settings.Destroy() }()
		if err := settings.Update(onDevice); err != nil {
			return err
		}
		// What TensorRT does not take should go to CUDA, not to the CPU.
		return cmp.Or(options.AppendExecutionProviderTensorRT(settings), appendProvider(options, CUDA, device))
	case CUDA:
		settings, err := ort.NewCUDAProviderOptions()
		if err != nil {
			return err
		}
		defer func() { _ = settings.Destroy() }()
		if err := settings.Update(onDevice); err != nil {
			return err
		}
		return options.AppendExecutionProviderCUDA(settings)
	case CoreML:
		return options.AppendExecutionProviderCoreMLV2(map[string]string{"ModelFormat": "MLProgram", "EnableOnSubgraphs": "1"})
	case DirectML:
		return options.AppendExecutionProviderDirectML(device)
	case WebGPU:
		return options.AppendExecutionProvider("WebGPU", nil)
	}
	return nil
}

func (s ortSession) close() error { return s.Destroy() }

func (s ortSession) run(ctx context.Context, source [][]int64, sentences int) (found searched, err error) {
	values := make([]ort.Value, 5+len(source))
	outputs, inputs := values[:3], values[3:]
	defer func() {
		for _, v := range values {
			if v != nil {
				err = cmp.Or(err, v.Destroy())
			}
		}
	}()
	for i, data := range append([][]int64{{s.beam}, {s.ban}}, source...) {
		shape := ort.Shape{1}
		if i >= 2 {
			shape = ort.Shape{int64(sentences), int64(len(data) / sentences)}
		}
		tensor, err := ort.NewTensor(shape, data)
		if err != nil {
			return found, err
		}
		inputs[i] = tensor
	}
	if err := s.runUntil(ctx, inputs, outputs); err != nil {
		return found, err
	}
	target, isTarget := outputs[0].(*ort.Tensor[int64])
	scores, isScores := outputs[1].(*ort.Tensor[float32])
	attended, isAttended := outputs[2].(*ort.Tensor[int64])
	if !isTarget || !isScores || !isAttended || len(target.GetShape()) != 3 {
		return found, errors.New("its outputs are not those that nmtx export writes")
	}
	// The data is Go's own, and outlives the tensors.
	return searched{target: target.GetData(), attended: attended.GetData(), scores: scores.GetData(), steps: int(target.GetShape()[2])}, nil
}

// runUntil runs the model, and stops it if ctx ends.
func (s ortSession) runUntil(ctx context.Context, inputs, outputs []ort.Value) error {
	options, err := ort.NewRunOptions()
	if err != nil {
		return err
	}
	terminated := make(chan error, 1)
	stop := context.AfterFunc(ctx, func() { terminated <- options.Terminate() })
	if err = s.RunWithOptions(inputs, outputs, options); err != nil {
		err = errors.New(oneLine(err))
	}
	if !stop() {
		err = cmp.Or(<-terminated, ctx.Err())
	}
	return cmp.Or(err, options.Destroy())
}
