package ortlib

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
)

// makeArchive writes a package whose files, named from bin/napi-v6, each hold their own name.
func makeArchive(t *testing.T, names ...string) (path, hash string) {
	t.Helper()
	var data bytes.Buffer
	zipped := gzip.NewWriter(&data)
	files := tar.NewWriter(zipped)
	for _, name := range names {
		must(t, files.WriteHeader(&tar.Header{Name: "package/bin/napi-v6/" + name, Size: int64(len(name))}))
		_, err := files.Write([]byte(name))
		must(t, err)
	}
	must(t, errors.Join(files.Close(), zipped.Close()))
	path = filepath.Join(t.TempDir(), "package.tgz")
	writeFile(t, path, data.String())
	return path, hashOf(data.Bytes())
}

func linuxHost(t *testing.T) host {
	return host{goos: "linux", goarch: "amd64", cache: t.TempDir()}
}

func linuxArchive(t *testing.T) (path, hash string) {
	return makeArchive(t, "linux/x64/libonnxruntime.so.1")
}

// wantCache checks that the cache holds, besides the lock, exactly these files, all in the installation's folder.
func wantCache(t *testing.T, h host, names ...string) {
	t.Helper()
	var got, want []string
	must(t, filepath.WalkDir(h.cache, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && path != h.installDir()+".lock" {
			got = append(got, path)
		}
		return err
	}))
	for _, name := range names {
		want = append(want, filepath.Join(h.installDir(), name))
	}
	if !slices.Equal(got, want) {
		t.Errorf("the cache holds %q, want %q", got, want)
	}
}

func TestInstallTakesOnlyThisPlatformsLibraries(t *testing.T) {
	archive, hash := makeArchive(t,
		"linux/x64/libonnxruntime.so.1", "linux/x64/onnxruntime_binding.node", "linux/x64/../outside.so",
		"linux/arm64/libonnxruntime.so.1", "darwin/arm64/libonnxruntime.1.dylib",
		"win32/x64/onnxruntime.dll", "win32/x64/DirectML.dll", "win32/arm64/onnxruntime.dll")
	for _, c := range []struct {
		goos, goarch, source string
		files                []string
	}{
		{"linux", "amd64", "linux/x64/libonnxruntime.so.1", []string{"libonnxruntime.so.1"}},
		{"linux", "arm64", "linux/arm64/libonnxruntime.so.1", []string{"libonnxruntime.so.1"}},
		{"darwin", "arm64", "darwin/arm64/libonnxruntime.1.dylib", []string{"libonnxruntime.1.dylib"}},
		{"windows", "amd64", "win32/x64/onnxruntime.dll", []string{"DirectML.dll", "onnxruntime.dll"}},
	} {
		h := host{goos: c.goos, goarch: c.goarch, cache: t.TempDir()}
		path, already, err := h.install(t.Context(), archive, hash)
		must(t, err)
		content, err := os.ReadFile(path)
		must(t, err)
		found, err := h.find("")
		must(t, err)
		if already || string(content) != c.source || found != path {
			t.Errorf("%s: installed %s at %s (already: %v), found %s", h.platform(), content, path, already, found)
		}
		wantCache(t, h, c.files...)
	}
}

func TestSecondInstallReadsNoArchive(t *testing.T) {
	h := linuxHost(t)
	archive, hash := linuxArchive(t)
	first, _, err := h.install(t.Context(), archive, hash)
	must(t, err)
	must(t, os.Remove(archive))
	if second, already, err := h.install(t.Context(), archive, hash); second != first || !already || err != nil {
		t.Errorf("got %s, %v, %v; want %s, already installed", second, already, err, first)
	}
}

func TestOneOfManyInstallersDoesTheWork(t *testing.T) {
	h := linuxHost(t)
	archive, hash := linuxArchive(t)
	var installers sync.WaitGroup
	var workers atomic.Int32
	for range 4 {
		installers.Go(func() {
			path, already, err := h.install(t.Context(), archive, hash)
			if err != nil || !isFile(path) {
				t.Errorf("got %q, %v", path, err)
			}
			if !already {
				workers.Add(1)
			}
		})
	}
	installers.Wait()
	if workers.Load() != 1 {
		t.Errorf("%d installers did the work", workers.Load())
	}
	wantCache(t, h, "libonnxruntime.so.1")
}

func TestInstallClearsLeftovers(t *testing.T) {
	h := linuxHost(t)
	writeFile(t, filepath.Join(h.installDir()+".partial", "lib", "half.so"), "from a killed installer")
	writeFile(t, filepath.Join(h.installDir(), "libonnxruntime.so.1"), "")
	_, err := h.find("")
	wantError(t, err, "not installed")
	archive, hash := linuxArchive(t)
	_, _, err = h.install(t.Context(), archive, hash)
	must(t, err)
	wantCache(t, h, "libonnxruntime.so.1")
}

func TestWaitingForAnotherInstallerCanBeCancelled(t *testing.T) {
	h := linuxHost(t)
	lock, err := acquire(t.Context(), h.installDir()+".lock")
	must(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), lockRetry)
	defer cancel()
	archive, hash := linuxArchive(t)
	if _, _, err := h.install(ctx, archive, hash); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want the context's error", err)
	}
	must(t, lock.Unlock())
}

func TestBadArchiveInstallsNothing(t *testing.T) {
	good, goodHash := linuxArchive(t)
	other, otherHash := makeArchive(t, "linux/x64/libother.so")
	for _, c := range []struct{ archive, hash, want string }{
		{good, integrity, "wrong hash"},
		{good + ".gone", goodHash, "--from"},
		{filepath.Dir(good), goodHash, "--from"},
		{other, otherHash, "holds no libonnxruntime.so.1"},
	} {
		h := linuxHost(t)
		_, _, err := h.install(t.Context(), c.archive, c.hash)
		wantError(t, err, c.archive, c.want)
		wantCache(t, h)
	}
}

func TestUnsuitableHostIsToldToNameALibrary(t *testing.T) {
	archive, hash := linuxArchive(t)
	for want, h := range map[string]host{
		"no library for darwin/amd64": {goos: "darwin", goarch: "amd64", cache: t.TempDir()},
		"no cache folder":             {goos: "linux", goarch: "amd64"},
		"cache folder writable":       {goos: "linux", goarch: "amd64", cache: archive},
	} {
		_, _, err := h.install(t.Context(), archive, hash)
		wantError(t, err, want, "with Runtime", EnvVar)
	}
}
