package typography

import (
	"strings"
	"testing"

	"nmtx/internal/token"
)

// spaces lets the tests write _ for a no-break space and ^ for a narrow one.
var spaces = strings.NewReplacer("_", "\u00a0", "^", "\u202f")

func restyled(memory, text string) string {
	var survey Survey
	for line := range strings.SplitSeq(spaces.Replace(memory), "|") {
		survey.Add(line)
	}
	edited, _ := token.Apply(text, survey.Style().Edits(text))
	return edited
}

func TestATranslationFollowsTheMemorysTypography(t *testing.T) {
	for _, c := range [][3]string{
		{"Nom_:|Taille_: %s", "Titre: « a » ou «b» ?!", "Titre_: «_a_» ou «_b_»_?!"},
		{"Nom_:|Taille_:|Oui^?|Non^?|Âge_:", "Qui ? Titre :", "Qui^? Titre_:"},
		{"Nom_:|Taille_:|Oui?|Non?|Âge_:", "Qui? Titre :", "Qui? Titre_:"},
		{"Nom_:|Taille_:", "à 10:30 &amp; a:b :-)", "à 10:30 &amp; a:b :-)"},
		{"l’eau|d’un|l'air", "l'île 'a'", "l’île 'a'"},
		{"l'eau|d'un", "l’île", "l'île"},
		{"Nome:|Tamanho:", "Título: sim?", "Título: sim?"},
		{"Nom :|Taille :|Âge_:", "Titre :", "Titre :"},
		{"Nom_:", "Titre :", "Titre :"},
	} {
		if got := restyled(c[0], c[1]); got != spaces.Replace(c[2]) {
			t.Errorf("after %q, %q became %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func FuzzEdits(f *testing.F) {
	f.Add("’,\u00a0:,\u00a0«,\u00a0»", "l'eau : « a » ? «»")
	f.Fuzz(func(t *testing.T, style, text string) {
		edited, _ := token.Apply(text, Style(style).Edits(text))
		visible := func(s string) string { return strings.ReplaceAll(strings.Join(strings.Fields(s), ""), "’", "'") }
		if visible(edited) != visible(text) {
			t.Errorf("%q became %q", text, edited)
		}
	})
}
