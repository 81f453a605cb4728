package score

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"nmtx/internal/lines"
	"nmtx/internal/testenv"
)

func dataLines(t *testing.T, name string) []string {
	t.Helper()
	lines, err := lines.ReadLines(testenv.Data(t, name), "")
	if err != nil {
		t.Fatal(err)
	}
	return lines
}

func installedWordNet(t *testing.T) string {
	t.Helper()
	for _, dir := range []string{os.Getenv("WNSEARCHDIR"), "/usr/share/wordnet"} {
		if _, err := os.Stat(filepath.Join(dir, "index.noun")); err == nil {
			return dir
		}
	}
	t.Skip("WordNet 3.0 is missing: install Debian's wordnet-base, or set WNSEARCHDIR to its folder")
	return ""
}

func TestBLEUAndChrFMatchTheOfficialScores(t *testing.T) {
	ref, hyp := dataLines(t, "multi30k/test2016.tok.fr"), dataLines(t, "../scores/fr.hyp")
	for tok, want := range map[string]float64{"none": 55.166, "13a": 56.835} {
		r, err := Lines(t.Context(), Text{Lines: ref}, []Text{{Lines: hyp}}, Options{Tokenizer: tok})
		if err != nil {
			t.Fatal(err)
		}
		near(t, "BLEU "+tok, r.Metrics[0].Scores[0].Value, want, 0.0005)
		near(t, "chrF", r.Metrics[1].Scores[0].Value, 70.702, 0.0005)
	}
}

func TestMeteorMatchesTheOfficialScores(t *testing.T) {
	tests := []struct {
		lang, ref, words string
		want             float64
	}{
		// The official French scores are those of the English function words: every line
		// agrees with that list, and only 168 do with the French one.
		{"fr", "multi30k/test2016.tok.fr", "meteor/english.words", 0.69803},
		{"en", "../scores/en.ref", "meteor/english.words", 0.41641},
	}
	for _, tt := range tests {
		t.Run(tt.lang, func(t *testing.T) {
			o := Options{Lang: tt.lang, FunctionWords: testenv.Data(t, tt.words)}
			if tt.lang == "en" {
				o.WordNet = installedWordNet(t)
			}
			m := mustMeteor(t, o)
			refs, hyps := dataLines(t, tt.ref), dataLines(t, "../scores/"+tt.lang+".hyp")
			counts, err := countLines(t.Context(), m, []Text{{Lines: refs}}, hyps)
			if err != nil {
				t.Fatal(err)
			}
			near(t, "METEOR", m.score(counts.sum(nil)), tt.want, 0.000005)
			for i, line := range dataLines(t, "../scores/"+tt.lang+".meteor") {
				want, err := strconv.ParseFloat(line, 64)
				if err != nil {
					t.Fatal(err)
				}
				if got := m.score(counts[i]); math.Abs(got-want) > 1e-6 {
					t.Fatalf("line %d: got %.6f, want %.6f", i+1, got, want)
				}
			}
		})
	}
}

// sacreBLEU runs a script that has the JSON of in as "cases" and leaves its result in "out".
func sacreBLEU(t *testing.T, script string, in, out any) {
	t.Helper()
	const prelude = "import json, sys, sacrebleu\ncases = json.load(sys.stdin.buffer)\n"
	program := prelude + script + "\njson.dump(out, sys.stdout)"
	output := testenv.Python(t, testenv.Must(json.Marshal(in)), "-c", program)
	if err := json.Unmarshal(output, out); err != nil {
		t.Fatal(err)
	}
}

var awkward = append(strings.Split("!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~", ""),
	"a", "b", "cat", "Été", "e\u0301", "猫", "😀", "3", "14", "٣", ".", ",", "-", " ", " ", " ", " ", " a ", " b ",
	"\t", "\r", "\u00a0", "\u202f", "\u2028", "\u0085", "\u200b", "\x1f", "’",
	"<unk>", "<skipped>", "&amp;", "&quot;", "&lt;", "&gt;", "lt;", "&apos;")

// awkwardPair returns a line of random troublesome pieces, and a copy with some replaced.
func awkwardPair(rng *rand.Rand) (ref, hyp string) {
	piece := func() string { return awkward[rng.Intn(len(awkward))] }
	ref = "a"
	for range rng.Intn(25) {
		p := piece()
		ref += p
		if rng.Intn(4) == 0 {
			p = piece()
		}
		hyp += p
	}
	return ref, hyp
}

func TestAwkwardTextScoresAsInSacreBLEU(t *testing.T) {
	rng := rand.New(rand.NewSource(1))
	cases := make([]struct{ Refs, Hyps []string }, 500)
	for i := range cases {
		for range 1 + rng.Intn(3) {
			ref, hyp := awkwardPair(rng)
			cases[i].Refs = append(cases[i].Refs, ref)
			cases[i].Hyps = append(cases[i].Hyps, hyp)
		}
	}
	var want [][3]float64
	sacreBLEU(t, `metrics = [sacrebleu.BLEU(tokenize="13a"), sacrebleu.BLEU(tokenize="none"), sacrebleu.CHRF()]
out = [[m.corpus_score(c["Hyps"], [c["Refs"]]).score for m in metrics] for c in cases]`, cases, &want)
	for i, c := range cases {
		name := strconv.Quote(strings.Join(slices.Concat(c.Refs, c.Hyps), "\n"))
		for j, m := range []metric{bleu{split13a}, bleu{fields}, chrf{}} {
			near(t, name, corpusScore(t, m, c.Refs, c.Hyps), want[i][j], 1e-9)
		}
	}
}

func TestSeveralReferencesScoreAsInSacreBLEU(t *testing.T) {
	rng := rand.New(rand.NewSource(2))
	cases := make([]struct {
		Refs [3][]string
		Hyps []string
	}, 300)
	for i := range cases {
		c := &cases[i]
		for line := range 3 {
			ref, hyp := awkwardPair(rng)
			other, _ := awkwardPair(rng)
			choices := []string{ref, other, other + hyp, string([]rune(ref)[1:]) + "猫。", ""}
			if line == 0 {
				choices = choices[:4] // no reference may be all blank
			}
			for j := range c.Refs {
				c.Refs[j] = append(c.Refs[j], choices[rng.Intn(len(choices))])
			}
			c.Hyps = append(c.Hyps, hyp)
		}
	}
	var want [][4]float64
	sacreBLEU(t, `metrics = [sacrebleu.BLEU(tokenize=name) for name in ("13a", "zh", "char")] + [sacrebleu.CHRF()]
out = [[m.corpus_score(c["Hyps"], c["Refs"]).score for m in metrics] for c in cases]`, cases, &want)
	for i, c := range cases {
		refs := []Text{{Lines: c.Refs[0]}, {Lines: c.Refs[1]}, {Lines: c.Refs[2]}}
		for j, tok := range []string{"13a", "zh", "char"} {
			r := testenv.Must(Against(t.Context(), refs, []Text{{Lines: c.Hyps}}, Options{Tokenizer: tok}))
			near(t, fmt.Sprintf("BLEU %s of %q", tok, c), r.Metrics[0].Scores[0].Value, want[i][j], 1e-9)
			near(t, fmt.Sprintf("chrF of %q", c), r.Metrics[1].Scores[0].Value, want[i][3], 1e-9)
		}
	}
}

func TestChineseIsSplitAsInSacreBLEU(t *testing.T) {
	var everyCharacter strings.Builder
	for r := rune(' '); r < 0x10000; r++ {
		everyCharacter.WriteString("a" + string(r))
	}
	lines := []string{everyCharacter.String(), "a\U00020000b", " .5 &amp; 5. "}
	var want []string
	sacreBLEU(t, `out = [sacrebleu.BLEU(tokenize="zh").tokenizer(line) for line in cases]`, lines, &want)
	for i, line := range lines {
		if got := strings.Join(splitChinese(line), " "); got != want[i] {
			t.Errorf("line %d: got %.60q, want %.60q", i+1, got, want[i])
		}
	}
}

func TestIntervalIsAsWideAsSacreBLEUs(t *testing.T) {
	refs, hyps := dataLines(t, "../scores/en.ref"), dataLines(t, "../scores/en.hyp")
	var want float64
	const script = `out = float(sacrebleu.BLEU(force=True).corpus_score(cases[1], [cases[0]], n_bootstrap=2000)._ci)`
	sacreBLEU(t, script, [][]string{refs, hyps}, &want)
	twice := []Text{{Lines: hyps}, {Lines: hyps}} // only several systems get intervals
	scores, err := measure(t.Context(), bleu{split13a}, []Text{{Lines: refs}}, twice, Options{Resamples: 2000})
	if err != nil {
		t.Fatal(err)
	}
	got := (scores[0].High - scores[0].Low) / 2
	t.Logf("±%.3f against ±%.3f", got, want)
	near(t, "half the interval", got, want, 0.1*want)
}
