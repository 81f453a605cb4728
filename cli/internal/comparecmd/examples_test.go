package comparecmd

import (
	"strings"
	"testing"
)

func TestTheWordOppositeARareOneIsMarked(t *testing.T) {
	reference := []word{{"un", false}, {"grand", false}, {"tome", true}, {"rouge", false}}
	for translation, want := range map[string]string{
		"un grand livre rouge":      "livre",
		"un livre rouge":            "livre",
		"un grand <unk> très rouge": "<unk>",
		"oh un grand tome rouge !":  "tome",
		"un grand rouge":            "",
		"":                          "",
	} {
		var marked, all []string
		for _, w := range markStandIns(strings.Fields(translation), reference) {
			all = append(all, w.Text)
			if w.Marked {
				marked = append(marked, w.Text)
			}
		}
		if strings.Join(marked, " ") != want || strings.Join(all, " ") != translation {
			t.Errorf("%q: marked %q in %q", translation, marked, all)
		}
	}
}
