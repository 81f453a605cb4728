package align_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"nmtx/internal/testenv"
	"nmtx/models/align"
)

func Example() {
	var corpus align.Corpus
	for _, pair := range [][2]string{
		{"a car", "une voiture"},
		{"a door", "une porte"},
		{"it is red", "elle est rouge"},
		{"it is green", "elle est verte"},
		{"a green door", "une porte verte"},
		{"A red car", "Une voiture rouge"},
	} {
		corpus.Add(strings.Fields(pair[0]), strings.Fields(pair[1]))
	}
	links, _ := corpus.Align(context.Background(), align.Options{})
	fmt.Println(links[5])
	// Output: [{0 0} {1 2} {2 1}]
}

// cipher makes a pair whose links are known. The target swaps some neighbours, and has a word of its
// own after a share of the source's words in the first half, so that it drifts from the diagonal.
func cipher(random *rand.Rand, length int, extra float64) (source, target []string, links []align.Link) {
	for len(source) < length {
		a, b := random.IntN(200), random.IntN(200)
		i, j := int32(len(source)), int32(len(target))
		source = append(source, fmt.Sprint("s", a), fmt.Sprint("s", b))
		var swap int32
		if random.IntN(5) == 0 {
			a, b = b, a
			swap = 1
		}
		target = append(target, fmt.Sprint("t", a), fmt.Sprint("t", b))
		links = append(links, align.Link{Source: i, Target: j + swap}, align.Link{Source: i + 1, Target: j + 1 - swap})
		if 2*len(source) < length && random.Float64() < extra {
			target = append(target, "filler")
		}
	}
	return source, target, links
}

func cipherCorpus(random *rand.Rand) (corpus *align.Corpus, want [][]align.Link) {
	corpus = new(align.Corpus)
	for range 2000 {
		source, target, links := cipher(random, 2+random.IntN(20), 0.3)
		corpus.Add(source, target)
		want = append(want, links)
	}
	return corpus, want
}

func expectClose(t *testing.T, got, want [][]align.Link) {
	t.Helper()
	var right, all int
	for n := range want {
		all += len(got[n]) + len(want[n])
		for _, l := range got[n] {
			if int(l.Source) < len(want[n]) && want[n][l.Source] == l {
				right++
			}
		}
	}
	if f := 2 * float64(right) / float64(all); f < 0.97 {
		t.Errorf("F1 is %.3f, want 0.97 or more", f)
	}
}

func TestFindsKnownLinksOnAnyNumberOfThreads(t *testing.T) {
	corpus, want := cipherCorpus(rand.New(rand.NewPCG(1, 1)))
	got := testenv.Must(corpus.Align(t.Context(), align.Options{Threads: 1}))
	expectClose(t, got, want)
	for _, threads := range []int{2, 7} {
		if !reflect.DeepEqual(got, testenv.Must(corpus.Align(t.Context(), align.Options{Threads: threads}))) {
			t.Errorf("%d threads give other links than one", threads)
		}
	}
}

func TestFollowsLongLinesOffTheDiagonal(t *testing.T) {
	for _, length := range []int{1000, 5000} {
		random := rand.New(rand.NewPCG(2, 2))
		corpus, _ := cipherCorpus(random)
		source, target, want := cipher(random, length, 0.5)
		corpus.Add(source, target)
		got := testenv.Must(corpus.Align(t.Context(), align.Options{}))
		expectClose(t, got[len(got)-1:], [][]align.Link{want})
	}
}

func TestSpellingLinksWordsSeenOnce(t *testing.T) {
	corpus, _ := cipherCorpus(rand.New(rand.NewPCG(3, 3)))
	corpus.Add(strings.Fields("s1 Quebec 10000 10001 s2"), strings.Fields("t1 10001 10000 QUÉBEC t2"))
	got := testenv.Must(corpus.Align(t.Context(), align.Options{}))
	if links := fmt.Sprint(got[len(got)-1]); links != "[{0 0} {1 3} {2 2} {3 1} {4 4}]" {
		t.Errorf("links are %s", links)
	}
}

func TestEveryPairGetsSortedLinksWithinIt(t *testing.T) {
	sentence := rapid.Custom(func(t *rapid.T) []string {
		word := rapid.SampledFrom([]string{"a", "B", "b", "", "\u0301", "\xff", "longer", "longest"})
		words := rapid.SliceOfN(word, 0, 5).Draw(t, "words")
		// 130 repeats make a sentence longer than the window.
		repeats := rapid.SampledFrom([]int{1, 1, 1, 1, 1, 2, 130}).Draw(t, "repeats")
		return slices.Repeat(words, repeats)
	})
	for seed := range 40 {
		var corpus align.Corpus
		sentences := rapid.SliceOfN(sentence, 2*(seed%4), 2*(seed%4)).Example(seed)
		for pair := range slices.Chunk(sentences, 2) {
			corpus.Add(pair[0], pair[1])
		}
		all := testenv.Must(corpus.Align(t.Context(), align.Options{}))
		if len(all) != len(sentences)/2 {
			t.Fatalf("seed %d: %d answers for %d pairs", seed, len(all), len(sentences)/2)
		}
		for n, links := range all {
			last, targets := -1, len(sentences[2*n+1])
			for _, l := range links {
				cell := int(l.Source)*targets + int(l.Target)
				if cell <= last || int(l.Source) >= len(sentences[2*n]) || int(l.Target) >= targets {
					t.Fatalf("seed %d: link %v of pair %d is out of order or of range", seed, l, n)
				}
				last = cell
			}
		}
	}
}

func TestProgressRisesAndCancellingStops(t *testing.T) {
	corpus, _ := cipherCorpus(rand.New(rand.NewPCG(4, 4)))
	last, end := 0, 0
	testenv.Must(corpus.Align(t.Context(), align.Options{Progress: func(done, total int) {
		if done < last || done > total {
			t.Errorf("%d of %d after %d", done, total, last)
		}
		last, end = done, total
	}}))
	if last == 0 || last != end {
		t.Errorf("ended at %d of %d", last, end)
	}
	ctx, cancel := context.WithCancel(t.Context())
	_, err := corpus.Align(ctx, align.Options{Threads: 1, Progress: func(int, int) { cancel() }})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("error is %v", err)
	}
	_, err = corpus.Align(t.Context(), align.Options{Threads: -1})
	testenv.ExpectError(t, err, "-1 threads")
}
