package verbs

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// These tests are of the constructions that the treebanks have too few examples of.

func expectPhrases(t *testing.T, lang string, cases map[string]string) {
	t.Helper()
	for line, want := range cases {
		if got := describe(tag(builtin[lang](), line)); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestContractedHasMakesAPerfect(t *testing.T) {
	expectPhrases(t, "en", map[string]string{
		"Tom's bought a car.":                   "'s bought: present_perfect active",
		"She's taken the bus.":                  "'s taken: present_perfect active",
		"John's gone home.":                     "'s gone: present_perfect active",
		"The plumber's finally fixed our sink.": "'s fixed: present_perfect active",
		"Nobody's invited them.":                "'s invited: present_perfect active",
		"Anna's picked up the parcel.":          "'s picked: present_perfect active",
		"The ferry's arrived.":                  "'s arrived: present_perfect active",
		"Where's he put the ladder?":            "'s put: present_perfect active",
		"My bicycle's just been repaired.":      "'s been repaired: present_perfect passive",
		"The baker's been working since four.":  "'s been working: present_perfect_continuous active",
	})
}

func TestContractedIsAndThePossessiveStay(t *testing.T) {
	expectPhrases(t, "en", map[string]string{
		"It's made of oak.":                 "'s made: present passive",
		"It's cleaned every morning.":       "'s cleaned: present passive",
		"It's called a sextant.":            "'s called: present passive",
		"She's admired by her pupils.":      "'s admired: present passive",
		"He's reading a map.":               "'s reading: present_continuous active",
		"Tom's stolen bicycle was found.":   "was found: simple_past passive",
		"The king's fallen soldiers slept.": "slept: simple_past active",
	})
}

func TestSingularImperatives(t *testing.T) {
	const command = ": imperatif active"
	expectPhrases(t, "fr", map[string]string{
		"Ferme la porte.":                            "Ferme" + command,
		"Colorie le dessin.":                         "Colorie" + command,
		"Écoute la chanson et complète les phrases.": "Écoute" + command + "; complète" + command,

		"Surligne les adjectifs.":              "Surligne" + command,
		"Recopie cette phrase.":                "Recopie" + command,
		"Choisis deux couleurs.":               "Choisis" + command,
		"Ne touche pas la porte.":              "touche" + command,
		"Marche avec moi jusqu'au pont.":       "Marche" + command,
		"Songes-y demain.":                     "Songes" + command,
		"Léa, apporte le sel.":                 "apporte" + command,
		"Après le dîner, range les assiettes.": "range" + command,
		"Prends ce crayon et dessine.":         "Prends" + command + "; dessine" + command,
		"Arrose les tomates, veux-tu ?":        "Arrose" + command + "; veux: present active",
	})
}

func TestWhatOnlyLooksLikeAnImperative(t *testing.T) {
	expectPhrases(t, "fr", map[string]string{
		"Sophie la regarde.":                    "regarde: present active",
		"Pierre le porte.":                      "porte: present active",
		"Il ouvre le livre et tourne une page.": "ouvre: present active; tourne: present active",
		"Le maire, élu hier, ferme l'école.":    "ferme: present active",
		"Parmi eux, figure un peintre.":         "figure: present active",
		"Sois gentille et calme.":               "Sois: imperatif active",
		"Liste des communes.":                   "",
		"Voyage en Italie.":                     "",
	})
}

func TestAnUnlistedImperativeGetsItsLemma(t *testing.T) {
	if s := tag(builtin["fr"](), "Colorie le dessin."); s.Words[0].Lemma != "colorier" {
		t.Errorf("got %+v", s.Words[0])
	}
}

// The rules look at neighbours on both sides, so short lines of the words that they react to try their bounds.
func TestRulesHoldAtTheEdgesOfALine(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for lang, list := range map[string]string{
		"en": "'s Tom what how he been gone taken left never up a that her by day . ?",
		"fr": "Ferme prie Colorie complète penses-y porte la ne te pas et puis que plaît de , ! . ?",
	} {
		words := strings.Fields(list)
		for range 3000 {
			line := make([]string, 1+random.IntN(5))
			for i := range line {
				line[i] = words[random.IntN(len(words))]
			}
			checkShape(t, lang, builtin[lang]().Tag(line))
		}
	}
}
