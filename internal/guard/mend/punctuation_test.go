package mend

import (
	"math/rand/v2"
	"strings"
	"testing"

	"nmtx/internal/token/codec"
)

// punctuated corrects a translation. In both texts, | separates the sentences or their parts.
func punctuated(source, written string) string {
	sentences := strings.Split(source, "|")
	var drafts []codec.Draft
	at := 0
	for i, text := range strings.Split(written, "|") {
		d := draftOf(sentences[i], text)
		for j := range d.Links {
			d.Links[j] += at
		}
		d.Sentence.Start, d.Sentence.End = at, at+len(sentences[i])
		at = d.Sentence.End
		drafts = append(drafts, d)
	}
	New("fr", known, known).Punctuate(drafts, strings.Join(sentences, ""), false)
	got := ""
	for _, d := range drafts {
		got += d.Text
	}
	return got
}

func expectPunctuation(t *testing.T, cases [][3]string) {
	t.Helper()
	for _, c := range cases {
		if got := punctuated(c[0], c[1]); got != c[2] {
			t.Errorf("%q for %q became %q, want %q", c[1], c[0], got, c[2])
		}
	}
}

func TestThePartsOfASentenceAreJoinedAsOne(t *testing.T) {
	expectPunctuation(t, [][3]string{
		{"if so,| then;| in Paris,| Bob.| we", "Si oui.| Alors;| Paris,| Bob.| Nous",
			"Si oui, alors; Paris, Bob. Nous"},
		{"last December,| Republican parties", "en décembre,| Les partis", "en décembre, les partis"},
		{"he said,| London fell", "dit-il,| Londres tomba", "dit-il, Londres tomba"},
		{"we left| because it rained -| sadly", "Partis.| Parce qu'il plut.| Hélas", "Partis parce qu'il plut - hélas"},
	})
}

func TestQuotesAndBracketsPairAsTheSourcesDo(t *testing.T) {
	expectPunctuation(t, [][3]string{
		{"He told us: 'I expect hats.'", "Il a dit : « J'attends des chapeaux.",
			"Il a dit : « J'attends des chapeaux. »"},
		{`He said "no".`, "Il dit «non.", "Il dit «non»."},
		{`"Go now," he said.`, `"Pars vite, dit-il.`, `"Pars vite", dit-il.`},
		{`He said "go now" twice`, "Il dit pars vite» encore", "Il dit «pars vite» encore"},
		{`He said "no".`, `Il dit « non".`, "Il dit « non »."},
		{`"One.| Two.| Three."`, `« Un. »| Deux.| "Trois."`, "« Un. Deux. Trois. »"},
		{`"One.| Two."`, "Un.| Deux.", `"Un. Deux."`},
		{"A cat (a big one) ran", "Un chat (un gros matou courut", "Un chat (un gros matou) courut"},
		{"John Smith", "John Smith (em inglês).", "John Smith."},
		{"Ann, a nurse, ran", "Ann (une infirmière) courut", "Ann (une infirmière) courut"},
		{"A cat ran.", "« Un chat) courut.", "Un chat courut."},
		{"A cat ran.", `"Un chat courut".`, "Un chat courut."},
	})
	for _, sound := range [][2]string{
		{`A 27" screen`, "Un écran de 27 pouces"}, {"a) Go", "a) Pars"}, {"The boys' hats", "L'art d'«eux»"},
		{`"No," he said.`, "„Nein“, sagte er."}, {`"No," he said.`, "»Nein«, sagte er."}, {`"No"`, "他说“不”。"},
		{"Read Emma now", "Lis « Emma » vite"}, {"“One.", "« Un."}, {"Say 'no' now", "Dis 'non' vite"},
		{"Os anos 90", "The '90s of the boys'"}, {"l' eau (froide)", "water (cold)"},
	} {
		expectPunctuation(t, [][3]string{{sound[0], sound[1], sound[1]}})
	}
}

func TestEllipsesAndDashesAreTheSources(t *testing.T) {
	expectPunctuation(t, [][3]string{
		{"Open Torrent File…", "Ouvrir le fichier ...", "Ouvrir le fichier…"},
		{"Open…", "Ouvrir", "Ouvrir…"},
		{"Well... no", "Bon… non", "Bon... non"},
		{"Go.| Now.", "- Pars.| – Vite.", "Pars. Vite."},
		{"- Go.", "- Pars.", "- Pars."},
		{"Minus 5", "-5", "-5"},
	})
}

func TestPunctuatingKeepsEveryWordButThoseOfAnAside(t *testing.T) {
	parts := strings.Split(`a,b, , ,"," ,',«,», »,“,„,(,),.,…,-`, ",")
	random := rand.New(rand.NewPCG(1, 1))
	text := func() string {
		s := "x"
		for range random.IntN(8) {
			s += parts[random.IntN(len(parts))]
		}
		return s[random.IntN(2):] + "y"[:random.IntN(2)] + "z."[random.IntN(2):]
	}
	letters := func(s string) string {
		return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return !inWord(r) }), "")
	}
	for range 20_000 {
		source, written := text()+"|"+text()+"|"+text(), text()+"|"+text()+"|"+text()
		if got := punctuated(source, written); letters(got) != letters(written) && !strings.Contains(written, "(") {
			t.Fatalf("%q for %q became %q", written, source, got)
		}
	}
}

func TestACapitalThatTheModelCannotWriteIsRestored(t *testing.T) {
	expectPunctuation(t, [][3]string{
		{"To the station.", "à la gare.", "À la gare."},
		{"to the station", "à la gare", "à la gare"},
		{"Summer is here.", "été ici.", "été ici."},
	})
}
