//go:build cgo

package infer

/*
#cgo linux LDFLAGS: -ldl
#include <stdint.h>
#include <stdlib.h>
#ifdef _WIN32
#include <windows.h>
static void *entry_of(const char *path) {
	wchar_t wide[4096];
	if (!MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, 4096)) return NULL;
	HMODULE library = LoadLibraryExW(wide, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
	return library ? (void *)GetProcAddress(library, "OrtGetApiBase") : NULL;
}
static const char *load_error(void) { return "Windows cannot load it, or it has no OrtGetApiBase"; }
#else
#include <dlfcn.h>
static void *entry_of(const char *path) {
	void *library = dlopen(path, RTLD_LAZY);
	return library ? dlsym(library, "OrtGetApiBase") : NULL;
}
static const char *load_error(void) { return dlerror(); }
#endif

// OrtApiBase and two entries of OrtApi. The C API never moves an entry.
typedef struct {
	void **(*api)(uint32_t version);
	const char *(*version)(void);
} api_base;
enum { get_available_providers = 125, release_available_providers = 126, their_api_version = 4 };

// base_of loads the library and fetches any error in one call, since the error belongs to the thread,
// and a goroutine may change threads between two calls.
static const api_base *base_of(const char *path, const char **error) {
	const api_base *(*entry)(void) = entry_of(path);
	if (!entry) *error = load_error();
	return entry ? entry() : NULL;
}

static const char *version_of(const api_base *base) { return base->version(); }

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
	"fmt"
	"go/version"
	"os"
	"strings"
	"unsafe"

	ort "github.com/yalue/onnxruntime_go"

	"nmtx/internal/ortlib"
)

// loadLibrary asks the library for its version and providers itself, which onnxruntime_go cannot
// do for one that is too old, and then starts it.
func loadLibrary(path string) (*Runtime, error) {
	if err := os.Setenv("ORT_DISABLE_TELEMETRY", "1"); err != nil {
		return nil, err
	}
	name := C.CString(path)
	defer C.free(unsafe.Pointer(name))
	var cause *C.char
	base := C.base_of(name, &cause)
	if base == nil {
		return nil, fmt.Errorf("%s is no usable ONNX Runtime library (%s); nmtx runtime install gets one",
			path, C.GoString(cause))
	}
	r := &Runtime{Path: path, Version: C.GoString(C.version_of(base))}
	// The runtime numbers its releases as Go does, so go/version can compare them.
	release, _, _ := strings.Cut(r.Version, "-")
	if version.Compare("go"+release, "go"+ortlib.MinVersion) < 0 {
		return nil, fmt.Errorf("%s is ONNX Runtime %s, and nmtx needs %s or later; nmtx runtime install gets %s",
			path, r.Version, ortlib.MinVersion, ortlib.Version)
	}
	var names **C.char
	count := C.providers_of(base, &names)
	for _, name := range unsafe.Slice(names, count) {
		if provider := providerName(C.GoString(name)); hasPlugin(path, provider) {
			r.Providers = append(r.Providers, provider)
		}
	}
	C.release_providers(base, names, count)

	ort.SetSharedLibraryPath(path)
	// Failures come back as errors, so the runtime need not print them too.
	if err := ort.InitializeEnvironment(ort.WithLogLevelFatal()); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, ort.DisableTelemetry()
}
