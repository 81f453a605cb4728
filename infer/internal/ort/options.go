//go:build cgo

package ort

// #include "api.h"
import "C"

import (
	"errors"

	"github.com/yalue/onnxruntime_go"

	"nmtx/internal/field"
)

// configure fills in the options of a session. model is the identity of the model's file.
func (o Options) configure(options *onnxruntime_go.SessionOptions, model string) error {
	err := errors.Join(
		// One single-threaded run on each core is faster than one run on all cores.
		options.SetIntraOpNumThreads(1),
		options.SetInterOpNumThreads(1),
		// Memory patterns help only where every run has the same shapes.
		options.SetMemPattern(false),
		options.SetLogSeverityLevel(onnxruntime_go.LoggingLevelFatal),
	)
	if err == nil && o.profile != "" {
		err = options.EnableProfiling(o.profile)
	}
	if err == nil && o.unoptimized {
		err = options.SetGraphOptimizationLevel(onnxruntime_go.GraphOptimizationLevelDisableAll)
	}
	if err != nil {
		return err
	}
	if err := o.appendProvider(options, model); err != nil {
		return field.Errorf("%s %s cannot start (%s); it needs %w",
			providerField, o.Provider, oneLine(err.Error()), requirements(o.Provider, thisPlatform))
	}
	return nil
}

func (o Options) appendProvider(options *onnxruntime_go.SessionOptions, model string) error {
	switch o.Provider {
	case TensorRT:
		if err := o.appendTensorRT(options, model); err != nil {
			return err
		}
		return o.appendCUDA(options) // so that the nodes which TensorRT does not take stay on the GPU
	case CUDA:
		return o.appendCUDA(options)
	case CoreML:
		settings := map[string]string{"ModelFormat": "MLProgram", "EnableOnSubgraphs": "1"}
		return options.AppendExecutionProviderCoreMLV2(settings)
	case DirectML:
		return options.AppendExecutionProviderDirectML(o.Device)
	case WebGPU:
		return options.AppendExecutionProvider("WebGPU", nil)
	}
	if !o.withOperators {
		return nil
	}
	domain, err := operatorDomain()
	if err != nil {
		return err
	}
	return statusError(C.add_operators((*C.OrtSessionOptions)(handle(options, "o")), domain))
}

func (o Options) appendCUDA(options *onnxruntime_go.SessionOptions) error {
	settings, err := onnxruntime_go.NewCUDAProviderOptions()
	if err != nil {
		return err
	}
	defer func() { _ = settings.Destroy() }()
	if err := settings.Update(o.cudaSettings()); err != nil {
		return err
	}
	return options.AppendExecutionProviderCUDA(settings)
}

func (o Options) appendTensorRT(options *onnxruntime_go.SessionOptions, model string) error {
	values, err := o.prepareTensorRT(model)
	if err != nil {
		return err
	}
	settings, err := onnxruntime_go.NewTensorRTProviderOptions()
	if err != nil {
		return err
	}
	defer func() { _ = settings.Destroy() }()
	if err := settings.Update(values); err != nil {
		return err
	}
	return options.AppendExecutionProviderTensorRT(settings)
}
