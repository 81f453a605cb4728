package server

import (
	"bytes"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"io"
	"net/http"
	"os"
	"strings"
)

// Only a few large requests are under way at once. That bounds the memory, and leaves the queue to short ones.
const (
	largeBody      = 64 << 10
	maxLargeBodies = 8
)

// withFields reads a request's body within the limits and checks its key, before an action gets its fields.
func (s *Server) withFields(do func(*http.Request, *fields) (any, error)) action {
	return func(r *http.Request) (any, error) {
		if r.ContentLength > s.options.MaxBody {
			return nil, s.tooLarge()
		}
		var body bytes.Buffer
		if err := s.readUpTo(&body, r, min(largeBody, s.options.MaxBody)+1); err != nil {
			return nil, err
		}
		if body.Len() > largeBody {
			if !acquire(s.largeBodies) {
				return nil, unread(refusef(http.StatusTooManyRequests,
					"Slow down: %d requests of over %d bytes are under way", maxLargeBodies, largeBody))
			}
			defer func() { <-s.largeBodies }()
			if err := s.readUpTo(&body, r, s.options.MaxBody+1); err != nil {
				return nil, err
			}
		}
		f, err := parseFields(r.Header.Get("Content-Type"), r.URL.RawQuery, body.Bytes())
		if err != nil {
			return nil, err
		}
		if err := s.checkKey(r, f.text("api_key")); err != nil {
			return nil, err
		}
		return do(r, f)
	}
}

// readUpTo reads on until the body ends, or has so many bytes.
func (s *Server) readUpTo(body *bytes.Buffer, r *http.Request, size int64) error {
	_, err := body.ReadFrom(io.LimitReader(r.Body, size-int64(body.Len())))
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return unread(refusef(http.StatusRequestTimeout, "The request took over %v to arrive", s.readTimeout))
	case err != nil:
		return unread(refusef(http.StatusBadRequest, "Invalid request: the body breaks off: %v", err))
	case int64(body.Len()) > s.options.MaxBody:
		return s.tooLarge()
	}
	return nil
}

func (s *Server) tooLarge() error {
	return unread(refusef(http.StatusRequestEntityTooLarge,
		"The request has over %d bytes; send it in parts, or raise %s", s.options.MaxBody, s.spell("MaxBody")))
}

func unread(r refusal) refusal {
	r.unread = true
	return r
}

// acquire takes a slot of a semaphore without waiting, and reports whether one was free.
func acquire(slots chan struct{}) bool {
	select {
	case slots <- struct{}{}:
		return true
	default:
		return false
	}
}

// checkKey refuses a request that has the API key neither in a field nor as a bearer token.
func (s *Server) checkKey(r *http.Request, given string) error {
	if s.options.APIKey == "" {
		return nil
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if given == "" && strings.EqualFold(scheme, "Bearer") {
		given = token
	}
	if given == "" {
		return invalidf("this server needs an API key; send it as api_key")
	}
	// Hashes have one length, so the time of the comparison does not tell that of the key.
	got, want := sha256.Sum256([]byte(strings.TrimSpace(given))), sha256.Sum256([]byte(s.options.APIKey))
	if subtle.ConstantTimeCompare(got[:], want[:]) == 0 {
		return refusef(http.StatusForbidden, "Invalid API key")
	}
	return nil
}

// inQueue does the work of a request in a slot of a model's queue, within the timeout.
func (s *Server) inQueue(ctx context.Context, m *model, work func(context.Context) error) error {
	if !acquire(m.queue) {
		return refusef(http.StatusTooManyRequests, "Slow down: %d requests are under way", cap(m.queue))
	}
	defer func() { <-m.queue }()
	tooSlow := refusef(http.StatusGatewayTimeout,
		"The translation took over %v; send less at a time, or raise %s", s.options.Timeout, s.spell("Timeout"))
	ctx, cancel := context.WithTimeoutCause(ctx, s.options.Timeout, tooSlow)
	defer cancel()
	err := work(ctx)
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}
