//go:build !windows

package atomicfile

import (
	"path/filepath"

	"github.com/google/renameio/v2"
)

// newPending creates the temporary file for target beside it, where Sweep looks.
func newPending(target string) (*renameio.PendingFile, error) {
	return renameio.NewPendingFile(target,
		renameio.WithTempDir(filepath.Dir(target)),
		renameio.WithPermissions(0o666),
		renameio.WithExistingPermissions())
}
