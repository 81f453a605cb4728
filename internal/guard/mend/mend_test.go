package mend

import (
	"slices"
	"strings"
	"testing"

	"nmtx/internal/token"
	"nmtx/internal/token/codec"
)

func known(r rune) bool { return r < 128 || strings.ContainsRune("éèàêçÉ«", r) }

// draftOf reads _ as a gap. The n-th word attends to the source's n-th, or to its last.
func draftOf(source, written string) codec.Draft {
	d := codec.Draft{Sentence: token.Span{End: len(source)}}
	link := 0
	for _, word := range strings.SplitAfter(strings.ReplaceAll(written, "_", string(codec.Gap)), " ") {
		d.Text += word
		d.Links = append(d.Links, slices.Repeat([]int{link}, len(word))...)
		link += strings.IndexByte(source[link:], ' ') + 1
	}
	return d
}

func TestGapsAreFilledFromTheSourceOrByFrenchSpelling(t *testing.T) {
	m := New("fr-CA", known, known)
	for _, c := range [][3]string{
		{"Zoë visited Muñoz.", "Mu_oz a vu Zo_.", "Muñoz a vu Zoë."},
		{"Raúl left Israel", "Ra_l quitte Isra_l", "Raúl quitte Israël"},
		{"Dvořák came", "Dvo_k vint", "Dvořák vint"},
		{"Zoe\u0308 came", "Zo_ vint", "Zoë vint"},
		{"Zoë and Muñoz", "Zo et Munoz", "Zoë et Muñoz"},
		{"Müslüm sang", "M'sl'm chanta", "Müslüm chanta"},
		{"At Piñera's", "_ Pi_era", "À Piñera"},
		{"Ask Pena", "Voir Pe_a", "Voir Pena"},
		{"a ≥ b", "a _ b", "a ≥ b"},
		{"see ≥b", "voir _b", "voir ≥b"},
		{"x", "Mon c_ur, l'_uvre, un _il, le v_u, la man_uvre", "Mon cœur, l'œuvre, un œil, le vœu, la manœuvre"},
		{"x", "coca_ne, na_f, héro_que, ambigu_té, pa_en, Hawa_", "cocaïne, naïf, héroïque, ambiguïté, païen, Hawaï"},
		{"x", "aigu_, No_l, Tha_lande, Kowe_t", "aiguë, Noël, Thaïlande, Koweït"},
		{"x", "_uvrer. _le. Il dit : « _ moi, C_UR", "Œuvrer. Île. Il dit : « À moi, CŒUR"},
		{"x", "un _ et se_or", "un _ et se_or"},
	} {
		got, lost := m.Mend(draftOf(c[0], c[1]), c[0])
		if strings.ReplaceAll(got.Text, string(codec.Gap), "_") != c[2] || lost || len(got.Links) != len(got.Text) {
			t.Errorf("%q: got %q, %v, want %q", c[1], got.Text, lost, c[2])
		}
	}
}

func TestOnlyALostNameIsReported(t *testing.T) {
	m := New("fr", known, known)
	for source, want := range map[string]bool{"I see Zoë": true, "I am naïve": false} {
		if _, lost := m.Mend(draftOf(source, "Je vois cela"), source); lost != want {
			t.Errorf("%q: lost is %v", source, lost)
		}
	}
}

func TestTrialsSpellTheMissingLettersPlainly(t *testing.T) {
	m := New("de", known, known)
	d := draftOf("x", "_ber die Stra_e _")
	var got []string
	for _, trials := range m.Trials(d) {
		letters := ""
		for _, trial := range trials {
			letters += string(trial.Letter)
		}
		got = append(got, letters)
	}
	if !slices.Equal(got, []string{"ÜÄÖ", "üäöß", ""}) || !strings.Contains(m.Trials(d)[1][3].Text, "Strasse") {
		t.Errorf("got the letters %q", got)
	}
	if filled := codec.ShowGaps(Fill(d, []rune{'Ü', 'ß', 0}).Text); filled != "Über die Straße <unk>" {
		t.Errorf("got %q", filled)
	}
}

func TestAModelOfWordsGetsItsNumbersBackOnce(t *testing.T) {
	spans := []token.Span{{End: 3}, {Start: 4, End: 7}}
	source := codec.Source{Line: "Bob 247", Written: []string{"Bob", "247"}, Spans: spans}
	d := draftOf(source.Line, "_ _ _")
	if got := codec.ShowGaps(CopyNumbers(d, source).Text); got != "<unk> 247 <unk>" {
		t.Errorf("got %q", got)
	}
	if got := CopyWords(draftOf(source.Line, "B_b 2_"), source).Text; got != "Bob 247" {
		t.Errorf("got %q", got)
	}
}
