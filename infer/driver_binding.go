//go:build cgo

package infer

/*
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// onnxruntime_go copies every output to the host, so these call the C API. api is an OrtApi, which is a table of
// functions that never move. A function that can fail returns a status, which is NULL if it did not.
enum {
	get_error_message = 2, create_tensor = 48, get_tensor_data = 51, get_dimensions_count = 61, get_dimensions = 62,
	get_tensor_shape = 65, allocator_free = 76, allocator_get_info = 77, get_default_allocator = 78,
	release_status = 93, release_value = 96, release_tensor_shape = 99, run_with_binding = 133, create_binding = 134,
	release_binding = 135, bind_input = 136, bind_output_to_device = 138, get_bound_outputs = 140,
	get_tensor_memory = 194, synchronize_bound_outputs = 203, get_device_type = 225,
	get_memory_of_inputs = 380, get_memory_of_outputs = 381,
};
enum { int64_elements = 7, max_rank = 8 };
typedef void *ptr;
#define CALL(result, entry, ...) ((result (*)(__VA_ARGS__))api[entry])
#define TRY(call) do { ptr status = (call); if (status) return status; } while (0)

static const char *message_of(ptr *api, ptr status) { return CALL(const char *, get_error_message, ptr)(status); }

static void release(ptr *api, int entry, ptr object) { CALL(void, entry, ptr)(object); }

static ptr host_memory(ptr *api, ptr *memory) {
	ptr allocator;
	TRY(CALL(ptr, get_default_allocator, ptr *)(&allocator));
	return CALL(ptr, allocator_get_info, ptr, ptr *)(allocator, memory);
}

static int is_device(ptr *api, ptr memory) {
	int type = 0;
	if (memory) CALL(void, get_device_type, ptr, int *)(memory, &type);
	return type != 0;
}

static ptr memory_of_ports(ptr *api, int entry, ptr session, ptr *memory, size_t count) {
	return CALL(ptr, entry, ptr, ptr *, size_t)(session, memory, count);
}

static ptr ask_value(ptr *api, int entry, ptr value, ptr *answer) {
	return CALL(ptr, entry, ptr, ptr *)(value, answer);
}

static ptr new_integers(ptr *api, int64_t *dims, size_t rank, int64_t *data, size_t count, ptr *value) {
	ptr allocator, into;
	TRY(CALL(ptr, get_default_allocator, ptr *)(&allocator));
	TRY(CALL(ptr, create_tensor, ptr, int64_t *, size_t, int, ptr *)(allocator, dims, rank, int64_elements, value));
	TRY(ask_value(api, get_tensor_data, *value, &into));
	memcpy(into, data, count * sizeof *data);
	return NULL;
}

static ptr dims_of(ptr *api, ptr value, int64_t *dims, size_t *rank) {
	ptr shape;
	TRY(ask_value(api, get_tensor_shape, value, &shape));
	ptr status = CALL(ptr, get_dimensions_count, ptr, size_t *)(shape, rank);
	if (!status) status = CALL(ptr, get_dimensions, ptr, int64_t *, size_t)(shape, dims, max_rank);
	release(api, release_tensor_shape, shape);
	return status;
}

// A port is an input with its value, or an output with the memory that it is wanted in.
typedef struct {
	char *name;
	ptr value, memory;
} port;

static ptr run_bound(ptr *api, ptr session, ptr binding, port *in, size_t inputs, port *out, size_t outputs) {
	for (size_t i = 0; i < inputs; i++)
		TRY(CALL(ptr, bind_input, ptr, char *, ptr)(binding, in[i].name, in[i].value));
	for (size_t i = 0; i < outputs; i++)
		TRY(CALL(ptr, bind_output_to_device, ptr, char *, ptr)(binding, out[i].name, out[i].memory));
	TRY(CALL(ptr, run_with_binding, ptr, ptr, ptr)(session, NULL, binding));
	// Another session may read the outputs, through a queue of its own.
	TRY(CALL(ptr, synchronize_bound_outputs, ptr)(binding));
	ptr allocator, *values;
	TRY(CALL(ptr, get_default_allocator, ptr *)(&allocator));
	TRY(CALL(ptr, get_bound_outputs, ptr, ptr, ptr **, size_t *)(binding, allocator, &values, &outputs));
	for (size_t i = 0; i < outputs; i++) out[i].value = values[i];
	return CALL(ptr, allocator_free, ptr, ptr)(allocator, values);
}

// Each run has a new binding, since a binding would write the next outputs over those that it gave before.
static ptr run_session(ptr *api, ptr session, port *in, size_t inputs, port *out, size_t outputs) {
	ptr binding;
	TRY(CALL(ptr, create_binding, ptr, ptr *)(session, &binding));
	ptr status = run_bound(api, session, binding, in, inputs, out, outputs);
	release(api, release_binding, binding);
	return status;
}
*/
import "C"

import (
	"errors"
	"reflect"
	"slices"
	"unsafe"

	ort "github.com/yalue/onnxruntime_go"
)

func api() *C.ptr { return (*C.ptr)(cAPI) }

// statusError frees a status, and returns it as an error.
func statusError(status C.ptr) error {
	if status == nil {
		return nil
	}
	defer C.release(api(), C.release_status, status)
	return errors.New(oneLine(errors.New(C.GoString(C.message_of(api(), status)))))
}

// memory is where a tensor lies: an OrtMemoryInfo, which the runtime owns.
type memory struct{ info C.ptr }

func hostMemory() (m memory, err error) {
	err = statusError(C.host_memory(api(), &m.info))
	return m, err
}

func (m memory) isDevice() bool { return C.is_device(api(), m.info) != 0 }

// tensor is an OrtValue, on the host or on a device. It is freed when its last holder lets go.
type tensor struct {
	value   C.ptr
	holders int
}

func newIntegers(dims, data []int64) (*tensor, error) {
	var value C.ptr
	status := C.new_integers(api(), (*C.int64_t)(unsafe.SliceData(dims)), C.size_t(len(dims)),
		(*C.int64_t)(&data[0]), C.size_t(len(data)), &value)
	return &tensor{value: value}, statusError(status)
}

func (t *tensor) letGo() {
	t.holders--
	if t.holders == 0 {
		C.release(api(), C.release_value, t.value)
	}
}

func (t *tensor) memory() (m memory, err error) {
	err = statusError(C.ask_value(api(), C.get_tensor_memory, t.value, &m.info))
	return m, err
}

// shape returns the dimensions and the number of elements.
func (t *tensor) shape() (dims []int64, count int, err error) {
	var all [C.max_rank]int64
	var rank C.size_t
	if err := statusError(C.dims_of(api(), t.value, (*C.int64_t)(&all[0]), &rank)); err != nil {
		return nil, 0, err
	}
	dims = all[:min(int(rank), len(all))]
	count = 1
	for _, dim := range dims {
		count *= int(dim)
	}
	return dims, count, nil
}

// elementsOf copies a tensor that lies on the host and has elements of type T.
func elementsOf[T int64 | float32 | bool](t *tensor) ([]T, error) {
	place, err := t.memory()
	if err != nil {
		return nil, err
	}
	if place.isDevice() {
		return nil, errors.New("a tensor that steers the search was left on the device")
	}
	_, count, err := t.shape()
	if err != nil {
		return nil, err
	}
	var data C.ptr
	if err := statusError(C.ask_value(api(), C.get_tensor_data, t.value, &data)); err != nil {
		return nil, err
	}
	return slices.Clone(unsafe.Slice((*T)(data), count)), nil
}

// boundSession is a session whose inputs and outputs may lie on its device.
type boundSession struct {
	owner  *ort.DynamicAdvancedSession
	handle C.ptr
	// The ports have only their names filled in.
	inputs, outputs []C.port
	// reads is where the session wants each input, and writes is where it computes each output.
	reads, writes []memory
}

// newBoundSession takes over a session, even if it fails. The names must be in the order of the graph's own.
func newBoundSession(owner *ort.DynamicAdvancedSession, inputs, outputs []string) (*boundSession, error) {
	// onnxruntime_go does not give out its OrtSession.
	handle := reflect.ValueOf(owner).Elem().FieldByName("s").Elem().FieldByName("ortSession").UnsafePointer()
	s := &boundSession{owner: owner, handle: C.ptr(handle), inputs: namedPorts(inputs), outputs: namedPorts(outputs)}
	var err error
	s.reads, err = s.memoryOfPorts(C.get_memory_of_inputs, len(inputs))
	if err == nil {
		s.writes, err = s.memoryOfPorts(C.get_memory_of_outputs, len(outputs))
	}
	if err != nil {
		_ = s.close()
		return nil, err
	}
	return s, nil
}

func namedPorts(names []string) (ports []C.port) {
	for _, name := range names {
		ports = append(ports, C.port{name: C.CString(name)})
	}
	return ports
}

func (s *boundSession) memoryOfPorts(entry C.int, count int) ([]memory, error) {
	if count == 0 {
		return nil, nil
	}
	all := make([]memory, count)
	return all, statusError(C.memory_of_ports(api(), entry, s.handle, &all[0].info, C.size_t(count)))
}

// run leaves each output in the given memory. The tensors that it returns have no holder yet.
func (s *boundSession) run(inputs []*tensor, places []memory) ([]*tensor, error) {
	in := slices.Clone(s.inputs)
	for i, t := range inputs {
		in[i].value = t.value
	}
	out := slices.Clone(s.outputs)
	for i, place := range places {
		out[i].memory = place.info
	}
	status := C.run_session(api(), s.handle, unsafe.SliceData(in), C.size_t(len(in)), &out[0], C.size_t(len(out)))
	if err := statusError(status); err != nil {
		return nil, err
	}
	outputs := make([]*tensor, len(out))
	for i, port := range out {
		outputs[i] = &tensor{value: port.value}
	}
	return outputs, nil
}

func (s *boundSession) close() error {
	for _, port := range slices.Concat(s.inputs, s.outputs) {
		C.free(unsafe.Pointer(port.name))
	}
	return s.owner.Destroy()
}
