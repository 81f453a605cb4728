package infer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"nmtx/internal/ledger"
	"nmtx/internal/lines"
	"nmtx/internal/testenv"
)

// inFolder makes a new folder with some files the current one.
func inFolder(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, content := range files {
		write(t, name, content)
	}
}

func write(t *testing.T, name, content string) {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

func content(name string) string { return string(testenv.Must(os.ReadFile(name))) }

// tree returns the content of every file below a folder but the ledgers, by its path there.
func tree(folder string) map[string]string {
	files := map[string]string{}
	_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && entry.Name() != ledger.Name {
			files[name] = content(filepath.Join(folder, name))
		}
		return err
	})
	return files
}

var manyLines = testenv.Lines(700, 9, words)

func manyText() string { return strings.Join(manyLines, "\n") + "\n" }

// small has windows of 32 lines.
var small = Options{Batch: 1, Threads: 1}

// interrupt runs a job until it has saved one window.
func interrupt(t *testing.T, translator *Translator, j Job) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	j.Progress = func(Progress) { cancel() }
	if _, err := translator.Run(ctx, j); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
}

func TestAnInterruptedJobGoesOnWhereItWas(t *testing.T) {
	translator := echoing(t, small, 9)
	inFolder(t, map[string]string{"in": manyText(), "out": "old"})
	j := Job{Inputs: []string{"in"}, Output: "out", Overwrite: true}
	interrupt(t, translator, j)
	interrupt(t, translator, Job{Stdin: strings.NewReader(manyText()), Output: "out", Overwrite: true})
	if content("out") != "old" {
		t.Error("the output changed before it was complete")
	}
	write(t, ".out.nmtx/output", content(".out.nmtx/output")+"half a line that was not saved")
	var last Progress
	j.Progress = func(p Progress) { last = p }
	s := testenv.Must(translator.Run(t.Context(), j))
	want := echoed(manyLines)
	wantFiles := map[string]string{"in": manyText(), "out": want}
	if !maps.Equal(tree("."), wantFiles) || last.Share != 1 || last.Left != 0 {
		t.Errorf("files %v, progress %v", slices.Collect(maps.Keys(tree("."))), last)
	}
	unknown := int64(strings.Count(want, "<unk>"))
	tokens := int64(len(strings.Fields(want)) + len(manyLines)) // with </s>
	if s.Lines != 700 || s.Resumed < 2 || s.Tokens != tokens ||
		s.UnknownSource != unknown || s.UnknownTarget != unknown {
		t.Errorf("got %+v", s)
	}
}

func TestAChangedJobIsRefusedUntilItIsRestarted(t *testing.T) {
	translator := echoing(t, small, 9)
	wider := echoing(t, Options{Beam: 7, BanUnknown: true}, 99)
	other := echoing(t, small, 9)
	other.models[0].identity += "0"
	inFolder(t, map[string]string{"in": manyText(), "longer": manyText() + "s1\n"})
	j := Job{Inputs: []string{"in"}, Output: "out"}
	interrupt(t, wider, Job{Inputs: []string{"in"}, Output: "out"})
	_, err := translator.Run(t.Context(), j)
	testenv.ExpectError(t, err, "out was begun with BanUnknown, Beam 7,", "Restart")
	interrupt(t, translator, Job{Inputs: []string{"in"}, Output: "out", Restart: true})
	_, err = other.Run(t.Context(), j)
	testenv.ExpectError(t, err, "another model")
	_, err = translator.Run(t.Context(), Job{Inputs: []string{"longer"}, Output: "out"})
	testenv.ExpectError(t, err, "another input")

	write(t, ".out.nmtx/output", strings.ToUpper(content(".out.nmtx/output")))
	if s := testenv.Must(translator.Run(t.Context(), j)); s.Resumed != 0 || content("out") != echoed(manyLines) {
		t.Errorf("damaged work was kept: %+v", s)
	}
}

func TestWhatHappensDuringAJobIsNoticed(t *testing.T) {
	translator := echoing(t, small, 9)
	inFolder(t, map[string]string{"in": manyText()})
	j := Job{Inputs: []string{"in"}, Output: "out"}
	watched := j
	watched.Progress = func(p Progress) {
		if p.Lines <= 32 {
			_, err := translator.Run(t.Context(), j)
			testenv.ExpectError(t, err, "another nmtx is writing out")
			write(t, "in", manyText()+"s1\n")
		}
	}
	_, err := translator.Run(t.Context(), watched)
	testenv.ExpectError(t, err, "the input changed")
	if len(tree(".")) != 1 {
		t.Errorf("left %v", slices.Collect(maps.Keys(tree("."))))
	}
}

func TestAFolderGivesAFolder(t *testing.T) {
	translator := echoing(t, small, 9)
	inFolder(t, map[string]string{"in/a": manyText(), "in/empty": "", "in/sub/b.gz": "s1\r\n", "in/.hidden": "\x00"})
	j := Job{Inputs: []string{"in"}, Output: "in/out"}
	interrupt(t, translator, j)
	testenv.Must(translator.Run(t.Context(), j))
	testenv.Must(translator.Run(t.Context(), j)) // its own output is no input
	got := tree("in/out")
	zipped := strings.HasPrefix(got["sub/b.gz"], "\x1f\x8b")
	unzipped := testenv.Must(lines.ReadLines("in/out/sub/b.gz", ""))
	if len(got) != 3 || got["a"] != echoed(manyLines) || !zipped || !slices.Equal(unzipped, []string{"t1"}) {
		t.Errorf("got %.20q", got)
	}
}

func TestShardsMergeToTheWholeJob(t *testing.T) {
	plain := open(t, Options{})
	table := "\ufeffid,text\r\n1,\"" + strings.Join(manyLines[:40], "\"\r\n2,\"s1\n") + "\"\r\n"
	inFolder(t, map[string]string{"in/a.csv": table, "in/b.csv": "text\ns2\n", "in/c.csv": table})
	for name, j := range map[string]Job{
		"file":   {Inputs: []string{"in/a.csv"}, Column: "text", JSON: true},
		"folder": {Inputs: []string{"in"}, Column: "text"},
		"tiny":   {Inputs: []string{"in/b.csv"}, Column: "text"},
	} {
		translator := plain
		if j.JSON {
			translator = testenv.Must(plain.With(CallOptions{NBest: 2}))
		}
		write(t, name+"/whole/.keep", "")
		write(t, name+"/cut/.keep", "")
		j.Output = name + "/whole/out"
		whole := testenv.Must(translator.Run(t.Context(), j))
		j.Output = name + "/cut/out"
		j.Shards = 7
		for j.Shard = 1; j.Shard <= j.Shards; j.Shard++ {
			testenv.Must(translator.Run(t.Context(), j))
		}
		merged := testenv.Must(Merge(t.Context(), j.Output, nil))
		got := tree(name + "/cut")
		maps.DeleteFunc(got, func(name, _ string) bool { return strings.Contains(name, ".shard-") })
		if !maps.Equal(got, tree(name+"/whole")) || !reflect.DeepEqual(merged.Counts, whole.Counts) {
			t.Errorf("%s: %+v and %+v", name, merged, whole)
		}
	}
}

func TestMergeRefusesWrongShards(t *testing.T) {
	translator := echoing(t, small, 9)
	inFolder(t, map[string]string{"in": manyText(), "other": "s1\n" + manyText()})
	runShard := func(input, output string, shard, shards int) Summary {
		job := Job{Inputs: []string{input}, Output: output, Shard: shard, Shards: shards}
		return testenv.Must(translator.Run(t.Context(), job))
	}
	for i := range 3 {
		runShard("in", "a", i+1, 3)
	}
	runShard("other", "b", 3, 3)
	runShard("in", "b", 3, 4)
	again := runShard("in", "a", 3, 3)
	if again.Resumed != again.Lines || again.Lines == 0 {
		t.Errorf("a finished shard was done again: %+v", again)
	}
	interrupt(t, translator, Job{Inputs: []string{"in"}, Output: "b", Shard: 3, Shards: 3})
	runShard("other", "c", 3, 3)
	third := content("a.shard-3-of-3")
	write(t, "short", third[:len(third)-1])
	write(t, "long", third+"\n")
	write(t, "later", strings.Replace(third, `"version":3`, `"version":4`, 1))
	write(t, "escaping", strings.Replace(third, `"names":[""]`, `"names":["../x"]`, 1))
	for last, want := range map[string]string{
		"":               "1 missing: 3; nmtx infer --shard 3/3",
		"a.shard-2-of-3": "both shard 2 of 3",
		"b.shard-3-of-3": "has not finished",
		"c.shard-3-of-3": "another input",
		"b.shard-3-of-4": "4 shards (not 3)",
		"short":          "cut short or changed",
		"long":           "cut short or changed",
		"in":             "in: not a file that nmtx infer wrote",
		"later":          "upgrade nmtx",
		"escaping":       "damaged",
	} {
		_, err := Merge(t.Context(), "out", strings.Fields("a.shard-2-of-3 a.shard-1-of-3 "+last))
		testenv.ExpectError(t, err, want)
		if tree(".")["out"] != "" {
			t.Fatalf("%s was merged", last)
		}
	}
}

func TestJobsThatWouldMisreadOrLoseTextAreRefused(t *testing.T) {
	translator := echoing(t, small, 9)
	inFolder(t, map[string]string{"a": "s1\ns2\n", "d/a": "s1\n", "t.csv": "s1\n", "bad": "s1\n\xff\n"})
	for want, j := range map[string]Job{
		"would replace the input a":    {Inputs: []string{"a"}, Output: "a"},
		"would replace the input d/a":  {Inputs: []string{"d"}, Output: "d"},
		"would both go to":             {Inputs: []string{"a", "d"}, Output: "o"},
		"say which Column":             {Inputs: []string{"t.csv"}},
		"which has no Column":          {Inputs: []string{"a"}, Column: "1"},
		"does not read .doc files":     {Inputs: []string{"a.doc"}, Output: "o"},
		"a document (json), which":     {Inputs: []string{"a.json"}, Column: "1"},
		"a:1: expected a cue's times":  {Inputs: []string{"a"}, InputFormat: "srt", Output: "o"},
		"with plain text, not with po": {Inputs: []string{"a"}, InputFormat: "po", Target: "a"},
		"it must be one of text, tsv":  {Inputs: []string{"a"}, InputFormat: "doc"},
		"needs an Output":              {Inputs: []string{"a"}, Shard: 1, Shards: 2},
		"a has 2 lines and d/a has 1":  {Inputs: []string{"a"}, Target: "d/a", Output: "o"},
		"bad:2: not valid":             {Inputs: []string{"bad"}, Output: "o"},
		"none: no such file":           {Inputs: []string{"none"}, Output: "o"},
		"cannot write none/o":          {Inputs: []string{"a"}, Output: "none/o"},
	} {
		_, err := translator.Run(t.Context(), j)
		testenv.ExpectError(t, err, want)
		if len(tree(".")) != 4 {
			t.Fatalf("%s: left %v", want, slices.Collect(maps.Keys(tree("."))))
		}
	}
}

func TestJSONHasScoresLinksAndTheBestFew(t *testing.T) {
	translator := open(t, Options{NBest: 3})
	var out strings.Builder
	long := strings.Repeat("s3 s4 s5 ", 10)
	job := Job{Stdin: strings.NewReader("s1 s2\n\n" + long), Stdout: &out, JSON: true}
	testenv.Must(translator.Run(t.Context(), job))
	lines := strings.Split(out.String(), "\n")
	const blank = `{"line":2,"source":"","source_words":[],"translation":"","score":null,"score_per_token":null,` +
		`"confidence":1.000,"unknown":0,"words":[],"links":[],"origin":"model","n_best":[]}`
	if lines[1] != blank {
		t.Errorf("got %s", lines[1])
	}
	type jsonTranslation struct {
		Translation string
		Score       json.Number
		Words       []string
		Links       [][2]int
	}
	var first, last struct {
		jsonTranslation
		SourceWords []string          `json:"source_words"`
		NBest       []jsonTranslation `json:"n_best"`
	}
	if err := json.Unmarshal([]byte(lines[0]), &first); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal([]byte(lines[2]), &last); err != nil {
		t.Fatal(err)
	}
	plain := testenv.Must(open(t, Options{}).Translate(t.Context(), []string{"s1 s2"}))[0]
	if first.Translation != plain.Text || first.Score.String() != fmt.Sprintf("%.4f", plain.Score) {
		t.Errorf("the best translation is not that of Translate: %s", lines[0])
	}
	if len(first.NBest) != 3 || first.NBest[0].Translation != plain.Text || first.NBest[1].Translation == plain.Text {
		t.Errorf("the list is not the best translation and two others: %s", lines[0])
	}
	// The line is cut in halves, and the links of the second count on from the first.
	links := last.Links
	n := len(links)
	if len(last.SourceWords) != 30 || n != len(last.Words) ||
		links[0][0] >= 15 || links[n-1][0] < 15 || links[n-1][1] != n-1 {
		t.Errorf("got %s", lines[2])
	}
}

func TestAJobReportsAndCountsFlags(t *testing.T) {
	var out strings.Builder
	job := Job{Stdin: strings.NewReader("s1 s2 s3\n"), Stdout: &out, JSON: true}
	summary := testenv.Must(openWithEndBias(t, -50, Options{}).Run(t.Context(), job))
	counts := string(testenv.Must(json.Marshal(summary)))
	if !strings.Contains(out.String(), `"long"`) || !strings.Contains(counts, `"flagged":1,"flags":{"long":1`) {
		t.Errorf("got %s and %s", out.String(), counts)
	}
}

func TestWorkBesideALinkIsMovedBesideItsFile(t *testing.T) {
	translator := echoing(t, small, 9)
	inFolder(t, map[string]string{"in": manyText(), "far/.keep": ""})
	j := Job{Inputs: []string{"in"}, Output: "out"}
	interrupt(t, translator, j)
	if err := os.Symlink("far/real", "out"); err != nil {
		t.Skip(err)
	}
	s := testenv.Must(translator.Run(t.Context(), j))
	if _, err := os.Stat(".out.nmtx"); err == nil || s.Resumed == 0 || content("far/real") != echoed(manyLines) {
		t.Errorf("got %+v, and the old folder gives %v", s, err)
	}
}
