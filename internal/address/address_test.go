package address

import (
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"nmtx/internal/lines"
	"nmtx/internal/testenv"
	"nmtx/internal/token"
)

// pair is a Language with the tokenizers of its two sides.
type pair struct {
	*Language
	source, target *token.Tokenizer
}

func newPair(t testing.TB, target string) (p pair) {
	var errs [3]error
	p.Language, errs[0] = Find("en", target)
	p.source, errs[1] = token.NewTokenizer("moses", "en")
	p.target, errs[2] = token.NewTokenizer("moses", target)
	if errs != [3]error{} {
		t.Fatal(errs)
	}
	return p
}

func TestFormOf(t *testing.T) {
	for _, c := range []struct {
		lang, source, target string
		want                 Form
	}{
		{"fr", "", "Maman, je t’aime.", Informal},
		{"fr", "", "Où sont vos clés ?", Formal},
		{"fr", "", "Ferme la porte.", Informal},
		{"fr", "", "Ne fermez pas la porte.", Formal},
		{"fr", "", "Dites à Tom de se taire.", Formal},
		{"fr", "", "Sanchez a gagné.", None},
		{"fr", "", "Ce livre est le tien.", Informal},
		{"fr", "", "Tu avez raison.", Mixed},
		{"fr", "", "Fermez ta porte.", Mixed},
		{"fr", "", "Vous as raison.", Mixed},
		{"fr", "", "Il ferme la porte.", None},
		{"fr", "", "J'ai un rendez-vous chez le dentiste.", None},
		{"fr", "", "Il a parlé sur un ton sec.", None},
		{"fr", "", "Tom s'est tu.", None},
		{"fr", "", "Je les tiens.", None},
		{"fr", "", "Il a un grand nez, et c'est assez.", None},
		{"fr", "", "Allez, viens !", Informal},
		{"fr", "", "Qui d'entre vous le sait ?", None},
		{"fr", "Are you guys ready?", "Êtes-vous prêts ?", None},
		{"fr", "Are you guys coming?", "Tu viens ?", Informal},
		{"fr", "Help yourself.", "Sers-toi vous-mêmes.", Mixed},
		{"de", "Are you guys coming?", "Kommen Sie?", Formal},
		{"fr", "Thank you all.", "Je vous remercie.", None},
		{"fr", "I gave you all my money.", "Je vous ai donné tout mon argent.", Formal},
		{"fr-CA", "", "", None},
		{"de", "", "Ich liebe dich.", Informal},
		{"de", "", "Komm her!", Informal},
		{"de", "", "Wo ist Ihr Auto?", Formal},
		{"de", "", "Sie hat ihr Auto verkauft.", None},
		{"de", "", "Kannst du Ihren Namen sagen?", Mixed},
		{"de", "You are tired.", "Sie sind müde.", Formal},
		{"de", "They know you.", "Sie kennen dich.", Informal},
		{"de", "", "Sei es auch spät.", None},
	} {
		p := newPair(t, c.lang)
		if got := p.FormOf(p.source.Tokenize(c.source), p.target.Tokenize(c.target)); got != c.want {
			t.Errorf("%q is %v, want %v", c.target, got, c.want)
		}
	}
}

func TestLosesPossessive(t *testing.T) {
	p := newPair(t, "fr")
	for _, c := range []struct {
		source, target string
		want           bool
	}{
		{"Please close your door.", "Ferme sa porte.", true},
		{"Good films broaden your horizons.", "Les bons films élargissent leurs horizons.", true},
		{"Please close your door.", "Ferme la porte.", false},
		{"Your father lost the keys.", "Ton père a perdu ses clés.", false},
		{"Wash your hands before his meal.", "Lave-toi les mains avant son repas.", false},
		{"You can't choose your parents.", "On ne choisit pas ses parents.", false},
		{"Turn your radio down.", "Baisse le son.", false},
		{"Tom shut the door.", "Tom a fermé sa porte.", false},
	} {
		if got := p.LosesPossessive(p.source.Tokenize(c.source), p.target.Tokenize(c.target)); got != c.want {
			t.Errorf("%q for %q: got %v", c.target, c.source, got)
		}
	}
}

func (p pair) recastLine(line string, to Form) string {
	return p.target.Detokenize(p.Recast(nil, p.target.Tokenize(line), to))
}

func TestRecastsBothWays(t *testing.T) {
	p := newPair(t, "fr")
	for informal, formal := range map[string]string{
		"Maman, je t'aime.":                       "Maman, je vous aime.",
		"Tu ne vas pas te coucher.":               "Vous n'allez pas vous coucher.",
		"As-tu vu tes amis et ta sœur ?":          "Avez-vous vu vos amis et votre sœur ?",
		"Assieds-toi, s'il te plaît.":             "Asseyez-vous, s'il vous plaît.",
		"Que fais-tu ces jours-ci ?":              "Que faites-vous ces jours-ci ?",
		"As-tu lu de bons livres ?":               "Avez-vous lu de bons livres ?",
		"Vas-y.":                                  "Allez-y.",
		"Il faut que tu manges.":                  "Il faut que vous mangiez.",
		"Je sais que tu manges.":                  "Je sais que vous mangez.",
		"Je suis venu pour t'aider, et pour toi.": "Je suis venu pour vous aider, et pour vous.",
		"Achète ton billet et appelle-moi.":       "Achetez votre billet et appelez-moi.",
		"C'est la tienne.":                        "C'est la vôtre.",
		"C'est toi qui as raison.":                "C'est vous qui avez raison.",
		"TU ES ICI.":                              "VOUS ÊTES ICI.",
	} {
		for to, texts := range map[Form][2]string{Formal: {informal, formal}, Informal: {formal, informal}} {
			got, want := p.Recast(nil, p.target.Tokenize(texts[0]), to), p.target.Tokenize(texts[1])
			if !slices.Equal(got, want) {
				t.Errorf("%q became %q, want %q", texts[0], got, want)
			}
		}
	}
}

func TestDeclinesWhenUnsure(t *testing.T) {
	p := newPair(t, "fr")
	for _, line := range []string{
		"Vous êtes prêtes.", "Vous êtes des idiots.", "Vous êtes de bons élèves.",
		"Allez-vous-en !", "Veuillez patienter.", "Voici votre gourde.",
		"Je vous hèle.", "Ètes-vous là ?", "Il pleut.", "Tu es là.",
	} {
		if got := p.recastLine(line, Informal); got != "" {
			t.Errorf("%q became %q", line, got)
		}
	}
	if got := newPair(t, "de").recastLine("Ich liebe dich.", Formal); got != "" {
		t.Errorf("German became %q", got)
	}
}

func TestRefusesOtherLanguages(t *testing.T) {
	if _, err := Find("en", "pt"); err == nil || !strings.Contains(err.Error(), "de and fr, not pt") {
		t.Errorf("got %v", err)
	}
}

// Tatoeba has both forms of many sentences. Other wording differs too, so a right result is often not among them.
func TestRecastsAsTatoebaDoes(t *testing.T) {
	rows, err := lines.ReadLines(testenv.Data(t, "tatoeba", "en-fr.tsv.gz"), "")
	if err != nil {
		t.Fatal(err)
	}
	p := newPair(t, "fr")
	translations := map[string][][]string{}
	for _, row := range rows {
		english, french, _ := strings.Cut(row, "\t")
		if crc32.ChecksumIEEE([]byte(english))%100 >= 97 { // a part of the training split
			translations[english] = append(translations[english], p.target.Tokenize(french))
		}
	}
	var both, recast, found int
	for english, all := range translations {
		source, forms := p.source.Tokenize(english), make([]Form, len(all))
		for i, target := range all {
			forms[i] = p.FormOf(source, target)
		}
		for i, form := range forms {
			if form == None || form == Mixed || !slices.Contains(forms, form.Other()) {
				continue
			}
			both++
			if got := p.Recast(source, all[i], form.Other()); got != nil {
				recast++
				if slices.ContainsFunc(all, func(other []string) bool { return slices.Equal(got, other) }) {
					found++
				}
			}
		}
	}
	t.Logf("of %d translations with a counterpart, %d are recast, and %d equal one word for word", both, recast, found)
	if 100*recast < 80*both || 100*found < 80*recast {
		t.Fail()
	}
}

func (p pair) checkRecast(t *testing.T, words []string) {
	for _, to := range []Form{Informal, Formal} {
		got := p.Recast(nil, words, to)
		if got != nil && (len(got) != len(words) || p.FormOf(nil, got) != to) {
			t.Errorf("%q became %q, which is not %v", words, got, to)
		}
	}
}

func TestRecastKeepsTheNumberOfWords(t *testing.T) {
	p, random := newPair(t, "fr"), rand.New(rand.NewPCG(1, 2))
	pool := strings.Fields(`tu vous te t' toi votre vôtre tiens ne n' que qui et , ? allez-vous vas-y es êtes faites
		-vous pour`)
	for range 2000 {
		words := make([]string, 1+random.IntN(5))
		for i := range words {
			words[i] = pool[random.IntN(len(pool))]
		}
		p.checkRecast(t, words)
	}
}

func FuzzRecast(f *testing.F) {
	f.Add("Allez-vous me dire ce que votre sœur t' a dit ?")
	p := newPair(f, "fr")
	f.Fuzz(func(t *testing.T, line string) { p.checkRecast(t, strings.Fields(line)) })
}
