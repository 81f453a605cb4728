package infer

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nmtx/internal/testenv"
)

// numberedWords returns frame once for each of some words, with the word for its %s.
func numberedWords(frame, letter string) string {
	var all strings.Builder
	for i := range 45 {
		fmt.Fprintf(&all, frame, fmt.Sprint(letter, i))
	}
	return all.String()
}

// documents returns a folder in the words of the test model's source or target, which start with s or t.
// Each document is longer than a small window.
func documents(letter string) map[string]string {
	files := map[string]string{
		"page.html":    "<!doctype html>\r\n" + numberedWords("<p class=s1>%s</p>\r\n", letter),
		"sub/guide.md": "```\ns1\n```\n" + numberedWords("- %s\n", letter),
		"en.json":      `{"s1": [` + numberedWords(`"%s", `, letter) + "7]}",
		"film.srt":     "\ufeff" + numberedWords("1\n00:00:01,000 --> 00:00:02,000\n%s\n\n", letter),
		"film.vtt":     "WEBVTT s1\n\n" + numberedWords("00:01.000 --> 00:02.000\n%s\n\n", letter),
		"empty.md":     "",
		"notes.txt":    numberedWords("%s\n", letter),
	}
	const header = `msgid ""` + "\n" + `msgstr "Language: fr\nContent-Type: text/plain; charset=UTF-8\n` +
		`Plural-Forms: nplurals=1; plural=0;\n"` + "\n"
	const omitted = "#, unheard-of-format\nmsgid \"s2\"\nmsgstr \"\"\n"
	files["app.po"] = header + omitted + "msgid \"s1\"\nmsgstr \"\"\n"
	target := ""
	if letter == "t" {
		const note = "# nmtx: its -format flags are unknown, or conflict\n"
		files["app.po"] = header + note + omitted + "#, fuzzy\nmsgid \"s1\"\nmsgstr \"t1\"\n"
		target = `<target state="needs-review-translation">t1</target>`
	}
	files["job.xlf"] = `<xliff version="1.2"><file target-language="fr"><body><trans-unit id="s2">` +
		`<source>s1</source>` + target + `</trans-unit></body></file></xliff>`
	return files
}

// withDocuments makes the folder "in" of documents, and returns a translator into French.
func withDocuments(t *testing.T) *Translator {
	translator := echoing(t, small, 9)
	translator.models[0].Model.Text.TargetLang = "fr"
	inFolder(t, nil)
	for name, file := range documents("s") {
		write(t, "in/"+name, file)
	}
	return translator
}

func expectTranslatedDocuments(t *testing.T, folder string, s Summary) {
	t.Helper()
	got := tree(folder)
	maps.DeleteFunc(got, func(name, _ string) bool { return strings.Contains(name, ".shard-") })
	if want := documents("t"); !maps.Equal(got, want) {
		t.Errorf("%s: got %q\nwant %q", folder, got, want)
	}
	if s.Lines != 6*45+2 || s.Skipped != 1 {
		t.Errorf("%s: got %+v", folder, s)
	}
}

func TestOnlyTheDocumentsOfASiteAreTranslatedAndTheRestIsCopied(t *testing.T) {
	translator := withDocuments(t)
	copied := []string{
		"a.png", "sub/b.PNG", "style.css", "prices.csv", "robots.txt", "package.json", "App.tsx", "Makefile", "NEWS",
		"node_modules/x/README.md", ".htaccess", ".well-known/a.txt",
	}
	for _, name := range append(copied, "Thumbs.db", ".git/HEAD", "sub/.DS_Store") {
		write(t, "in/"+name, "s1\x00"+name)
	}
	var notes []string
	j := Job{Inputs: []string{"in"}, Output: "out", Note: func(message string) { notes = append(notes, message) }}
	summary := testenv.Must(translator.Run(t.Context(), j))
	for _, name := range copied {
		if content("out/"+name) != "s1\x00"+name || os.Remove("out/"+name) != nil {
			t.Errorf("%s is no copy", name)
		}
	}
	expectTranslatedDocuments(t, "out", summary)
	if len(notes) != 2 || !strings.HasSuffix(notes[0], "and 7 more") || !strings.Contains(notes[1], "app.po:4: left") {
		t.Errorf("got %q", notes)
	}
	if p := summary.Places; len(p) != 1 || filepath.Base(p[0].File) != "app.po" || p[0].Line != 4 || !p[0].Skipped {
		t.Errorf("got %+v", p)
	}
}

func TestAJobResumesInsideADocument(t *testing.T) {
	translator := withDocuments(t)
	j := Job{Inputs: []string{"in"}, Output: "out"}
	for range 2 {
		interrupt(t, translator, j)
	}
	_, err := translator.Run(t.Context(), Job{Inputs: j.Inputs, Output: "out", InputFormat: "text"})
	testenv.ExpectError(t, err, "was begun with", "InputFormat")
	s := testenv.Must(translator.Run(t.Context(), j))
	expectTranslatedDocuments(t, "out", s)
	if s.Resumed == 0 || s.Resumed == s.Lines {
		t.Errorf("it resumed %d lines", s.Resumed)
	}
}

func TestShardsCutDocumentsAndMergeWithoutThem(t *testing.T) {
	translator := withDocuments(t)
	j := Job{Inputs: []string{"in"}, Output: "out", Shards: 11}
	for j.Shard = 1; j.Shard <= j.Shards; j.Shard++ {
		if s := testenv.Must(translator.Run(t.Context(), j)); s.Lines < 20 || s.Lines > 30 {
			t.Errorf("shard %d has %d lines", j.Shard, s.Lines)
		}
	}
	for name := range documents("s") {
		write(t, "in/"+name, "changed")
	}
	expectTranslatedDocuments(t, "out", testenv.Must(Merge(t.Context(), "out", nil)))
}

func TestADocumentGoesFromAStreamToAStream(t *testing.T) {
	translator := withDocuments(t)
	for name, format := range map[string]string{"page.html": "html", "app.po": "po", "empty.md": "markdown"} {
		var out strings.Builder
		j := Job{Stdin: strings.NewReader(documents("s")[name]), Stdout: &out, InputFormat: format}
		s := testenv.Must(translator.Run(t.Context(), j))
		if out.String() != documents("t")[name] || (s.Skipped == 1) != (format == "po") {
			t.Errorf("%s: got %+v and %q", name, s, out.String())
		}
	}
}
