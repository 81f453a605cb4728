package ortlib

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// host is what finding and installing depend on, as a value that a test can make up.
type host struct {
	goos, goarch string
	envLibrary   string // the value of EnvVar
	cache        string // the user's cache folder, or "" if there is none
	program      string // the running file, or "" if it is not known
}

func thisHost() host {
	cache, _ := os.UserCacheDir()
	program, _ := os.Executable()
	program, _ = filepath.EvalSymlinks(program)
	return host{
		goos:       runtime.GOOS,
		goarch:     runtime.GOARCH,
		envLibrary: os.Getenv(EnvVar),
		cache:      cache,
		program:    program,
	}
}

// installDir is the folder of the installed libraries. h.cache must be set.
func (h host) installDir() string {
	return filepath.Join(h.cache, "nmtx", fmt.Sprintf("onnxruntime-%s-%s-%s", Version, h.goos, h.goarch))
}

// installed returns the library in the cache, if it is there.
func (h host) installed() (path string, ok bool) {
	if h.cache == "" {
		return "", false
	}
	path = filepath.Join(h.installDir(), h.libraryName())
	return path, isFile(path)
}

// packaged returns the library that make dist puts into lib/nmtx, beside the program's bin.
func (h host) packaged() (path string, ok bool) {
	path = filepath.Join(h.program, "..", "..", "lib", "nmtx", h.libraryName())
	return path, filepath.IsAbs(h.program) && isFile(path)
}

// libraryName is the name of the library in the npm package.
func (h host) libraryName() string {
	return h.libraryPatterns()[0]
}

// libraryPatterns match the names that the library has in various distributions, best first.
func (h host) libraryPatterns() []string {
	switch h.goos {
	case "windows":
		return []string{"onnxruntime.dll"}
	case "darwin":
		return []string{"libonnxruntime.1.dylib", "libonnxruntime.dylib", "libonnxruntime.1.*.dylib"}
	default:
		return []string{"libonnxruntime.so.1", "libonnxruntime.so", "libonnxruntime.so.1.*"}
	}
}

// archiveDirs holds the folder of the npm package for each platform that it supports.
var archiveDirs = map[string]string{
	"darwin/arm64":  "package/bin/napi-v6/darwin/arm64",
	"linux/amd64":   "package/bin/napi-v6/linux/x64",
	"linux/arm64":   "package/bin/napi-v6/linux/arm64",
	"windows/amd64": "package/bin/napi-v6/win32/x64",
	"windows/arm64": "package/bin/napi-v6/win32/arm64",
}

// HasWebGPU reports whether Install gets a library with the WebGPU provider on a platform, given as GOOS/GOARCH.
func HasWebGPU(platform string) bool { return archiveDirs[platform] != "" && platform != "linux/arm64" }

func (h host) platform() string {
	return h.goos + "/" + h.goarch
}

// isFile reports whether path is, or links to, a regular file that is not empty.
func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Size() > 0
}
