package sample

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"nmtx/internal/token"
)

// np builds a noun phrase from English words of the lexicon; the adjective may be "".
func np(d determiner, adj, head string) nounPhrase {
	n := nouns[slices.IndexFunc(nouns, func(n noun) bool { return n.en == head || n.enPlural == head })]
	return nounPhrase{determiner: d, adjective: findAdjective(adj), noun: n, plural: n.enPlural == head}
}

func findAdjective(en string) adjective {
	if en == "" {
		return adjective{}
	}
	return adjectives[slices.IndexFunc(adjectives, func(adj adjective) bool { return adj.en == en })]
}

// clause builds a sentence; an empty subject stands for the person's first pronoun.
func clause(f form, t tense, p person, subject nounPhrase, base string, object nounPhrase) sentence {
	if subject == (nounPhrase{}) {
		subject.pronoun = pronouns[p][0]
	}
	v := verbs[slices.IndexFunc(verbs, func(v verb) bool { return v.base == base })]
	return sentence{form: f, tense: t, person: p, subject: subject, verb: v, object: object}
}

func TestGrammarCovers(t *testing.T) {
	var pronoun nounPhrase
	yesterday := clause(negative, past, thirdSingular, np(the, "", "girl"), "find", np(the, "", "book"))
	yesterday.time = times[past][0]
	for want, s := range map[Pair]sentence{
		{"The cat sees the dog.", "Le chat voit le chien."}: clause(
			statement, present, thirdSingular, np(the, "", "cat"), "see", np(the, "", "dog")),
		{"We will buy a small house.", "Nous achèterons une petite maison."}: clause(
			statement, future, firstPlural, pronoun, "buy", np(a, "small", "house")),
		{"The girl did not find the book yesterday.", "La fille n'a pas trouvé le livre hier."}: yesterday,
		{"We used to eat an orange.", "Nous mangions une orange."}: clause(
			statement, habitual, firstPlural, pronoun, "eat", np(a, "", "orange")),
		{"The old man never used to eat an egg.", "Le vieil homme ne mangeait jamais d'œuf."}: clause(
			never, habitual, thirdSingular, np(the, "old", "man"), "eat", np(a, "", "egg")),
		{"I would like the white cow.", "J'aimerais la vache blanche."}: clause(
			statement, conditional, firstSingular, pronoun, "like", np(the, "white", "cow")),
		{"Did they eat my orange?", "Est-ce qu'ils ont mangé mon orange ?"}: clause(
			question, past, thirdPlural, pronoun, "eat", np(my, "", "orange")),
		{"The apples are not big.", "Les pommes ne sont pas grandes."}: {
			form: negative, person: thirdPlural, subject: np(the, "", "apples"), verb: be,
			quality: findAdjective("big"),
		},
	} {
		if got := s.pair(); got != want || !s.makesSense() || !s.fits() {
			t.Errorf("got %q (makes sense: %v, fits: %v), want %q", got, s.makesSense(), s.fits(), want)
		}
	}
}

func TestSeedDecidesThePairs(t *testing.T) {
	pairs := Pairs(300, 1)
	if !slices.Equal(pairs[:200], Pairs(200, 1)) || slices.Equal(pairs, Pairs(300, 2)) {
		t.Error("want the same pairs from the same seed, and others from another")
	}
	if got := Pairs(-1, 1); len(got) != 0 {
		t.Errorf("got %q", got)
	}
}

func TestLargestCorpusIsDistinctAndWellFormed(t *testing.T) {
	const (
		wrongBeforeVowel     = `(je|le|la|ne|de|que|ma|beau|vieux) (homme|[aeiouéœ])`
		articleAfterNegation = `(pas|jamais) une? `
		twoSpaces            = `  `
	)
	badFrench := regexp.MustCompile(`(?i)(^| )(` + wrongBeforeVowel + `|` + articleAfterNegation + `)|` + twoSpaces)
	en, fr := moses(t, "en"), moses(t, "fr")
	seen := map[string]bool{}
	for _, p := range Pairs(20_000, 1) {
		seen[p.English] = true
		if n := len(strings.Fields(p.English)); n < minWords || n > maxWords || badFrench.MatchString(p.French) {
			t.Fatalf("ill-formed: %q", p)
		}
		if back := (Pair{en.Detokenize(en.Tokenize(p.English)), fr.Detokenize(fr.Tokenize(p.French))}); back != p {
			t.Fatalf("%q comes back from the tokenizer as %q", p, back)
		}
	}
	if len(seen) != 20_000 {
		t.Errorf("got %d distinct English sides", len(seen))
	}
}

func TestSynonymsAreClearlyTheRarestWords(t *testing.T) {
	for seed := range uint64(3) {
		pairs := Pairs(6000, seed)
		for _, lang := range []string{"en", "fr"} {
			side := func(en, fr string) string {
				if lang == "en" {
					return en
				}
				return fr
			}
			tok := moses(t, lang)
			counts := map[string]int{}
			for _, p := range pairs {
				for _, token := range tok.Tokenize(side(p.English, p.French)) {
					counts[token]++
				}
			}
			if len(counts) < 150 || len(counts) > 250 {
				t.Errorf("%s has %d word types, want 150 to 250", lang, len(counts))
			}
			var rare []int
			for _, s := range synonyms {
				rare = append(rare, counts[side(s.en, s.fr)])
				delete(counts, side(s.en, s.fr))
			}
			t.Logf("seed %d, %s: synonyms occur %v times, the other %d words at least %d times",
				seed, lang, rare, len(counts), slices.Min(slices.Collect(maps.Values(counts))))
			if slices.Min(rare) == 0 {
				t.Errorf("%s lacks a synonym", lang)
			}
			for word, n := range counts {
				if n < 2*slices.Max(rare) {
					t.Errorf("seed %d: %q occurs only %d times", seed, word, n)
				}
			}
		}
	}
}

func moses(t *testing.T, lang string) *token.Tokenizer {
	t.Helper()
	tok, err := token.NewTokenizer("moses", lang)
	if err != nil {
		t.Fatal(err)
	}
	return tok
}
