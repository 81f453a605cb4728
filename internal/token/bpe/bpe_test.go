package bpe

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"nmtx/internal/testenv"
)

// recount learns as the paper's listing does: it counts all pairs again for every merge.
func recount(counts map[string]int, n int) (merges []string) {
	spaced := map[string]int{}
	for word, count := range counts {
		spaced["|"+strings.Join(strings.Split(word, ""), "||")+" |"] = count
	}
	for range n {
		pairs := map[string]int{}
		for word, count := range spaced {
			pieces := strings.Split(strings.Trim(word, "|"), "||")
			for i := 1; i < len(pieces); i++ {
				pairs[pieces[i-1]+" "+pieces[i]] += count
			}
		}
		sorted := append(slices.Sorted(maps.Keys(pairs)), "") // MaxFunc needs an element, even if no pair is left
		best := slices.MaxFunc(sorted, func(a, b string) int { return pairs[a] - pairs[b] })
		if pairs[best] < 2 {
			break
		}
		left, right, _ := strings.Cut(best, " ")
		next := map[string]int{}
		for word, count := range spaced {
			next[strings.ReplaceAll(word, "|"+left+"||"+right+"|", "|"+left+right+"|")] = count
		}
		merges = append(merges, best)
		spaced = next
	}
	return merges
}

func TestLearnAgreesWithRecounting(t *testing.T) {
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 0))
		counts := map[string]int{}
		for range 40 {
			word := ""
			for range 1 + random.IntN(8) {
				word += string([]rune("abé@")[random.IntN(4)])
			}
			counts[word] += 1 + random.IntN(3)
		}
		if got, want := testenv.Must(Learn(t.Context(), counts, 80)), recount(counts, 80); !slices.Equal(got, want) {
			t.Fatalf("seed %d: got %q, want %q", seed, got, want)
		}
	}
}

func TestAnUnseenWordIsCutIntoKnownPieces(t *testing.T) {
	merges := testenv.Must(Learn(t.Context(), map[string]int{"low": 5, "lower": 2, "newest": 6, "widest": 3}, 3))
	if got := New(merges).Split("lowest"); !slices.Equal(got, []string{"lo", "w", "est "}) {
		t.Errorf("got %q from %q", got, merges)
	}
}

func FuzzJoinUndoesSplit(f *testing.F) {
	f.Add("aaa b@@ ab "+strings.Repeat("ab", 200), "a a\na b \n@ @\n\nx")
	f.Fuzz(func(t *testing.T, line, merges string) {
		codes := New(strings.Split(merges, "\n"))
		words := strings.Fields(line)
		var pieces []string
		for _, word := range words {
			pieces = append(pieces, codes.Split(word)...)
		}
		if got := Join(pieces); utf8.ValidString(line) && !slices.Equal(got, words) {
			t.Errorf("got %q", got)
		}
	})
}
