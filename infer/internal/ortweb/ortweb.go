//go:build js

// Package ortweb runs a model.onnx on onnxruntime-web, in the worker of bindings/javascript. The model's weights stay
// in JavaScript, since the memory of a WebAssembly program never shrinks.
//
// The worker's global nmtxHost has two functions that return promises: runtime() gives the module onnxruntime-web, and
// read(address) the bytes of a file. Package os reads the same bytes under the same address.
package ortweb

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"syscall/js"
	"time"
	"unsafe"

	"nmtx/infer/internal/batch"
)

// Model is a file that has been fetched, and the runtime for it.
type Model struct{ runtime, content js.Value }

// Fetch downloads a model, and meanwhile the runtime.
func Fetch(address string) (m Model, err error) {
	host := js.Global().Get("nmtxHost")
	all := js.Global().Get("Promise").Call("all", []any{host.Call("runtime"), host.Call("read", address)})
	both, err := await(all)
	if err != nil {
		return m, err
	}
	return Model{runtime: both.Index(0), content: both.Index(1)}, nil
}

// Session is a batch.Session.
type Session struct{ runtime, session js.Value }

// running is held during each call of the runtime, which allows only one at a time, even for different sessions.
var running sync.Mutex

// Open loads the model into the runtime. With 1 thread, the runtime chooses how many it uses.
func (m Model) Open(threads int) (*Session, error) {
	running.Lock()
	defer running.Unlock()
	if threads > 1 {
		m.runtime.Get("env").Get("wasm").Set("numThreads", threads)
	}
	const fatal = 4 // failures come back as errors, so the runtime need not log them too
	options := map[string]any{"enableMemPattern": false, "logSeverityLevel": fatal}
	session, err := await(m.runtime.Get("InferenceSession").Call("create", m.content, options))
	if err != nil {
		return nil, fmt.Errorf("onnxruntime-web cannot load the model: %w", err)
	}
	return &Session{runtime: m.runtime, session: session}, nil
}

// HasInput reports whether the graph has an input.
func (s *Session) HasInput(name string) bool {
	return s.session.Get("inputNames").Call("includes", name).Bool()
}

// Run runs a batch to its end, since the runtime keeps the worker's only thread until then.
func (s *Session) Run(ctx context.Context, inputs batch.Tensors) (batch.Tensors, error) {
	running.Lock()
	defer running.Unlock()
	// Promises never return to the worker's event loop. A timer does, so that new calls and cancellations arrive.
	time.Sleep(time.Millisecond)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	feeds := map[string]any{}
	for name, t := range inputs {
		data := js.Global().Get("BigInt64Array").New(len(t.Ints))
		js.CopyBytesToJS(bytesInJS(data), bytesInGo(t.Ints))
		dims := make([]any, len(t.Dims))
		for i, size := range t.Dims {
			dims[i] = size
		}
		feeds[name] = s.runtime.Get("Tensor").New("int64", data, dims)
	}
	results, err := await(s.session.Call("run", feeds))
	if err != nil {
		return nil, err
	}
	outputs, names := batch.Tensors{}, s.session.Get("outputNames")
	for i := range names.Length() {
		name := names.Index(i).String()
		outputs[name] = tensorOf(results.Get(name))
	}
	return outputs, nil
}

// Close frees the model's memory inside the runtime.
func (s *Session) Close() error {
	running.Lock()
	defer running.Unlock()
	_, err := await(s.session.Call("release"))
	return err
}

func tensorOf(value js.Value) (t batch.Tensor) {
	dims, data := value.Get("dims"), value.Get("data")
	for i := range dims.Length() {
		t.Dims = append(t.Dims, int64(dims.Index(i).Int()))
	}
	switch value.Get("type").String() {
	case "int64":
		t.Ints = make([]int64, data.Length())
		js.CopyBytesToGo(bytesInGo(t.Ints), bytesInJS(data))
	case "float32":
		t.Floats = make([]float32, data.Length())
		js.CopyBytesToGo(bytesInGo(t.Floats), bytesInJS(data))
	}
	return t
}

// bytesInJS returns a Uint8Array that shares the memory of a typed array.
func bytesInJS(array js.Value) js.Value {
	return js.Global().Get("Uint8Array").New(array.Get("buffer"), array.Get("byteOffset"), array.Get("byteLength"))
}

func bytesInGo[T int64 | float32](numbers []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(numbers))), len(numbers)*int(unsafe.Sizeof(T(0))))
}

// await blocks its goroutine until a promise has settled.
func await(promise js.Value) (js.Value, error) {
	settled := make(chan js.Value, 1)
	callback := js.FuncOf(func(_ js.Value, args []js.Value) any {
		settled <- args[0].Index(0)
		return nil
	})
	defer callback.Release()
	js.Global().Get("Promise").Call("allSettled", []any{promise}).Call("then", callback)
	outcome := <-settled
	if outcome.Get("status").String() == "fulfilled" {
		return outcome.Get("value"), nil
	}
	reason := outcome.Get("reason")
	if reason.InstanceOf(js.Global().Get("Error")) {
		reason = reason.Get("message")
	}
	return js.Undefined(), errors.New(js.Global().Call("String", reason).String())
}
