//go:build cgo

package ort

// #cgo noescape make_output
// #cgo nocallback make_output
// #include "api.h"
import "C"

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime/cgo"
	"sync"
	"unsafe"

	"nmtx/internal/fused"
	"nmtx/internal/kernel"
	"nmtx/internal/modelfile"
	"nmtx/internal/onnx"
)

const (
	// OperatorsVariable names the environment variable that chooses how the CPU runs the functions of the domain nmtx:
	// "fused", the default, on our own operators, or "standard", on the runtime's.
	OperatorsVariable = "NMTX_OPERATORS"
	// ProfileVariable names the environment variable with a path, where closing a session writes its fused.Profile.
	ProfileVariable = "NMTX_OPERATOR_PROFILE"
)

// usesOperators reports whether a session on the CPU gets our operators. Without assembly for them it does not,
// unless the plain Go kernels are asked for.
func usesOperators() (bool, error) {
	switch choice := os.Getenv(OperatorsVariable); choice {
	case "", "fused":
		return kernel.HasFastInt8() || os.Getenv(kernel.PathVariable) == "go", nil
	case "standard":
		return false, nil
	default:
		return false, fmt.Errorf("%s is %q; it must be fused or standard", OperatorsVariable, choice)
	}
}

// operators are a model's functions, bound to our kernels.
type operators struct {
	*fused.Program
	profile *fused.Profile // nil unless ProfileVariable is set
	// file holds the weights that the operators read. It is nil if they have copies of their constants.
	file *modelfile.File
}

// bindOperators returns the model that the runtime loads in place of a file, and the operators that it calls.
func bindOperators(file *modelfile.File, threads int) ([]byte, *operators, error) {
	o := fused.Options{Path: os.Getenv(kernel.PathVariable), Threads: threads}
	// The runtime multiplies float32 weights itself, so the file need not stay for the few other constants.
	o.CopyConstants = file.Precision != modelfile.Int8
	if os.Getenv(ProfileVariable) != "" {
		o.Profile = new(fused.Profile)
	}
	program, bound, err := fused.Bind(file.Graph, o)
	if err != nil {
		return nil, nil, err
	}
	if o.CopyConstants {
		file = nil
	}
	return (&onnx.Model{Graph: bound}).Encode(), &operators{program, o.Profile, file}, nil
}

// close does nothing if o is nil.
func (o *operators) close() (err error) {
	if o == nil {
		return nil
	}
	o.Close()
	if o.file != nil {
		err = o.file.Close()
	}
	if o.profile == nil {
		return err
	}
	text, _ := json.Marshal(o.profile) // it has only finite numbers
	return errors.Join(err, os.WriteFile(os.Getenv(ProfileVariable), text, 0o666))
}

// operatorDomain declares the operators to the runtime, once. The domain must outlive every session that uses it,
// so it is never released, and nor are its names.
var operatorDomain = sync.OnceValues(func() (domain *C.OrtCustomOpDomain, err error) {
	if err := statusError(C.new_domain(C.CString(onnx.Domain), &domain)); err != nil {
		return nil, err
	}
	numberAttribute := C.CString(fused.NumberAttribute)
	for name, outputs := range fused.Signatures() {
		var types [C.max_ports]C.ONNXTensorElementDataType
		for i, t := range outputs {
			types[i] = C.ONNXTensorElementDataType(t)
		}
		status := C.declare_operator(domain, C.CString(name), numberAttribute, &types[0], C.size_t(len(outputs)))
		if err := statusError(status); err != nil {
			return nil, err
		}
	}
	return domain, nil
})

// operatorRun is what the operators' calls share during one run of a session.
type operatorRun struct {
	*fused.Run
	allocator fused.Allocator
	context   *C.OrtKernelContext // of the current call
	inputs    [C.max_ports]onnx.Tensor
	err       error // why a call failed
}

// during calls run with the handle by which the operators find their state, or with 0 if o is nil.
func (o *operators) during(run func(handle C.uintptr_t) error) error {
	if o == nil {
		return run(0)
	}
	r := &operatorRun{Run: o.Start()}
	defer r.Finish()
	r.allocator = r.allocate
	handle := cgo.NewHandle(r)
	defer handle.Delete()
	err := run(C.uintptr_t(handle))
	if o.file == nil {
		return cmp.Or(r.err, err)
	}
	return cmp.Or(o.file.Changed(), r.err, err)
}

// elementBytes holds the sizes of the types that operators read. A tensor of another type reaches them empty.
var elementBytes = [32]int{onnx.Float: 4, onnx.Uint8: 1, onnx.Int8: 1, onnx.Int32: 4, onnx.Int64: 8, onnx.Bool: 1}

//export computeOperator
func computeOperator(
	handle C.uintptr_t, number C.intptr_t, context *C.OrtKernelContext, inputs *C.tensor_info, count C.size_t,
) C.bool {
	r := cgo.Handle(handle).Value().(*operatorRun)
	infos := unsafe.Slice(inputs, count)
	for i := range infos {
		info, t := &infos[i], &r.inputs[i]
		t.Type, t.Dims, t.Data = onnx.Type(info.element), t.Dims[:0], nil
		for _, size := range info.dims[:info.rank] {
			t.Dims = append(t.Dims, int(size))
		}
		if info.data != nil && int(t.Type) < len(elementBytes) {
			t.Data = unsafe.Slice((*byte)(info.data), int(info.count)*elementBytes[t.Type])
		}
	}
	r.context = context
	r.err = r.Call(int(number), r.inputs[:count], r.allocator)
	return r.err == nil
}

func (r *operatorRun) allocate(output int, element onnx.Type, dims []int) ([]byte, error) {
	info := C.tensor_info{rank: C.size_t(len(dims))}
	bytes := elementBytes[element]
	for i, size := range dims {
		info.dims[i] = C.int64_t(size)
		bytes *= size
	}
	if err := statusError(C.make_output(r.context, C.size_t(output), &info)); err != nil {
		return nil, err
	}
	return unsafe.Slice((*byte)(info.data), bytes), nil
}
