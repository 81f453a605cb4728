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

// unknownSize is the size of a file that no header has given yet.
const unknownSize = -1

// transfer appends to a partial file the bytes that it lacks.
type transfer struct {
	client *client
	url    string
	// announced is the size that the server must send, or unknownSize. A larger size than maxBytes is refused.
	announced, maxBytes int64
	report              func(done, size int64)
	// refused explains an answer that is neither the file nor worth a retry, and unwritable a failure of the disk.
	refused    func(*http.Response) error
	unwritable func(error) error

	file       *os.File
	done, size int64 // the bytes in file, and in the whole
}

// complete gives the file at path its whole size, in as many requests as that takes.
func (t *transfer) complete(ctx context.Context, path string) (err error) {
	t.file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return t.unwritable(err)
	}
	defer func() { err = errors.Join(err, t.file.Close()) }()
	t.size = t.announced
	t.done, err = t.file.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	if t.done > t.maxBytes {
		if err := t.restart(); err != nil {
			return err
		}
	}
	t.report(t.done, t.size)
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
	furthest, failures := t.done, 0
	for t.done != t.size {
		err := t.request(ctx)
		if !errors.Is(err, errUnreachable) {
			return err
		}
		if t.done > furthest {
			furthest, failures = t.done, 0
			continue
		}
		failures++
		err = backOff(ctx, failures, err)
		if errors.Is(err, errUnreachable) && t.done > 0 {
			return fmt.Errorf("%w; %d bytes are kept, so run again to resume", err, t.done)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// request asks once for the rest of the file. It returns nil only if the file is then whole.
func (t *transfer) request(ctx context.Context) error {
	c := t.client
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(c.stallTimeout.Duration, func() { cancel(c.timeoutError(c.stallTimeout)) })
	defer stall.Stop()

	response, err := c.send(ctx, http.MethodGet, t.url, t.done)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if err := t.accept(response); err != nil {
		return err
	}
	buffer := make([]byte, 256<<10)
	for t.done != t.size {
		stall.Reset(c.stallTimeout.Duration)
		n, readErr := response.Body.Read(buffer)
		stall.Stop() // A slow disk or a slow report is no stall of the server's.
		if size := max(t.size, t.done+int64(n)); size > t.maxBytes {
			return errors.Join(fmt.Errorf("it has more than the %d bytes that it may have", t.maxBytes), t.restart())
		}
		if _, err := t.file.Write(buffer[:n]); err != nil {
			return t.unwritable(err)
		}
		t.done += int64(n)
		if errors.Is(readErr, io.EOF) && t.size == unknownSize {
			t.size = t.done
		}
		t.report(t.done, t.size)
		if readErr != nil && t.done != t.size {
			return c.networkError(ctx, readErr)
		}
	}
	return nil
}

// accept checks that a response continues the file, and learns its size. If the server ignored the range, the file
// starts again.
func (t *transfer) accept(response *http.Response) error {
	switch status := response.StatusCode; {
	case status == http.StatusOK:
		if length := response.ContentLength; t.announced == unknownSize {
			t.size = length
		} else if length != unknownSize && length != t.announced {
			return fmt.Errorf("%s sends %d bytes where %d were announced; check any mirror or proxy",
				response.Request.URL.Host, length, t.announced)
		}
		return t.restart()
	case status == http.StatusPartialContent:
		sent := response.Header.Get("Content-Range")
		if strings.HasPrefix(sent, fmt.Sprintf("bytes %d-", t.done)) {
			if t.announced == unknownSize {
				_, total, _ := strings.Cut(sent, "/")
				_, _ = fmt.Sscan(total, &t.size) // it is "*" if the server does not know it
			}
			return nil
		}
	case isBusy(status):
		return t.client.statusError(response)
	case status != http.StatusRequestedRangeNotSatisfiable:
		return t.refused(response)
	}
	// The server mishandles ranges, so the next request asks for the whole file.
	if err := t.restart(); err != nil {
		return err
	}
	return t.client.unreachable("it did not send the bytes that were asked for")
}
