package server

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"nmtx/internal/testenv"
)

func TestTextsSurviveEveryKindOfBody(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SliceOfN(rapid.String(), 2, 4).Draw(t, "texts")
		var parts []string
		for i := range want {
			want[i] = "a" + want[i]
			parts = append(parts, "q", want[i])
		}
		multipartType, multipartBody := multipartForm("", "", parts...)
		for contentType, body := range map[string]string{
			"application/json": request(want),
			formType:           url.Values{"q": want}.Encode(),
			multipartType:      multipartBody,
		} {
			got, _ := testenv.Must(parseFields(contentType, "", []byte(body))).texts("q")
			if !slices.Equal(got, want) {
				t.Fatalf("%s: got %q", contentType, got)
			}
		}
	})
}

func TestLinesMakeUpTheirText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune("aé😀 \r\n"))).Draw(t, "text")
		joined := ""
		for l := range linesOf(text) {
			splitsCRLF := l.text == "" && l.end == "\n" && strings.HasSuffix(joined, "\r")
			if l.start != utf8.RuneCountInString(joined) || strings.ContainsAny(l.text, "\r\n") || splitsCRLF {
				t.Fatalf("%+v after %q", l, joined)
			}
			joined += l.text + l.end
		}
		if joined != text {
			t.Fatalf("got %q", joined)
		}
	})
}

// Whatever a client sends, it gets JSON, and the server is not at fault.
func FuzzRequests(f *testing.F) {
	s := testenv.Must(Open(Options{Models: []string{tenseModel}, MaxBody: 2000}))
	f.Cleanup(func() { _ = s.Close() })
	paths := []string{"/translate", "/translate_file", "/detect", "/verbs"}
	contentType, upload := multipartForm("a.md", "*She* said.", "source", "auto", "target", "fr")
	f.Add(uint8(0), "application/json", request("She said.", "verb_tenses", map[string]string{"4": "futur"}))
	f.Add(uint8(0), "", request([]string{"<b>She</b> said.\x00"}, "format", "html", "glossary", `{"she": "x"}`))
	f.Add(uint8(1), contentType, upload)
	f.Add(uint8(2), formType, "q=a&q=%C3%A9")
	f.Add(uint8(3), "", request("She said.\r\u200b\n"))
	f.Fuzz(func(t *testing.T, path uint8, contentType, body string) {
		r := httptest.NewRequest(http.MethodPost, paths[int(path)%len(paths)], strings.NewReader(body))
		r.Header.Set("Content-Type", contentType)
		reply := httptest.NewRecorder()
		s.routes.ServeHTTP(reply, r)
		if reply.Code >= http.StatusInternalServerError || !json.Valid(reply.Body.Bytes()) {
			t.Errorf("%d %s", reply.Code, reply.Body)
		}
	})
}
