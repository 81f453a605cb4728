package server

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"nmtx/internal/testenv"
	"nmtx/models/catalog"
)

// installed returns a random model for each pair of languages, written as "en fr".
func installed(t *testing.T, pairs ...string) (all []catalog.Model) {
	for _, pair := range pairs {
		source, target, _ := strings.Cut(pair, " ")
		all = append(all, testenv.Must(catalog.Describe(randomModel(t, source, target))))
	}
	return all
}

// loaded names the models that are in memory.
func (r *running) loaded() string {
	var pairs []string
	for _, m := range r.pool.models {
		if r.pool.memory(m) > 0 {
			pairs = append(pairs, m.String())
		}
	}
	return strings.Join(pairs, " ")
}

func TestInstalledModelsAreLoadedOnFirstUseWithinTheMemory(t *testing.T) {
	all := installed(t, "en de", "en es", "en it", "en fr")
	s := start(t, Options{Installed: all, ModelRAM: (&model{Model: all[0]}).memory() * 5 / 2})
	if s.get("/languages"); s.loaded() != "en-fr" || strings.Join(s.Pairs(), " ") != "en-fr en-de en-es en-it" {
		t.Errorf("at the start, of %v: %s", s.Pairs(), s.loaded())
	}
	expectJSON(t, s.translate(water), `{"translatedText": "Je bois de l'eau."}`) // the pinned model wins for its pair
	for _, step := range [][2]string{
		{"de", "en-fr en-de"}, {"es", "en-fr en-de en-es"}, {"de", "en-fr en-de en-es"}, {"it", "en-fr en-de en-it"},
		{"es", "en-fr en-es en-it"},
	} {
		if a := s.translate("s1", "target", step[0]); a.status != http.StatusOK || s.loaded() != step[1] {
			t.Errorf("after %s: %s, want %s; %v", step[0], s.loaded(), step[1], a)
		}
	}
}

func TestAModelInUseIsNotUnloaded(t *testing.T) {
	s := start(t, Options{Models: []string{}, Installed: installed(t, "en fr", "en de"), ModelRAM: 1})
	ctx, leave := context.WithCancel(t.Context())
	s.occupy(ctx)
	expectRefusal(t, s.translate("s1", "target", "de"), http.StatusTooManyRequests, "memory")
	leave()
	until(t, "the memory is free", func() bool { return s.translate("s1", "target", "de").status == http.StatusOK })
	if s.loaded() != "en-de" {
		t.Error(s.loaded())
	}
}

func TestAModelThatHasGoneFailsOnlyItsOwnRequests(t *testing.T) {
	gone := catalog.Model{Pair: catalog.Pair{Source: "en", Target: "de"}, Path: "gone.onnx"}
	s := start(t, Options{Installed: []catalog.Model{gone}})
	expectRefusal(t, s.translate(water, "target", "de"), http.StatusInternalServerError, "gone.onnx")
	if s.translate(water).status != http.StatusOK || s.loaded() != "en-fr" {
		t.Error(s.loaded())
	}
}

func TestScriptsAndRegionsAreLanguagesOfTheirOwn(t *testing.T) {
	s := start(t, Options{Models: []string{}, Installed: installed(t, "en zh-Hans", "en zh-Hant", "en pt", "en pt-BR")})
	for target, want := range map[string]string{
		"zh": "zh-Hans", "zh-CN": "zh-Hans", "zt": "zh-Hant", "zh-TW": "zh-Hant", "zh-Hant": "zh-Hant",
		"pt": "pt", "pt-PT": "pt", "pb": "pt-BR", "pt-BR": "pt-BR",
	} {
		if route, err := s.routeFor("en", target); err != nil || route[0].Target != want {
			t.Errorf("%s: got %v, %v", target, route, err)
		}
	}
	simplified := start(t, Options{Models: []string{}, Installed: installed(t, "en zh-Hans")})
	expectRefusal(t, simplified.translate("s1", "target", "zt"), http.StatusBadRequest, "zt is not supported")
}

func TestAPairWithoutAModelGoesThroughEnglish(t *testing.T) {
	s := start(t, Options{Models: []string{}, Installed: installed(t, "de en", "en fr", "en de")})
	expectJSON(t, s.get("/languages"), `[
		{"code": "de", "name": "German", "targets": ["en", "fr"]},
		{"code": "en", "name": "English", "targets": ["de", "fr"]},
		{"code": "fr", "name": "French", "targets": []}]`)
	english := fieldOf[string](t, s.translate("s1 {name} s2", "source", "de", "target", "en"), "translatedText")
	want := fieldOf[string](t, s.translate(english), "translatedText")
	got := fieldOf[string](t, s.translate("s1 {name} s2", "source", "de"), "translatedText")
	if got != want || strings.Count(got, "{name}") != 1 {
		t.Errorf("got %q, want %q", got, want)
	}
	page := fieldOf[string](t, s.translate("<p>s1</p>", "source", "de", "format", "html"), "translatedText")
	if !strings.HasPrefix(page, "<p>t") {
		t.Errorf("got %q", page)
	}
}

func TestAutoNamesALanguageThatIsNotServed(t *testing.T) {
	s := start(t, Options{})
	const german, french = "Das Wetter ist heute schön.", "Nous avons vu le chat de la voisine dans les jardins."
	for want, a := range map[string]answer{
		"German (de)":   s.translate(german, "source", "auto"),
		"in German":     s.translate(`<p class="in the front of it">`+german, "source", "auto", "format", "html"),
		"Russian (ru)":  s.translate("Комитет ещё не опубликовал свой доклад.", "source", "auto"),
		"Japanese (ja)": s.translate("ありがとうございます", "source", "auto"),
	} {
		expectRefusal(t, a, http.StatusBadRequest, want)
	}
	expectJSON(t, s.post("/detect", "", request(german)), `[{"confidence": 100, "language": "de"}]`)
	expectJSON(t, s.translate(french, "source", "auto"),
		`{"translatedText": "`+french+`", "detectedLanguage": {"confidence": 100, "language": "fr"}}`)
	// Trigrams alone take these for French, Dutch, Norwegian and Romanian.
	for _, line := range []string{
		"Key questions", "A woman wearing a yellow helmet is using a zipline.", "A dog running through deep snow pack.",
		"A group camps in a desolate area.", "OK", "123",
	} {
		if got := fieldOf[detection](t, s.translate(line, "source", "auto"), "detectedLanguage"); got.Language != "en" {
			t.Errorf("%s: got %v", line, got)
		}
	}
}
