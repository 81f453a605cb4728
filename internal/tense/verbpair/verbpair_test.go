package verbpair

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"nmtx/internal/tense/verbs"
)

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

func TestMatch(t *testing.T) {
	var lexicon Lexicon
	singEat := analysed("sing eat", "", []int{0}, []int{1})
	chanterManger := analysed("chanter manger", "", []int{0}, []int{1})
	lexicon.Count(Pair{singEat, chanterManger, []int{0, 1}})
	english := analysed("sing and eat", "", []int{0}, []int{2})
	for name, c := range map[string]struct {
		french verbs.Sentence
		want   []int
	}{
		"the lexicon beats position": {analysed("manger et chanter", "", []int{0}, []int{2}), []int{1, 0}},
		"unknown verbs, by position": {analysed("crier et boire", "", []int{0}, []int{2}), []int{0, 1}},
		"a verb is left out":         {analysed("manger", "", []int{0}), []int{None, 0}},
		"no verb":                    {analysed("", ""), []int{None, None}},
	} {
		if got := lexicon.Match(english, c.french).Partners; !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestMatchIsOneToOneAndBlindToTense(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var lexicon Lexicon
		lexicon.Add(Entry{"a", "h", 3})
		english, french := anySentence(t), anySentence(t)
		partners := lexicon.Match(english, french).Partners
		for i, j := range partners {
			if j != None && slices.Index(partners, j) != i {
				t.Fatalf("partners %v", partners)
			}
		}
		for j := range french.Phrases {
			french.Phrases[j].Tense = rapid.SampledFrom(verbs.Tenses("fr")).Draw(t, "tense")
		}
		if got := lexicon.Match(english, french).Partners; !slices.Equal(got, partners) {
			t.Fatalf("other tenses changed %v to %v", partners, got)
		}
	})
}
