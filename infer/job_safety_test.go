package infer

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"nmtx/internal/testenv"
)

// enToFr returns an echo that translates from English to French, in windows of 32 lines.
func enToFr(t *testing.T) *Translator {
	translator := echoing(t, small, 9)
	text := &translator.models[0].Model.Text
	text.SourceLang, text.TargetLang = "en", "fr"
	return translator
}

// runNoting runs a job that must succeed, and returns its notes too.
func runNoting(t *testing.T, translator *Translator, j Job) (summary Summary, notes string) {
	t.Helper()
	j.Note = func(message string) { notes += message + "\n" }
	summary, err := translator.Run(t.Context(), j)
	if err != nil {
		t.Fatal(err)
	}
	return summary, notes
}

func TestAPersonsWorkIsReplacedOnlyOnRequest(t *testing.T) {
	translator := enToFr(t)
	sources := map[string]string{"a.txt": "s1\n", "b.txt": "s1 s3\n\ns4\n"}
	for name, source := range sources {
		for _, j := range []Job{
			{Inputs: []string{"in/" + name}, Output: "out/" + name},
			{Inputs: []string{"in"}, Output: "out"},
		} {
			inFolder(t, map[string]string{"in/" + name: source, "out/" + name: ""})
			runNoting(t, translator, j)
			write(t, "in/"+name, strings.ReplaceAll(source, "s1", "s2"))
			runNoting(t, translator, j) // the output is as nmtx wrote it
			machine := content("out/" + name)
			corrected := strings.ReplaceAll(machine, "t2", "corrected")
			write(t, "out/"+name, corrected)
			for _, j.Restart = range []bool{false, true} {
				_, err := translator.Run(t.Context(), j)
				testenv.ExpectError(t, err, name, "a person's work", "Overwrite")
			}
			if corrected == machine || content("out/"+name) != corrected {
				t.Errorf("%s: got %q", name, content("out/"+name))
			}
			j.Overwrite = true
			if runNoting(t, translator, j); content("out/"+name) != machine {
				t.Errorf("%s: with Overwrite got %q", name, content("out/"+name))
			}
		}
	}
}

func TestAnEditDuringAJobOrBeforeAMergeStays(t *testing.T) {
	translator := enToFr(t)
	inFolder(t, map[string]string{"in": manyText()})
	j := Job{Inputs: []string{"in"}, Output: "out", Progress: func(Progress) { write(t, "out", "mine") }}
	_, err := translator.Run(t.Context(), j)
	testenv.ExpectError(t, err, "a person's work")
	if content("out") != "mine" {
		t.Error("the edit is lost")
	}
	if s, _ := runNoting(t, translator, Job{Inputs: j.Inputs, Output: "out", Overwrite: true}); s.Resumed != s.Lines {
		t.Errorf("the translations were not kept: %+v", s)
	}

	runNoting(t, translator, Job{Inputs: j.Inputs, Output: "cut", Shard: 1, Shards: 1})
	write(t, "cut", "mine")
	_, err = Merge(t.Context(), "cut", nil)
	testenv.ExpectError(t, err, "a person's work")
	if content("cut") != "mine" {
		t.Error("the edit is lost")
	}
	testenv.Must(Job{Output: "cut", Overwrite: true}.Merge(t.Context(), nil))
	testenv.Must(Merge(t.Context(), "cut", nil))
}

func TestAnEditedCopyStaysAndOtherCopiesFollowTheirSources(t *testing.T) {
	translator := enToFr(t)
	inFolder(t, map[string]string{"site/a.md": "s1\n", "site/hugo.toml": "en", "site/a.css": "old"})
	j := Job{Inputs: []string{"site"}, Output: "site.fr"}
	runNoting(t, translator, j)
	write(t, "site.fr/hugo.toml", "fr")
	write(t, "site/a.css", "new")
	_, notes := runNoting(t, translator, j)
	want := map[string]string{"a.md": "t1\n", "hugo.toml": "fr", "a.css": "new"}
	if got := tree("site.fr"); !maps.Equal(got, want) || !strings.Contains(notes, "hugo.toml is not as") {
		t.Errorf("got %q and %s", got, notes)
	}
}

func TestEarlierOutputsAreNoInputs(t *testing.T) {
	translator := enToFr(t)
	inFolder(t, map[string]string{"site/a.md": "s1\n", "site/docs/b.md": "s2\n"})
	runNoting(t, translator, Job{Inputs: []string{"site"}, Output: "site/fr"})
	runNoting(t, translator, Job{Inputs: []string{"site/docs/b.md"}, Output: "site/docs/b.fr.md"})
	write(t, "site/fr/added.md", "t3\n")
	runNoting(t, translator, Job{Inputs: []string{"site"}, Output: "site/de", TargetLang: "de"})
	if got := tree("site/de"); !maps.Equal(got, map[string]string{"a.md": "t1\n", "docs/b.md": "t2\n"}) {
		t.Errorf("got %q", got)
	}
	// To a model that reads French, they are.
	translator = echoing(t, Options{NoProtect: true}, 99)
	translator.models[0].Model.Text.SourceLang = "fr"
	if s, _ := runNoting(t, translator, Job{Inputs: []string{"site/fr"}, Output: "next"}); s.Lines != 3 {
		t.Errorf("got %+v", s)
	}
}

func TestAllBadFilesAreNamedAtOnce(t *testing.T) {
	translator := enToFr(t)
	inFolder(t, map[string]string{"in/a.json": "{", "in/b.md": "s1\n", "in/c.txt": "\xff", "in/d.srt": "s1\n"})
	_, err := translator.Run(t.Context(), Job{Inputs: []string{"in"}, Output: "out"})
	testenv.ExpectError(t, err, "3 files", "a.json:1", "c.txt:1", "d.srt:1")
	_, err = translator.Run(t.Context(), Job{Inputs: []string{"a.toml", "in/b.md", "b.tsx"}, Output: "out"})
	testenv.ExpectError(t, err, "2 files", "a.toml", "b.tsx", "InputFormat text")
}

func TestAFileOfAKindThatIsNotReadNeedsInputFormatText(t *testing.T) {
	translator := enToFr(t)
	inFolder(t, nil)
	for _, name := range strings.Fields("a.toml a.resx a.tsx a.ass a.py a.pl") {
		write(t, name, "s1\n")
		var out strings.Builder
		_, err := translator.Run(t.Context(), Job{Inputs: []string{name}, Stdout: &out})
		testenv.ExpectError(t, err, name, "InputFormat text")
		runNoting(t, translator, Job{Inputs: []string{name}, Stdout: &out, InputFormat: "text"})
		if out.String() != "t1\n" {
			t.Errorf("%s: got %q", name, out.String())
		}
	}
	translator.models[0].Model.Text.SourceLang = "pl"
	runNoting(t, translator, Job{Inputs: []string{"a.pl"}, Output: "out"})
}

func TestFilesThatAreNotBegunMayChangeBeforeAJobResumes(t *testing.T) {
	translator := enToFr(t)
	inFolder(t, map[string]string{"in/b.txt": "s1\n", "in/c.txt": manyText(), "in/d.txt": "s2\n", "in/e.txt": "s3\n"})
	j := Job{Inputs: []string{"in"}, Output: "out"}
	for range 2 {
		interrupt(t, translator, j)
	}
	write(t, "in/b.txt", "s9\n")
	_, err := translator.Run(t.Context(), j)
	testenv.ExpectError(t, err, "another input")
	write(t, "in/b.txt", "s1\n")
	write(t, "in/a.md", "s4\n")
	write(t, "in/d.txt", "s5\n")
	if err := os.Remove("in/e.txt"); err != nil {
		t.Fatal(err)
	}
	s, _ := runNoting(t, translator, j)
	want := map[string]string{"a.md": "t4\n", "b.txt": "t1\n", "c.txt": echoed(manyLines), "d.txt": "t5\n"}
	if got := tree("out"); !maps.Equal(got, want) || s.Resumed == 0 || s.Lines != 703 {
		t.Errorf("got %.20q and %+v", got, s)
	}
}

func TestAJobThatSkipsAllItsTextIsAnError(t *testing.T) {
	translator := enToFr(t)
	inFolder(t, map[string]string{"a.pot": "#, unheard-of-format\nmsgid \"s2\"\nmsgstr \"\"\n", "a": "s1\n", "b": "\n"})
	for _, j := range []Job{
		{Inputs: []string{"a.pot"}, Output: "fr.po"},
		{Inputs: []string{"a"}, Target: "b", Output: "c"},
	} {
		_, err := translator.Run(t.Context(), j)
		testenv.ExpectError(t, err, "nothing was translated", j.Inputs[0]+":")
	}
	runNoting(t, translator, Job{Inputs: []string{"b"}, Output: "blank"})
}

func TestEveryColumnThatIsNamedIsTranslated(t *testing.T) {
	translator := enToFr(t)
	for want, j := range map[string]Job{
		"a,b,c\n\"t1\nt2\",s3,t4\n":                   {},
		"a,b,c,x,y\n\"s1\ns2\",s3,s4,t4,\"t1\nt2\"\n": {AddColumn: "x", MoreAddColumns: []string{"y"}},
		`{"line":2,"column":"a","source":"s1\ns2",`:   {JSON: true},
	} {
		var out strings.Builder
		j.Stdin, j.Stdout = strings.NewReader("a,b,c\n\"s1\ns2\",s3,s4\n"), &out
		j.InputFormat, j.Column, j.MoreColumns = "csv", "c", []string{"a"}
		if runNoting(t, translator, j); !strings.Contains(out.String(), want) {
			t.Errorf("got %q, want %q", out.String(), want)
		}
	}
	_, err := translator.Run(t.Context(), Job{Column: "a", MoreColumns: []string{"c"}, AddColumn: "x"})
	testenv.ExpectError(t, err, "one AddColumn for each Column")
}

func TestWrappedLinesAreJoinedOnRequestAndOtherwiseNoted(t *testing.T) {
	translator := enToFr(t)
	const wrapped = "s1 s2 s3 s4,\ns5 s6.\n\ns7\n"
	for paragraphs, want := range map[bool]int{false: 4, true: 3} {
		var out strings.Builder
		j := Job{Stdin: strings.NewReader(wrapped), Stdout: &out, Paragraphs: paragraphs}
		_, notes := runNoting(t, translator, j)
		if strings.Count(out.String(), "\n") != want || strings.Contains(notes, "looks wrapped") == paragraphs {
			t.Errorf("with Paragraphs %v: got %q and %q", paragraphs, out.String(), notes)
		}
	}
}

func TestTheSummarySaysWhereTheFlaggedLinesAreAlsoAfterAResume(t *testing.T) {
	translator := enToFr(t)
	lines := slices.Repeat([]string{"s1 s2"}, 100)
	lines[1], lines[97] = "s1 zebra", "s2 zebra"
	inFolder(t, map[string]string{"in": strings.Join(lines, "\n")})
	j := Job{Inputs: []string{"in"}, Output: "out"}
	interrupt(t, translator, j)
	s, _ := runNoting(t, translator, j)
	if got := fmt.Sprint(s.Places); got != "[{in 2 unknown false} {in 98 unknown false}]" {
		t.Errorf("got %s", got)
	}
}

func TestASlowModelSavesSmallWindows(t *testing.T) {
	translator := echoing(t, Options{Threads: 1}, 999)
	translator.models[0].Model.Weights = 1 << 30
	inFolder(t, map[string]string{"in": manyText()})
	var first int64
	j := Job{Inputs: []string{"in"}, Output: "out", Progress: func(p Progress) { first = cmp.Or(first, p.Lines) }}
	if s, _ := runNoting(t, translator, j); first > s.Lines/3 {
		t.Errorf("the first save has %d of %d lines", first, s.Lines)
	}
}

func TestTheLanguagesAreThoseThatTheFirstDocumentDeclares(t *testing.T) {
	inFolder(t, map[string]string{
		"in/a.md": "s1", "in/b.html": `<html lang="pt-BR"><p>s1`,
		"de.po": "msgid \"\"\nmsgstr \"Language: de\\n\"\n\nmsgid \"s1\"\nmsgstr \"\"\n",
	})
	for input, want := range map[string]string{"in": "pt-BR>", "de.po": "en>de", "in/a.md": ">"} {
		source, target, err := Job{Inputs: []string{input}}.Languages(t.Context())
		if source+">"+target != want || err != nil {
			t.Errorf("%s: got %q, %q, %v", input, source, target, err)
		}
	}
}
