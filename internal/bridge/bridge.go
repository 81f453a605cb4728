// Package bridge serves one translator to the packages in bindings. Python and Node reach it through the hidden command
// nmtx bridge, and a browser through the WebAssembly program in wasm.
//
// The protocol is private, since each package holds the program that it was built with. A message is a JSON object on
// one line. The client's first message describes the translator, which the first call opens:
//
//	{"spelling": "snake", "folder": "/home/me", "model": ["model.onnx"], "options": {"n_best": 2}}
//
// Each later message is a call, or cancels one. Calls run at the same time, and each ends with a result or an error:
//
//	{"id": 1, "method": "translate", "texts": ["Raw text."], "options": {"beam": 1}}
//	{"id": 1, "method": "cancel"}
//
//	{"id": 1, "result": ["Texte brut."]}
//	{"id": 1, "error": "beam must be a whole number", "kind": "type"}
//	{"id": 1, "callback": "progress", "value": {"share": 0.5}}
//
// Options and results are the structs of package infer, with their fields in the client's spelling (values.go).
// A client asks for a callback by setting its option to true. The translator's own callbacks have the id 0.
package bridge

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"sync"

	"nmtx/infer"
	"nmtx/internal/edition"
	"nmtx/internal/panics"
)

// Server answers the messages of one client.
type Server struct {
	route Router
	// send is called with each message for the client, under sendLock.
	send     func(message []byte)
	sendLock sync.Mutex

	// setup is the client's first message.
	setup *request
	// opening has room for one value, which the call that uses or sets model puts there.
	opening chan struct{}
	model   *model

	// lock guards calls, which holds the calls under way by their ids.
	lock    sync.Mutex
	calls   map[int64]*call
	running sync.WaitGroup
}

// request is any message from the client.
type request struct {
	ID     int64
	Method string
	// Spelling is "snake" for names like n_best, and otherwise they are like nBest.
	Spelling string
	// Folder is the client's working directory, in which relative paths start.
	Folder string
	// Model holds the paths of one model or two. Content holds a model or a document that is in no file.
	Model   []string
	Content []byte
	Texts   any
	Options any
}

// call is a request that is under way.
type call struct {
	cancel context.CancelFunc
	// isCancelled is guarded by the server's lock, and done is closed once the call has ended.
	isCancelled bool
	done        chan struct{}
}

// NewServer returns a server that gives its messages to send, one at a time. With a nil route it finds no model
// by its languages.
func NewServer(route Router, send func(message []byte)) *Server {
	return &Server{route: route, send: send, opening: make(chan struct{}, 1), calls: map[int64]*call{}}
}

// Serve answers the messages from in until that ends, or ctx does. It then cancels the calls that are under way,
// so a client that dies leaves no process behind.
func Serve(ctx context.Context, in io.Reader, out io.Writer, route Router) error {
	ctx, cancel := context.WithCancel(ctx)
	s := NewServer(route, func(message []byte) {
		if _, err := out.Write(append(message, '\n')); err != nil {
			cancel()
		}
	})
	var err error
	for reader := bufio.NewReaderSize(in, 64<<10); err == nil; {
		var message []byte
		if message, err = reader.ReadBytes('\n'); err == nil {
			err = s.Handle(ctx, message)
		}
	}
	cancel()
	s.running.Wait()
	if errors.Is(err, io.EOF) {
		err = nil
	}
	if s.model != nil {
		err = errors.Join(err, s.model.Close())
	}
	return err
}

// Handle starts what a message asks for, and does not wait for it. It fails only if the message is not of the protocol.
// It must not be called from two goroutines at once.
func (s *Server) Handle(ctx context.Context, message []byte) error {
	r := new(request)
	if err := json.Unmarshal(message, r); err != nil {
		return fmt.Errorf("nmtx bridge serves nmtx's packages for Python and Node, and got a foreign message: %w", err)
	}
	if s.setup == nil {
		s.setup = r
		return nil
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	if r.Method == "cancel" {
		if c := s.calls[r.ID]; c != nil {
			c.isCancelled = true
			c.cancel()
		}
		return nil
	}
	ctx, cancel := context.WithCancel(ctx)
	c := &call{cancel: cancel, done: make(chan struct{})}
	s.calls[r.ID] = c
	s.running.Go(func() {
		defer close(c.done)
		defer cancel()
		var result any
		err := panics.Catch(func() (err error) {
			result, err = s.answer(ctx, r)
			return err
		})
		s.lock.Lock()
		delete(s.calls, r.ID)
		s.lock.Unlock()
		s.reply(r, result, err)
	})
	return nil
}

func (s *Server) answer(ctx context.Context, r *request) (any, error) {
	m, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	d := s.decoder(r)
	switch r.Method {
	case "languages":
		source, target := m.Languages()
		return []string{source, target}, nil
	case "translate":
		return translate(ctx, m.Translator, d, r, func(t infer.Translation) any { return t.Text })
	case "details":
		return translate(ctx, m.Translator, d, r, func(t infer.Translation) any { return d.spelling.encode(t) })
	case "score":
		return score(ctx, m.Translator, d, r)
	case "run":
		if edition.HasDocuments {
			s.awaitCancelled(r.ID)
			return m.run(ctx, d, r)
		}
	}
	return nil, fmt.Errorf("there is no method %q; the package and the program are of different releases", r.Method)
}

// awaitCancelled waits for the cancelled calls that came before a call. Their client has already gone on, and may be
// starting the same job again while one of them still holds the lock of its output.
func (s *Server) awaitCancelled(before int64) {
	var cancelled []*call
	s.lock.Lock()
	for id, c := range s.calls {
		if c.isCancelled && id < before {
			cancelled = append(cancelled, c)
		}
	}
	s.lock.Unlock()
	for _, c := range cancelled {
		<-c.done
	}
}

func (s *Server) decoder(r *request) decoder {
	d := decoder{spelling: spelling(s.setup.Spelling), folder: r.Folder}
	d.callBack = func(name string, value any) {
		s.post(map[string]any{"id": r.ID, "callback": name, "value": d.spelling.encode(value)})
	}
	return d
}

func (s *Server) reply(r *request, result any, err error) {
	if err == nil {
		s.post(map[string]any{"id": r.ID, "result": result})
		return
	}
	kind := "other"
	switch {
	case errors.As(err, new(typeError)):
		kind = "type"
	case errors.Is(err, fs.ErrNotExist):
		kind = "missing"
	}
	s.post(map[string]any{"id": r.ID, "error": spelling(s.setup.Spelling).speller().Message(err), "kind": kind})
}

func (s *Server) post(message map[string]any) {
	data, err := json.Marshal(message)
	if err != nil {
		data, _ = json.Marshal(map[string]any{"id": message["id"], "error": err.Error()})
	}
	s.sendLock.Lock()
	defer s.sendLock.Unlock()
	s.send(data)
}
