package hub

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"time"

	"golang.org/x/net/http/httpproxy"
)

// incompleteSuffix marks a download that has not ended.
const incompleteSuffix = ".incomplete"

// store puts a file's blob into the cache, unless it is there, and links the file to it.
func (r *Repo) store(ctx context.Context, file string, remote remoteFile) error {
	lock, err := r.cache.lock(ctx, remote.hash)
	if err != nil {
		return err
	}
	defer func() { _ = lock.Unlock() }()

	// Another process may have done the work while this one waited for the lock.
	if _, ok := r.cache.size(r.Commit, file); ok && r.cache.isIntact(ctx, r.Commit, file) {
		return nil
	}
	blob := r.cache.path("blobs", remote.hash)
	if checkHash(ctx, blob, remote.hash) != nil {
		if err := r.download(ctx, file, remote, blob); err != nil {
			return err
		}
	}
	return r.cache.link(r.Commit, file, remote.hash)
}

// download writes a blob. What an interrupted download has received stays beside the blob, for the next to resume.
func (r *Repo) download(ctx context.Context, file string, remote remoteFile, blob string) error {
	if err := makeParent(blob); err != nil {
		return err
	}
	incomplete := blob + incompleteSuffix
	// Bytes that an earlier process left may be bad, so a wrong hash with them earns one fresh start.
	tries := 1
	if _, err := os.Stat(incomplete); err == nil {
		tries = 2
	}
	t := transfer{client: r.client, url: remote.url, announced: remote.size, maxBytes: remote.size}
	t.report = func(done, size int64) { r.progress(file, done, size) }
	t.unwritable = unwritable
	t.refused = func(response *http.Response) error {
		if err := r.client.statusError(response); err != nil && response.StatusCode != http.StatusNotFound {
			return err
		}
		return fmt.Errorf("the hub lists it, but %s answered %d; try again later",
			response.Request.URL.Host, response.StatusCode)
	}
	for range tries {
		if err := t.complete(ctx, incomplete); err != nil {
			return err
		}
		err := checkHash(ctx, incomplete, remote.hash)
		if err == nil {
			return os.Rename(incomplete, blob)
		}
		if !errors.Is(err, errWrongHash) {
			return err
		}
		if err := os.Remove(incomplete); err != nil {
			return err
		}
	}
	return fmt.Errorf("%w; try again, and check any mirror or proxy", errWrongHash)
}

// Download fetches any address into the file at path, with no token and whatever the hub's variables say. Like Fetch,
// it uses the proxies, retries, and resumes from path+".incomplete". The caller keeps other writers away from path,
// and checks the content. progress is as in Options, and its total is -1 while the size is unknown.
//
// A file of more than maxBytes is refused. The error for the status 404 wraps fs.ErrNotExist.
func Download(ctx context.Context, address, path string, maxBytes int64, progress func(done, total int64)) error {
	endpoint, err := url.Parse(address)
	if err != nil || !isWebAddress(endpoint) {
		return fmt.Errorf("%.200q is not an http or https address", address)
	}
	s := settings{endpoint: endpoint, proxy: *httpproxy.FromEnvironment()}
	s.stallTimeout.Duration = 30 * time.Second
	t := transfer{client: newClient(s), url: address, announced: unknownSize, maxBytes: maxBytes, report: progress}
	defer t.client.http.CloseIdleConnections()
	t.unwritable = func(err error) error { return err }
	t.refused = func(response *http.Response) error {
		if response.StatusCode == http.StatusNotFound {
			return fmt.Errorf("%s answered 404: %w", endpoint.Host, fs.ErrNotExist)
		}
		return fmt.Errorf("%s answered %s", endpoint.Host, describeStatus(response))
	}
	if err := t.complete(ctx, path+incompleteSuffix); err != nil {
		if t.done == 0 {
			_ = os.Remove(path + incompleteSuffix)
		}
		return err
	}
	return os.Rename(path+incompleteSuffix, path)
}
