package server

import (
	"archive/zip"
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"nmtx/infer"
	"nmtx/internal/testenv"
)

// deepl posts texts from English to French, with more fields as names and values in turn.
func (r *running) deepl(text any, more ...any) answer {
	fields := map[string]any{"text": text, "source_lang": "EN", "target_lang": "FR"}
	for i := 0; i < len(more); i += 2 {
		fields[more[i].(string)] = more[i+1]
	}
	return r.post("/v2/translate", "application/json", encoded(fields))
}

func (r *running) deeplText(text string, more ...any) string {
	r.t.Helper()
	return fieldOf[[]deeplTranslation](r.t, r.deepl(text, more...), "translations")[0].Text
}

// submitted is a file that has been uploaded to /v2/document.
type submitted struct {
	*running
	path, key string
}

func (r *running) submit(name, content string, fields ...string) answer {
	contentType, body := multipartForm(name, content, append(fields, "source_lang", "EN", "target_lang", "FR")...)
	return r.post("/v2/document", contentType, body)
}

func (r *running) submitted(name, content string, fields ...string) submitted {
	a := r.submit(name, content, fields...)
	id, key := fieldOf[string](r.t, a, "document_id"), fieldOf[string](r.t, a, "document_key")
	return submitted{r, "/v2/document/" + id, "?document_key=" + key}
}

func (f submitted) status() (status fileStatus) {
	_ = json.Unmarshal([]byte(f.get(f.path+f.key).body), &status)
	return status
}

func (f submitted) ended() fileStatus {
	until(f.t, "the file has ended", func() bool { return f.status().Status == statusDone || f.status().Error != "" })
	return f.status()
}

func (f submitted) result() answer { return f.get(f.path + "/result" + f.key) }

func (f submitted) cancel() { f.send(f.t.Context(), http.MethodDelete, f.path+f.key, nil) }

func TestDeepLsOwnClientWorks(t *testing.T) {
	if exec.Command(os.Getenv("NMTX_PYTHON"), "-c", "import deepl").Run() != nil {
		t.Skip("make serve-tools installs deepl, and make test sets NMTX_PYTHON")
	}
	s := start(t, Options{Models: []string{plainModel, randomModel(t, "en", "pt")}, APIKey: "secret"})
	got := string(testenv.Python(t, nil, "testdata/deepl_client.py", "http://"+s.address, "secret"))
	const want = `Je bois de l'eau. EN 14 latency_optimized
Où est le chat ? EN 17 latency_optimized
31 False
Où est le chat ?
<a><b>Je bois de l'eau.</b><c>I drink water.</c></a>
<p>Où est le chat ?</p>
[('EN', 'English')]
[('FR', False), ('PT-BR', False), ('PT-PT', False)]
17
- Où est le chat ?
False
DeepLException 404
AuthorizationException 403
DeepLException 400
DeepLException 400
DeepLException 400
`
	if strings.ReplaceAll(got, "\r", "") != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	s = start(t, Options{Models: []string{formalityModel}})
	got = string(testenv.Python(t, nil, "testdata/deepl_formality.py", "http://"+s.address))
	if strings.ReplaceAll(got, "\r", "") != "[('FR', True)]\nJe vous aime.\nJe t'aime.\nJe t'aime.\n" {
		t.Errorf("got\n%s", got)
	}
}

// The requests here have the form that Weblate 2026.10 gives them.
func TestWeblatesRequestsAreAnswered(t *testing.T) {
	s := start(t, Options{Models: []string{randomModel(t, "en", "fr")}})
	const features = `"status": "stable", "features": {"tag_handling": {"status": "stable"}}`
	expectJSON(t, s.get("/v3/languages?resource=translate_text"), `[
		{"lang": "en", "name": "English", "usable_as_source": true, "usable_as_target": false, `+features+`},
		{"lang": "fr", "name": "French", "usable_as_source": false, "usable_as_target": true, `+features+`}]`)
	expectJSON(t, s.get("/v3/languages?resource=glossary"), `[]`)
	got := s.deeplText(`s1 <x id="3"></x> s2 &amp; s3&#x27;s <x id="14"></x>`,
		"formality", "default", "tag_handling", "xml", "ignore_tags", []string{"x"})
	first, second := strings.Count(got, `<x id="3"></x>`), strings.Count(got, `<x id="14"></x>`)
	if first != 1 || second != 1 || strings.Contains(got, "s1") {
		t.Errorf("got %q", got)
	}
}

func TestAFieldOfDeepLThatCannotBeHonouredIsRefused(t *testing.T) {
	s := start(t, Options{})
	for want, a := range map[string]answer{
		"missing text":              s.deepl([]string{}),
		"missing target_lang":       s.deepl(water, "target_lang", nil),
		"de is not supported":       s.deepl(water, "target_lang", "DE"),
		"give prefer_less":          s.deepl(water, "formality", "less"),
		"formality must be one of":  s.deepl(water, "formality", "rude"),
		"prefer_quality_optimized":  s.deepl(water, "model_type", "quality_optimized"),
		"stores no glossaries":      s.deepl(water, "glossary_ids", []string{"a"}),
		"honour context":            s.deepl(water, "context", "A menu."),
		"honour custom_instruction": s.deepl(water, "custom_instructions", []string{"Be brief."}),
		"honour next_years_field":   s.deepl(water, "next_years_field", 1),
		"ignore_tags needs":         s.deepl(water, "tag_handling", "html", "ignore_tags", "b"),
		"cannot be 1":               s.deepl(water+"\n"+cat, "tag_handling", "html", "split_sentences", 1),
		"honour preserve_format":    s.deepl(water, "tag_handling", "html", "preserve_formatting", true),
		"text[1]:2: not well":       s.deepl([]string{water, "\n<b>a</i>"}, "tag_handling", "xml"),
		"honour style_id":           s.submit("a.txt", water, "style_id", "a"),
		"output_format must be txt": s.submit("a.txt", water, "output_format", "docx"),
		"does not read .pdf":        s.submit("a.pdf", "%PDF"),
	} {
		expectRefusal(t, a, http.StatusBadRequest, want)
		fieldOf[string](t, a, "message")
	}
	if got := s.deeplText(water, "context", "", "glossary_id", nil, "ignore_tags", []string{}); got != eau {
		t.Errorf("with empty fields: %q", got)
	}
	expectRefusal(t, s.get("/v2/glossaries"), http.StatusNotFound, "no such route")
	expectRefusal(t, start(t, Options{APIKey: "a"}).get("/v2/usage"), http.StatusForbidden, "DeepL-Auth-Key")
}

func TestDeepLsFieldsChangeHowATextIsRead(t *testing.T) {
	s := start(t, Options{})
	const two, split = water + " " + cat, "split_sentences"
	for _, c := range []struct {
		text, want string
		fields     []any
	}{
		{two + "\r\n" + water, eau + " " + chat + "\r\n" + eau, nil},
		{"Where is \r\n the cat?\n\nI\ndrink\nwater.\n", chat + "\n\n" + eau + "\n", []any{split, "nonewlines"}},
		{"I drink water", "Je bois de l'eau", []any{"preserve_formatting", "1"}},
		{"<a>I drink water</a>", "<a>Je bois de l'eau</a>", []any{"preserve_formatting", true, "tag_handling", "xml"}},
		{water + "\n" + cat, eau + "\n" + chat, []any{"tag_handling", "xml"}},
		{"<a>Where is\nthe cat?</a>", "<a>" + chat + "</a>", []any{"tag_handling", "xml", split, "nonewlines"}},
		{"", "", []any{"text", []string{""}, "tag_handling", "xml"}},
	} {
		if got := s.deeplText(c.text, c.fields...); got != c.want {
			t.Errorf("%q with %v: got %q", c.text, c.fields, got)
		}
	}
	if whole := s.deeplText(two, split, 0); whole == eau+" "+chat {
		t.Error("split_sentences=0 has split the text")
	}
	form := "text=I+drink+water.&text=Where+is+the+cat%3F&target_lang=fr"
	got := fieldOf[[]deeplTranslation](t, s.post("/v2/translate", formType, form), "translations")
	if got[1].Text != chat {
		t.Errorf("from a form: %v", got)
	}
}

func TestEachTextOfDeepLHasItsOwnLanguage(t *testing.T) {
	s := start(t, Options{Models: []string{plainModel, randomModel(t, "de", "fr")}})
	const french = "Nous avons vu le chat de la voisine dans les jardins du quartier."
	texts := []string{water, "Wir haben die Katze der Nachbarin gestern nicht im Garten gesehen.", french, cat}
	got := fieldOf[[]deeplTranslation](t, s.deepl(texts, "source_lang", nil), "translations")
	if got[0].Source+got[1].Source+got[2].Source != "ENDEFR" || got[2].Text != french || got[3].Text != chat {
		t.Errorf("got %v", got)
	}
}

func TestADocumentShowsItsProgressAndCanBeCancelled(t *testing.T) {
	s := start(t, Options{Models: []string{randomModel(t, "en", "fr")}})
	long := strings.Repeat("s1 s2 s3 s4 s5 s6 s7 s8 s9\n\n", maxLines/2-1)
	for _, name := range []string{"a.txt", "a.md"} {
		file := s.submitted(name, long)
		until(t, "there is progress", func() bool { return file.status().Progress > 0 })
		if status := file.status(); status.Status != statusTranslating || status.SecondsRemaining == 0 {
			t.Errorf("%s: %+v", name, status)
		}
		expectRefusal(t, file.result(), http.StatusServiceUnavailable, "not translated yet")
		expectRefusal(t, s.get(file.path+"?document_key=guess"), http.StatusNotFound, "no such file")
		file.cancel()
		until(t, "it has stopped", func() bool { return s.pool.users(s.pool.models[0]) == 0 })
		expectRefusal(t, file.result(), http.StatusNotFound, "no such file")
	}
}

func TestFilesWaitTheirTurnAndTooManyAreRefused(t *testing.T) {
	s := start(t, Options{})
	if !s.background.running.TryAcquire(filesAtOnce) {
		t.Fatal("an idle server translates files")
	}
	var files []submitted
	for range maxWaitingFiles {
		files = append(files, s.submitted("a.txt", water))
	}
	expectRefusal(t, s.submit("a.txt", water), http.StatusTooManyRequests, "too many files")
	if status := files[0].status(); status.Status != statusQueued {
		t.Errorf("%+v", status)
	}
	for _, file := range files[1:] {
		file.cancel()
	}
	s.background.running.Release(filesAtOnce)
	if status := files[0].ended(); status.Name != "a.fr.txt" || files[0].result().body != eau {
		t.Errorf("%+v", status)
	}
}

func TestADocumentListsItsTextsToCheck(t *testing.T) {
	s := start(t, Options{})
	const odd = "I drink 42 litres of water with the neighbour's cat."
	text := water + "\n\n" + odd + "\n"
	for name, content := range map[string]string{"a.txt": text, "a.md": text, "a.docx": docx(odd, "", zip.Store)} {
		checks := s.submitted(name, content).ended().Checks
		if len(checks) != 1 || checks[0].Text != odd ||
			!regexp.MustCompile(`^\w+(, \w+)*$`).MatchString(checks[0].Reason) {
			t.Errorf("%s: %+v", name, checks)
		}
	}
	kept := outline{}.checks([]infer.Place{{Line: 1, Reason: `"A \"b\"": a formula, or a list`, Skipped: true}})
	if want := (check{Text: `A "b"`, Line: 1, Reason: "a formula, or a list", Skipped: true}); kept[0] != want {
		t.Errorf("got %+v", kept)
	}
}
