package document

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"nmtx/internal/testenv"
)

// cueFile returns a file with a cue for each text, two seconds apart.
func cueFile(name string, texts ...string) string {
	file, point := "", ","
	if name == "a.vtt" {
		file, point = "WEBVTT\n\n", "."
	}
	for i, text := range texts {
		file += fmt.Sprintf("%d\n00:00:%02d%s000 --> 00:00:%02d%[3]s900\n%[5]s\n\n", i+1, 2*i, point, 2*i+1, text)
	}
	return file
}

func TestSubtitlesAreTranslatedBySentence(t *testing.T) {
	cases := []struct {
		name       string
		cues, want []string
		known      map[string]string
	}{
		{
			"a.srt", []string{"When the rain stops,", "we will walk\nto the lake.", "Good."},
			[]string{"Quand la pluie cessera,", "nous marcherons\njusqu'au lac.", "Bien."},
			map[string]string{
				"When the rain stops, we will walk to the lake.": "" +
					"Quand la pluie cessera, nous marcherons jusqu'au lac.",
				"Good.": "Bien.",
			},
		},
		{
			"a.srt", []string{`{\an8}<i>- Ready` + "\n-Not yet</i>", "[door shuts]\nANN: Wait!", "-5 degrees."},
			[]string{`{\an8}<i>- Prêt` + "\n-Pas encore</i>", "[porte]\nANN : Attends !", "-5 degrés."},
			map[string]string{
				"Ready": "Prêt", "Not yet": "Pas encore", "[door shuts]": "[porte]", "ANN: Wait!": "ANN : Attends !",
				"-5 degrees.": "-5 degrés.",
			},
		},
		{
			"a.srt", []string{"I saw <b>it</b> with", "my own eyes."},
			[]string{"Je <b>l'ai bien</b>", "<b>vu</b> moi-même."},
			map[string]string{"I saw <b>it</b> with my own eyes.": "Je <b>l'ai bien vu</b> moi-même."},
		},
		{
			"a.srt", []string{"<i>Well, you</i>\n<i>know, I</i>", "<i>suppose so.</i>"},
			[]string{"<i>Oui !</i><i></i>", "<i>Oui !</i>"},
			map[string]string{"Well, you know, I suppose so.": "Oui !"},
		},
		{
			"a.srt", []string{"We leave at dawn", "and return late."}, []string{"我们黎明出发，", "很晚回来。"},
			map[string]string{"We leave at dawn and return late.": "我们黎明出发，很晚回来。"},
		},
		{
			"a.srt", []string{"Left."}, []string{"a → b  ‹i> 1 < 2"},
			map[string]string{"Left.": "a --> b\n\n<i> 1 < 2"},
		},
		{
			"a.vtt", []string{"<v Ann>Salt &amp; oil\n<v Bo>and <00:02.500>then <00:03.000>more", "&gt;&gt; No."},
			[]string{"<v Ann>Sel &amp; --&gt; &lt;\n<v Bo>et <00:02.500>plus <00:03.000>après", "&gt;&gt; Non."},
			map[string]string{
				"Salt & oil": "Sel & --> <", "No.": "Non.",
				"and then more": "et plus après",
			},
		},
		{
			"a.srt", []string{"NO ENTRY", "We should go home.", "Wait here", "We know", "Ann well."},
			[]string{"INTERDIT", "Rentrons.", "Attends", "On connaît", "bien Ann."},
			map[string]string{
				"NO ENTRY": "INTERDIT", "We should go home.": "Rentrons.", "Wait here": "Attends",
				"We know Ann well.": "On connaît bien Ann.",
			},
		},
		{
			"a.vtt", []string{"<ruby>sun<rt>star</rt></ruby> rises."},
			[]string{"<ruby>soleil<rt>étoile</rt></ruby> se lève."},
			map[string]string{"sun": "soleil", "star": "étoile", "rises.": "se lève."},
		},
	}
	for _, c := range cases {
		got := renderWith(t, mustParse(t, c.name, cueFile(c.name, c.cues...)), lookUp(t, c.known))
		if want := cueFile(c.name, c.want...); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestALineOfRollingCaptionsIsTheSameEachTime(t *testing.T) {
	const layout = "WEBVTT\n\n00:01.000 --> 00:02.000\n%s<00:01.500><c> %s</c>\n\n" +
		"00:02.000 --> 00:02.010\n%[1]s %[2]s\n\n" +
		"00:02.010 --> 00:04.000\n%[1]s %[2]s\n%[3]s<00:03.000><c> %[4]s</c>\n\n00:04.000 --> 00:05.000\n%[3]s %[4]s\n"
	d := mustParse(t, "a.vtt", fmt.Sprintf(layout, "hello", "there", "dear", "friends"))
	got := renderWith(t, d, lookUp(t, map[string]string{"hello there dear friends": "bonjour vous chers copains"}))
	if want := fmt.Sprintf(layout, "bonjour", "vous", "chers", "copains"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestALongTranslationIsWrapped(t *testing.T) {
	const long = "Nous devrions vraiment rentrer à la maison avant la nuit."
	for width, want := range map[int]string{
		0:  "Nous devrions vraiment rentrer\nà la maison avant la nuit.",
		22: "Nous devrions\nvraiment rentrer à la\nmaison avant la nuit.",
		-1: long,
	} {
		d := testenv.Must(parseAs("a.srt", []byte(cueFile("a.srt", "Go home.")), Options{LineWidth: width}))
		if got := renderWith(t, d, following(long)); got != cueFile("a.srt", want) {
			t.Errorf("width %d: got\n%s", width, got)
		}
	}
}

func TestABlockOfWebVTTWithNoTimesIsSkipped(t *testing.T) {
	expectOnly(t, "a.vtt", "WEBVTT\n\nno times\nhere\n\n00:01.000 --> 00:02.000\n«text»\n")
	expectOmission(t, "a.vtt", "WEBVTT\n\nno times\nhere\n", 3, "no valid times")
}

const sampleVTT = `WEBVTT a title
Kind: captions

STYLE
::cue { color: lime }

REGION
id:top

NOTE not spoken
at all

first cue
00:01.000 --> 00:02.000 align:start region:top
 
<c.loud>one</c>

00:09.000 --> 00:10.000
two
`

func TestAllButTheTextOfCuesStaysAndAPauseEndsASentence(t *testing.T) {
	got := renderWith(t, mustParse(t, "a.vtt", sampleVTT), lookUp(t, map[string]string{"one": "un", "two": "deux"}))
	if got != strings.NewReplacer("one", "un", "two", "deux").Replace(sampleVTT) {
		t.Errorf("got\n%s", got)
	}
}

var sampleCues = []string{
	"The boat <i>that we\nsaw</i> last night", "has left <b>the <u>old</u></b> harbour,",
	"<i>or so</i>\n<i>they say.</i>",
	"- Who says?\n- <font color=\"red\">They</font> do.", "♪ ♪", "<b><i>And</i> then\nnothing</b>", "at", "all", "...",
}

func TestNoTranslationBreaksACue(t *testing.T) {
	tag := regexp.MustCompile(`<(/?)(i|b|u|font)\b[^<>]*>`)
	for _, name := range []string{"a.srt", "a.vtt"} {
		file := cueFile(name, sampleCues...)
		d := mustParse(t, name, file)
		before := strings.Split(file, "\n\n")
		for seed := range uint64(300) {
			out := renderWith(t, d, hostileWith(seed))
			after := strings.Split(out, "\n\n")
			if len(after) != len(before) || strings.Count(out, "-->") != len(sampleCues) {
				t.Fatalf("seed %d: other cues in\n%s", seed, out)
			}
			for i := len(after) - 1 - len(sampleCues); i < len(after)-1; i++ {
				lines := strings.Split(after[i], "\n")
				var open []string
				for _, match := range tag.FindAllStringSubmatch(after[i], -1) {
					if n := len(open); match[1] == "/" && n > 0 && open[n-1] == match[2] {
						open = open[:n-1]
					} else {
						open = append(open, match[1]+match[2])
					}
				}
				isEmpty := func(line string) bool { return strings.TrimSpace(tag.ReplaceAllString(line, "")) == "" }
				sameTimes := slices.Equal(lines[:2], strings.Split(before[i], "\n")[:2])
				if !sameTimes || len(lines) < 3 || slices.ContainsFunc(lines, isEmpty) || len(open) > 0 {
					t.Fatalf("seed %d: the cue\n%s", seed, after[i])
				}
			}
		}
	}
}

// jumble returns up to 12 of the pieces, joined.
func jumble(random *rand.Rand, pieces []string) string {
	var out strings.Builder
	for range 1 + random.IntN(12) {
		out.WriteString(pieces[random.IntN(len(pieces))])
	}
	return out.String()
}

func TestCuesOfJumbledTagsKeepTheirTimes(t *testing.T) {
	pieces := []string{
		"<i>", "</i>", "<b>", "</b>", "<v A>", `{\an8}`, "<00:01.000>", "&gt;", "&nbsp;", "&#10;", ">> ", "- ", "–",
		"word", "Word", "語", " ", "\u00a0", "\t", ".", "♪", "\nand", "\n<i>", "\n</i>", "\n- ",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for seed := range uint64(2000) {
		name := []string{"a.srt", "a.vtt"}[seed%2]
		text := func() string { return strings.TrimPrefix(jumble(random, pieces), "\n") }
		file := cueFile(name, "."+text(), "<u>"+text(), text()+"end")
		d := mustParse(t, name, file)
		out := renderWith(t, d, hostileWith(seed))
		sameCues := strings.Count(out, "-->") == 3 && strings.Count(out, "\n\n") == strings.Count(file, "\n\n")
		if !sameCues || renderWith(t, d, identity) != file {
			t.Fatalf("seed %d: %q became %q", seed, file, out)
		}
	}
}

func fuzzSubtitles(f *testing.F, name string) {
	f.Add(cueFile(name, sampleCues...), uint64(1))
	fuzzRoundTrip(f, name, func(t *testing.T, before, after string) {
		if strings.Count(after, "-->") > strings.Count(before, "-->") {
			t.Fatalf("got %q", after)
		}
	})
}

func FuzzSRT(f *testing.F) { fuzzSubtitles(f, "a.srt") }

func FuzzWebVTT(f *testing.F) {
	f.Add(sampleVTT, uint64(1))
	fuzzSubtitles(f, "a.vtt")
}
