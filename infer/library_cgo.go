//go:build cgo

package infer

/*
#cgo linux CFLAGS: -D_GNU_SOURCE
#cgo linux LDFLAGS: -ldl
#include <stdint.h>
#include <stdlib.h>

// load_error is why a library did not load: a text, or on Windows the system's number.
typedef struct {
	const char *text;
	uint32_t number;
} load_error;

// entry_of loads a library and fetches any error in the same call, since the error belongs to the thread,
// and a goroutine may change threads between two calls.
// path_in_use writes the path of an ONNX Runtime that is loaded already, if there is one.
enum { max_path = 4096 };
#ifdef _WIN32
#include <windows.h>
static void *entry_of(const char *path, load_error *error) {
	wchar_t wide[max_path];
	HMODULE library = NULL;
	if (MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, max_path))
		library = LoadLibraryExW(wide, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
	void *entry = library ? (void *)GetProcAddress(library, "OrtGetApiBase") : NULL;
	if (!entry) error->number = GetLastError();
	return entry;
}
static void path_in_use(char *path) {
	wchar_t wide[max_path];
	HMODULE library = GetModuleHandleW(L"onnxruntime.dll");
	if (library && GetModuleFileNameW(library, wide, max_path))
		WideCharToMultiByte(CP_UTF8, 0, wide, -1, path, max_path - 1, NULL, NULL);
}
#else
#include <dlfcn.h>
#include <string.h>
static void *entry_of(const char *path, load_error *error) {
	void *library = dlopen(path, RTLD_LAZY);
	void *entry = library ? dlsym(library, "OrtGetApiBase") : NULL;
	if (!entry) error->text = dlerror();
	return entry;
}
static void path_in_use(char *path) {
	// The loader knows a library by the name that is written inside it, whatever its file is called.
	void *library = dlopen("libonnxruntime.so.1", RTLD_LAZY | RTLD_NOLOAD);
	if (!library) library = dlopen("@rpath/libonnxruntime.1.dylib", RTLD_LAZY | RTLD_NOLOAD);
	Dl_info info;
	if (library && dladdr(dlsym(library, "OrtGetApiBase"), &info)) strncpy(path, info.dli_fname, max_path - 1);
}
#endif

// OrtApiBase and two entries of OrtApi. The C API never moves an entry.
typedef struct {
	void **(*api)(uint32_t version);
	const char *(*version)(void);
} api_base;
enum { get_available_providers = 125, release_available_providers = 126, their_api_version = 4 };

static const api_base *base_of(const char *path, load_error *error) {
	const api_base *(*entry)(void) = entry_of(path, error);
	return entry ? entry() : NULL;
}

static const char *version_of(const api_base *base) { return base->version(); }

// The oldest release that nmtx loads has this version of the API.
static void *api_of(const api_base *base) { return base->api(24); }

static int providers_of(const api_base *base, char ***names) {
	void *(*get)(char ***, int *) = base->api(their_api_version)[get_available_providers];
	int count = 0;
	return get(names, &count) ? 0 : count;
}

static void release_providers(const api_base *base, char **names, int count) {
	void *(*release)(char **, int) = base->api(their_api_version)[release_available_providers];
	release(names, count);
}
*/
import "C"

import (
	"errors"
	"fmt"
	"go/version"
	"os"
	"strings"
	"syscall"
	"unsafe"

	ort "github.com/yalue/onnxruntime_go"

	"nmtx/internal/ortlib"
)

// cAPI is the OrtApi of the library that is loaded.
var cAPI unsafe.Pointer

// ONNX Runtime reads its switch for telemetry as it starts, which a host program may make it do before Open.
func init() { _ = switchTelemetryOff() }

func switchTelemetryOff() error { return os.Setenv("ORT_DISABLE_TELEMETRY", "1") }

// isStarted reports whether this process has an environment of ONNX Runtime, its own or a host program's.
func isStarted() bool { return ort.IsInitialized() }

// loadLibrary loads the library at path and starts it.
func loadLibrary(path string) (*Runtime, error) {
	if err := switchTelemetryOff(); err != nil {
		return nil, err
	}
	r, err := describeLibrary(path)
	if err != nil {
		return nil, err
	}
	ort.SetSharedLibraryPath(path)
	// Failures come back as errors, so the runtime need not print them too.
	if err := ort.InitializeEnvironment(ort.WithLogLevelFatal()); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, ort.DisableTelemetry()
}

// shareLibrary describes the library that the host program has started through onnxruntime_go,
// which tells neither its path nor its providers.
func shareLibrary() (*Runtime, error) {
	if err := ort.DisableTelemetry(); err != nil {
		return nil, err
	}
	var path [C.max_path]C.char
	C.path_in_use(&path[0])
	if path[0] == 0 {
		return &Runtime{Path: "the program's own library", Version: ort.GetVersion(), Providers: []string{CPU}}, nil
	}
	return describeLibrary(C.GoString(&path[0]))
}

// describeLibrary asks the library for its version and providers itself, which onnxruntime_go cannot
// do for one that is too old.
func describeLibrary(path string) (*Runtime, error) {
	name := C.CString(path)
	defer C.free(unsafe.Pointer(name))
	var failure C.load_error
	base := C.base_of(name, &failure)
	if base == nil {
		var cause error = syscall.Errno(failure.number)
		if failure.text != nil {
			cause = errors.New(C.GoString(failure.text))
		}
		return nil, fmt.Errorf("%s is no usable ONNX Runtime library (%w); %s",
			path, cause, ortlib.LoadAdvice(path, cause))
	}
	r := &Runtime{Path: path, Version: C.GoString(C.version_of(base))}
	// The runtime numbers its releases as Go does, so go/version can compare them.
	release, _, _ := strings.Cut(r.Version, "-")
	if version.Compare("go"+release, "go"+ortlib.MinVersion) < 0 {
		return nil, fmt.Errorf("%s is ONNX Runtime %s, and nmtx needs %s or later; nmtx runtime install gets %s",
			path, r.Version, ortlib.MinVersion, ortlib.Version)
	}
	cAPI = C.api_of(base)
	var names **C.char
	count := C.providers_of(base, &names)
	for _, name := range unsafe.Slice(names, count) {
		if provider := providerName(C.GoString(name)); hasPlugin(path, provider) {
			r.Providers = append(r.Providers, provider)
		}
	}
	C.release_providers(base, names, count)
	return r, nil
}
