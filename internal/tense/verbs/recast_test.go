package verbs

import (
	"slices"
	"strings"
	"testing"

	"nmtx/internal/tense/names"
	"nmtx/internal/testenv"
	"nmtx/internal/token"
)

func TestRecast(t *testing.T) {
	tagger := builtin["fr"]()
	tokenizer := testenv.Must(token.NewTokenizer("moses", "fr"))
	for to, cases := range map[string]map[string]string{
		names.Imparfait: {
			"J'ai vu un chien.":                "Je voyais un chien.",
			"Tu n'as pas acheté de pain.":      "Tu n'achetais pas de pain.",
			"Ne l'a-t-il pas prise ?":          "Ne la prenait-il pas ?",
			"As-tu mangé ?":                    "Mangeais-tu ?",
			"Elle s'est cachée.":               "Elle se cachait.",
			"Ils ont été battus.":              "Ils étaient battus.",
			"Il sait que nous avons commencé.": "Il savait que nous commencions.",
			"Il ouvrit la porte et il sortit.": "Il ouvrait la porte et il sortait.",
			"Ce fut long.":                     "C'était long.",
			"Il a hurlé et il dort.":           "Il a hurlé et il dormait.",
			"Il n'a pas hésité.":               "Il n'hésitait pas.",
			"Tu avais fini.":                   "Tu finissais.",
		},
		names.PasseCompose: {
			"Je ne savais pas lire.":      "Je n'ai pas su lire.",
			"Tu voulais partir.":          "Tu as voulu partir.",
			"Était-elle malade ?":         "A-t-elle été malade ?",
			"C'était facile.":             "Ça a été facile.",
			"Ils furent battus.":          "Ils ont été battus.",
			"Elle venait souvent.":        "Elle est souvent venue.",
			"Nous restions ici.":          "Nous sommes restés ici.",
			"Je ne me sentais pas bien.":  "Je ne me suis pas senti bien.",
			"Il s'en allait.":             "Il s'en est allé.",
			"Elles étaient déjà parties.": "Elles sont déjà parties.",
			"J'habitais ici.":             "J'ai habité ici.",
			"Il était plus gros.":         "Il a été plus gros.",
			"Il ne fumait plus.":          "Il n'a plus fumé.",
			"Tu savais, n'est-ce pas ?":   "Tu as su, n'est-ce pas ?",
			"Est-ce que tu dormais ?":     "Est-ce que tu as dormi ?",
			"Était-ce un oui ?":           "Était-ce un oui ?",
			"Il mange.":                   "Il a mangé.",
			// Each of these would need a gender, the other auxiliary or another mood.
			"Je me sentais seule.":            "Je me sentais seule.",
			"La fille venait souvent.":        "La fille venait souvent.",
			"La police l'accusa.":             "La police l'accusa.",
			"Ils nous suppliaient.":           "Ils nous suppliaient.",
			"Voici la maison que je voulais.": "Voici la maison que je voulais.",
			"Il sortait la poubelle.":         "Il sortait la poubelle.",
			"Il venait de partir.":            "Il venait de partir.",
			"Avant que je fume.":              "Avant que je fume.",
			"Elle se levait.":                 "Elle se levait.",
		},
	} {
		for line, want := range cases {
			s := tag(tagger, line)
			r := tagger.NewRecaster(s)
			for _, p := range s.Phrases {
				r.Recast(p, to)
			}
			if got := tokenizer.Detokenize(r.Tokens()); got != want {
				t.Errorf("%s: got %q, want %q", line, got, want)
			}
		}
	}
}

func FuzzRecast(f *testing.F) {
	f.Add("Ne l' a-t-il pas prise ? C' était long .", true)
	f.Fuzz(func(t *testing.T, line string, imparfait bool) {
		tagger := builtin["fr"]()
		to := names.PasseCompose
		if imparfait {
			to = names.Imparfait
		}
		s := tagger.Tag(strings.Fields(line))
		r := tagger.NewRecaster(s)
		changed := false
		for _, p := range s.Phrases {
			changed = r.Recast(p, to) || changed
		}
		if same := slices.Equal(r.Tokens(), strings.Fields(line)); same == changed {
			t.Errorf("got %q, and changed is %v", r.Tokens(), changed)
		}
	})
}
