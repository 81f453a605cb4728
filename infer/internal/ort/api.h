// The calls of ONNX Runtime's C API that Go needs, since cgo cannot call through a function pointer.
// A function that can fail returns a status, which is NULL on success.
#pragma once

#include "onnxruntime_c_api.h"

// ort_api is the function table of the loaded library. load_library sets it.
extern const OrtApi *ort_api;

#define TRY(call) do { OrtStatus *status = (call); if (status) return status; } while (0)

enum { max_path = 4096, max_rank = 8, max_ports = 16 };

// library describes a shared library. If it did not load, version is NULL, and the cause is in error_text or,
// on Windows, in error_number.
typedef struct {
	const char *version, *error_text;
	uint32_t error_number;
	bool too_old;
} library;

library load_library(const char *path);
// loaded_library_path writes the path of an ONNX Runtime that the process has loaded already, if there is one.
void loaded_library_path(char path[max_path]);
OrtStatus *get_providers(char ***names, int *count);
OrtStatus *release_providers(char **names, int count);
// trim_heap returns the free pages of C's heap to the system.
void trim_heap(void);

const char *status_message(const OrtStatus *status);
void release_status(OrtStatus *status);

OrtStatus *add_operators(OrtSessionOptions *options, OrtCustomOpDomain *domain);

OrtStatus *host_memory(const OrtMemoryInfo **memory);
bool is_device(const OrtMemoryInfo *memory);
OrtStatus *input_memory(const OrtSession *session, const OrtMemoryInfo **memory, size_t count);
OrtStatus *output_memory(const OrtSession *session, const OrtMemoryInfo **memory, size_t count);

// tensor_info describes a tensor. data is NULL if the tensor is on a device.
typedef struct {
	ONNXTensorElementDataType element;
	int64_t dims[max_rank];
	size_t rank, count;
	const OrtMemoryInfo *memory;
	void *data;
} tensor_info;

OrtStatus *describe_tensor(OrtValue *value, tensor_info *info);
OrtStatus *new_int64_tensor(const int64_t *dims, size_t rank, const int64_t *data, size_t count, OrtValue **value);
void release_value(OrtValue *value);

// port is an input with its value, or an output with the memory to leave it in. run_session fills in an output's value.
typedef struct {
	char *name;
	OrtValue *value;
	const OrtMemoryInfo *memory;
} port;

// run_session runs the graph on the calling thread. There the custom operators find run, a handle of Go's,
// in current_run.
OrtStatus *run_session(OrtSession *session, OrtRunOptions *options, uintptr_t run,
                       port *in, size_t inputs, port *out, size_t outputs);
extern _Thread_local uintptr_t current_run;

// operators.c has these. A domain and an operator keep the names that they are given.
OrtStatus *new_domain(const char *name, OrtCustomOpDomain **domain);
OrtStatus *declare_operator(OrtCustomOpDomain *domain, const char *name, const char *number_attribute,
                            const ONNXTensorElementDataType *output_types, size_t outputs);
// make_output allocates an output with the dimensions in info, and sets info's data.
OrtStatus *make_output(OrtKernelContext *context, size_t index, tensor_info *info);
