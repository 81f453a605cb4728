package glossary

import (
	"fmt"
	"os"
	"path/filepath"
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
		g.Add(source, target)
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

func read(t testing.TB, name, content string) (g *Glossary, checksum, warnings string, err error) {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	warn := func(message string) { warnings += message }
	g, checksum, err = Read(path, Options{SourceLang: "en", TargetLang: "fr", Warn: warn})
	return g, checksum, warnings, err
}

func TestFilesAsUsersSaveThemGiveTheSameTerms(t *testing.T) {
	_, want, _, _ := read(t, "clean.tsv", "cat\tminet\nhot dog\tchien, chaud\n")
	for name, content := range map[string]string{
		"windows.tsv":   "\ufeffcat\tminet\r\n\r\n hot  dog \tchien, chaud",
		"notes.txt":     "cat\tminet\ta noun\nhot dog\tchien, chaud\t\n\t\n",
		"quoted.tsv":    "\"cat\"\t\"minet\"\nhot dog\t\"chien, chaud\"\n",
		"header.csv":    "Term,Translation\ncat,minet\n\"hot\ndog\",\"chien, chaud\"\n,\n",
		"swapped.tsv":   "fr\ten\nminet\tcat\nchien, chaud\thot dog\n",
		"semicolon.csv": "English;French\ncat;minet\nhot dog;chien, chaud\n",
	} {
		g, got, warnings, err := read(t, name, content)
		if err != nil || got != want || warnings != "" || replaced(g, "hot dog", false) != "[chien, chaud]" {
			t.Errorf("%s: %v, %q, or other terms", name, err, warnings)
		}
	}
	g, other, warnings, _ := read(t, "twice.tsv", "cat\tminet\ncat\tminet\ncat\tmatou\n")
	if other == want || !strings.Contains(warnings, "twice.tsv:3") || replaced(g, "cat", false) != "[minet]" {
		t.Errorf("got the warnings %q", warnings)
	}
}

func TestFaultsAreToldWithTheirLine(t *testing.T) {
	for content, want := range map[string]string{
		"":                                      "has no terms",
		"cat\n":                                 `:1: the row ["cat"] needs two cells`,
		"cat\tminet\ndog\t\n":                   `:2: "dog" has no translation`,
		"cat\tminet\n\tchien\n":                 `:2: "chien" has no source term`,
		"a\tb\ncaf\xe9\tc\n":                    ":2: not valid UTF-8",
		"a\tb\nc\t" + strings.Repeat("x", 1001): ":2: a term may have 1000 bytes",
	} {
		if _, _, _, err := read(t, "terms.tsv", content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %q", content, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("en,fr\nhot dog,\"a,b\"\n", "A Hot dog.")
	f.Fuzz(func(t *testing.T, content, s string) {
		g, _, _, err := read(t, "terms.csv", content)
		if err != nil {
			return
		}
		end := 0
		for _, m := range g.Find(s, false) {
			if m.Start < end || m.Len() == 0 || m.End > len(s) || m.Target == "" || strings.Contains(m.Target, "\n") {
				t.Fatalf("got the match %+v after %d", m, end)
			}
			end = m.End
		}
	})
}

func BenchmarkFind(b *testing.B) {
	for _, terms := range []int{100, 100_000} {
		var g Glossary
		for i := range terms {
			g.Add(fmt.Sprint("the term", i), "x")
		}
		b.Run(fmt.Sprint(terms), func(b *testing.B) {
			for b.Loop() {
				g.Find("The committee has not yet published the report that the members of the term7 asked for.", false)
			}
		})
	}
}
