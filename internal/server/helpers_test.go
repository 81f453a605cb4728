package server

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"mime/multipart"
	"net"
	"net/http"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"nmtx/export"
	"nmtx/internal/testenv"
	"nmtx/models/vocab"
)

// The released test models. The first knows two sentences, the second one sentence in two tenses, and the third some
// with both forms of address.
const (
	plainModel     = "../../cli/testdata/formats/1/model.onnx"
	tenseModel     = "../../cli/testdata/formats/1/tense.onnx"
	formalityModel = "../../cli/testdata/formats/3/formality.onnx"
)

const formType = "application/x-www-form-urlencoded"

// randomModel returns a model of the words s0 to s49 with random weights, which never ends a translation early.
func randomModel(t testing.TB, source, target string) string {
	m := testenv.Model(1, 8, 1, 50)
	m.Text.SourceLang = source
	m.Text.TargetLang = target
	m.Network.Output().Bias.Data[vocab.End] = -50
	return testenv.File(t, "model.onnx", export.Encode(m, export.Options{}))
}

// running is a server on a port of its own.
type running struct {
	*Server
	t       *testing.T
	address string
	stop    context.CancelFunc
	// wait returns all that the server has noted, once it has stopped.
	wait func() string
}

// start serves o, by default with plainModel. The changes are made before it listens.
func start(t *testing.T, o Options, changes ...func(*Server)) *running {
	if o.Models == nil {
		o.Models = []string{plainModel}
	}
	notes := make(chan string, 100)
	o.Note = func(message string) { notes <- message }
	s := testenv.Must(Open(o))
	for _, change := range changes {
		change(s)
	}
	listener := testenv.Must(net.Listen("tcp", "127.0.0.1:0"))
	ctx, stop := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- s.Serve(ctx, listener) }()
	wait := sync.OnceValue(func() (noted string) {
		if err := <-ended; err != nil {
			t.Error(err)
		}
		for len(notes) > 0 {
			noted += <-notes + "\n"
		}
		return noted
	})
	t.Cleanup(func() {
		http.DefaultClient.CloseIdleConnections()
		stop()
		wait()
		_ = s.Close()
	})
	return &running{Server: s, t: t, address: listener.Addr().String(), stop: stop, wait: wait}
}

type answer struct {
	status int
	header http.Header
	body   string
}

// send takes headers as names and values in turn. A request that fails gets the status 0.
func (r *running) send(ctx context.Context, method, path string, body io.Reader, headers ...string) answer {
	request := testenv.Must(http.NewRequestWithContext(ctx, method, "http://"+r.address+path, body))
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = cmp.Or(request.Header.Get("Host"), request.Host)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return answer{body: err.Error()}
	}
	defer func() { _ = response.Body.Close() }()
	return answer{response.StatusCode, response.Header, string(testenv.Must(io.ReadAll(response.Body)))}
}

func (r *running) get(path string, headers ...string) answer {
	return r.send(r.t.Context(), http.MethodGet, path, nil, headers...)
}

func (r *running) post(path, contentType, body string) answer {
	return r.send(r.t.Context(), http.MethodPost, path, strings.NewReader(body), "Content-Type", contentType)
}

// request returns the JSON of a request from English to French, with more fields as names and values in turn.
func request(q any, more ...any) string {
	fields := map[string]any{"q": q, "source": "en", "target": "fr"}
	for i := 0; i < len(more); i += 2 {
		fields[more[i].(string)] = more[i+1]
	}
	return encoded(fields)
}

func (r *running) translate(q any, more ...any) answer {
	return r.post("/translate", "application/json", request(q, more...))
}

// multipartForm takes fields as names and values in turn. It has a file if that has a name.
func multipartForm(fileName, content string, fields ...string) (contentType, body string) {
	var buffer bytes.Buffer
	form := multipart.NewWriter(&buffer)
	if fileName != "" {
		fmt.Fprint(testenv.Must(form.CreateFormFile("file", fileName)), content)
	}
	for i := 0; i < len(fields); i += 2 {
		_ = form.WriteField(fields[i], fields[i+1])
	}
	_ = form.Close()
	return form.FormDataContentType(), buffer.String()
}

func (r *running) upload(name, content string, fields ...string) answer {
	contentType, body := multipartForm(name, content, append(fields, "source", "en", "target", "fr")...)
	return r.post("/translate_file", contentType, body)
}

// fieldOf decodes one field of a reply.
func fieldOf[T any](t *testing.T, a answer, name string) (value T) {
	t.Helper()
	var fields map[string]json.RawMessage
	if json.Unmarshal([]byte(a.body), &fields) != nil || json.Unmarshal(fields[name], &value) != nil {
		t.Fatalf("no %s of type %T in %d %s", name, value, a.status, a.body)
	}
	return value
}

// expectJSON compares a successful reply with JSON. A translation's confidence counts only if want has one.
func expectJSON(t *testing.T, a answer, want string) {
	t.Helper()
	var gotValue, wantValue any
	if err := json.Unmarshal([]byte(want), &wantValue); err != nil {
		t.Fatal(err)
	}
	_ = json.Unmarshal([]byte(a.body), &gotValue)
	if reply, isObject := gotValue.(map[string]any); isObject && wantValue.(map[string]any)["confidence"] == nil {
		delete(reply, "confidence")
	}
	if a.status != http.StatusOK || !reflect.DeepEqual(gotValue, wantValue) {
		t.Errorf("got %d %s\nwant %s", a.status, a.body, want)
	}
}

func expectRefusal(t *testing.T, a answer, status int, part string) {
	t.Helper()
	name := "error"
	if strings.HasPrefix(a.body, `{"message":`) { // DeepL's form
		name = "message"
	}
	if message := fieldOf[string](t, a, name); a.status != status || !strings.Contains(message, part) {
		t.Errorf("got %d %q, want %d with %q", a.status, message, status, part)
	}
}

// until waits for something that must come. The limit is only there to end a test that has failed.
func until(t *testing.T, what string, holds func() bool) {
	t.Helper()
	deadline := time.Now().Add(2 * time.Minute)
	for !holds() {
		if time.Now().After(deadline) {
			t.Fatal("waited in vain until", what)
		}
		time.Sleep(2 * time.Millisecond)
	}
}

func encoded(value any) string { return string(testenv.Must(json.Marshal(value))) }
