package termfile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nmtx/internal/guard/glossary"
)

func translation(g *glossary.Glossary, term string) string {
	for _, match := range g.Find(term, false) {
		return match.Target
	}
	return ""
}

func read(t testing.TB, name, content string) (g *glossary.Glossary, checksum, warnings string, err error) {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	warn := func(message string) { warnings += message }
	g, err = Read(path, Options{SourceLang: "en", TargetLang: "fr", Warn: warn})
	return g, g.Checksum(), warnings, err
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
		if err != nil || got != want || warnings != "" || translation(g, "hot dog") != "chien, chaud" {
			t.Errorf("%s: %v, %q, or other terms", name, err, warnings)
		}
	}
	g, other, warnings, _ := read(t, "twice.tsv", "cat\tminet\ncat\tminet\ncat\tmatou\n")
	if other == want || !strings.Contains(warnings, "twice.tsv:3") || translation(g, "cat") != "minet" {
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
