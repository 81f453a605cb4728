// Package hub fetches the files of a model from the Hugging Face Hub into the standard cache, which it shares with
// Python's huggingface_hub. It sends nothing but the requests for the files that the caller names.
//
// It reads these variables, as huggingface_hub does:
//
//	HF_HUB_CACHE, HUGGINGFACE_HUB_CACHE   the cache; by default $HF_HOME/hub
//	HF_HOME                               by default $XDG_CACHE_HOME/huggingface or ~/.cache/huggingface
//	HF_ENDPOINT                           a mirror to use in place of https://huggingface.co
//	HF_TOKEN, HUGGING_FACE_HUB_TOKEN      a token; by default the content of $HF_TOKEN_PATH or $HF_HOME/token
//	HF_HUB_DISABLE_IMPLICIT_TOKEN         send no token
//	HF_HUB_OFFLINE, TRANSFORMERS_OFFLINE  use only the cache
//	HF_HUB_ETAG_TIMEOUT                   seconds to wait for a file's description; by default 10
//	HF_HUB_DOWNLOAD_TIMEOUT               seconds that a download may stall; by default 10
//	HTTPS_PROXY, HTTP_PROXY, NO_PROXY     also in lower case
//
// A token is sent only over TLS, or to this machine. [Download] fetches a file from any other server.
package hub

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// ErrNotCached is wrapped by the error about a model or a file that the cache knows nothing of, when the Repo is
// Offline. Such a file may or may not exist, so the error is not fs.ErrNotExist.
var ErrNotCached = errors.New("not in the cache")

// probeFile is the file that is asked for to learn a revision's commit. Mirrors that serve only files can answer that.
const probeFile = "config.json"

// Options are the settings of Open. The zero value is ready to use.
type Options struct {
	// Getenv returns the value of an environment variable. nil means os.Getenv.
	Getenv func(name string) string
	// Progress is called often during a download, with the number of the file's bytes that are on disk. That number
	// falls if the download must start again. It is not called for a file that the cache has. nil means no reports.
	Progress func(file string, done, total int64)
}

// Repo is one commit of a model. Several goroutines and processes may fetch from it at once.
type Repo struct {
	Name     string // owner/name
	Revision string // the branch, tag or commit that was asked for; "main" by default
	Commit   string // 40 hexadecimal digits
	// Offline says why only the cache is used, so that Commit may be out of date. It is nil otherwise.
	Offline error

	cache    cache
	client   *client
	progress func(file string, done, total int64)
}

// Open resolves a model's name, owner/name or owner/name@revision, to a commit. If the hub cannot be reached, that
// is the commit that the cache last saw for the revision.
func Open(ctx context.Context, name string, options Options) (*Repo, error) {
	model, revision, err := parseName(name)
	if err != nil {
		return nil, err
	}
	if options.Getenv == nil {
		options.Getenv = os.Getenv
	}
	if options.Progress == nil {
		options.Progress = func(string, int64, int64) {}
	}
	settings, err := readSettings(options.Getenv)
	if err != nil {
		return nil, err
	}
	r := &Repo{
		Name:     model,
		Revision: revision,
		Offline:  settings.offline,
		cache:    newCache(settings.cacheDir, model),
		client:   newClient(settings),
		progress: options.Progress,
	}
	if err := r.resolve(ctx); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return r, nil
}

// resolve sets Commit, and Offline if the hub cannot be reached.
func (r *Repo) resolve(ctx context.Context) error {
	cached, isCached := r.cache.commitOf(r.Revision)
	if isCached && isCommit(r.Revision) {
		r.Commit = cached
		return nil
	}
	if r.Offline == nil {
		commit, err := r.client.commit(ctx, r.Name, r.Revision)
		if err == nil {
			r.Commit = commit
			return nil
		}
		if !errors.Is(err, errUnreachable) {
			if isCached && ctx.Err() == nil {
				return fmt.Errorf("%w; to use the copy in the cache, set HF_HUB_OFFLINE=1", err)
			}
			return err
		}
		r.Offline = err
	}
	if !isCached {
		return r.notCached()
	}
	r.Commit = cached
	return nil
}

func (r *Repo) notCached() error {
	return fmt.Errorf("%w %s, and %v", ErrNotCached, r.cache.root, r.Offline)
}

// Size returns a file's size in bytes without downloading it. Its errors are those of Fetch.
func (r *Repo) Size(ctx context.Context, file string) (int64, error) {
	if err := checkFileName(file); err != nil {
		return 0, r.failure(file, err)
	}
	if size, ok := r.cache.size(r.Commit, file); ok {
		return size, nil
	}
	remote, err := r.describe(ctx, file)
	if err != nil {
		return 0, r.failure(file, err)
	}
	return remote.size, nil
}

// Fetch returns the path of a file in the cache, after checking it against its hash. It downloads the file if the
// cache lacks it or has a damaged copy. A file of more than maxBytes is refused before any of it is downloaded.
//
// The error wraps fs.ErrNotExist if, and only if, the commit has no such file. See also ErrNotCached.
func (r *Repo) Fetch(ctx context.Context, file string, maxBytes int64) (string, error) {
	if err := r.fetch(ctx, file, maxBytes); err != nil {
		return "", r.failure(file, err)
	}
	// The revision is recorded only now, so that it never names a commit of which the cache has nothing.
	if r.Offline == nil {
		if err := r.cache.setCommit(r.Revision, r.Commit); err != nil {
			return "", r.failure(file, err)
		}
	}
	return r.cache.snapshotPath(r.Commit, file), nil
}

func (r *Repo) fetch(ctx context.Context, file string, maxBytes int64) error {
	if err := checkFileName(file); err != nil {
		return err
	}
	size, isCached := r.cache.size(r.Commit, file)
	if isCached && size > maxBytes {
		return tooLarge(size, maxBytes)
	}
	if isCached && r.cache.isIntact(ctx, r.Commit, file) {
		return nil
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	remote, err := r.describe(ctx, file)
	if isCached && errors.Is(err, ErrNotCached) {
		return fmt.Errorf("%s is damaged; run again when the hub can be reached", r.cache.snapshotPath(r.Commit, file))
	}
	if err != nil {
		return err
	}
	if remote.size > maxBytes {
		return tooLarge(remote.size, maxBytes)
	}
	return r.store(ctx, file, remote)
}

func tooLarge(size, maxBytes int64) error {
	return fmt.Errorf("it has %d bytes, and the limit is %d; choose a smaller model", size, maxBytes)
}

// describe asks the hub for a file's size and hash. It remembers the files that do not exist.
func (r *Repo) describe(ctx context.Context, file string) (remoteFile, error) {
	if r.cache.isMarked(noExistFolder, r.Commit, file) {
		return remoteFile{}, absentError{}
	}
	if r.Offline == nil {
		remote, err := r.client.describe(ctx, r.Name, r.Commit, file)
		if absent, ok := errors.AsType[absentError](err); ok {
			r.cache.markAbsent(r.Commit, file, absent.confirmed)
		}
		if !errors.Is(err, errUnreachable) || !r.cache.isMarked(notServedFolder, r.Commit, file) {
			return remote, err
		}
	}
	if r.cache.isMarked(notServedFolder, r.Commit, file) {
		return remoteFile{}, absentError{}
	}
	return remoteFile{}, r.notCached()
}

// failure prefixes an error with the model and the file. It hides any fs.ErrNotExist that comes from the cache's own
// folders, which callers would take to mean that the model has no such file.
func (r *Repo) failure(file string, err error) error {
	_, isAbsent := errors.AsType[absentError](err)
	if !isAbsent && errors.Is(err, fs.ErrNotExist) {
		err = errors.New(err.Error())
	}
	return fmt.Errorf("%s: %s: %w", r.Name, file, err)
}
