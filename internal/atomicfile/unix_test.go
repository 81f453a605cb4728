//go:build linux || darwin

package atomicfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
	"testing"
)

func wantMode(t *testing.T, path string, want fs.FileMode) {
	t.Helper()
	info, err := os.Lstat(path)
	must(t, err)
	if info.Mode() != want {
		t.Errorf("%s has mode %v, want %v", path, info.Mode(), want)
	}
}

func TestModeFollowsTheUmaskOrTheOldFile(t *testing.T) {
	t.Chdir(t.TempDir())
	previous := syscall.Umask(0o027)
	defer syscall.Umask(previous)
	must(t, Write("out", text("new")))
	wantMode(t, "out", 0o640)
	must(t, os.Chmod("out", 0o705))
	must(t, Write("out", text("again")))
	wantMode(t, "out", 0o705)
}

func TestLinksAreFollowed(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.MkdirAll("a/b", 0o777))
	must(t, os.Symlink("a/b", "short"))
	must(t, os.Symlink("../real", "a/b/inner"))
	must(t, os.Symlink("short/inner", "link"))
	for _, content := range []string{"while the link dangles", "once its target exists"} {
		must(t, Write("link", text(content)))
		wantContent(t, "a/real", content)
		wantNames(t, "a", "b", "real")
	}
}

func TestLinkLoopIsAnError(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Symlink("loop", "loop"))
	if err := Write("loop", text("x")); !errors.Is(err, syscall.ELOOP) {
		t.Errorf("got %v, want ELOOP", err)
	}
}

func TestPipeIsWrittenDirectly(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, syscall.Mkfifo("pipe", 0o600))
	reader, err := os.OpenFile("pipe", os.O_RDONLY|syscall.O_NONBLOCK, 0)
	must(t, err)
	must(t, Write("pipe", text("through")))
	got, err := io.ReadAll(reader)
	must(t, errors.Join(err, reader.Close()))
	if string(got) != "through" {
		t.Errorf("read %q from the pipe", got)
	}
	wantMode(t, "pipe", fs.ModeNamedPipe|0o600)
}

func TestRedirectedDescriptorKeepsItsFile(t *testing.T) {
	t.Chdir(t.TempDir())
	log, err := os.Create("log")
	must(t, err)
	must(t, text("before ")(log))
	must(t, Write(fmt.Sprintf("/dev/fd/%d", log.Fd()), text("after")))
	must(t, log.Close())
	wantContent(t, "log", "before after")
}
