package ortlib

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const (
	fromArchive = "run `npm pack " + npmPackage + "` on another machine " +
		"and pass its file to `nmtx runtime install --from ARCHIVE`"
	// npmLines is how much of a failed npm's output is quoted.
	npmLines = 8
)

// npmPack downloads the package into a new folder under parent, without running its scripts,
// and returns the archive's path.
func npmPack(ctx context.Context, parent string) (string, error) {
	npm, err := exec.LookPath("npm")
	if err != nil {
		return "", fmt.Errorf("npm, which downloads ONNX Runtime, is not on the PATH; install Node.js, or %s",
			fromArchive)
	}
	dir, err := os.MkdirTemp(parent, "npm")
	if err != nil {
		return "", cacheError(err)
	}
	cmd := exec.CommandContext(ctx, npm, "pack", npmPackage, "--ignore-scripts", "--loglevel=error")
	cmd.Dir = dir
	cmd.WaitDelay = time.Second // a child of a cancelled npm may keep its output open
	output, err := cmd.CombinedOutput()
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if err != nil {
		return "", fmt.Errorf("`npm pack %s` failed (%w); check the network and npm's settings, or %s%s",
			npmPackage, err, fromArchive, quote(output))
	}
	archive := filepath.Join(dir, "onnxruntime-node-"+Version+".tgz")
	if !isFile(archive) {
		return "", fmt.Errorf("`npm pack %s` wrote no %s; check npm's settings, or %s%s",
			npmPackage, filepath.Base(archive), fromArchive, quote(output))
	}
	return archive, nil
}

// quote indents the first lines of output, where npm states the cause, to follow a message.
func quote(output []byte) string {
	lines := strings.FieldsFunc(string(output), func(r rune) bool { return r == '\n' || r == '\r' })
	var quoted strings.Builder
	for _, line := range lines[:min(len(lines), npmLines)] {
		quoted.WriteString("\n  " + line)
	}
	return quoted.String()
}
