package verbs

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"nmtx/internal/testenv"
	"nmtx/internal/token"
)

// builtin reads the files that package taggers embeds, since that package imports this one.
var builtin = map[string]func() *Tagger{"en": loadOnce("taggers/en.tagger"), "fr": loadOnce("taggers/fr.tagger")}

func loadOnce(path string) func() *Tagger {
	return sync.OnceValue(func() *Tagger { return testenv.Must(Load(testenv.Must(os.ReadFile(path)))) })
}

func tag(tagger *Tagger, line string) Sentence {
	return tagger.Tag(testenv.Must(token.NewTokenizer("moses", tagger.Lang)).Tokenize(line))
}

func describe(s Sentence) string {
	var all []string
	for _, p := range s.Phrases {
		var forms []string
		for _, i := range p.Words {
			forms = append(forms, s.Words[i].Form)
		}
		all = append(all, fmt.Sprintf("%s: %s %s", strings.Join(forms, " "), p.Tense, p.Voice))
	}
	return strings.Join(all, "; ")
}

// sentences has, for each language, lines with their phrases as describe gives them.
var sentences = map[string]map[string]string{
	"en": {
		"She wrote a letter.":                         "wrote: simple_past active",
		"The letter had been written.":                "had been written: past_perfect passive",
		"They were waiting outside.":                  "were waiting: past_continuous active",
		"We had been waiting for hours.":              "had been waiting: past_perfect_continuous active",
		"He doesn't know that it is built of stone.":  "does know: present active; is built: present passive",
		"It has not yet been done.":                   "has been done: present_perfect passive",
		"The road is being repaired.":                 "is being repaired: present_continuous passive",
		"Have you been reading?":                      "Have been reading: present_perfect_continuous active",
		"I'll call you.":                              "'ll call: future active",
		"They will have left by then.":                "will have left: future_perfect active",
		"She will be working.":                        "will be working: future_continuous active",
		"He will have been teaching for three years.": "will have been teaching: future_perfect_continuous active",
		"It would be rejected.":                       "would be rejected: conditional passive",
		"A red door":                                  "",
		"":                                            "",
	},
	"fr": {
		"Paul est menacé.":                              "est menacé: present passive",
		"Paul est parti.":                               "est parti: passe_compose active",
		"Elle s'est levée tôt.":                         "est levée: passe_compose active",
		"Ne l'a-t-il pas vu ?":                          "a vu: passe_compose active",
		"Nous mangions du pain.":                        "mangions: imparfait active",
		"Elles étaient là quand nous allions au lycée.": "étaient: imparfait active; allions: imparfait active",

		"Ils furent battus.":                     "furent battus: passe_simple passive",
		"Je viens de finir.":                     "viens finir: passe_recent active",
		"La loi avait été votée.":                "avait été votée: plus_que_parfait passive",
		"Quand il eut fini, il sortit.":          "eut fini: passe_anterieur active; sortit: passe_simple active",
		"Nous voterons quand ils auront fini.":   "voterons: futur active; auront fini: futur_anterieur active",
		"Je voudrais que tu viennes.":            "voudrais: conditionnel active; viennes: subjonctif active",
		"Elle serait venue.":                     "serait venue: conditionnel_passe active",
		"Fermez la porte !":                      "Fermez: imperatif active",
		"Il faut que le travail soit fait vite.": "faut: present active; soit fait: subjonctif passive",
	},
}

func TestEveryTense(t *testing.T) {
	for lang, cases := range sentences {
		var all string
		for line, want := range cases {
			if got := describe(tag(builtin[lang](), line)); got != want {
				t.Errorf("%s: got %q, want %q", line, got, want)
			}
			all += want
		}
		for _, tense := range Tenses(lang) {
			if !strings.Contains(all, ": "+tense+" ") {
				t.Errorf("no sentence has the tense %s", tense)
			}
		}
	}
}

// checkShape checks what holds for any input: phrases are in order and do not overlap, and indices are in range.
func checkShape(t *testing.T, lang string, s Sentence) {
	t.Helper()
	taken := map[int]bool{}
	for _, p := range s.Phrases {
		ordered := slices.IsSorted(p.Words) && p.Main == p.Words[len(p.Words)-1]
		if !ordered || p.Main >= len(s.Words) || !slices.Contains(Tenses(lang), p.Tense) {
			t.Errorf("got the phrase %+v", p)
		}
		for _, i := range p.Words {
			if taken[i] {
				t.Errorf("word %d is in two phrases", i)
			}
			taken[i] = true
		}
	}
	for _, w := range s.Words {
		if w.Head < -1 || w.Head >= len(s.Words) {
			t.Errorf("got the word %+v", w)
		}
	}
}

func TestShuffledWordsOfBothLanguages(t *testing.T) {
	var words []string
	for _, cases := range sentences {
		for line := range cases {
			words = append(words, strings.Fields(line)...)
		}
	}
	slices.Sort(words)
	random := rand.New(rand.NewPCG(1, 1))
	for lang := range sentences {
		for _, length := range append(random.Perm(60), 1000) {
			line := make([]string, length)
			for i := range line {
				line[i] = words[random.IntN(len(words))]
			}
			checkShape(t, lang, tag(builtin[lang](), strings.Join(line, " ")))
		}
	}
}

func FuzzTag(f *testing.F) {
	f.Add("Ne l'a-t-il pas vu ? He won't.")
	f.Fuzz(func(t *testing.T, line string) {
		for lang := range sentences {
			tagger := builtin[lang]()
			checkShape(t, lang, tag(tagger, line))
			checkShape(t, lang, tagger.Tag(strings.Fields(line)))
		}
	})
}
