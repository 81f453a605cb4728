//go:build cgo

package ort

// #include "api.h"
import "C"

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"runtime/debug"
	"slices"
	"unsafe"

	"github.com/yalue/onnxruntime_go"

	"nmtx/infer/internal/batch"
	"nmtx/internal/fused"
	"nmtx/internal/modelfile"
	"nmtx/internal/onnx"
)

// Open loads the library if need be, and a model into it. It closes the file, or has the session do so.
func Open(file *modelfile.File, o Options) (batch.Session, error) {
	opened, err := openGraph(file, o)
	if s, ok := opened.(*session); err == nil && ok && s.operators != nil && s.operators.file != nil {
		return s, nil
	}
	const largeModel = 32 << 20
	if len(file.Bytes) > largeModel {
		// The runtime has its own copy of the model, and little else would start a collection.
		defer debug.FreeOSMemory()
	}
	return opened, errors.Join(err, file.Close())
}

func openGraph(file *modelfile.File, o Options) (batch.Session, error) {
	library, err := Load(o.Runtime)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(library.require(o.Provider), checkFit(o.Provider, file)); err != nil {
		return nil, err
	}
	if o.needsDriver() {
		return newDriver(file, o)
	}
	content, bound, err := o.prepare(file)
	if err != nil {
		return nil, err
	}
	o.withOperators = bound != nil
	// What is left of an int8 graph is too little for optimizing it to pay.
	o.unoptimized = o.unoptimized || o.withOperators && file.Precision == modelfile.Int8
	s, err := newSession(content, onnx.Names(file.Graph.Outputs), file.Identity(), o)
	if err != nil {
		return nil, errors.Join(err, bound.close())
	}
	s.operators = bound
	return s, nil
}

// prepare returns the ONNX model that the provider runs for a file, and any operators of ours that it calls.
func (o Options) prepare(file *modelfile.File) (content []byte, bound *operators, err error) {
	if o.Provider != CPU {
		g, err := file.StandardGraph(true)
		if err != nil {
			return nil, nil, err
		}
		return (&onnx.Model{Graph: g}).Encode(), nil, nil
	}
	if uses, err := usesOperators(); err != nil || !uses || !fused.Calls(file.Graph) {
		return file.Bytes, nil, err
	}
	return bindOperators(file, o.Threads)
}

// session is one graph in the runtime: the whole model, or a stage of the driver.
type session struct {
	owner     *onnxruntime_go.DynamicAdvancedSession
	handle    *C.OrtSession
	outputs   []string
	operators *operators // nil if the graph has none of ours
	// places says where a run leaves each output. It starts as the host for all.
	places []memory
}

// newSession loads the content of an ONNX file. model is the identity of the model's file.
func newSession(content []byte, outputs []string, model string, o Options) (*session, error) {
	host, err := hostMemory()
	if err != nil {
		return nil, err
	}
	options, err := onnxruntime_go.NewSessionOptions()
	if err != nil {
		return nil, err
	}
	defer func() { _ = options.Destroy() }()
	if err := o.configure(options, model); err != nil {
		return nil, err
	}
	owner, err := onnxruntime_go.NewDynamicAdvancedSessionWithONNXData(content, nil, nil, options)
	if err != nil {
		return nil, fmt.Errorf("ONNX Runtime cannot load the model on %s: %s", o.Provider, oneLine(err.Error()))
	}
	// Loading leaves several freed copies of the model in C's heap, and runs allocate elsewhere.
	C.trim_heap()
	return &session{
		owner:   owner,
		handle:  (*C.OrtSession)(handle(owner, "s", "ortSession")),
		outputs: outputs,
		places:  slices.Repeat([]memory{host}, len(outputs)),
	}, nil
}

// handle returns the C object that an object of onnxruntime_go keeps under a path of unexported fields.
func handle(object any, path ...string) unsafe.Pointer {
	value := reflect.ValueOf(object)
	for _, name := range path {
		value = value.Elem().FieldByName(name)
	}
	return value.UnsafePointer()
}

func (s *session) Close() error { return errors.Join(s.owner.Destroy(), s.operators.close()) }

func (s *session) Run(ctx context.Context, inputs batch.Tensors) (batch.Tensors, error) {
	return runInScope(inputs, s.outputs, func(values *scope) error {
		return s.run(ctx, values, slices.Collect(maps.Keys(inputs)))
	})
}

// run runs the graph on the named tensors of a scope, and adds its outputs to that scope.
func (s *session) run(ctx context.Context, values *scope, inputs []string) error {
	tensors, err := values.find(inputs...)
	if err != nil {
		return err
	}
	var ports []C.port
	for i, name := range inputs {
		ports = append(ports, C.port{name: C.CString(name), value: tensors[i].value})
	}
	for i, name := range s.outputs {
		ports = append(ports, C.port{name: C.CString(name), memory: s.places[i].info})
	}
	in, out := ports[:len(inputs)], ports[len(inputs):]
	err = untilDone(ctx, func(options *C.OrtRunOptions) error {
		return s.operators.during(func(run C.uintptr_t) error {
			return statusError(C.run_session(s.handle, options, run,
				unsafe.SliceData(in), C.size_t(len(in)), unsafe.SliceData(out), C.size_t(len(out))))
		})
	})
	for _, port := range ports {
		C.free(unsafe.Pointer(port.name))
	}
	for i, port := range out {
		if port.value != nil {
			values.add(s.outputs[i], &tensor{value: port.value})
		}
	}
	return err
}

// untilDone calls run with options that stop the run when ctx ends.
func untilDone(ctx context.Context, run func(*C.OrtRunOptions) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	options, err := onnxruntime_go.NewRunOptions()
	if err != nil {
		return err
	}
	defer func() { _ = options.Destroy() }()
	terminated := make(chan error, 1)
	stop := context.AfterFunc(ctx, func() { terminated <- options.Terminate() })
	err = run((*C.OrtRunOptions)(handle(options, "o")))
	if !stop() {
		return cmp.Or(<-terminated, ctx.Err()) // the options must outlive the call of Terminate
	}
	return err
}

// portMemory returns where the session wants each of its inputs, and where it computes each output.
func (s *session) portMemory(inputs int) (reads, writes []memory, err error) {
	all := make([]memory, inputs+len(s.outputs))
	err = cmp.Or(
		statusError(C.input_memory(s.handle, &all[0].info, C.size_t(inputs))),
		statusError(C.output_memory(s.handle, &all[inputs].info, C.size_t(len(s.outputs)))),
	)
	return all[:inputs], all[inputs:], err
}
