package atomicfile

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// pending stands in for renameio.PendingFile, which does not exist on Windows
// because the system does not promise that a rename is atomic.
type pending struct {
	*os.File
	target   string
	replaced bool
}

// newPending creates the temporary file for target beside it, under the name that Sweep looks for.
func newPending(target string) (*pending, error) {
	dir, name := filepath.Split(target)
	temporary := fmt.Sprintf("%s.%s%d", dir, name, rand.Int64())
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, err
	}
	return &pending{File: file, target: target}, nil
}

// CloseAtomicallyReplace moves the temporary file over the target.
func (p *pending) CloseAtomicallyReplace() error {
	if err := p.Sync(); err != nil {
		return err
	}
	if err := p.Close(); err != nil {
		return err
	}
	if err := os.Rename(p.Name(), p.target); err != nil {
		return err
	}
	p.replaced = true
	return nil
}

// Cleanup removes the temporary file, unless it has replaced the target.
func (p *pending) Cleanup() error {
	if p.replaced {
		return nil
	}
	_ = p.Close()
	return os.Remove(p.Name())
}
