package server

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"nmtx/infer"
	"nmtx/models/catalog"
)

func sentencesOf(text, source, target string) (sentences []line) {
	route := []*model{{Model: catalog.Model{Pair: catalog.Pair{Source: source, Target: target}}}}
	o := &call{paragraphs: true, route: route}
	return o.cutSentences(slices.Collect(o.linesOf(text)))
}

func TestSentencesThatShareAPairOfMarksStayTogether(t *testing.T) {
	for _, c := range []struct{ source, target, want string }{
		{"en", "fr", "Dr. Lee left. |It rained! |1) Go on."},
		{"en", "fr", `He said: "No. Never." |She left (at six. Or so). |Fine.`},
		{"en", "fr", "<b>Stop. Look</b> out. |Go<br/>on. |See {n, plural, other {One. Two.}}"},
		{"de", "en", "Er sagte: „Nein. Nie.“ |Sie ging."},
	} {
		var got []string
		for _, l := range sentencesOf(strings.ReplaceAll(c.want, "|", ""), c.source, c.target) {
			got = append(got, l.text+l.end)
		}
		if strings.Join(got, "|") != c.want {
			t.Errorf("got %q", got)
		}
	}
	if sentencesOf("One. Two.", "en", "zh")[0].end != "" || sentencesOf("我来了。他走了。", "zh", "en")[0].end != " " {
		t.Error("the space between sentences is not the target's")
	}
}

func TestEachSentenceKnowsItsPlaceInTheText(t *testing.T) {
	pieces := []string{"It rains. ", "the rest of a long wrapped line ", "É😀 ", "Why?", "\n", "\r\n  ", `"`, "Go.\n"}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 30).Draw(t, "pieces"), "")
		var all []string
		for _, l := range sentencesOf(text, "en", "fr") {
			s := sentenceOf(l, lineResult{versions: []string{""}})
			covered := string([]rune(text)[s.Start:s.End])
			if !slices.Equal(strings.Fields(covered), strings.Fields(l.text)) {
				t.Fatalf("%q is placed at %q", l.text, covered)
			}
			all = append(all, l.text)
		}
		if strings.Join(strings.Fields(strings.Join(all, "")), "") != strings.Join(strings.Fields(text), "") {
			t.Fatalf("the sentences are %q", all)
		}
	})
}

func TestAnAlternativeOfFarLessConfidenceIsNotOffered(t *testing.T) {
	best := infer.Translation{Text: "best", Confidence: 0.4}
	best.NBest = []infer.Translation{best, {Text: "invented", Confidence: 0.05}, {Text: "close", Confidence: 0.2}}
	if got := versionsOf(best); !slices.Equal(got, []string{"best", "close"}) {
		t.Errorf("got %q", got)
	}
}

func TestSentencesMakeUpTheTranslation(t *testing.T) {
	a := start(t, Options{}).translate(water+"  "+cat+"\n\n"+water, "sentences", true)
	whole := ""
	sentences := fieldOf[[]sentence](t, a, "sentences")
	for _, s := range sentences {
		whole += s.Text + s.After
	}
	const want = eau + " " + chat + "\n\n" + eau
	if whole != want || fieldOf[string](t, a, "translatedText") != want || sentences[1].Start != 16 {
		t.Error(a.body)
	}
}
