package ortlib

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(t, os.WriteFile(path, []byte(content), 0o777))
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one with %q", err, part)
		}
	}
}

func TestAPackagedLibraryIsFoundBesideTheProgram(t *testing.T) {
	root := t.TempDir()
	library := filepath.Join(root, "lib", "nmtx", "libonnxruntime.so.1")
	writeFile(t, library, "x")
	h := host{goos: "linux", program: filepath.Join(root, "bin", "nmtx")}
	if got, err := h.find(""); got != library {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestFind(t *testing.T) {
	const cached = "cache/nmtx/onnxruntime-" + Version + "-linux-amd64/libonnxruntime.so.1"
	t.Chdir(t.TempDir())
	for _, path := range []string{
		cached, "mine.so",
		"all/libonnxruntime.so.1", "all/libonnxruntime.so.1.24.2", "all/libonnxruntime.dylib", "all/onnxruntime.dll",
		"wheel[1]/libonnxruntime.so.1.24.2", "wheel[1]/libonnxruntime.so.1.25.0",
		"providers/libonnxruntime_providers_shared.so",
	} {
		writeFile(t, path, "library")
	}
	writeFile(t, "empty.so", "")

	for _, c := range []struct {
		name, goos, flag, env, cache string
		want, wantErr                string
	}{
		{name: "cache", cache: "cache", want: cached},
		{name: "variable before cache", env: "mine.so", cache: "cache", want: "mine.so"},
		{name: "flag before variable", flag: "mine.so", env: "all", want: "mine.so"},
		{name: "folder", env: "all", want: "all/libonnxruntime.so.1"},
		{name: "folder on macOS", goos: "darwin", flag: "all", want: "all/libonnxruntime.dylib"},
		{name: "folder on Windows", goos: "windows", flag: "all", want: "all/onnxruntime.dll"},
		{name: "versioned names only", flag: "wheel[1]", want: "wheel[1]/libonnxruntime.so.1.25.0"},
		{name: "wrong flag is not skipped", flag: "gone", env: "all", cache: "cache", wantErr: "Runtime gone: "},
		{name: "wrong variable is not skipped", env: "gone", cache: "cache", wantErr: EnvVar + "=gone: "},
		{name: "folder without it", flag: "providers", wantErr: "holds no libonnxruntime.so.1"},
		{name: "empty file", flag: "empty.so", wantErr: "not a shared library"},
		{name: "cache of another system", goos: "darwin", cache: "cache", wantErr: "not installed"},
		{name: "no cache folder", wantErr: "not installed"},
	} {
		t.Run(c.name, func(t *testing.T) {
			h := host{goos: cmp.Or(c.goos, "linux"), goarch: "amd64", envLibrary: c.env, cache: c.cache}
			got, err := h.find(c.flag)
			if c.wantErr != "" {
				wantError(t, err, c.wantErr, "nmtx runtime install")
				return
			}
			must(t, err)
			want, err := filepath.Abs(c.want)
			must(t, err)
			if got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}

func TestFindNamesEveryRemedy(t *testing.T) {
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	t.Setenv(EnvVar, "")
	_, err := Find("")
	wantError(t, err, "nmtx runtime install", "Runtime", EnvVar)
	if !errors.Is(err, ErrNotInstalled) {
		t.Errorf("%v does not wrap ErrNotInstalled", err)
	}
}
