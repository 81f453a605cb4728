// Package server serves translation models over HTTP, with the APIs of LibreTranslate and DeepL, and one page.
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
	"os"
	"strings"
	"time"

	"golang.org/x/net/netutil"

	"nmtx/infer"
	"nmtx/internal/field"
	"nmtx/models/catalog"
)

// Options says what to serve.
type Options struct {
	// Models are the paths of exported models, one for each language pair. They are loaded at once, and stay loaded.
	Models []string
	// Installed are more models, each loaded on its first use. One of Models wins for its pair.
	Installed []catalog.Model
	// ModelRAM is the most bytes that the loaded ones of Installed take together, by estimate. 0: DefaultModelRAM.
	ModelRAM  int64
	Translate infer.Options
	// AllowOrigin lists the origins whose pages may call the server, and by whose host names it may be called,
	// such as https://example.com. "*" allows all. Empty: only the server's own page, and programs.
	AllowOrigin []string
	// AllowHost is one more host name by which the server may be called: the one that it listens on.
	AllowHost string
	// APIKey is what clients must send. Empty: none is needed.
	APIKey string
	// MaxBody is the most bytes in a request's body. An archive, such as a DOCX file, may have 8 times as many,
	// and 16 times unzipped. 0: DefaultMaxBody.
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
	DefaultModelRAM = 1 << 30
	DefaultMaxBody  = 4 << 20
	DefaultQueue    = 128
	DefaultTimeout  = 10 * time.Minute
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

// Server answers requests for translations.
type Server struct {
	options Options
	// offered describes the models, in the order of pool.models.
	offered    []catalog.Model
	pool       pool
	languages  []servedLanguage
	hostname   string // of this machine, in lower case
	bodies     bodyLimits
	downloads  downloads
	background background
	metrics    *metrics
	// tooSlow is the cause with which a request's context ends at the timeout.
	tooSlow error
	routes  *http.ServeMux
	// readTimeout is transferTimeout, except in tests.
	readTimeout time.Duration
}

// Open loads the models of o.Models.
func Open(o Options) (s *Server, err error) {
	if len(o.Models)+len(o.Installed) == 0 {
		return nil, errors.New("there is no model to serve")
	}
	if o.AllowOrigin, err = parseOrigins(o.AllowOrigin); err != nil {
		return nil, err
	}
	o.ModelRAM = cmp.Or(o.ModelRAM, DefaultModelRAM)
	o.MaxBody = cmp.Or(o.MaxBody, DefaultMaxBody)
	o.Queue = cmp.Or(o.Queue, DefaultQueue)
	o.Timeout = cmp.Or(o.Timeout, DefaultTimeout)
	o.Drain = cmp.Or(o.Drain, DefaultDrain)
	if o.Note == nil {
		o.Note = func(string) {}
	}
	hostname, _ := os.Hostname()
	s = &Server{options: o, pool: pool{options: o}, bodies: newBodyLimits(o.MaxBody), readTimeout: transferTimeout}
	s.hostname = strings.ToLower(cmp.Or(hostname, "localhost"))
	s.pool.chains = map[[2]*model]func() (*infer.Translator, error){}
	s.background.init()
	s.tooSlow = refusef(http.StatusGatewayTimeout,
		"The translation took over %v; send less at a time, or raise %s", o.Timeout, s.spell("Timeout"))
	if err := s.addModels(); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	s.metrics = newMetrics(&s.pool)
	s.routes = s.newRoutes()
	return s, nil
}

// Pairs names the language pairs of the models, as in "en-fr".
func (s *Server) Pairs() (pairs []string) {
	for _, m := range s.offered {
		pairs = append(pairs, m.String())
	}
	return pairs
}

// Close stops the translations of files in the background, and frees the models.
func (s *Server) Close() error {
	s.background.stop()
	return s.pool.close()
}

func (s *Server) spell(name field.Name) string { return s.options.Spell.Sprintf("%s", name) }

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
	s.background.cancel() // nobody could fetch their results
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
