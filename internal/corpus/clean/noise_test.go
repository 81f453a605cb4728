package clean

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"nmtx/internal/corpus"
	"nmtx/internal/lines"
	"nmtx/internal/testenv"
	"nmtx/models"
)

const untouched = "untouched"

// noisy is a corpus with planted faults.
type noisy struct {
	pairs []sides
	// kinds names the fault of each pair, or is untouched.
	kinds []string
	// test has the sentences to exclude.
	test []string
}

// plant spoils about one pair in a hundred for each kind of noise. foreign has sentences by their language,
// and test has pairs that are not among the clean ones.
func plant(clean, test []sides, foreign map[string][]string, seed uint64) noisy {
	random := rand.New(rand.NewPCG(seed, 0))
	var n noisy
	for _, pair := range test {
		n.test = append(n.test, pair[0])
	}
	kinds := []string{
		"duplicate", "copy", "swapped", "truncated", "run-on", "one sentence more", "shuffled", "off by one", "test",
	}
	for language := range foreign {
		kinds = append(kinds, language)
	}
	slices.Sort(kinds)
	for i, pair := range clean {
		kind := untouched
		if k := random.IntN(100); k < len(kinds) && i > 0 && i+2 < len(clean) {
			kind = kinds[k]
		}
		side := random.IntN(2)
		switch kind {
		case untouched:
		case "duplicate":
			pair = n.pairs[random.IntN(i)]
		case "copy":
			pair[side] = pair[1-side]
		case "swapped":
			pair = sides{pair[1], pair[0]}
		case "truncated":
			words := strings.Fields(pair[side])
			kept := float64(len(words)) * (0.2 + 0.3*random.Float64())
			pair[side] = strings.Join(words[:int(kept)], " ")
		case "run-on":
			pair[side] += " " + clean[i+1][side] + " " + clean[i+2][side]
		case "one sentence more":
			pair[side] += " " + clean[i+1][side]
		case "shuffled":
			pair[side] = clean[random.IntN(len(clean))][side]
		case "off by one":
			pair[side] = clean[i+1][side]
		case "test":
			pair = test[random.IntN(len(test))]
			pair[0] = strings.ToLower(strings.ReplaceAll(pair[0], ",", " ,"))
		default:
			pair[side] = ofLikeLength(foreign[kind], pair[side], random)
		}
		n.pairs = append(n.pairs, pair)
		n.kinds = append(n.kinds, kind)
	}
	return n
}

// ofLikeLength joins sentences until they are about as long as another, so that the length gives nothing away.
func ofLikeLength(sentences []string, model string, random *rand.Rand) string {
	var words []string
	for length := 0; length < utf8.RuneCountInString(model); {
		for word := range strings.FieldsSeq(sentences[random.IntN(len(sentences))]) {
			if length < utf8.RuneCountInString(model) {
				words = append(words, word)
				length += utf8.RuneCountInString(word) + 1
			}
		}
	}
	return strings.Join(words, " ")
}

// optionsFor writes the pairs as two files.
func optionsFor(t testing.TB, pairs []sides) Options {
	var files [2][]byte
	for _, pair := range pairs {
		for side := range files {
			files[side] = fmt.Appendln(files[side], pair[side])
		}
	}
	return Options{Corpus: corpus.Options{
		Train: corpus.Files{Source: testenv.File(t, "source", files[0]), Target: testenv.File(t, "target", files[1])},
		Text:  models.Text{Tokenizer: "moses", SourceLang: "en", TargetLang: "fr", MaxLength: 100},
		Note:  func(message string) { t.Log(message) },
	}}
}

// verdictsOf returns the verdict on each line.
func verdictsOf(t testing.TB, o Options) []Reason {
	byLine := map[int]Reason{}
	counts := testenv.Must(Run(t.Context(), o, func(pair corpus.Pair, verdict Reason) error {
		byLine[pair.Line] = verdict
		return nil
	}))
	verdicts := make([]Reason, counts.Total())
	for line, verdict := range byLine {
		verdicts[line-1] = verdict
	}
	return verdicts
}

// measure cleans the corpus, and counts the verdicts on each kind. It leaves out untouched pairs that are duplicates.
func (n noisy) measure(t testing.TB) map[string]*Counts {
	o := optionsFor(t, n.pairs)
	o.Corpus.Text = models.Text{} // no check but a warning uses the names of the languages
	o.Exclude = []string{testenv.File(t, "test", []byte(strings.Join(n.test, "\n")))}
	byKind := map[string]*Counts{}
	for i, verdict := range verdictsOf(t, o) {
		kind := n.kinds[i]
		if byKind[kind] == nil {
			byKind[kind] = new(Counts)
		}
		if kind != untouched || verdict != Duplicate {
			byKind[kind][verdict]++
		}
	}
	return byKind
}

// checkRemoval wants 90% of each kind of noise removed, and under 3% of the rest.
func checkRemoval(t testing.TB, byKind map[string]*Counts) {
	for kind, counts := range byKind {
		removed := percentRemoved(counts)
		t.Logf("%-18s %6d pairs, %5.1f%% removed; by reason %v", kind, counts.Total(), removed, counts[1:])
		if kind == untouched && removed >= 3 || kind != untouched && removed < 90 {
			t.Errorf("%s: %.1f%% removed", kind, removed)
		}
	}
}

func readPairs(t testing.TB, folder, source, target string) (pairs []sides) {
	sources := testenv.Must(lines.ReadLines(testenv.Data(t, folder, source), ""))
	targets := testenv.Must(lines.ReadLines(testenv.Data(t, folder, target), ""))
	for i := range sources {
		pairs = append(pairs, sides{sources[i], targets[i]})
	}
	return pairs
}

// messages returns the translated messages of five words or more in the system's gettext catalogues for a language.
func messages(t testing.TB, language string) (sentences []string) {
	for _, program := range []string{"apt", "bash", "coreutils", "dpkg", "git"} {
		catalogue, err := os.ReadFile(filepath.Join("/usr/share/locale", language, "LC_MESSAGES", program+".mo"))
		if err != nil {
			continue
		}
		number := func(at uint32) uint32 { return binary.LittleEndian.Uint32(catalogue[at:]) }
		count, translations := number(8), number(16)
		for i := range count {
			length, start := number(translations+8*i), number(translations+8*i+4)
			message := string(catalogue[start : start+length])
			isProse := utf8.ValidString(message) && !strings.ContainsAny(message, "%\x00-=<")
			if isProse && strings.Count(message, " ") > 3 {
				sentences = append(sentences, strings.Join(strings.Fields(message), " "))
			}
		}
	}
	if len(sentences) < 100 {
		t.Skipf("/usr/share/locale has too few messages in %s", language)
	}
	return sentences
}

func noisyEuroparl(t testing.TB, from, to int, seed uint64) noisy {
	foreign := map[string][]string{"German": messages(t, "de"), "Spanish": messages(t, "es")}
	foreign["Japanese"] = testenv.Must(lines.ReadLines(testenv.Data(t, "tanaka", "train.ja"), ""))
	clean := readPairs(t, "europarl", "train.en.gz", "train.fr.gz")[from:to]
	return plant(clean, readPairs(t, "europarl", "valid.en.gz", "valid.fr.gz"), foreign, seed)
}

// BenchmarkNoiseInEuroparl measures how much planted noise is removed. The thresholds were chosen on the first part.
func BenchmarkNoiseInEuroparl(b *testing.B) {
	for i, part := range []string{"tuning", "scoring"} {
		b.Run(part, func(b *testing.B) {
			n := noisyEuroparl(b, i*120_000, i*120_000+40_000, uint64(i+1))
			for b.Loop() {
				checkRemoval(b, n.measure(b))
			}
		})
	}
}

// BenchmarkOtherCorpora cleans a random part of each corpus, in which one pair in fifty has another's target.
func BenchmarkOtherCorpora(b *testing.B) {
	for _, part := range []struct {
		name  string
		pairs int
	}{{"europarl", 3000}, {"tatoeba", 20_000}, {"tanaka", 20_000}} {
		b.Run(part.name, func(b *testing.B) {
			all := readCorpus(b, part.name)
			random := rand.New(rand.NewPCG(1, 0))
			random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
			n := noisy{pairs: all[:part.pairs], kinds: slices.Repeat([]string{untouched}, part.pairs)}
			for i := range n.pairs {
				if part.name == "tanaka" {
					n.pairs[i][0] = strings.ReplaceAll(n.pairs[i][0], " ", "")
				}
				if i%50 == 0 {
					n.pairs[i][1] = all[part.pairs+i][1]
					n.kinds[i] = "shuffled"
				}
			}
			for b.Loop() {
				for kind, counts := range n.measure(b) {
					b.ReportMetric(percentRemoved(counts), "%"+kind)
				}
			}
		})
	}
}

func readCorpus(t testing.TB, name string) (pairs []sides) {
	err := corpus.EachPair(t.Context(), publicCorpora(t)[name], func(pair corpus.Pair) error {
		pairs = append(pairs, sidesOf(pair))
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return pairs
}

func percentRemoved(c *Counts) float64 { return 100 - 100*float64(c[Kept])/float64(c.Total()) }

func TestTheSoundStringsOfAnAppAreKept(t *testing.T) {
	pairs := readPairs(t, "software", "train.en", "train.pt")
	counts := noisy{pairs: pairs, kinds: slices.Repeat([]string{untouched}, len(pairs))}.measure(t)[untouched]
	if dropped := counts[Ratio] + counts[Language] + counts[Unrelated]; dropped > len(pairs)/100 {
		t.Errorf("%v", counts)
	}
}
