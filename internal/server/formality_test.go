package server

import (
	"net/http"
	"strings"
	"testing"
)

const love, loveTu, loveVous = "I love you.", "Je t'aime.", "Je vous aime."

func TestARequestChoosesTheFormOfAddress(t *testing.T) {
	s := start(t, Options{Models: []string{formalityModel, randomModel(t, "en", "pt"), randomModel(t, "de", "en")}})
	for formality, want := range map[string]string{"": loveVous, "formal": loveVous, "informal": loveTu} {
		expectJSON(t, s.translate(love, "formality", formality), encoded(map[string]string{"translatedText": want}))
	}
	expectJSON(t, s.translate("<i>Close the door.</i>", "formality", "informal", "format", "html"),
		`{"translatedText": "<i>Ferme la porte.</i>"}`)
	expectJSON(t, s.translate("You are ready.", "formality", "informal"),
		`{"translatedText": "Vous êtes prêtes.", "flags": ["formality"]}`)
	others := fieldOf[[]string](t, s.translate(love, "formality", "informal", "alternatives", 5), "alternatives")
	if strings.Contains(strings.Join(others, " "), "vous") {
		t.Errorf("the alternatives are %q", others)
	}
	expectRefusal(t, s.translate(love, "formality", "less"), http.StatusBadRequest, "one of formal, informal")
	expectRefusal(t, s.translate(love, "formality", "formal", "target", "pt"), http.StatusBadRequest,
		"the model for en-pt takes no formality")
	expectJSON(t, s.get("/languages"), `[
		{"code": "en", "name": "English", "targets": ["fr", "pt"], "formalityTargets": ["fr"]},
		{"code": "fr", "name": "French", "targets": []},
		{"code": "pt", "name": "Portuguese", "targets": []},
		{"code": "de", "name": "German", "targets": ["en", "fr", "pt"], "formalityTargets": ["fr"]}]`)
}

func TestDeepLsFormalityIsHonouredWhereAModelHasIt(t *testing.T) {
	s := start(t, Options{Models: []string{formalityModel, randomModel(t, "en", "pt")}})
	for formality, want := range map[string]string{
		"default": loveVous, "more": loveVous, "prefer_more": loveVous, "less": loveTu, "prefer_less": loveTu,
	} {
		if got := s.deeplText(love, "formality", formality); got != want {
			t.Errorf("%s: got %q", formality, got)
		}
	}
	if a := s.deepl(love, "formality", "prefer_less", "target_lang", "PT-BR"); a.status != http.StatusOK {
		t.Errorf("got %d %s", a.status, a.body)
	}
	expectRefusal(t, s.deepl(love, "formality", "less", "target_lang", "PT-BR"), http.StatusBadRequest,
		"give prefer_less")
	file := s.submitted("a.md", "- "+love+"\n", "formality", "less")
	if file.ended(); file.result().body != "- "+loveTu+"\n" {
		t.Error("the document is not informal")
	}
	listed := s.get("/v3/languages?resource=translate_text").body
	if strings.Count(listed, "formality") != 1 ||
		!strings.Contains(listed, `{"formality":{"status":"stable"},"tag_handling":{"status":"stable"}},"lang":"fr"`) {
		t.Errorf("got %s", listed)
	}
}
