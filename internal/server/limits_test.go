package server

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"nmtx/internal/testenv"
)

// endless is a request that takes the random model minutes.
var endless = request(strings.Repeat("s1 s2 s3 s4 s5 s6 s7 s8 s9\n", maxLines-1), "beam", maxBeam)

// occupy sends an endless request, and returns once it is under way.
func (r *running) occupy(ctx context.Context) chan answer {
	result := make(chan answer, 1)
	before := r.pool.users(r.pool.models[0])
	go func() { result <- r.send(ctx, http.MethodPost, "/translate", strings.NewReader(endless)) }()
	until(r.t, "the request is under way", func() bool { return r.pool.users(r.pool.models[0]) > before })
	return result
}

// begin sends the start of a request of so many bytes.
func (r *running) begin(length int, start string) net.Conn {
	connection := testenv.Must(net.Dial("tcp", r.address))
	r.t.Cleanup(func() { _ = connection.Close() })
	fmt.Fprintf(connection, "POST /translate HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s",
		length, start)
	return connection
}

func readAnswer(connection net.Conn) answer {
	response := testenv.Must(http.ReadResponse(bufio.NewReader(connection), nil))
	return answer{response.StatusCode, response.Header, string(testenv.Must(io.ReadAll(response.Body)))}
}

func TestTheKeyGuardsAllThatTranslatesAndTheMetrics(t *testing.T) {
	s := start(t, Options{APIKey: "secret"})
	for _, path := range []string{"/translate", "/translate_file", "/detect", "/verbs"} {
		expectRefusal(t, s.post(path, "", request(water)), http.StatusBadRequest, "needs an API key")
		expectRefusal(t, s.post(path, "", request(water, "api_key", "secre")), http.StatusForbidden, "Invalid API key")
	}
	expectRefusal(t, s.get("/metrics", "Authorization", "Bearer x"), http.StatusForbidden, "Invalid API key")
	expectJSON(t, s.translate(water, "api_key", "secret"), `{"translatedText": "Je bois de l'eau."}`)
	expectJSON(t, s.get("/health"), `{"status": "ok"}`)
	s.get("/private-path")
	shown := s.get("/metrics", "Authorization", "Bearer secret").body
	for _, want := range []string{
		`nmtx_requests_total{code="403",route="/translate"} 1`,
		`nmtx_requests_total{code="404",route="other"} 1`,
		`nmtx_request_duration_seconds_count{code="200",route="/translate"} 1`,
		`nmtx_characters_total{pair="en-fr"} 14`,
		`nmtx_queue_requests{pair="en-fr"} 0`,
	} {
		if !strings.Contains(shown, want) {
			t.Errorf("the metrics lack %s", want)
		}
	}
	if strings.Contains(shown, "secre") || strings.Contains(shown, "private-path") {
		t.Error("the metrics hold what a client sent")
	}
}

func TestOversizedRequestsAreRefused(t *testing.T) {
	for _, limit := range []int{1000, largeBody, 4 * largeBody} {
		s := start(t, Options{MaxBody: int64(limit)})
		full := request(water) + strings.Repeat(" ", limit-len(request(water)))
		expectJSON(t, s.post("/translate", "", full), `{"translatedText": "Je bois de l'eau."}`)
		ofUnknownLength := io.MultiReader(strings.NewReader(full + " "))
		for _, a := range []answer{
			s.send(t.Context(), http.MethodPost, "/translate", ofUnknownLength),
			readAnswer(s.begin(1<<40, "")),
		} {
			expectRefusal(t, a, http.StatusRequestEntityTooLarge, "MaxBody")
		}
	}
	a := start(t, Options{}).translate(strings.Repeat("\n", maxLines))
	expectRefusal(t, a, http.StatusRequestEntityTooLarge, "lines")
}

func TestAShortRequestPassesALongOneUntilTheQueueIsFull(t *testing.T) {
	s := start(t, Options{Models: []string{randomModel(t, "en", "fr")}, Queue: 2})
	ctx, leave := context.WithCancel(t.Context())
	long := s.occupy(ctx)
	if a := s.translate("s1"); a.status != http.StatusOK || len(long) > 0 {
		t.Errorf("the short request did not pass the long one: %v", a)
	}
	s.occupy(ctx)
	refused := s.translate("s1")
	expectRefusal(t, refused, http.StatusTooManyRequests, "Slow down")
	if refused.header.Get("Retry-After") == "" {
		t.Error("no Retry-After")
	}
	leave()
	until(t, "both are counted as left", func() bool {
		return strings.Contains(s.get("/metrics").body, `nmtx_requests_total{code="499",route="/translate"} 2`)
	})
	if a := s.translate("s1"); a.status != http.StatusOK {
		t.Error(a)
	}
}

func TestLargeRequestsLeaveRoomForSmallOnes(t *testing.T) {
	s := start(t, Options{})
	padding := strings.Repeat(" ", largeBody+1)
	for range maxLargeBodies {
		s.begin(2*largeBody, padding)
	}
	until(t, "all are under way", func() bool { return len(s.bodies.large) == maxLargeBodies })
	expectRefusal(t, s.post("/translate", "", request(water)+padding), http.StatusTooManyRequests, "Slow down")
	expectJSON(t, s.translate(water), `{"translatedText": "Je bois de l'eau."}`)
}

func TestTimeoutsEndSlowRequests(t *testing.T) {
	s := start(t, Options{Models: []string{randomModel(t, "en", "fr")}, Timeout: time.Millisecond})
	expectRefusal(t, s.post("/translate", "", endless), http.StatusGatewayTimeout, "Timeout")

	s = start(t, Options{}, func(s *Server) { s.readTimeout = 2 * time.Second })
	expectRefusal(t, readAnswer(s.begin(100, "{")), http.StatusRequestTimeout, "to arrive")
}

func TestStoppingAnswersTheRequestsUnderWay(t *testing.T) {
	s := start(t, Options{Drain: time.Hour})
	body := strings.Repeat(" ", largeBody+1) + request(water)
	connection := s.begin(len(body), body[:len(body)-1])
	until(t, "the request is under way", func() bool { return len(s.bodies.large) == 1 })
	s.stop()
	until(t, "new connections are refused", func() bool { return s.get("/health").status == 0 })
	fmt.Fprint(connection, "}")
	expectJSON(t, readAnswer(connection), `{"translatedText": "Je bois de l'eau."}`)
	if noted := s.wait(); strings.Contains(noted, "warning") {
		t.Error(noted)
	}
}

func TestStoppingEndsWhatOutlastsTheDrain(t *testing.T) {
	s := start(t, Options{Models: []string{randomModel(t, "en", "fr")}, Drain: time.Millisecond})
	long := s.occupy(t.Context())
	s.stop()
	expectRefusal(t, <-long, http.StatusServiceUnavailable, "stopping")
	if noted := s.wait(); !strings.Contains(noted, "Drain") {
		t.Errorf("noted %q", noted)
	}
}

func TestAFaultIsNotedWithoutTheClientsText(t *testing.T) {
	s := start(t, Options{})
	for _, do := range []action{
		func(*http.Request) (any, error) { panic("private") },
		func(*http.Request) (any, error) { return nil, errors.New("private") },
	} {
		reply := httptest.NewRecorder()
		s.handler("/translate", do).ServeHTTP(reply,
			httptest.NewRequest(http.MethodPost, "http://localhost/?q=private", nil))
		expectRefusal(t, answer{status: reply.Code, body: reply.Body.String()}, 500, "private")
	}
	s.stop()
	if noted := s.wait(); strings.Count(noted, "/translate failed") != 2 || strings.Contains(noted, "private") {
		t.Errorf("noted %q", noted)
	}
}

func TestDownloadsGoWhenTheyAreOldOrInTheWay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var d downloads
		share := strings.Repeat("a", maxDownloadBytes/32)
		var tokens []string
		for range 33 {
			tokens = append(tokens, d.add("a.txt", share))
		}
		if d.find(tokens[0]) != nil || d.find(tokens[1]) == nil {
			t.Error("the oldest file, and only that, should have made room")
		}
		time.Sleep(downloadLife + time.Second)
		if d.find(tokens[32]) != nil || d.bytes != 0 {
			t.Errorf("%d bytes are left", d.bytes)
		}
	})
}

func TestLargeRequestsTakeTurnsAndStopWaitingWhenTheirClientsLeave(t *testing.T) {
	s := start(t, Options{Models: []string{randomModel(t, "en", "fr")}})
	ctx, leave := context.WithCancel(t.Context())
	full := endless + strings.Repeat(" ", DefaultMaxBody-len(endless))
	for range 3 {
		go s.send(ctx, http.MethodPost, "/translate", strings.NewReader(full))
	}
	users := func() int64 { return s.pool.users(s.pool.models[0]) }
	until(t, "all have arrived", func() bool { return len(s.bodies.large) == 3 && users() > 0 })
	smaller := s.post("/translate", "", request("s1")+strings.Repeat(" ", 2*largeBody))
	if smaller.status != http.StatusOK || users() != 1 {
		t.Errorf("%d of the largest requests are worked on, and a smaller one got %v", users(), smaller)
	}
	leave()
	until(t, "all have ended", func() bool { return len(s.bodies.large) == 0 && users() == 0 })
}

func TestALongLineIsTranslatedInPiecesThatLoseNothing(t *testing.T) {
	for _, unit := range []string{"One more sentence. ", "no end ", "文です。", "é", "a wrapped line of an e-mail,\r\n"} {
		text := "😀\n\n" + strings.Repeat(unit, 3*maxPartBytes/len(unit))
		for _, o := range []*call{{}, {paragraphs: true}} {
			var whole strings.Builder
			characters := []rune(text)
			for l := range o.linesOf(text) {
				whole.WriteString(l.text + l.end)
				first, _ := utf8.DecodeRuneInString(l.text)
				atUnit := l.start == 0 || l.text == "" || strings.HasPrefix(l.text, unit[:2]) || unit == "no end "
				if len(l.text) > maxPartBytes || !atUnit || l.text != "" && characters[l.start] != first {
					t.Errorf("%q: a piece of %d bytes at %d starts %.20q", unit, len(l.text), l.start, l.text)
				}
			}
			if !slices.Equal(strings.Fields(whole.String()), strings.Fields(text)) {
				t.Errorf("%q: the pieces do not make the text", unit)
			}
		}
	}
	a := start(t, Options{}).translate("<p>"+strings.Repeat("word ", maxSegment/4), "format", "html")
	expectRefusal(t, a, http.StatusRequestEntityTooLarge, "a paragraph of over")
}

func TestAShortRequestDoesNotWaitForThePartsOfOthers(t *testing.T) {
	s := start(t, Options{})
	if !s.bodies.partBytes.TryAcquire(maxAllPartsBytes) {
		t.Fatal("an idle server has parts under way")
	}
	long := make(chan answer, 1)
	go func() { long <- s.translate(strings.Repeat(water+"\n", 200)) }()
	until(t, "the long request is under way", func() bool { return s.pool.users(s.pool.models[0]) > 0 })
	expectJSON(t, s.translate(water), `{"translatedText": "Je bois de l'eau."}`)
	if len(long) > 0 {
		t.Fatal("the long request did not wait for its turn")
	}
	s.bodies.partBytes.Release(maxAllPartsBytes)
	if a := <-long; a.status != http.StatusOK {
		t.Error(a)
	}
}
