package score

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"nmtx/internal/testenv"
)

// matchAt reports whether two words match at a stage, by the definition of each.
func matchAt(s stage, a, b *word) bool {
	switch s {
	case exact:
		return a == b
	case stem:
		return a != b && a.stem == b.stem
	}
	return a != b && slices.ContainsFunc(a.synsets, func(id int) bool { return slices.Contains(b.synsets, id) })
}

// alignPlainly is the same beam search as align, but tries every link and sorts all that it finds.
func alignPlainly(ref, hyp []*word) (links []link, chunks int) {
	options := make([][]link, len(ref))
	rivals := make([]int, len(hyp))
	for i := range ref {
		for s := range stageCount {
			for j := range hyp {
				if matchAt(s, ref[i], hyp[j]) {
					options[i] = append(options[i], link{i, j, s})
					rivals[j]++
				}
			}
		}
	}
	linksOf := func(a *alignment) (links []link) {
		for ; a.links > 0; a = a.previous {
			links = append(links, a.last)
		}
		return links
	}
	beam := []*alignment{{}}
	for i := range ref {
		var next []*alignment
		if len(options[i]) != 1 || rivals[options[i][0].hyp] != 1 {
			next = slices.Clone(beam)
		}
		for _, a := range beam {
			made := linksOf(a)
			for _, l := range options[i] {
				if !slices.ContainsFunc(made, func(old link) bool { return old.hyp == l.hyp }) {
					longer := a.with(l)
					next = append(next, &longer)
				}
			}
		}
		slices.SortStableFunc(next, func(a, b *alignment) int {
			return cmp.Or(b.exact-a.exact, a.chunks-b.chunks, b.links-a.links, a.distance-b.distance)
		})
		beam = next[:min(len(next), alignBeam)]
	}
	return linksOf(beam[0]), beam[0].chunks
}

func TestAlignFindsTheLinksOfThePlainSearch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for trial := range 200 {
		words := make([]*word, 1+random.IntN(40))
		for i := range words {
			words[i] = &word{stem: fmt.Sprint(random.IntN(len(words)))}
			for range random.IntN(3) {
				words[i].synsets = append(words[i].synsets, random.IntN(2*len(words)))
			}
		}
		longest := 30
		if trial%10 == 0 { // a few words that are repeated across several numbers of a bitset
			words = words[:min(len(words), 1+trial/10%3)]
			longest = 150
		}
		line := func() []*word {
			line := make([]*word, random.IntN(longest))
			for i := range line {
				line[i] = words[random.IntN(len(words))]
			}
			return line
		}
		ref, hyp := line(), line()
		if slices.Equal(ref, hyp) {
			continue
		}
		links, chunks := align(ref, hyp)
		wantLinks, wantChunks := alignPlainly(ref, hyp)
		if !slices.Equal(links, wantLinks) || chunks != wantChunks {
			t.Fatalf("trial %d: got %v in %d chunks, want %v in %d", trial, links, chunks, wantLinks, wantChunks)
		}
	}
}

// The memory that a line allocates also counts the alignments that enter the beam, which are most of the work.
func TestMeteorAllocatesInProportionToALine(t *testing.T) {
	for _, vocabulary := range []int{1, 300} {
		allocated := func(length int) float64 {
			random := rand.New(rand.NewPCG(1, 1))
			words := make([]string, length)
			for i := range words {
				words[i] = fmt.Sprint("mot", random.IntN(vocabulary))
			}
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			mustMeteor(t, Options{Lang: "fr"}).count(strings.Join(words, " "), strings.Join(words[7:], " "))
			runtime.ReadMemStats(&after)
			return float64(after.TotalAlloc - before.TotalAlloc)
		}
		if ratio := allocated(8000) / allocated(2000); ratio > 6 {
			t.Errorf("%d distinct words: a line 4 times as long takes %.1f times the memory", vocabulary, ratio)
		}
	}
}

func TestMeteorRefusesALinePastItsLimit(t *testing.T) {
	short := Text{"short.fr", []string{"un", "deux"}}
	long := Text{"long.fr", []string{"un", strings.Repeat("mot ", 60_000)}}
	for _, texts := range [][]Text{{long, short}, {short, short, long}} {
		_, err := Lines(t.Context(), texts[0], texts[1:], Options{Lang: "fr"})
		testenv.ExpectError(t, err, "long.fr:2: the line has 60000 words, and METEOR takes up to 50000")
	}
	if _, err := Lines(t.Context(), long, []Text{short}, Options{}); err != nil {
		t.Errorf("without METEOR: %v", err)
	}
	atLimit := Text{"long.fr", []string{"un", strings.Repeat("mot ", maxMeteorWords)}}
	if _, err := Lines(t.Context(), atLimit, []Text{short}, Options{Lang: "fr"}); err != nil {
		t.Errorf("at the limit: %v", err)
	}
}
