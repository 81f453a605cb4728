package hub

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"time"
)

// maxFruitlessTries is how many requests in a row may fail without taking a download any further.
const maxFruitlessTries = 3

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
	incomplete := blob + ".incomplete"
	// Bytes that an earlier process left may be bad, so a wrong hash with them earns one fresh start.
	tries := 1
	if _, err := os.Stat(incomplete); err == nil {
		tries = 2
	}
	for range tries {
		t := transfer{client: r.client, remote: remote, retryPause: r.retryPause}
		t.report = func(done int64) { r.progress(file, done, remote.size) }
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

// transfer appends to a partial file the bytes that it lacks.
type transfer struct {
	client     *client
	remote     remoteFile
	report     func(done int64)
	retryPause time.Duration

	file *os.File
	done int64 // the size of file
}

// complete gives the file at path its whole size, in as many requests as that takes.
func (t *transfer) complete(ctx context.Context, path string) (err error) {
	t.file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return unwritable(err)
	}
	defer func() { err = errors.Join(err, t.file.Close()) }()
	t.done, err = t.file.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	if t.done > t.remote.size {
		if err := t.restart(); err != nil {
			return err
		}
	}
	t.report(t.done)
	if err := t.requestUntilDone(ctx); err != nil {
		return err
	}
	return t.file.Sync()
}

func (t *transfer) restart() error {
	t.done = 0
	if _, err := t.file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	return t.file.Truncate(0)
}

func (t *transfer) requestUntilDone(ctx context.Context) error {
	furthest, fruitless := t.done, 0
	for t.done < t.remote.size {
		err := t.request(ctx)
		if !errors.Is(err, errUnreachable) {
			return err
		}
		if t.done > furthest {
			furthest = t.done
			fruitless = 0
			continue
		}
		fruitless++
		if fruitless == maxFruitlessTries {
			return fmt.Errorf("%w; %d of its %d bytes are kept, so run again to resume", err, t.done, t.remote.size)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Duration(fruitless) * t.retryPause):
		}
	}
	return nil
}

// request asks once for the rest of the file. It returns nil only if the file is then whole.
func (t *transfer) request(ctx context.Context) error {
	c := t.client
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(c.stallTimeout, func() {
		cancel(c.timeoutError("HF_HUB_DOWNLOAD_TIMEOUT", c.stallTimeout))
	})
	defer stall.Stop()

	response, err := c.send(ctx, http.MethodGet, t.remote.url, t.done)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if err := t.accept(response); err != nil {
		return err
	}
	buffer := make([]byte, 256<<10)
	for t.done < t.remote.size {
		stall.Reset(c.stallTimeout)
		n, readErr := response.Body.Read(buffer[:min(int64(len(buffer)), t.remote.size-t.done)])
		stall.Stop() // A slow disk or a slow report is no stall of the hub's.
		if _, err := t.file.Write(buffer[:n]); err != nil {
			return unwritable(err)
		}
		t.done += int64(n)
		t.report(t.done)
		if readErr != nil && t.done < t.remote.size {
			return c.networkError(ctx, readErr)
		}
	}
	return nil
}

// accept checks that a response continues the file. If the server ignored the range, the file starts again.
func (t *transfer) accept(response *http.Response) error {
	host := response.Request.URL.Host
	switch response.StatusCode {
	case http.StatusOK:
		if length := response.ContentLength; length >= 0 && length != t.remote.size {
			return fmt.Errorf("%s sends %d bytes where %d were announced; check any mirror or proxy",
				host, length, t.remote.size)
		}
		return t.restart()
	case http.StatusPartialContent:
		if strings.HasPrefix(response.Header.Get("Content-Range"), fmt.Sprintf("bytes %d-", t.done)) {
			return nil
		}
	case http.StatusRequestedRangeNotSatisfiable:
	default:
		err := t.client.statusError(response)
		if err == nil || response.StatusCode == http.StatusNotFound {
			return fmt.Errorf("the hub lists it, but %s answered %d; try again later", host, response.StatusCode)
		}
		return err
	}
	// The server mishandles ranges, so the next request asks for the whole file.
	if err := t.restart(); err != nil {
		return err
	}
	return t.client.unreachable("it did not send the bytes that were asked for")
}
