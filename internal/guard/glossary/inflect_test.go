package glossary

import (
	"testing"

	"nmtx/internal/testenv"
)

func TestATermIsFoundInThePlural(t *testing.T) {
	terms := testenv.Must(FromMap(map[string]string{
		"laptop": "ordinateur portable", "credit card": "carte de crédit", "entry": "entrée", "log": "journal",
		"box": "boîte", "terms": "conditions", "term": "mot", "new": "nouveau", "Apple": "Apple", "it": "ça",
		"letter of credit": "lettre d'achat", "API": "interface", "analysis": "avis", "network": "réseau Wi-Fi",
	})).For("en", "fr")
	for s, want := range map[string]string{
		"two laptops, one laptop":      "two [ordinateurs portables], one [ordinateur portable]",
		"my credit cards and ENTRIES":  "my [cartes de crédit] and [ENTRÉES]",
		"logs, boxes, analyses":        "[journaux], [boîtes], [avis]",
		"the terms":                    "the [conditions]",
		"letters of credit":            "[lettres d'achat]",
		"the APIs of networks":         "the [interfaces] of [réseaux Wi-Fi]",
		"news of Apples and its logos": "news of Apples and its logos",
	} {
		if got := replaced(terms, s, false); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	portuguese := testenv.Must(FromMap(map[string]string{"cartão virtual": "virtual card"})).For("pt-BR", "en")
	if got := replaced(portuguese, "os cartões virtuais", false); got != "os [virtual cards]" {
		t.Errorf("got %q", got)
	}
}

func TestAnInflectedTranslationIsAccepted(t *testing.T) {
	for _, c := range []struct{ lang, target, text, want string }{
		{"fr", "confidentiel", "confidentielles.", "confidentielles"},
		{"fr", "disque dur", "Disques durs et", "Disques durs"},
		{"fr", "enregistrer", "enregistrez", "enregistrez"},
		{"fr", "port", "portail", ""},
		{"fr", "carte de crédit", "cartes des crédits", ""},
		{"pt", "conta", "contato", ""},
		{"pt", "conta", "conto", ""},
		{"pt", "configuração", "configurações", "configurações"},
		{"es", "imagen", "imágenes", "imágenes"},
		{"de", "Passwort", "Passwörtern", "Passwörtern"},
		{"ru", "учётная запись", "учётной записи", "учётной записи"},
		{"ru", "ключ", "клюв", ""},
		{"fr", "Term", "Terms", ""}, // a name that is kept
	} {
		terms := testenv.Must(FromMap(map[string]string{"Term": c.target})).For("en", c.lang)
		if got := c.text[:terms.Find("Term", false)[0].InflectedBytes(c.text)]; got != c.want {
			t.Errorf("%s in %q: got %q, want %q", c.target, c.text, got, c.want)
		}
	}
}
