//go:build unix

package ortlib

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

const packed = "onnxruntime-node-" + Version + ".tgz"

// fakeNpm puts a shell script first on the PATH, as npm.
func fakeNpm(t *testing.T, script string) {
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "npm"), "#!/bin/sh\n"+script+"\n")
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
}

func TestInstallPacksWithoutScripts(t *testing.T) {
	archive, hash := linuxArchive(t)
	t.Setenv("ARCHIVE", archive)
	fakeNpm(t, `test "$1 $2 $3" = "pack onnxruntime-node@`+Version+` --ignore-scripts" && cp "$ARCHIVE" `+packed)
	h := linuxHost(t)
	_, _, err := h.install(t.Context(), "", hash)
	must(t, err)
	wantCache(t, h, "libonnxruntime.so.1")
}

func TestNoNpmPointsToFrom(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, _, err := linuxHost(t).install(t.Context(), "", integrity)
	wantError(t, err, "not on the PATH", "--from")
}

func TestBadDownloadInstallsNothing(t *testing.T) {
	for script, want := range map[string]string{
		"echo npm error code E404 >&2; exit 1": "\n  npm error code E404",
		"true":                                 "wrote no " + packed,
		"echo other >" + packed:                "from npm: wrong hash",
	} {
		fakeNpm(t, script)
		h := linuxHost(t)
		_, _, err := h.install(t.Context(), "", integrity)
		wantError(t, err, want, "--from")
		wantCache(t, h)
	}
}

func TestCancellingStopsNpm(t *testing.T) {
	fakeNpm(t, "echo half >"+packed+"; exec sleep 60")
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	h := linuxHost(t)
	if _, _, err := h.install(ctx, "", integrity); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want the context's error", err)
	}
	wantCache(t, h)
}
