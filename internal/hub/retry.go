package hub

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"
)

const (
	// maxTries is how many requests in a row may fail without progress, as in huggingface_hub.
	maxTries = 5
	// maxRetryAfter is the longest pause that a server may ask for. Past it, the request fails at once.
	maxRetryAfter = 2 * time.Minute
)

// firstPause is the pause after a first failure. It doubles with each further one. Tests shorten it.
var firstPause = time.Second

// busyError is a server's answer that it cannot serve a request now. It wraps errUnreachable.
type busyError struct {
	error
	retryAfter string // the header of that name, or ""
}

func (e busyError) Unwrap() error { return e.error }

func isBusy(status int) bool {
	return status >= http.StatusInternalServerError || status == http.StatusTooManyRequests ||
		status == http.StatusRequestTimeout
}

// backOff waits before the next try, after so many failures in a row, of which the last is err. It returns an
// error if there is to be no further try.
func backOff(ctx context.Context, failures int, err error) error {
	if failures >= maxTries {
		return err
	}
	pause := firstPause << (failures - 1)
	if busy, ok := errors.AsType[busyError](err); ok {
		if seconds, err := strconv.ParseUint(busy.retryAfter, 10, 31); err == nil {
			pause = time.Duration(seconds) * time.Second
		} else if date, err := http.ParseTime(busy.retryAfter); err == nil {
			pause = time.Until(date)
		}
	}
	if pause > maxRetryAfter {
		return fmt.Errorf("%w; it asks for a pause of %v", err, pause.Round(time.Second))
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(pause):
		return nil
	}
}
