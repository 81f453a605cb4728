package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"nmtx/internal/panics"
)

// refusal is an error that has a status of its own. Any other is the server's fault.
type refusal struct {
	status  int
	message string
	// unread says that the client may still be sending the body.
	unread bool
}

func refusef(status int, format string, args ...any) refusal {
	return refusal{status: status, message: fmt.Sprintf(format, args...)}
}

func (r refusal) Error() string { return r.message }

func invalidf(format string, args ...any) error {
	return refusef(http.StatusBadRequest, "Invalid request: "+format, args...)
}

// statusClientLeft is the status that nginx made customary for a request that nobody waits for.
const statusClientLeft = 499

var (
	errStopping   = refusef(http.StatusServiceUnavailable, "The server is stopping; send the request again")
	errNoRoute    = refusef(http.StatusNotFound, "There is no such route")
	errClientLeft = refusef(statusClientLeft, "The client has closed the connection")
)

// action answers a request with a value for JSON, or with an http.Handler that writes the reply itself.
type action func(*http.Request) (any, error)

func (s *Server) newRoutes() *http.ServeMux {
	routes := http.NewServeMux()
	add := func(methods, path string, do action) {
		route, _, _ := strings.Cut(path, "/{")
		routes.Handle(path, s.handler(route, allowing(methods, do)))
	}
	const getOrPost = http.MethodGet + ", " + http.MethodPost

	// DeepL's API. The page uses its routes for documents, and DELETE is an addition that cancels one.
	add(getOrPost, "/v2/translate", s.withFields(s.deeplTranslate))
	add(getOrPost, "/v2/languages", s.withFields(s.deeplLanguages))
	add(http.MethodGet, "/v3/languages", s.withFields(s.deeplLanguagesV3))
	add(getOrPost, "/v2/usage", s.withFields(s.deeplUsage))
	add(http.MethodPost, "/v2/document", s.withUpload(s.deeplUpload))
	add(getOrPost+", "+http.MethodDelete, "/v2/document/{id}", s.withFields(s.deeplStatus))
	add(getOrPost, "/v2/document/{id}/result", s.withFields(s.deeplResult))

	// LibreTranslate's API, and nmtx's own routes. OmegaT's plugin for LibreTranslate sends its text with GET.
	add(getOrPost, "/translate", s.withFields(s.translate))
	add(http.MethodPost, "/translate_file", s.withUpload(s.translateFile))
	add(http.MethodGet, "/download_file/{name}", s.download)
	add(http.MethodPost, "/detect", s.withFields(s.detect))
	add(http.MethodPost, "/verbs", s.withFields(s.verbs))
	add(http.MethodGet, "/languages", func(*http.Request) (any, error) { return s.languages, nil })
	add(http.MethodGet, "/frontend/settings", s.settings)
	add(http.MethodPost, "/suggest", func(*http.Request) (any, error) {
		return nil, refusef(http.StatusForbidden, "This server stores no text, and so takes no suggestions")
	})
	add(http.MethodGet, "/health", func(*http.Request) (any, error) { return map[string]string{"status": "ok"}, nil })
	add(http.MethodGet, "/metrics", func(r *http.Request) (any, error) {
		return s.metrics.handler, s.checkKey(r, r.URL.Query().Get("api_key"))
	})
	add(http.MethodGet, "/page/{name}", pageFile)
	routes.Handle("/{$}", s.handler("/", allowing(http.MethodGet, pageFile)))
	routes.Handle("/", s.handler("other", func(*http.Request) (any, error) { return nil, errNoRoute }))
	return routes
}

// allowing lets an action have only the methods of a list such as "GET, POST", and answers a browser that asks which.
func allowing(methods string, do action) action {
	allowed := strings.Split(strings.Replace(methods, "GET", "GET, HEAD", 1), ", ")
	return func(r *http.Request) (any, error) {
		if slices.Contains(allowed, r.Method) {
			return do(r)
		}
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Allow", methods)
			if r.Method != http.MethodOptions {
				refuse(w, r, refusef(http.StatusMethodNotAllowed, "This route takes %s", methods))
				return
			}
			w.Header().Set("Access-Control-Allow-Methods", methods)
			w.Header().Set("Access-Control-Allow-Headers", "Authorization, Content-Type")
			w.WriteHeader(http.StatusNoContent)
		}), nil
	}
}

// handler runs an action, writes its reply or its error, and counts that under the route's name.
func (s *Server) handler(route string, do action) http.Handler {
	return s.metrics.counting(route, func(w http.ResponseWriter, r *http.Request) {
		var reply any
		err := panics.Catch(func() (err error) {
			if err = s.checkAccess(w.Header(), r); err == nil {
				reply, err = do(r)
			}
			return err
		})
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(transferTimeout))
		own, writesItself := reply.(http.Handler)
		switch {
		case err != nil:
			refuse(w, r, s.refusalFor(route, err))
		case writesItself:
			own.ServeHTTP(w, r)
		default:
			writeJSON(w, http.StatusOK, reply)
		}
	})
}

// refusalFor returns what the client is told of an error. The server's own fault is noted without its message,
// which may quote the client's text.
func (s *Server) refusalFor(route string, err error) refusal {
	if known, ok := errors.AsType[refusal](err); ok {
		return known
	}
	if errors.Is(err, context.Canceled) {
		return errClientLeft
	}
	note := "warning: a request to " + route + " failed"
	if fault, ok := errors.AsType[*panics.Error](err); ok {
		note += " in " + fault.Place
	}
	s.options.Note(note + "; the reply says why")
	return refusef(http.StatusInternalServerError, "Cannot translate text: %s", s.options.Spell.Message(err))
}

// refuse writes an error. If the body is unread, it then reads on for a moment: many clients send all of theirs before
// they look for a reply, and would otherwise see only a broken connection.
func refuse(w http.ResponseWriter, r *http.Request, reason refusal) {
	const timeToFinish = 10 * time.Second
	reply := map[string]string{"error": reason.message}
	if isDeepL(r) {
		reply = map[string]string{"message": reason.message}
	}
	if reason.status == http.StatusTooManyRequests {
		w.Header().Set("Retry-After", "1")
	}
	if !reason.unread {
		writeJSON(w, reason.status, reply)
		return
	}
	control := http.NewResponseController(w)
	_ = control.EnableFullDuplex()
	w.Header().Set("Connection", "close")
	writeJSON(w, reason.status, reply)
	_ = control.Flush()
	_ = control.SetReadDeadline(time.Now().Add(timeToFinish))
	_, _ = io.Copy(io.Discard, r.Body)
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	body, _ := json.Marshal(value) // replies hold only strings and finite numbers
	body = append(body, '\n')
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	_, _ = w.Write(body) // it fails only if the client has left
}
