package clean

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/abadojack/whatlanggo"

	"nmtx/internal/corpus"
	"nmtx/internal/testenv"
)

// BenchmarkLanguageOfShortSentences compares the language check with each of its two parts, on 10,000 pairs of Tatoeba.
// One target in fifty is replaced by English, one by German and one by Spanish.
func BenchmarkLanguageOfShortSentences(b *testing.B) {
	all := readCorpus(b, "tatoeba")
	foreign := map[string][]string{"German": messages(b, "de"), "Spanish": messages(b, "es")}
	random := rand.New(rand.NewPCG(1, 0))
	pairs := make([]sides, 10_000)
	kinds := make([]string, len(pairs))
	for i := range pairs {
		pairs[i] = all[random.IntN(len(all))]
		kinds[i] = []string{"English", "German", "Spanish", untouched}[min(i%50, 3)]
		if kinds[i] == "English" {
			pairs[i][1] = all[random.IntN(len(all))][0]
		} else if kinds[i] != untouched {
			pairs[i][1] = ofLikeLength(foreign[kinds[i]], pairs[i][1], random)
		}
	}
	l := learnLanguages(pairs)
	for name, drops := range map[string]func(sides) bool{
		"whatlanggo": func(pair sides) bool {
			return whatlanggo.DetectLang(pair[0]) != whatlanggo.Eng || whatlanggo.DetectLang(pair[1]) != whatlanggo.Fra
		},
		"statistics": func(pair sides) bool {
			for side, words := range ownWords(pair) {
				if e := l.weigh(side, words); l.isOtherSides(side, e) || l.isOdd(side, e) {
					return true
				}
			}
			return false
		},
		"both": func(pair sides) bool { return l.judge(pair) != Kept },
	} {
		b.Run(name, func(b *testing.B) { reportDropped(b, pairs, kinds, drops) })
	}
}

func reportDropped(b *testing.B, pairs []sides, kinds []string, drops func(sides) bool) {
	dropped, total := map[string]float64{}, map[string]float64{}
	for b.Loop() {
		for i, pair := range pairs {
			total[kinds[i]]++
			if drops(pair) {
				dropped[kinds[i]]++
			}
		}
	}
	for kind := range total {
		b.ReportMetric(100*dropped[kind]/total[kind], "%"+kind)
	}
}

func TestASideIsComparedWithTheLanguageThatItIsSaidToBeIn(t *testing.T) {
	english := identifySides(toyPairs(200))[0]
	for code, want := range map[string]bool{
		"en": false, "en-GB": false, "": false, "fr": true, "de": true, "ja": true, "ru": true,
		"ca":      false, // the identifier does not know Catalan
		"sr-Latn": false,
	} {
		if english.contradicts(code) != want {
			t.Errorf("%q: want %v", code, want)
		}
	}
	japanese := identifySides([]sides{{strings.Repeat("私は毎朝水を飲みます。", 100), "a"}})[0]
	if japanese.contradicts("ja") || !japanese.contradicts("en") {
		t.Errorf("Japanese is %v", japanese)
	}
}

func TestJapaneseWithoutSpacesIsCleaned(t *testing.T) {
	pairs := readPairs(t, "tanaka", "train.ja", "train.en")[:3000]
	for i := range pairs {
		pairs[i][0] = strings.ReplaceAll(pairs[i][0], " ", "")
	}
	o := optionsFor(t, spoil(pairs, 50, func(p sides) sides { return sides{p[1], p[0]} }))
	o.Corpus.Text.SourceLang, o.Corpus.Text.TargetLang = "ja", "en"
	counts := testenv.Must(Run(t.Context(), o, func(corpus.Pair, Reason) error { return nil }))
	t.Log(counts)
	if counts[Swapped] < 54 || counts[Kept] < 2940*97/100 {
		t.Error(counts)
	}
}
