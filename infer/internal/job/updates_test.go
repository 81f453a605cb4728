package job

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nmtx/infer/internal/pipeline"
	"nmtx/internal/format/markup"
	"nmtx/internal/guard/memory"
	"nmtx/internal/guard/memory/memoryfile"
	"nmtx/internal/ledger"
	"nmtx/internal/testenv"
)

// capitals stands in for a model. It writes each text in capitals, and can only invent for one that has "riddle".
type capitals struct {
	unloaded
	memories memory.Stack
}

func (c capitals) find(in pipeline.Input) (memory.Match, bool) {
	text := markup.Text{String: in.Text, Marks: in.Marks}
	query := memory.Query{Text: text, Marked: in.Marked, Context: in.Context, Category: in.Category}
	return memory.Stack{in.Memory}.Over(c.memories).Find(query)
}

func (c capitals) Remembers(in pipeline.Input) bool {
	_, found := c.find(in)
	return found
}

func (capitals) CheckFactors(map[string]string) error { return nil }

func (c capitals) Translate(_ context.Context, inputs []pipeline.Input) ([]pipeline.Result, error) {
	results := make([]pipeline.Result, len(inputs))
	for i, in := range inputs {
		text, r := markup.Text{String: in.Text, Marks: in.Marks}, &results[i]
		match, found := c.find(in)
		switch {
		case found:
			text, r.Origin, r.Place = match.Text, pipeline.FromMemory, match.Place
		case strings.Contains(in.Text, "riddle"):
			r.Flags = []string{"invented"}
		default:
			text, r.IDs = text.MapPlain(strings.ToUpper), []int32{1}
		}
		r.Text, r.Marks = text.String, text.Marks
	}
	return results, nil
}

// A project is a job in a folder of its own, which is the current one.
type project struct {
	t *testing.T
	Job
	lang     string
	memories memory.Stack
	loads    int
}

func newProject(t *testing.T, input, output string) *project {
	t.Chdir(t.TempDir())
	return &project{t: t, Job: Job{Inputs: []string{input}, Output: output}, lang: "pt"}
}

func (p *project) write(name, text string) {
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(text), 0o666)); err != nil {
		p.t.Fatal(err)
	}
}

func (p *project) output() string { return string(testenv.Must(os.ReadFile(p.Output))) }

// edit replaces a text in a file.
func (p *project) edit(name, old, text string) {
	p.t.Helper()
	content := string(testenv.Must(os.ReadFile(name)))
	if !strings.Contains(content, old) {
		p.t.Fatalf("%s lacks %q:\n%s", name, old, content)
	}
	p.write(name, strings.Replace(content, old, text, 1))
}

func (p *project) try(ctx context.Context) (Summary, error) {
	loaded := Model{Translator: capitals{memories: p.memories}, SourceLang: "en", TargetLang: p.lang}
	loaded.Identity, loaded.Threads = "capitals", 1
	deferred := Model{SourceLang: "en", TargetLang: p.lang, Load: func() (Model, error) {
		p.loads++
		return loaded, nil
	}}
	return Run(ctx, deferred, p.Job)
}

func (p *project) run() Summary {
	p.t.Helper()
	s, err := p.try(p.t.Context())
	if err != nil {
		p.t.Fatalf("%v\n%s", err, p.files())
	}
	return s
}

func (p *project) check() Summary {
	p.t.Helper()
	before := p.files()
	s := testenv.Must(p.Check(p.t.Context(), "en", p.lang))
	if !maps.Equal(before, p.files()) {
		p.t.Fatal("a check has changed a file")
	}
	return s
}

func (p *project) files() map[string]string {
	files := map[string]string{}
	_ = fs.WalkDir(os.DirFS("."), ".", func(name string, _ fs.DirEntry, err error) error {
		content, _ := os.ReadFile(name)
		files[name] = string(content)
		return err
	})
	return files
}

// expectSettled checks that another run changes nothing and loads no model, and that a check passes.
func (p *project) expectSettled() {
	p.t.Helper()
	before, loads := p.files(), p.loads
	p.run()
	if s := p.check(); s.Skipped > 0 || p.loads > loads || !maps.Equal(before, p.files()) {
		p.t.Fatalf("missing %v, %d loads; the files were\n%s\nand are\n%s", s.Places, p.loads-loads, before, p.files())
	}
}

const poHeader = "msgid \"\"\nmsgstr \"\"\n\"Language: pt\\n\"\n\"Content-Type: text/plain; charset=UTF-8\\n\"\n" +
	"\"Plural-Forms: nplurals=2; plural=(n > 1);\\n\"\n\n"

func TestAnOutputThatPeopleWroteGetsOnlyWhatItLacks(t *testing.T) {
	for _, c := range []struct{ name, source, output, want string }{
		{
			"a.json", `{"a": "One", "g": {"b": "Two", "c": "Three"}, "h": {"d": "Four"}}`,
			"\ufeff{\r\n\t\"mine\": \"Meu\",\r\n\t\"g\": {\r\n\t\t\"c\": \"Tr\\u00eas\"\r\n\t}\r\n}\r\n",
			"\ufeff{\r\n\t\"mine\": \"Meu\",\r\n\t\"a\": \"ONE\",\r\n\t\"g\": {\r\n\t\t\"b\": \"TWO\",\r\n" +
				"\t\t\"c\": \"Tr\\u00eas\"\r\n\t},\r\n\t\"h\": {\"d\": \"FOUR\"}\r\n}\r\n",
		},
		{
			"own.json", `{"a": "Open 5 doors", "b": "Open 7 doors", "c": "Open 5 doors"}`, `{"a": "Abra 5 portas"}`,
			`{"a": "Abra 5 portas", "b": "Abra 7 portas", "c": "Abra 5 portas"}`,
		},
		{"blank.json", `{"a": "One", "b": ""}`, `{"a": ""}`, `{"a": "ONE"}`},
		{
			"a.yml", "en:\n  a: One\n  g:\n    b: |\n      Two\n      Three\n", "pt:\n    a: Um # meu\n",
			"pt:\n    a: Um # meu\n    g:\n      b: |\n        TWO\n        THREE\n",
		},
		{
			"data.yml", "en:\n  a: &a One\n  b: *a\n  c: &c Two\n  d: *c\n  e: 2\n  f: Three\n  g:\n    h: Four\n",
			"pt:\n  a: Um\n  f:\n  g:\n", "pt:\n  a: Um\n  c: &c TWO\n  d: *c\n  e: 2\n  f: THREE\n  g:\n    h: FOUR\n",
		},
		{
			"own.po", "msgid \"One\"\nmsgstr \"\"\n", poHeader + "msgid \"Mine\"\nmsgstr \"\"\n",
			poHeader + "msgid \"Mine\"\nmsgstr \"\"\n\n#, fuzzy\nmsgid \"One\"\nmsgstr \"ONE\"\n",
		},
		{"a.properties", "a=One\nb=Two\n", "a=Caf\xe9", "a=Caf\xe9\nb=TWO"},
		{
			"a.xml", "<resources>\n  <string name=\"h\" translatable=\"false\">Host</string>\n" +
				"  <string name=\"a\">One</string>\n</resources>\n",
			"<resources>\n</resources>\n", "<resources>\n  <string name=\"a\">ONE</string>\n</resources>\n",
		},
		{
			"a.po", "msgid \"One\"\nmsgstr \"\"\n\nmsgid \"Two\"\nmsgstr \"\"\n",
			poHeader + "#~ msgid \"One\"\n#~ msgstr \"Um\"\n",
			poHeader + "msgid \"One\"\nmsgstr \"Um\"\n\n#, fuzzy\nmsgid \"Two\"\nmsgstr \"TWO\"\n",
		},
		{"a.md", "# One\n\nTwo\n", "# Um\n\nDois\n", "# Um\n\nDois\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := newProject(t, c.name, "pt/"+c.name)
			p.write(c.name, c.source)
			p.write(p.Output, c.output)
			if s := p.check(); (s.Skipped > 0) != (c.output != c.want) {
				t.Errorf("the check gives %v", s.Places)
			}
			if p.run(); p.output() != c.want {
				t.Errorf("got  %q\nwant %q", p.output(), c.want)
			}
			p.expectSettled()
		})
	}
}

func TestAnOutputThatCannotBeUpdatedIsLeftAsItIs(t *testing.T) {
	for _, c := range []struct{ name, source, output, fault string }{
		{"a.json", `{"a": "One"}`, "{\n\"a\": \"Um\"\n\"b\"}", "pt.a.json:3"},
		{"a.md", "One\n\nTwo\n", "Um e dois\n", "a person's work"},
		{"a.po", "msgid \"One\"\nmsgstr \"\"\n", strings.Replace(poHeader, "pt", "de", 1), "into de"},
	} {
		p := newProject(t, c.name, "pt."+c.name)
		p.write(c.name, c.source)
		p.write(p.Output, c.output)
		before := p.files()
		_, err := p.try(t.Context())
		if testenv.ExpectError(t, err, c.fault); !maps.Equal(before, p.files()) {
			t.Errorf("%s: got %q", c.name, p.files())
		}
		p.Overwrite = true
		if p.run(); !strings.Contains(p.output(), "ONE") {
			t.Errorf("%s: got %q", c.name, p.output())
		}
	}
}

func TestAnOutputThatWouldNotOpenUnderItsNameIsRefused(t *testing.T) {
	inputs := map[string]string{"b.pdf": "a.docx", "b.odt": "a.docx", "b.txt": "a.docx", "b.docx": "a.txt"}
	for output, input := range inputs {
		_, err := newProject(t, input, output).try(t.Context())
		testenv.ExpectError(t, err, output, "converts no formats")
	}
}

func TestAFoldersFilesInOtherLanguagesAreCopied(t *testing.T) {
	p := newProject(t, "locale", "out")
	p.write("locale/en.json", `{"a": "One"}`)
	p.write("locale/fr.json", `{"a": "Un"}`)
	if p.run(); p.files()["out/en.json"] != `{"a": "ONE"}` || p.files()["out/fr.json"] != `{"a": "Un"}` {
		t.Errorf("got %q", p.files())
	}
}

func TestTwoLanguagesDoNotGoIntoOneFile(t *testing.T) {
	p := newProject(t, "a.json", "b.json")
	p.write("a.json", `{"a": "One"}`)
	p.run()
	p.lang = "de"
	_, err := p.try(t.Context())
	testenv.ExpectError(t, err, "into pt", "for de")
}

func TestTheFolderOfANewLanguageIsMadeUnlessTheSourceIsFaulty(t *testing.T) {
	p := newProject(t, "a.json", "locale/pt/a.json")
	p.write("a.json", `{"a": "One"`)
	if _, err := p.try(t.Context()); err == nil || len(p.files()) != 2 {
		t.Errorf("got %v and %q", err, p.files())
	}
	p.write("a.json", `{"a": "One"}`)
	p.run()
	p.expectSettled()
}

func TestAStaleTranslationIsReportedUntilAPersonHasSeenToIt(t *testing.T) {
	for name, settle := range map[string]func(*project){
		"revised":     func(p *project) { p.edit("pt.json", "Barco", "Navio") },
		"source back": func(p *project) { p.edit("en.json", "Ship", "Boat") },
		"accepted":    func(p *project) { p.edit(ledger.Name, "stale", "checked") },
		"deleted":     func(p *project) { p.write("pt.json", "{}") },
	} {
		p := newProject(t, "en.json", "pt.json")
		p.write("en.json", `{"craft": "Boat"}`)
		p.write("pt.json", "{\n\"craft\": \"Barco\"}")
		p.run()
		p.edit("en.json", "Boat", "Ship")
		for range 2 {
			s := p.run()
			if s.Flags["stale"] != 1 || s.Places[0].File != "pt.json" || s.Places[0].Line != 2 || p.loads > 0 {
				t.Errorf("got %+v", s)
			}
		}
		if settle(p); p.run().Flagged > 0 {
			t.Errorf("%s: it is still reported", name)
		}
	}
}

func TestAReportGivesTheLineInTheUpdatedOutput(t *testing.T) {
	for name, files := range map[string][3]string{
		"a.properties": {"b=Boat\n", "b=Barco\n", "y=One\nz=Two\nb=Ship\n"},
		"a.md":         {"Boat\n", "Barco\n", "- One\n\nShip\n"},
	} {
		p := newProject(t, name, "pt."+name)
		p.write(name, files[0])
		p.write(p.Output, files[1])
		p.run()
		p.write(name, files[2])
		if s := p.run(); len(s.Places) != 1 || s.Places[0].Line != 3 {
			t.Errorf("got %+v for %q", s.Places, p.output())
		}
	}
}

func TestOnlyPeoplesCurrentTranslationsAreAMemory(t *testing.T) {
	p := newProject(t, "locale/en.json", "locale/pt.json")
	p.write("locale/en.json", `{"aa": "One", "bb": "Two", "cc": "Three", "dd": "Four"}`)
	p.write(p.Output, `{"aa": "Um", "dd": "Quatro"}`)
	p.run()
	p.edit("locale/en.json", "Four", "Five")
	p.run()
	p.edit(p.Output, "TWO", "Dois")
	m := testenv.Must(memoryfile.Read(t.Context(), []string{"locale"},
		memoryfile.Options{SourceLang: "en", TargetLang: "pt"}))
	var got string
	for pair := range m.All() {
		got += pair.Source + "=" + pair.Target + " "
	}
	if got != "One=Um Two=Dois " {
		t.Errorf("got %s", got)
	}
}

func TestATextThatTheModelFailedAtIsMissing(t *testing.T) {
	for name, source := range map[string]string{
		"a.json": "{\"a\": \"A riddle\",\n\"b\": \"Two\"}", "a.md": "A riddle\n\nTwo\n",
		"a.po": "msgid \"A riddle\"\nmsgstr \"\"\n\nmsgid \"Two\"\nmsgstr \"\"\n",
	} {
		p := newProject(t, name, "pt."+name)
		p.write(name, source)
		p.run()
		if p.run(); p.check().Skipped != 1 || p.loads != 1 {
			t.Errorf("%s: got %+v after %d loads", name, p.check(), p.loads)
		}
		approved := []memory.Pair{{Source: "A riddle", Target: "Enigma"}}
		p.memories = memory.Stack{testenv.Must(memory.FromPairs("pt", approved))}
		p.edit(p.Output, "TWO", "Dois")
		p.Retranslate = true
		if p.run(); !strings.Contains(p.output(), "Enigma") || !strings.Contains(p.output(), "Dois") {
			t.Errorf("%s: got %q", name, p.output())
		}
		p.Retranslate = false
		p.expectSettled()
	}
}

func TestAKeyThatIsChosenLaterIsTranslatedThen(t *testing.T) {
	p := newProject(t, "en.json", "pt.json")
	p.write("en.json", `{"a": "One", "b": "Two"}`)
	p.Keys = []string{"a"}
	p.run()
	p.Keys = nil
	if p.run(); p.output() != `{"a": "ONE", "b": "TWO"}` {
		t.Errorf("got %q", p.output())
	}
}

func TestWhatIsNoTextFollowsItsSourceUnlessAPersonHasChangedIt(t *testing.T) {
	p := newProject(t, "en.json", "pt.json")
	p.write("en.json", `{"size": 1, "g": {"rtl": false, "a": "One"}, "list": [{"id": 1, "t": "Two"}]}`)
	p.run()
	p.edit("pt.json", "false", "true")
	p.write("en.json", `{"size": 2, "wide": true, "list": [{"id": 2, "t": "Two"}]}`)
	if p.run(); p.output() != `{"size": 2, "wide": true, "g": {"rtl": true}, "list": [{"id": 2, "t": "TWO"}]}` {
		t.Errorf("got %q", p.output())
	}
}

func TestOnlyABilingualFileIsUpdatedInPlace(t *testing.T) {
	const done = poHeader + "msgid \"&Open\"\nmsgstr \"&Abrir\"\n\n"
	for _, path := range []string{"po/pt.po", "po"} {
		p := newProject(t, path, path)
		p.write("po/pt.po", done)
		p.write("po/LINGUAS", "pt")
		p.run()
		p.write("po/pt.po", done+"msgid \"&Open...\"\nmsgstr \"\"\n")
		s := p.run()
		if got := p.files()["po/pt.po"]; got != done+"#, fuzzy\nmsgid \"&Open...\"\nmsgstr \"&Abrir...\"\n" ||
			s.Recalled[0].Reason != "memory "+filepath.FromSlash("po/pt.po")+":7" {
			t.Errorf("got %q and %+v", got, s)
		}
		p.expectSettled()
	}
	p := newProject(t, "en.json", "en.json")
	p.write("en.json", `{"a": "One"}`)
	_, err := p.try(t.Context())
	testenv.ExpectError(t, err, "would replace the input")
}

func TestEachLanguageOfACatalogKnowsWhenItsSourceChanges(t *testing.T) {
	p := newProject(t, "a.xcstrings", "a.xcstrings")
	p.write("a.xcstrings", `{"sourceLanguage": "en", "strings": {"k": {"localizations": {
		"en": {"stringUnit": {"state": "translated", "value": "Boat"}},
		"de": {"stringUnit": {"state": "translated", "value": "Boot"}}}}}}`)
	for _, text := range []string{"Boat", "Ship"} {
		p.edit(p.Output, "Boat", text)
		for _, p.lang = range []string{"pt", "de"} {
			p.run()
			p.expectSettled()
		}
	}
	got := p.output()
	if !strings.Contains(got, `"SHIP"`) || !strings.Contains(got, `"needs_review", "value": "Boot"`) {
		t.Errorf("got %s", got)
	}
}

func TestATranslationThatAPersonAddsToABilingualSourceReplacesTheModels(t *testing.T) {
	p := newProject(t, "pt.po", "full.po")
	p.write("pt.po", poHeader+"msgid \"One\"\nmsgstr \"\"\n")
	p.run()
	const done = poHeader + "msgid \"One\"\nmsgstr \"Um\"\n"
	p.write("pt.po", done)
	if p.run(); p.output() != done {
		t.Errorf("got %q", p.output())
	}
	p.expectSettled()
}

// manyKeys returns a file of more strings than a window has.
func manyKeys(word string) string {
	var members []string
	for i := range 200 {
		members = append(members, fmt.Sprintf(`"k%d": "%s %s"`, i, word, nameFor(i)))
	}
	return "{" + strings.Join(members, ", ") + "}"
}

func TestAnEditDuringAnUpdateStays(t *testing.T) {
	for _, edited := range []string{`{"k0": "Meu", "mine": "Meu"}`, `{"k0": "Meu", "k7": "Meu"}`} {
		p := newProject(t, "en.json", "pt.json")
		p.write("en.json", manyKeys("Boat"))
		p.write("pt.json", `{"k0": "Um"}`)
		p.Progress = func(Progress) { p.write("pt.json", edited) }
		if _, err := p.try(t.Context()); strings.Contains(edited, "k7") {
			testenv.ExpectError(t, err, "pt.json: changed while the job ran")
		}
		p.Progress = nil
		if p.run(); strings.Count(p.output(), "Meu") != 2 {
			t.Errorf("got %.80s", p.output())
		}
		p.expectSettled()
	}
}

func TestAnUpdateResumesAndMayBeCutIntoShards(t *testing.T) {
	want := strings.Replace(strings.ReplaceAll(strings.ToUpper(manyKeys("Boat")), `"K`, `"k`),
		"BOAT "+strings.ToUpper(nameFor(9)), "Meu", 1)
	p := newProject(t, "en.json", "pt.json")
	p.write("en.json", manyKeys("Boat"))
	p.write("pt.json", `{"k9": "Meu"}`)
	ctx, cancel := context.WithCancel(t.Context())
	p.Progress = func(Progress) { cancel() }
	if _, err := p.try(ctx); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	if s := p.run(); s.Resumed == 0 || s.Lines != 199 || p.output() != want {
		t.Errorf("got %+v and %s", s, p.output())
	}

	p.write("pt.json", `{"k9": "Meu"}`)
	for p.Shards, p.Shard = 3, 1; p.Shard <= 3; p.Shard++ {
		p.run()
	}
	for range 2 {
		if testenv.Must(Job{Output: "pt.json"}.Merge(t.Context(), nil)); p.output() != want {
			t.Errorf("got %s", p.output())
		}
	}
}

func TestALedgerWithTheLinesOfTwoBranchesStillKnowsEachAuthor(t *testing.T) {
	for name, frame := range map[string]string{"a.md": "%s\n\n%s\n", "a.properties": "aa=%s\nbb=%s\n"} {
		p := newProject(t, name, "pt."+name)
		var both string
		for _, texts := range [][]any{{"One", "Four"}, {"Three", "Two"}, {"Three", "Four"}} {
			both += p.files()[ledger.Name]
			p.write(name, fmt.Sprintf(frame, texts...))
			p.run()
		}
		want := p.files()
		p.write(ledger.Name, both)
		if p.run(); !maps.Equal(p.files(), want) {
			t.Errorf("got %q, want %q", p.files(), want)
		}
	}
}

func TestAKillBeforeTheLedgerIsWrittenDoublesNoParagraph(t *testing.T) {
	p := newProject(t, "en.md", "pt.md")
	p.write("en.md", "One\n\nFour\n")
	p.run()
	old := p.files()[ledger.Name]
	p.write("en.md", "One\n\nTwo\n\nThree\n\nFour\n")
	p.run()
	p.write(ledger.Name, old)
	if p.run(); p.output() != "ONE\n\nTWO\n\nTHREE\n\nFOUR\n" {
		t.Errorf("got %q", p.output())
	}
	p.expectSettled()
}
