// Package server serves translation models over HTTP, with LibreTranslate's API and one page.
// Nothing that a client sends is written to a log or to the disk.
package server

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"time"

	"golang.org/x/net/netutil"

	"nmtx/infer"
	"nmtx/internal/field"
)

// Options says what to serve.
type Options struct {
	// Models are the paths of exported models, one for each language pair.
	Models    []string
	Translate infer.Options
	// APIKey is what clients must send. Empty: none is needed.
	APIKey string
	// MaxBody is the most bytes in a request's body. 0: DefaultMaxBody.
	MaxBody int64
	// Queue is the most requests that one model has under way. 0: DefaultQueue.
	Queue int
	// Timeout bounds the translation of one request. 0: DefaultTimeout.
	Timeout time.Duration
	// Drain is how long the requests under way get to end, once the server stops. 0: DefaultDrain.
	Drain time.Duration
	// Note is told when the server stops, and of its own faults, from any goroutine. It may be nil.
	Note func(message string)
	// Spell spells the fields that notes and replies name.
	Spell field.Speller
}

// The defaults of Options.
const (
	DefaultMaxBody = 4 << 20
	DefaultQueue   = 128
	DefaultTimeout = 10 * time.Minute
	// DefaultDrain ends before the 30 seconds after which Kubernetes kills a container.
	DefaultDrain = 25 * time.Second
)

// These bound what a client that hangs can hold.
const (
	headerTimeout = 10 * time.Second
	// transferTimeout is for reading a whole request, and again for writing its reply.
	transferTimeout = 30 * time.Second
	idleTimeout     = time.Minute
	maxHeaderBytes  = 64 << 10
	maxConnections  = 4096
)

// Server holds loaded models, and answers requests for them.
type Server struct {
	options Options
	models  []*model
	// largeBodies holds a value for each large request under way.
	largeBodies chan struct{}
	downloads   downloads
	metrics     *metrics
	routes      *http.ServeMux
	// readTimeout is transferTimeout, except in tests.
	readTimeout time.Duration
}

// Open loads the models.
func Open(o Options) (*Server, error) {
	if len(o.Models) == 0 {
		return nil, errors.New("there is no model to serve")
	}
	o.MaxBody = cmp.Or(o.MaxBody, DefaultMaxBody)
	o.Queue = cmp.Or(o.Queue, DefaultQueue)
	o.Timeout = cmp.Or(o.Timeout, DefaultTimeout)
	o.Drain = cmp.Or(o.Drain, DefaultDrain)
	if o.Note == nil {
		o.Note = func(string) {}
	}
	s := &Server{options: o, largeBodies: make(chan struct{}, maxLargeBodies), readTimeout: transferTimeout}
	for _, path := range o.Models {
		if err := s.addModel(path); err != nil {
			_ = s.Close()
			return nil, err
		}
	}
	s.metrics = newMetrics(s.models)
	s.routes = s.newRoutes()
	return s, nil
}

func (s *Server) spell(name field.Name) string { return s.options.Spell.Sprintf("%s", name) }

// Pairs names the language pairs, as in "en-fr".
func (s *Server) Pairs() []string {
	var pairs []string
	for _, m := range s.models {
		pairs = append(pairs, m.pair())
	}
	return pairs
}

// Close frees the models.
func (s *Server) Close() error {
	var errs []error
	for _, m := range s.models {
		errs = append(errs, m.translator.Close())
	}
	return errors.Join(errs...)
}

// Serve answers requests until ctx ends. It then takes no new connection, and gives those under way the time of
// Options.Drain. It closes the listener.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	requests, abort := context.WithCancelCause(context.WithoutCancel(ctx))
	defer abort(nil)
	web := &http.Server{
		Handler:           s.routes,
		BaseContext:       func(net.Listener) context.Context { return requests },
		ReadHeaderTimeout: min(headerTimeout, s.readTimeout),
		ReadTimeout:       s.readTimeout,
		WriteTimeout:      2 * transferTimeout, // a reply that takes longer to make sets its own
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    maxHeaderBytes,
		ErrorLog:          log.New(io.Discard, "", 0), // its messages can quote a request
	}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(netutil.LimitListener(listener, maxConnections)) }()
	select {
	case err := <-failed:
		return errors.Join(err, web.Close())
	case <-ctx.Done():
	}
	s.options.Note("stopping, once the requests under way have ended")
	if shutDown(web, s.options.Drain) {
		return nil
	}
	s.options.Note(s.options.Spell.Sprintf("warning: requests were still under way after %s %v",
		field.Name("Drain"), s.options.Drain))
	abort(errStopping)
	const timeToRefuse = 2 * time.Second
	shutDown(web, timeToRefuse)
	_ = web.Close() // the listener is closed already, so nothing can fail
	return nil
}

// shutDown reports whether all requests have ended in time.
func shutDown(web *http.Server, limit time.Duration) bool {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	return web.Shutdown(ctx) == nil
}
