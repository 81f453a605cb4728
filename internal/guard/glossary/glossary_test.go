package glossary

import (
	"fmt"
	"strings"
	"testing"
)

func replaced(g *Glossary, s string, anyCase bool) string {
	result, at := "", 0
	for _, m := range g.Find(s, anyCase) {
		result += s[at:m.Start] + "[" + m.Target + "]"
		at = m.End
	}
	return result + s[at:]
}

func TestTermsMatchWholeWordsTheLongestFirst(t *testing.T) {
	var g Glossary
	for term := range strings.SplitSeq("drive=lecteur;hard drive=disque dur;drive bay door=trappe;mail=courrier;"+
		"US=États-Unis;us=nous;Apple=Apple;don=parrain;C++=C++;café=bistro;猫=chat;rock 'n' roll=rock", ";") {
		source, target, _ := strings.Cut(term, "=")
		_, _ = g.AddTerm(source, target)
	}
	for s, want := range map[string]string{
		"a drive, drives, overdrive":  "a [lecteur], drives, overdrive",
		"the hard\u00a0 drive's":      "the [disque dur]'s",
		"a hard drive bay door":       "a hard [trappe]",
		"mail e-mail mail-box mail_x": "[courrier] e-mail mail-box mail_x",
		"I don't, don":                "I don't, [parrain]",
		"Drive. A Drive, a DRIVE":     "[lecteur]. A [Lecteur], a [LECTEUR]",
		"us, the US":                  "[nous], the [États-Unis]",
		"an apple of Apple or APPLE":  "an apple of [Apple] or [APPLE]",
		"C++ or C":                    "[C++] or C",
		"cafe\u0301 黒猫が":              "[bistro] 黒[chat]が",
		"rock ’n’ roll":               "[rock]",
	} {
		if got := replaced(&g, s, false); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if got := replaced(&g, "an apple", true); got != "an [Apple]" {
		t.Errorf("in any case: got %q", got)
	}
}

func BenchmarkFind(b *testing.B) {
	for _, terms := range []int{100, 100_000} {
		var g Glossary
		for i := range terms {
			_, _ = g.AddTerm(fmt.Sprint("the term", i), "x")
		}
		b.Run(fmt.Sprint(terms), func(b *testing.B) {
			for b.Loop() {
				g.Find("The committee has not yet published the report that the members of the term7 asked for.", false)
			}
		})
	}
}
