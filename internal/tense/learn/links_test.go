package learn

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"nmtx/internal/tense/verbpair"
	"nmtx/internal/tense/verbs"
	"nmtx/internal/testenv"
	"nmtx/models/align"
)

// linked makes links of numbers that are an English token and a French one by turns.
func linked(ends ...int32) (links []align.Link) {
	for pair := range slices.Chunk(ends, 2) {
		links = append(links, align.Link{Source: pair[0], Target: pair[1]})
	}
	return links
}

func TestByLinks(t *testing.T) {
	english := analysed("we must leave", "conditional", []int{1, 2})
	french := analysed("il faut que nous partions", "present", []int{1}, []int{4})
	for name, c := range map[string]struct {
		links []align.Link
		want  int
	}{
		"no link":                   {nil, verbpair.None},
		"other words":               {linked(0, 1, 2, 3), verbpair.None},
		"an auxiliary is enough":    {linked(1, 1), 0},
		"the main verb counts more": {linked(1, 1, 2, 4), 1},
		"the first of equals":       {linked(2, 4, 2, 1), 0},
	} {
		if got := pairByLinks(english, french, c.links).Partners[0]; got != c.want {
			t.Errorf("%s: partner %d, want %d", name, got, c.want)
		}
	}
}

func TestLinksJoinTokensAndNotWords(t *testing.T) {
	french := analysed("a -t-il vu", "passe_compose", []int{0, 2})
	french.Words[1].Token, french.Words[2].Token = 0, 1
	english := analysed("saw", "simple_past", []int{0})
	if got := pairByLinks(english, french, linked(0, 1)).FrenchTense(0); got != "passe_compose" {
		t.Errorf("got %q", got)
	}
}

func TestAPhraseIsDroppedOnlyIfNothingLinksIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		english, french := anySentence(t), anySentence(t)
		ends := rapid.SliceOfN(rapid.Int32Range(0, 7), 0, 16).Draw(t, "ends")
		links := linked(ends[:len(ends)/2*2]...)
		p := pairByLinks(english, french, links)
		for i, e := range english.Phrases {
			joined := func(f verbs.Phrase) bool {
				return slices.ContainsFunc(links, func(l align.Link) bool {
					return slices.Contains(e.Words, int(l.Source)) && slices.Contains(f.Words, int(l.Target))
				})
			}
			j := p.Partners[i]
			if j == verbpair.None && slices.ContainsFunc(french.Phrases, joined) ||
				j != verbpair.None && !joined(french.Phrases[j]) {
				t.Fatalf("phrase %d has partner %d", i, j)
			}
		}
	})
}

func TestTablesCountEveryPhraseOnce(t *testing.T) {
	english := analysed("came saw left", "simple_past", []int{0}, []int{1}, []int{2})
	tables := NewTables()
	tables.Count(pairByLinks(english, analysed("venait voyait", "imparfait", []int{0}, []int{1}), linked(0, 0, 1, 0)))
	tables.Count(pairByLinks(english, analysed("oui", ""), linked(0, 0)))
	tables.Count(pairByLinks(analysed("", ""), analysed("va", "present", []int{0}), nil))
	want := Row{Phrases: 6, NoFrenchPhrase: 3, NotLinked: 1, Paired: 2, French: map[string]int{"imparfait": 2}}
	if !reflect.DeepEqual(tables.Total, want) || !reflect.DeepEqual(*tables.English["simple_past"], want) {
		t.Errorf("wrong rows in\n%s", tables)
	}
	if tables.Sentences != 3 || tables.NoEnglishPhrase != 1 || tables.FrenchPhrases != 3 || tables.FrenchUnpaired != 2 {
		t.Errorf("got\n%s", tables)
	}
}

func TestWalkRefusesUnequalSides(t *testing.T) {
	c := Corpus{English: [][]string{{"a"}, {"b"}}, French: [][]string{{"a"}}}
	testenv.ExpectError(t, c.Walk(t.Context(), nil), "2 English", "1 French")
}

// analysed makes a sentence whose lemmas are its words. A phrase's last word is its main verb.
func analysed(line, tense string, phrases ...[]int) verbs.Sentence {
	var s verbs.Sentence
	for i, word := range strings.Fields(line) {
		s.Words = append(s.Words, verbs.Word{Form: word, Lemma: word, Head: -1, Token: i})
	}
	for _, words := range phrases {
		s.Phrases = append(s.Phrases, verbs.Phrase{Words: words, Main: words[len(words)-1], Tense: tense})
	}
	return s
}

func anySentence(t *rapid.T) verbs.Sentence {
	var phrases [][]int
	words := rapid.Permutation([]int{0, 1, 2, 3, 4, 5, 6, 7}).Draw(t, "words")
	used := rapid.IntRange(0, 8).Draw(t, "used")
	size := rapid.IntRange(1, 3).Draw(t, "size")
	for phrase := range slices.Chunk(words[:used], size) {
		phrases = append(phrases, slices.Sorted(slices.Values(phrase)))
	}
	return analysed("a b c d e f g h", "present", phrases...)
}
