package hub

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"nmtx/internal/atomicfile"
)

const (
	// noExistFolder marks the files that the hub has said a commit does not have. huggingface_hub reads it too.
	noExistFolder = ".no_exist"
	// notServedFolder marks the files that got a bare 404, as from a mirror that holds only a part of a model.
	// It is consulted only when the hub cannot be reached, and huggingface_hub does not read it.
	notServedFolder = ".not_served"

	lockPoll = 50 * time.Millisecond
)

// cache is one model's part of the standard cache:
//
//	models--OWNER--NAME/blobs/HASH               a file's content
//	models--OWNER--NAME/blobs/HASH.incomplete    a download that has not ended
//	models--OWNER--NAME/snapshots/COMMIT/FILE    a relative link to a blob, or a copy of it
//	models--OWNER--NAME/refs/REVISION            the commit of a branch or a tag
//	models--OWNER--NAME/.no_exist/COMMIT/FILE    an empty file
//	.locks/models--OWNER--NAME/HASH.lock         held by whoever writes that blob or links to it
type cache struct {
	root    string
	folder  string // models--OWNER--NAME
	symlink func(target, path string) error
}

func newCache(root, model string) cache {
	return cache{root: root, folder: "models--" + strings.ReplaceAll(model, "/", "--"), symlink: os.Symlink}
}

func (c cache) path(parts ...string) string {
	return filepath.Join(c.root, c.folder, filepath.Join(parts...))
}

func (c cache) snapshotPath(commit, file string) string { return c.path("snapshots", commit, file) }

// makeParent creates the folder that path lies in.
func makeParent(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return unwritable(err)
	}
	return nil
}

func unwritable(err error) error {
	return fmt.Errorf("the cache cannot be written (%w); HF_HUB_CACHE can name another folder", err)
}

// commitOf returns the commit that the cache has for a revision.
func (c cache) commitOf(revision string) (string, bool) {
	if isCommit(revision) {
		_, err := os.Stat(c.path("snapshots", revision))
		return revision, err == nil
	}
	content, _ := os.ReadFile(c.path("refs", revision))
	commit := strings.TrimSpace(string(content))
	return commit, isCommit(commit)
}

// setCommit records the commit of a revision. It writes only a change, so that a read-only cache works.
func (c cache) setCommit(revision, commit string) error {
	if known, _ := c.commitOf(revision); known == commit {
		return nil
	}
	path := c.path("refs", revision)
	if err := makeParent(path); err != nil {
		return err
	}
	return atomicfile.Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, commit)
		return err
	})
}

// size returns the size of a file, and whether the cache has it.
func (c cache) size(commit, file string) (int64, bool) {
	info, err := os.Stat(c.snapshotPath(commit, file))
	if err != nil || !info.Mode().IsRegular() {
		return 0, false
	}
	return info.Size(), true
}

// isIntact reports whether a cached file has the hash that its blob is named by. A copy has no such name, and passes.
func (c cache) isIntact(ctx context.Context, commit, file string) bool {
	path := c.snapshotPath(commit, file)
	target, _ := os.Readlink(path)
	hash := filepath.Base(target)
	return !isHash(hash) || checkHash(ctx, path, hash) == nil
}

func (c cache) isMarked(folder, commit, file string) bool {
	info, err := os.Stat(c.path(folder, commit, file))
	return err == nil && info.Mode().IsRegular()
}

// markAbsent remembers that a commit lacks a file, if the cache can be written.
func (c cache) markAbsent(commit, file string, confirmed bool) {
	folder := notServedFolder
	if confirmed {
		folder = noExistFolder
	}
	path := c.path(folder, commit, file)
	if makeParent(path) == nil {
		_ = os.WriteFile(path, nil, 0o666)
	}
}

// lock waits for the lock on a blob, which is the one that huggingface_hub takes.
func (c cache) lock(ctx context.Context, hash string) (*flock.Flock, error) {
	path := filepath.Join(c.root, ".locks", c.folder, hash+".lock")
	if err := makeParent(path); err != nil {
		return nil, err
	}
	lock := flock.New(path, flock.SetPermissions(0o666))
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return nil, unwritable(err)
	}
	return lock, nil
}

// link makes a blob a file of a commit, in place of any that was there. The caller holds the blob's lock.
func (c cache) link(commit, file, hash string) error {
	path, blob := c.snapshotPath(commit, file), c.path("blobs", hash)
	if err := makeParent(path); err != nil {
		return err
	}
	target, err := filepath.Rel(filepath.Dir(path), blob)
	if err != nil {
		return err
	}
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return unwritable(err)
	}
	if c.symlink(target, path) == nil {
		return nil
	}
	// Windows lets few users make links, and some file systems have none.
	return atomicfile.Write(path, atomicfile.From(blob))
}

var errWrongHash = errors.New("the content does not have the hash that the hub gives for it")

// checkHash compares a file with a SHA-256 or, if want is shorter, with git's SHA-1, which also covers the size.
func checkHash(ctx context.Context, path, want string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	digest := sha256.New()
	if len(want) == hex.EncodedLen(sha1.Size) {
		info, err := file.Stat()
		if err != nil {
			return err
		}
		digest = sha1.New()
		fmt.Fprintf(digest, "blob %d\x00", info.Size())
	}
	const bytesBetweenChecks = 16 << 20
	for err == nil && ctx.Err() == nil {
		_, err = io.CopyN(digest, file, bytesBetweenChecks)
	}
	if err == nil {
		return ctx.Err()
	}
	if !errors.Is(err, io.EOF) {
		return err
	}
	if hex.EncodeToString(digest.Sum(nil)) != want {
		return errWrongHash
	}
	return nil
}
