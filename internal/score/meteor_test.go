package score

import (
	"math"
	"math/rand"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func mustMeteor(t *testing.T, o Options) *meteor {
	t.Helper()
	m, err := newMeteor(o)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func writeFile(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func tempFile(t *testing.T, content string) string {
	t.Helper()
	return writeFile(t, filepath.Join(t.TempDir(), "file"), content)
}

// wordNetFolder makes a WordNet of nouns.
func wordNetFolder(t *testing.T, index, exceptions string) string {
	t.Helper()
	dir := t.TempDir()
	for _, part := range []string{"noun", "verb", "adj", "adv"} {
		writeFile(t, filepath.Join(dir, "index."+part), index)
		writeFile(t, filepath.Join(dir, part+".exc"), exceptions)
		index, exceptions = "", ""
	}
	return dir
}

const nouns = "  1 a licence\nchild n 1 1 @ 1 0 00000010\nkid n 2 0 2 0 00000020 00000010\ngoat n 1 0 1 0 00000020\n"

func TestMeteorFollowsItsFormula(t *testing.T) {
	en := mustMeteor(t, Options{
		Lang:          "en",
		FunctionWords: tempFile(t, "the\n"),
		WordNet:       wordNetFolder(t, nouns, "children child\n"),
	})
	fr := mustMeteor(t, Options{Lang: "fr"})
	tests := []struct {
		name     string
		meteor   *meteor
		ref, hyp string
		want     float64
	}{
		{"equal", en, "the dog ran", "the dog ran", 1},
		{"stem", en, "dogs bark", "dog bark", (0.6 + 1) / 2},
		{"synonym of an inflected form", en, "children play", "kids play", (0.8 + 1) / 2},
		{"synonymy is not transitive", en, "child", "goat", 0},
		{"function word", en, "the dogs", "the dog", 0.25 + 0.75*0.6},
		{"two chunks", en, "a b c d", "c d a b", 1 - 0.6*math.Pow(0.5, 0.2)},
		{"recall", en, "a b", "a", 0.5 / (0.85 + 0.15*0.5) * 0.4},
		{"case counts", en, "Dog", "dog", 0},
		{"blank", en, "dog", "", 0},
		{"French stem", fr, "chiens noirs", "chien noirs", (0.2 + 1) / 2},
		{"French chunks", fr, "a b c d", "c d a b", 1 - 0.6*math.Pow(0.5, 1.4)},
	}
	for _, tt := range tests {
		near(t, tt.name, tt.meteor.score(tt.meteor.count(tt.ref, tt.hyp)), tt.want, 1e-12)
	}
}

// noLink is a position that no position of the hypothesis follows.
const noLink = -2

// exhaust returns the most links between equal words, and the fewest chunks they can form. taken has a bit for each
// linked word of hyp, and last is the position that the word before ref was linked to.
func exhaust(ref, hyp []*word, taken uint, last int) (links, chunks int) {
	if len(ref) == 0 {
		return 0, 0
	}
	links, chunks = exhaust(ref[1:], hyp, taken, noLink)
	for j, w := range hyp {
		if w != ref[0] || taken>>j&1 == 1 {
			continue
		}
		l, c := exhaust(ref[1:], hyp, taken|1<<j, j)
		l++
		if j != last+1 {
			c++
		}
		if l > links || l == links && c < chunks {
			links, chunks = l, c
		}
	}
	return links, chunks
}

func TestAlignmentOfShortLinesIsOptimal(t *testing.T) {
	m := mustMeteor(t, Options{Lang: "en"})
	forSeeds(t, func(rng *rand.Rand) bool {
		line := func() []*word {
			var s string
			for range rng.Intn(7) {
				s += string(rune('a'+rng.Intn(4))) + " "
			}
			return m.lookUp(s)
		}
		ref, hyp := line(), line()
		links, chunks := align(ref, hyp)
		wantLinks, wantChunks := exhaust(ref, hyp, 0, noLink)
		return len(links) == wantLinks && chunks == wantChunks
	})
}

func FuzzWordNetEntry(f *testing.F) {
	f.Add("kid n 2 0 2 0 00000020 00000010", "kids")
	f.Add("children child", "children")
	f.Fuzz(func(t *testing.T, line, word string) {
		entry := strings.Fields(line)
		if len(entry) == 0 {
			return
		}
		w := &wordNet{synsets: map[string][]int{}, bases: map[string][]string{}}
		w.addException(entry)
		if w.addLemma(entry, 0) && len(w.synsetsOf(entry[0])) == 0 {
			t.Errorf("%q was accepted without a sense", line)
		}
		w.synsetsOf(word)
	})
}
