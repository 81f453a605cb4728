package score

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand"
	"slices"
	"strings"
	"testing"
	"testing/quick"

	"nmtx/internal/testenv"
)

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func corpusScore(t *testing.T, m metric, refs, hyps []string) float64 {
	t.Helper()
	counts, err := countLines(t.Context(), m, []Text{{Lines: refs}}, hyps)
	if err != nil {
		t.Fatal(err)
	}
	return m.score(counts.sum(nil))
}

// forSeeds checks a property on a fixed series of random sources.
func forSeeds(t *testing.T, property func(*rand.Rand) bool) {
	t.Helper()
	config := &quick.Config{MaxCount: 300, Rand: rand.New(rand.NewSource(1))}
	holds := func(seed int64) bool { return property(rand.New(rand.NewSource(seed))) }
	if err := quick.Check(holds, config); err != nil {
		t.Error(err)
	}
}

func Test13aSplitsPunctuationButNotNumbers(t *testing.T) {
	tests := []struct{ line, plain, wholeUnk string }{
		{"It's 3.5, not 1,000.", "It's 3.5 , not 1,000 .", ""},
		{"well-known 3-4 (a/b)", "well-known 3 - 4 ( a / b )", ""},
		{"&quot;a&quot; &amp;lt; <skipped>b", `" a " < b`, ""},
		{"viens\u202f? l’eau", "viens ? l’eau", ""},
		{"l'<unk>. <unk><unk>", "l' < unk > . < unk > < unk >", "l' <unk> . <unk> <unk>"},
	}
	for _, tt := range tests {
		if got := strings.Join(split13a(tt.line), " "); got != tt.plain {
			t.Errorf("got %q, want %q", got, tt.plain)
		}
		if got := strings.Join(keepingUnk(split13a)(tt.line), " "); tt.wholeUnk != "" && got != tt.wholeUnk {
			t.Errorf("got %q, want %q", got, tt.wholeUnk)
		}
	}
}

func TestBLEUAndChrFFollowTheirFormulas(t *testing.T) {
	words := bleu{fields}
	tests := []struct {
		name     string
		metric   metric
		ref, hyp string
		want     float64
	}{
		{"equal", words, "a b c d", "a b c d", 100},
		{"brief", words, "a b c d e", "a b c d", 100 * math.Exp(-0.25)},
		{"long", words, "a b c d", "a b c d e", 100 * math.Pow(4./5*3/4*2/3*1/2, 0.25)},
		{"clipped and smoothed", words, "a b c d", "a a a a", 100 * math.Pow(1./4*0.5/3*0.25/2*0.125/1, 0.25)},
		{"no 4-gram", words, "a b c", "a b c", 0},
		{"blank", words, "a b c d", "", 0},
		{"chrF ignores spaces", chrf{}, "été chaud", "é téchaud", 100},
		{"chrF favours recall", chrf{}, "éa", "é", 100 * 5 * 0.5 / 4.5},
		{"chrF of nothing shared", chrf{}, "ab", "cd", 0},
	}
	for _, tt := range tests {
		near(t, tt.name, tt.metric.score(tt.metric.count(tt.ref, tt.hyp)), tt.want, 1e-9)
	}
}

func TestSeveralReferences(t *testing.T) {
	// The first reference has a twice, and the second has b. Both are one word from the hypothesis's length.
	got := countLine(bleu{fields}, []string{"a a c c c", "a b c"}, "a a a b")
	if want := []int{3, 4, 3, 3, 2, 2, 0, 1, 0}; !slices.Equal(got, want) {
		t.Errorf("BLEU counts %v, want %v", got, want)
	}
	for _, m := range []metric{chrf{}, mustMeteor(t, Options{Lang: "fr"})} {
		got := countLine(m, []string{"un chien", "le chat dort", "le lit"}, "le chat")
		if want := m.count("le chat dort", "le chat"); !slices.Equal(got, want) {
			t.Errorf("%T counts %v, want %v", m, got, want)
		}
	}
}

func TestOrderOfLinesDoesNotMatter(t *testing.T) {
	metrics := []metric{bleu{split13a}, chrf{}, mustMeteor(t, Options{Lang: "fr"})}
	forSeeds(t, func(rng *rand.Rand) bool {
		r1, h1 := awkwardPair(rng)
		r2, h2 := awkwardPair(rng)
		return !slices.ContainsFunc(metrics, func(m metric) bool {
			inOrder := corpusScore(t, m, []string{r1, r2}, []string{h1, h2})
			swapped := corpusScore(t, m, []string{r2, r1}, []string{h2, h1})
			return inOrder != swapped
		})
	})
}

func TestBadInputGetsOneClearError(t *testing.T) {
	two := []string{"a", "b"}
	damagedWordNet := wordNetFolder(t, "\ncat n 9 0 1 0 1\n", "")
	tests := []struct {
		refs, hyps []string
		options    Options
		want       string
	}{
		{nil, two, Options{}, "r is empty"},
		{[]string{"", " "}, two, Options{}, "r is empty"},
		{two, nil, Options{}, "h is empty"},
		{two, two[:1], Options{}, "r has 2 lines but h has 1 line;"},
		{two, two, Options{Tokenizer: "intl"}, `unknown tokenizer "intl"`},
		{two, two, Options{Resamples: -1}, "Resamples is -1"},
		{two, two, Options{Lang: "fr", WordNet: "w"}, "pass Lang en"},
		{two, two, Options{FunctionWords: "f"}, "pass Lang en or Lang fr"},
		{two, two, Options{Lang: "en", WordNet: t.TempDir()}, "WordNet's database folder"},
		{two, two, Options{Lang: "en", WordNet: damagedWordNet}, "index.noun:2: not a WordNet entry"},
		{two, two, Options{Lang: "en", FunctionWords: tempFile(t, "a\nof the\n")}, ":2: 2 words on one line"},
		{two, two, Options{Lang: "en", FunctionWords: tempFile(t, "\n")}, "the file is empty"},
	}
	for _, tt := range tests {
		_, err := Lines(t.Context(), Text{"r", tt.refs}, []Text{{"h", tt.hyps}}, tt.options)
		if err == nil || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("got %v, want %s", err, tt.want)
		}
	}
}

func TestWarnings(t *testing.T) {
	tests := []struct {
		line    string
		options Options
		want    string
	}{
		{"a <unk> <unk>", Options{}, "h holds 2 <unk>"},
		{"a <unk>", Options{WholeUnk: true}, ""},
		{"a <unk>", Options{Tokenizer: "none"}, ""},
		{"a cat .", Options{Lang: "en-GB"}, ""},
		{"A cat.", Options{Lang: "en"}, "r does not look tokenized"},
		{"A cat.", Options{Lang: "de"}, "no METEOR for Lang de"},
	}
	for _, tt := range tests {
		r, err := Lines(t.Context(), Text{"r", []string{tt.line}}, []Text{{"h", []string{tt.line}}}, tt.options)
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(r.Warnings, "\n"); !strings.HasPrefix(got, tt.want) || tt.want == "" && got != "" {
			t.Errorf("%q: got %q, want %q", tt.line, got, tt.want)
		}
	}
}

func TestDecomposedAccentsAreNotChangedButPointedOut(t *testing.T) {
	r, err := Lines(t.Context(), Text{"r", []string{"\u00e9"}}, []Text{{"h", []string{"e\u0301"}}}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	near(t, "chrF", r.Metrics[1].Scores[0].Value, 0, 0)
	if len(r.Warnings) != 1 || !strings.Contains(r.Warnings[0], "NFC") {
		t.Errorf("got warnings %q", r.Warnings)
	}
}

func TestCancelStopsScoring(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := BLEU(ctx, []string{"a"}, []string{"a"}, Options{}); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func FuzzScoresStayInRange(f *testing.F) {
	f.Add("The cats sat, 3.5 times.", "the cat sits <unk> &amp;")
	f.Add("l'été qu'ils aimaient", "'s ' yy éé ies")
	f.Fuzz(func(t *testing.T, ref, hyp string) {
		reference := Text{"r", []string{"a " + ref}}
		systems := []Text{{"h", []string{hyp}}}
		for _, lang := range []string{"en", "fr"} {
			r, err := Lines(t.Context(), reference, systems, Options{Lang: lang, WholeUnk: true})
			if err != nil {
				t.Fatal(err)
			}
			for i, top := range []float64{100, 100, 1} {
				near(t, r.Metrics[i].Name, r.Metrics[i].Scores[0].Value, top/2, top/2+1e-9)
			}
		}
	})
}

func ExampleBLEU() {
	value, err := BLEU(context.Background(), []string{"The cat sat down."}, []string{"The cat sat down"}, Options{})
	fmt.Printf("%.2f %v\n", value, err)
	// Output: 77.88 <nil>
}

func TestAutoSuitsTheTextAndSaysHow(t *testing.T) {
	const chinese, japanese = "我每天早上都喝一杯水然后去上班。", "私は毎朝水を一杯飲んでから会社に行きます。"
	for _, c := range []struct {
		ref, hyp, sameAs string // sameAs is the hypothesis that scores alike under the options
		options          Options
		signature        string
	}{
		{"the cat sleeps on the mat.", "the cat sleeps on a mat.", "", Options{}, "tok:13a|smooth:exp"},
		{"the cat sleeps on the mat.", "the cat sleeps on the <unk>.", "", Options{WholeUnk: true}, "whole|smooth:exp"},
		{"le chat a été vu", "le chat a e\u0301te\u0301 vu", "le chat a été vu", Options{}, "|unicode:nfc"},
		{chinese, chinese[3:], "", Options{Tokenizer: "zh"}, "tok:zh|smooth:exp"},
		{japanese, japanese[3:], "", Options{Tokenizer: "char"}, "tok:char|smooth:exp"},
	} {
		score := func(hyp string, o Options) *Report {
			repeated := func(line string) []string { return slices.Repeat([]string{line}, 50) }
			return testenv.Must(Lines(t.Context(), Text{"r", repeated(c.ref)}, []Text{{"h", repeated(hyp)}}, o))
		}
		got, want := score(c.hyp, Options{Tokenizer: Auto}), score(cmp.Or(c.sameAs, c.hyp), c.options)
		bleu := got.Metrics[0]
		if bleu.Scores[0] != want.Metrics[0].Scores[0] || bleu.Scores[0].Value < 40 || got.Warnings != nil ||
			!strings.HasSuffix(bleu.Signature, c.signature) {
			t.Errorf("%s: got %v %q, want %v", c.hyp, got, got.Warnings, want)
		}
	}
}
