#include "api.h"

const OrtApi *ort_api;

typedef const OrtApiBase *(ORT_API_CALL *entry_point)(void);

// find_entry loads a library and fetches any error in the same call: the error belongs to the thread,
// and a goroutine may change threads between two calls.
#ifdef _WIN32
#include <windows.h>
#include <psapi.h>

static entry_point find_entry(const char *path, library *result) {
	wchar_t wide[max_path];
	HMODULE handle = NULL;
	if (MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, max_path))
		handle = LoadLibraryExW(wide, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
	void *entry = handle ? (void *)GetProcAddress(handle, "OrtGetApiBase") : NULL;
	if (!entry) result->error_number = GetLastError();
	return (entry_point)entry;
}

void loaded_library_path(char path[max_path]) {
	wchar_t wide[max_path];
	HMODULE modules[1024];
	DWORD bytes = 0;
	EnumProcessModules(GetCurrentProcess(), modules, sizeof modules, &bytes);
	for (size_t i = 0; i < min(bytes, sizeof modules) / sizeof *modules; i++)
		if (GetProcAddress(modules[i], "OrtGetApiBase") && GetModuleFileNameW(modules[i], wide, max_path))
			WideCharToMultiByte(CP_UTF8, 0, wide, -1, path, max_path - 1, NULL, NULL);
}
#else
#include <dlfcn.h>

static entry_point find_entry(const char *path, library *result) {
	void *handle = dlopen(path, RTLD_LAZY);
	void *entry = handle ? dlsym(handle, "OrtGetApiBase") : NULL;
	if (!entry) result->error_text = dlerror();
	return (entry_point)entry;
}

void loaded_library_path(char path[max_path]) {
	// The loader knows a library by its soname, whatever its file is called.
	void *handle = dlopen("libonnxruntime.so.1", RTLD_LAZY | RTLD_NOLOAD);
	if (!handle) handle = dlopen("@rpath/libonnxruntime.1.dylib", RTLD_LAZY | RTLD_NOLOAD);
	Dl_info info;
	if (handle && dladdr(dlsym(handle, "OrtGetApiBase"), &info)) strncpy(path, info.dli_fname, max_path - 1);
}
#endif

library load_library(const char *path) {
	library result = {0};
	entry_point entry = find_entry(path, &result);
	if (!entry) return result;
	result.version = entry()->GetVersionString();
	// Release 1.N has version N of the API. An older library would print a complaint if it were asked for ours.
	const char *dot = strchr(result.version, '.');
	result.too_old = !dot || (atoi(result.version) <= 1 && atoi(dot + 1) < ORT_API_VERSION);
	if (!result.too_old) ort_api = entry()->GetApi(ORT_API_VERSION);
	return result;
}

OrtStatus *get_providers(char ***names, int *count) { return ort_api->GetAvailableProviders(names, count); }

OrtStatus *release_providers(char **names, int count) { return ort_api->ReleaseAvailableProviders(names, count); }

#ifdef __GLIBC__
#include <malloc.h>
void trim_heap(void) { malloc_trim(0); }
#else
void trim_heap(void) {}
#endif

const char *status_message(const OrtStatus *status) { return ort_api->GetErrorMessage(status); }

void release_status(OrtStatus *status) { ort_api->ReleaseStatus(status); }

OrtStatus *add_operators(OrtSessionOptions *options, OrtCustomOpDomain *domain) {
	return ort_api->AddCustomOpDomain(options, domain);
}

OrtStatus *host_memory(const OrtMemoryInfo **memory) {
	OrtAllocator *allocator;
	TRY(ort_api->GetAllocatorWithDefaultOptions(&allocator));
	return ort_api->AllocatorGetInfo(allocator, memory);
}

bool is_device(const OrtMemoryInfo *memory) {
	OrtMemoryInfoDeviceType type = OrtMemoryInfoDeviceType_CPU;
	if (memory) ort_api->MemoryInfoGetDeviceType(memory, &type);
	return type != OrtMemoryInfoDeviceType_CPU;
}

OrtStatus *input_memory(const OrtSession *session, const OrtMemoryInfo **memory, size_t count) {
	return count ? ort_api->SessionGetMemoryInfoForInputs(session, memory, count) : NULL;
}

OrtStatus *output_memory(const OrtSession *session, const OrtMemoryInfo **memory, size_t count) {
	return ort_api->SessionGetMemoryInfoForOutputs(session, memory, count);
}

static OrtStatus *describe_shape(const OrtTensorTypeAndShapeInfo *shape, tensor_info *info) {
	TRY(ort_api->GetTensorElementType(shape, &info->element));
	TRY(ort_api->GetTensorShapeElementCount(shape, &info->count));
	TRY(ort_api->GetDimensionsCount(shape, &info->rank));
	if (info->rank > max_rank) return ort_api->CreateStatus(ORT_FAIL, "a tensor has too many dimensions");
	return ort_api->GetDimensions(shape, info->dims, info->rank);
}

OrtStatus *describe_tensor(OrtValue *value, tensor_info *info) {
	OrtTensorTypeAndShapeInfo *shape;
	TRY(ort_api->GetTensorTypeAndShape(value, &shape));
	OrtStatus *failure = describe_shape(shape, info);
	ort_api->ReleaseTensorTypeAndShapeInfo(shape);
	if (failure) return failure;
	TRY(ort_api->GetTensorMemoryInfo(value, &info->memory));
	return is_device(info->memory) ? NULL : ort_api->GetTensorMutableData(value, &info->data);
}

OrtStatus *new_int64_tensor(const int64_t *dims, size_t rank, const int64_t *data, size_t count, OrtValue **value) {
	OrtAllocator *allocator;
	void *elements;
	TRY(ort_api->GetAllocatorWithDefaultOptions(&allocator));
	TRY(ort_api->CreateTensorAsOrtValue(allocator, dims, rank, ONNX_TENSOR_ELEMENT_DATA_TYPE_INT64, value));
	TRY(ort_api->GetTensorMutableData(*value, &elements));
	memcpy(elements, data, count * sizeof *data);
	return NULL;
}

void release_value(OrtValue *value) { ort_api->ReleaseValue(value); }

static OrtStatus *run_bound(OrtSession *session, OrtRunOptions *options, OrtIoBinding *binding,
                            port *in, size_t inputs, port *out, size_t outputs) {
	for (size_t i = 0; i < inputs; i++) TRY(ort_api->BindInput(binding, in[i].name, in[i].value));
	for (size_t i = 0; i < outputs; i++) TRY(ort_api->BindOutputToDevice(binding, out[i].name, out[i].memory));
	TRY(ort_api->RunWithBinding(session, options, binding));
	// Another session may read the outputs through its own queue on the device.
	TRY(ort_api->SynchronizeBoundOutputs(binding));
	OrtAllocator *allocator;
	OrtValue **values;
	TRY(ort_api->GetAllocatorWithDefaultOptions(&allocator));
	TRY(ort_api->GetBoundOutputValues(binding, allocator, &values, &outputs));
	for (size_t i = 0; i < outputs; i++) out[i].value = values[i];
	return ort_api->AllocatorFree(allocator, values);
}

// Each run has a new binding, since a binding that is used again overwrites the outputs of its last run.
OrtStatus *run_session(OrtSession *session, OrtRunOptions *options, uintptr_t run,
                       port *in, size_t inputs, port *out, size_t outputs) {
	OrtIoBinding *binding;
	TRY(ort_api->CreateIoBinding(session, &binding));
	current_run = run;
	OrtStatus *status = run_bound(session, options, binding, in, inputs, out, outputs);
	current_run = 0;
	ort_api->ReleaseIoBinding(binding);
	return status;
}
