package server

import (
	"fmt"
	"math"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"nmtx/infer"
	"nmtx/internal/testenv"
)

const (
	water, eau = "I drink water.", "Je bois de l'eau."
	cat, chat  = "Where is the cat?", "Où est le chat ?"
)

// The names and types here are those of LibreTranslate's OpenAPI description.
func TestRepliesHaveTheShapesOfLibreTranslate(t *testing.T) {
	s := start(t, Options{Models: []string{plainModel, randomModel(t, "en", "pt-BR")}})
	expectJSON(t, s.translate(water), `{"translatedText": "Je bois de l'eau."}`)
	expectJSON(t, s.translate([]string{cat, "", water}),
		`{"translatedText": ["Où est le chat ?", "", "Je bois de l'eau."]}`)
	expectJSON(t, s.translate("<p>I drink water.</p><!-- c -->", "format", "html", "alternatives", 2),
		`{"translatedText": "<p>Je bois de l'eau.</p><!-- c -->", "alternatives": []}`)
	expectJSON(t, s.translate([]string{`<meta charset="latin1"><p>Where is the cat?`, water}, "format", "html"),
		`{"translatedText": ["<meta charset=\"latin1\"><p>Où est le chat ?", "Je bois de l'eau."]}`)
	expectJSON(t, s.translate(water, "target", "en"), `{"translatedText": "I drink water."}`)
	expectJSON(t, s.get("/languages"), `[
		{"code": "en", "name": "English", "targets": ["fr", "pt-BR"]},
		{"code": "fr", "name": "French", "targets": []},
		{"code": "pt-BR", "name": "Brazilian Portuguese", "targets": []}]`)
	expectJSON(t, s.post("/detect", formType, "q=Nous+avons+vu+le+chat+de+la+voisine+dans+les+jardins+du+quartier."),
		`[{"confidence": 100, "language": "fr"}]`)
	expectJSON(t, s.post("/detect", formType, "q=123"), `[{"confidence": 0, "language": "en"}]`)
	expectJSON(t, s.get("/health"), `{"status": "ok"}`)

	settings := s.get("/frontend/settings")
	if fieldOf[int](t, settings, "charLimit") != -1 || fieldOf[bool](t, settings, "keyRequired") ||
		fieldOf[map[string]namedLanguage](t, settings, "language")["target"] != (namedLanguage{"fr", "French"}) {
		t.Error(settings.body)
	}
	one := s.translate(water, "source", "auto", "alternatives", 2)
	list := s.translate([]string{water, cat}, "source", "auto", "alternatives", 2)
	others := fieldOf[[]string](t, one, "alternatives")
	if fieldOf[detection](t, one, "detectedLanguage").Language != "en" || len(others) == 0 || len(others) > 2 ||

		len(fieldOf[[]detection](t, list, "detectedLanguage")) != 2 ||
		!slices.Equal(fieldOf[[][]string](t, list, "alternatives")[0], others) {
		t.Error(one.body, list.body)
	}
	if got := fieldOf[string](t, s.translate("s1", "target", "pt"), "translatedText"); !strings.Contains(got, "t") {
		t.Errorf("the second model wrote %q", got)
	}
}

func TestLibreTranslatesOwnClientWorks(t *testing.T) {
	if exec.Command(os.Getenv("NMTX_PYTHON"), "-c", "import libretranslatepy").Run() != nil {
		t.Skip("make serve-tools installs libretranslatepy, and make test sets NMTX_PYTHON")
	}
	s := start(t, Options{APIKey: "sésame"})
	got := string(testenv.Python(t, nil, "testdata/client.py", "http://"+s.address, "sésame"))
	want := chat + "\n" + eau + "\nen\n['English', 'French']\n400\n403\n400\n"
	if strings.ReplaceAll(got, "\r", "") != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestEveryWayToSendFieldsGivesTheSameReply(t *testing.T) {
	s := start(t, Options{})
	q := "\uFEFF" + water + "\r\n\r\n" + cat + "\r" + water + "\n"
	want := eau + "\r\n\r\n" + chat + "\r" + eau + "\n"
	form := url.Values{"q": {q}, "source": {"en-US"}, "target": {"FR"}, "format": {""}, "alternatives": {""}}.Encode()
	multipartType, parts := multipartForm("", "", "q", q, "source", "en", "target", "fr", "beam", "3")
	for name, a := range map[string]answer{
		"json":             s.translate(q, "api_key", "", "format", nil, "beam", "2", "unknown", 1),
		"json with a mark": s.post("/translate", "application/json; charset=UTF-8", "\uFEFF"+request(q)),
		"json as a form":   s.post("/translate", formType, request(q)),
		"form":             s.post("/translate", formType, form+"&note=a;b\n"),
		"form, no type":    s.post("/translate", "", form),
		"query":            s.post("/translate?"+form, "application/json", ""),
		"get":              s.get("/translate?" + form),
		"multipart":        s.post("/translate", multipartType, parts),
	} {
		if got := fieldOf[string](t, a, "translatedText"); got != want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestBadRequestsAreToldTheCause(t *testing.T) {
	s := start(t, Options{})
	multipartType, parts := multipartForm("a.txt", water)
	for want, a := range map[string]answer{
		"missing q parameter":      s.translate(""),
		"request: missing q":       s.translate([]string{}),
		"missing source":           s.translate(water, "source", nil),
		"missing target":           s.translate(water, "target", ""),
		"q must be one string":     s.translate(7),
		"item 2 of q":              s.translate([]any{water, 7}),
		"de is not supported":      s.translate(water, "target", "de"),
		"xx is not supported":      s.translate(water, "source", "auto", "target", "xx"),
		"No model goes from fr":    s.translate(water, "source", "fr", "target", "en"),
		`format "pdf"`:             s.translate(water, "format", "pdf"),
		"beam must be":             s.translate(water, "beam", maxBeam+1),
		"alternatives must be":     s.translate(water, "alternatives", 1.5),
		"need a beam of 3":         s.translate(water, "alternatives", 2, "beam", 2),
		"glossary must be":         s.translate(water, "glossary", []string{"a"}),
		`"water"`:                  s.translate(water, "glossary", `{"water": ""}`),
		"is no French tense":       s.translate(water, "tense", "oracle"),
		"takes no tense":           s.translate(water, "tense", "futur"),
		"not valid JSON":           s.post("/translate", "application/json", `{"q": "a`),
		"must be an object":        s.post("/translate", "application/json", `["a"]`),
		"the body is not UTF-8":    s.post("/translate", "application/json", "{\"q\": \"caf\xe9\"}"),
		`"q" is not UTF-8`:         s.post("/translate", formType, "q=caf%E9"),
		"written %25":              s.post("/translate", formType, "q=100% sure"),
		"form is malformed":        s.post("/translate_file", multipartType, parts[:len(parts)-10]),
		"missing file":             s.upload("", ""),
		"does not read .pdf":       s.upload("a.pdf", "%PDF"),
		"save it as DOCX":          s.upload("a.doc", "\xd0\xcf"),
		"does not read .exe files": s.upload("a.exe", "MZ"),
		"is compressed":            s.upload("a.srt", "\x1f\x8b\x08"),
		"a.json:2:":                s.upload("a.json", "{\n\"a\": ]"),
		"the field encoding: lati": s.upload("a.txt", "caf\xe9"),
	} {
		expectRefusal(t, a, http.StatusBadRequest, want)
	}
	expectRefusal(t, s.get("/detect"), http.StatusMethodNotAllowed, "POST")
	expectRefusal(t, s.get("/nothing"), http.StatusNotFound, "no such route")
	expectRefusal(t, s.get("/download_file/guess"), http.StatusNotFound, "no such file")
	expectRefusal(t, s.post("/suggest", formType, ""), http.StatusForbidden, "suggestions")
}

func TestConcurrentRepliesHaveTheWordsOfInfer(t *testing.T) {
	path := randomModel(t, "en", "fr")
	s := start(t, Options{Models: []string{path}})
	lines := append(testenv.Lines(15, 12, 50), "s1 s3 {name} 42 s2")
	glossary := testenv.File(t, "terms.tsv", []byte("s3\tterm\n"))
	var clients sync.WaitGroup
	for _, c := range []struct {
		options infer.Options
		fields  []any
	}{
		{infer.Options{}, nil},
		{infer.Options{Beam: 1}, []any{"beam", 1}},
		{infer.Options{NBest: 3}, []any{"alternatives", 2}},
		{infer.Options{Glossary: glossary}, []any{"glossary", map[string]string{"s3": "term"}}},
	} {
		translator := testenv.Must(infer.Open(path, c.options))
		for i, translation := range testenv.Must(translator.Translate(t.Context(), lines)) {
			want := map[string]any{
				"translatedText": translation.Text, "confidence": math.Round(1000*translation.Confidence) / 1000,
			}
			if flags := translation.Flags; flags != nil {
				want["flags"] = flags
			}
			if best := translation.NBest; best != nil {
				want["alternatives"] = []string{best[1].Text, best[2].Text}
			}
			clients.Go(func() { expectJSON(t, s.translate(lines[i], c.fields...), encoded(want)) })
		}
		_ = translator.Close()
	}
	clients.Wait()
}

func TestTensesAreForcedOnAllVerbsOrOnOne(t *testing.T) {
	s := start(t, Options{Models: []string{tenseModel}})
	const said = "Yesterday she said."
	const q = "😀\r\n" + said + " " + said
	found := fieldOf[[]verb](t, s.post("/verbs", "", request(q)), "verbs")
	if len(found) != 2 || found[0].Start != 17 || string([]rune(q)[found[1].Start:found[1].End]) != "said" {
		t.Fatal(found)
	}
	at := func(i int) string { return fmt.Sprint(found[i].Start) }
	for want, fields := range map[string][]any{
		"Elle disait. Elle disait.": {"tense", "imparfait"},
		"Elle a dit. Elle a dit.":   {"tense", "imparfait", "verb_tenses", map[string]string{"Said": "passe_compose"}},
		"Elle a dit. Elle disait.":  {"tense", "passe_compose", "verb_tenses", map[string]string{at(1): "imparfait"}},
		"Elle disait. Elle a dit.":  {"verb_tenses", map[string]string{at(0): "imparfait", at(1): "passe_compose"}},
	} {
		if got := fieldOf[string](t, s.translate(q, fields...), "translatedText"); got != "😀\r\n"+want {
			t.Errorf("%v: got %q", fields, got)
		}
	}
	if flags := fieldOf[[]string](t, s.translate(said, "tense", "futur"), "flags"); !slices.Contains(flags, "tense") {
		t.Errorf("a tense that the model cannot write has the flags %v", flags)
	}
	inWord := map[string]string{"15": "futur"}
	expectRefusal(t, s.translate(said, "verb_tenses", inWord), http.StatusBadRequest, "no word starts at 15")
	expectRefusal(t, s.translate([]string{said}, "verb_tenses", inWord), http.StatusBadRequest, "one plain text")
}

func TestAFileIsTranslatedAndDownloaded(t *testing.T) {
	s := start(t, Options{})
	const cue = "1\r\n00:00:01,000 --> 00:00:02,000\r\n"
	for _, c := range []struct{ name, encoding, content, wantName, want string }{
		{"film.srt", "", cue + cat + "\r\n", "film.fr.srt", cue + chat + "\r\n"},
		{"../Notes.TXT", "", "\uFEFF" + water + "\n\n" + cat, "Notes.fr.TXT", eau + "\n\n" + chat},
		{"a.md", "latin1", "- " + cat + "\n\n`\xe9`\n", "a.fr.md", "- O\xf9 est le chat ?\n\n`\xe9`\n"},
		{"empty.txt", "", "", "empty.fr.txt", ""},
	} {
		address := fieldOf[string](t, s.upload(c.name, c.content, "encoding", c.encoding), "translatedFileUrl")
		got := s.get(strings.TrimPrefix(address, "http://"+s.address))
		if got.body != c.want || got.header.Get("Content-Disposition") != "attachment; filename="+c.wantName {
			t.Errorf("%s: got %q, %v", c.name, got.body, got.header)
		}
	}
	warnings := fieldOf[[]string](t, s.upload("a.json", "{}"), "warnings")
	if !reflect.DeepEqual(warnings, []string{"a.json has no text that needs a translation"}) {
		t.Error(warnings)
	}
}

func TestATextIsAsConfidentAsItsLeastSureLine(t *testing.T) {
	s := start(t, Options{})
	const odd = "Where drink the water is I cat?"
	each := fieldOf[[]float64](t, s.translate([]string{water, odd, water + "\n\n" + odd}), "confidence")
	if !(0 <= each[1] && each[1] < each[0] && each[0] <= 1) || each[2] != each[1] {
		t.Errorf("got %v", each)
	}
}

func TestParagraphsJoinsWrappedLinesAndKeepsTheVerbsPositions(t *testing.T) {
	s := start(t, Options{Models: []string{tenseModel}})
	const q = "😀\r\n\r\nYesterday she said. Yesterday she said. Yesterday she\r\n  said. Yesterday she\r\nsaid.\r\n"
	found := fieldOf[[]verb](t, s.post("/verbs", "", request(q, "paragraphs", true)), "verbs")
	tenses := map[string]string{}
	for i, v := range found {
		if string([]rune(q)[v.Start:v.End]) != "said" {
			t.Errorf("verb %d is at %d", i, v.Start)
		}
		tenses[fmt.Sprint(v.Start)] = []string{"imparfait", "passe_compose"}[i%2]
	}
	got := fieldOf[string](t, s.translate(q, "paragraphs", "true", "verb_tenses", tenses), "translatedText")
	if want := "😀\r\n\r\nElle disait. Elle a dit. Elle disait. Elle a dit.\r\n"; got != want {
		t.Errorf("got %q", got)
	}
	if byLine := fieldOf[string](t, s.translate(q), "translatedText"); strings.Count(byLine, "\n") != 5 {
		t.Errorf("without the field: %q", byLine)
	}
}

func TestADocumentGetsTheRegionThatWasAskedForAndItsFaultsAreTheClients(t *testing.T) {
	s := start(t, Options{})
	expectJSON(t, s.translate(`<html lang="en"><p>`+water, "format", "html", "target", "fr_ca"),
		`{"translatedText": "<html lang=\"fr-CA\"><p>Je bois de l'eau."}`)
	const german = "msgid \"\"\nmsgstr \"Language: de\\n\"\n\nmsgid \"Open\"\nmsgstr \"\"\n"
	expectRefusal(t, s.upload("de.po", german), http.StatusBadRequest, "into de")
	expectRefusal(t, s.upload("a.json", `{"icon": "arrow-left"}`), http.StatusBadRequest, "skipped; a.json:1")
}

func TestAMemoryGivesItsTranslationsAndTheirOrigin(t *testing.T) {
	memory := testenv.File(t, "memory.tsv", []byte("en\tfr\n"+water+"\tJe me désaltère.\n"))
	s := start(t, Options{Translate: infer.Options{Memory: []string{memory}}})
	expectJSON(t, s.translate([]string{water, cat, water + "\n\n" + cat}), `{
		"translatedText": ["Je me désaltère.", "Où est le chat ?", "Je me désaltère.\n\nOù est le chat ?"],
		"origin": ["memory", "model", "mixed"]}`)
	if got := s.deeplText("<p>"+water+"</p>", "tag_handling", "xml"); got != "<p>Je me désaltère.</p>" {
		t.Errorf("in XML: %q", got)
	}
}
