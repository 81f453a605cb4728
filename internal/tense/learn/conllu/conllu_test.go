package conllu

import (
	"reflect"
	"strings"
	"testing"

	"nmtx/internal/lines"
	"nmtx/internal/testenv"
)

// tabs lets the tests write columns with spaces.
func tabs(s string) string { return strings.ReplaceAll(s, " ", "\t") }

var clean = "# text = Va au lit.\n" + tabs(`1 Va aller VERB _ Mood=Imp|VerbForm=Fin 0 root _ _
2-3 au _ _ _ _ _ _ _ _
2 à à ADP _ _ 4 case _ _
3 le le DET _ _ 4 det _ _
3.1 grand _ _ _ _ _ _ _ _
4 lit lit NOUN _ _ 1 obl _ SpaceAfter=No
5 . . PUNCT _ _ 1 punct _ _

1 _ _ _ _ _ _ _ _ _

`)

func read(content string) ([]Sentence, error) {
	lines, err := lines.NewReader(strings.NewReader(content), "f", "")
	if err != nil {
		return nil, err
	}
	return readAll(lines)
}

func TestRead(t *testing.T) {
	all := testenv.Must(read(clean))
	if len(all) != 2 || len(all[0].Words) != 5 {
		t.Fatalf("got %+v", all)
	}
	if all[0].Text() != "Va au lit." || all[0].Words[0].Feature("Mood") != "Imp" {
		t.Errorf("got %+v", all[0])
	}
	got := []Word{all[0].Words[1], all[1].Words[0]}
	want := []Word{
		{Form: "à", Lemma: "à", UPOS: "ADP", Head: 3, Relation: "case"},
		{Form: "_", Head: Unparsed},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestOnlySpaceAfterItselfJoinsWords(t *testing.T) {
	for misc, want := range map[string]string{
		"CorrectSpaceAfter=No":                 "Va au lit .",
		"SpaceAfter=None|Note=SpaceAfter=No":   "Va au lit .",
		"CorrectSpaceAfter=Yes|SpaceAfter=No":  "Va au lit.",
		"SpaceAfter=No|CorrectSpaceAfter=Yes|": "Va au lit.",
	} {
		all := testenv.Must(read(strings.Replace(clean, "SpaceAfter=No", misc, 1)))
		if got := all[0].Text(); got != want {
			t.Errorf("%s: got %q, want %q", misc, got, want)
		}
	}
}

func TestFilesAsTheyAreSaved(t *testing.T) {
	for name, content := range map[string]string{
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"byte-order mark": "\ufeff" + clean,
		"no last line":    strings.TrimSpace(clean),
		"more blank rows": "\n" + strings.ReplaceAll(clean, "\n\n", "\n\t\t\t\n\n"),
	} {
		if got, err := read(content); err != nil || !reflect.DeepEqual(got, testenv.Must(read(clean))) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestFaultsHaveTheirLine(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"1 Va aller", "1 Va", "f:2: CoNLL-U has 10 columns"},
		{"3 le", "4 le", `f:5: the ID is "4" where 3 should be`},
		{"\n\n1", "\n1", `f:9: the ID is "1" where 6 should be`},
		{"2-3", "2-1", "f:3: the range"},
		{"2-3", "2-9", "ends inside the range 2-9"},
		{"4 case", "x case", `f:4: the HEAD is "x"`},
		{"4 case", "9 case", "f:4: the HEAD is 9"},
		{"0 root", "4 root", "f:2: word 1 depends on itself"},
		{"Mood=Imp", "Imp", "f:2: the FEATS"},
		{"4 lit", "4 ", "f:7: the FORM column is empty"},
	} {
		_, err := read(strings.Replace(clean, tabs(c.old), tabs(c.new), 1))
		testenv.ExpectError(t, err, c.want)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(clean)
	f.Fuzz(func(t *testing.T, content string) {
		all, _ := read(content)
		for _, s := range all {
			if s.Tokens[len(s.Tokens)-1].End != len(s.Words) {
				t.Errorf("the tokens do not cover the words: %+v", s)
			}
			for at := range s.Words {
				for steps := 0; at >= 0; steps++ {
					at = s.Words[at].Head
					if steps > len(s.Words) {
						t.Fatalf("the heads form a cycle: %+v", s)
					}
				}
			}
		}
	})
}
