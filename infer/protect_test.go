package infer

import (
	"context"
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"nmtx/export"
	"nmtx/infer/internal/batch"
	"nmtx/internal/format/markup"
	"nmtx/internal/testenv"
	"nmtx/internal/token/codec"
	"nmtx/models/vocab"
)

// scripted is a model that says what a test tells it to. Each token attends to the source token at its own position.
type scripted struct {
	*Translator
	// answer returns the hypotheses for a source, the best first, with _ for an unknown token.
	answer func(source string) []string
	// score gives the log-probability of a forced translation.
	score func(target string) float32
	// sources lists what has been searched or scored.
	sources *[]string
}

func (scripted) Close() error { return nil }

func (m scripted) spell(row []int64) string {
	var ids []int32
	for _, id := range row {
		if id != 0 {
			ids = append(ids, int32(id))
		}
	}
	return strings.ReplaceAll(m.codec.Written(ids, m.info.Target), "\uffff", "_")
}

func (m scripted) Run(_ context.Context, r batch.Tensors) (batch.Tensors, error) {
	const beam, steps = 3, 200
	b, sentences := beams{}, int(r["source"].Dims[0])
	for i := range sentences {
		row := func(input []int64) []int64 { return input[i*len(input)/sentences:][:len(input)/sentences] }
		source := slices.DeleteFunc(slices.Clone(row(r["source"].Ints)), func(id int64) bool { return id == 0 })
		*m.sources = append(*m.sources, m.spell(source))
		hypotheses, score := m.answer(m.spell(source)), float32(-1)
		if prefix := row(r["prefix"].Ints); prefix[0] != 0 {
			hypotheses, score = []string{m.spell(prefix)}, m.score(m.spell(prefix))
		}
		for n := range beam {
			target, attended := make([]int64, steps), make([]int64, steps)
			tokens := m.codec.Target(strings.ReplaceAll(hypotheses[min(n, len(hypotheses)-1)], "_", "水"), steps).Tokens
			for position, id := range append(m.info.Target.IDs(tokens), vocab.End) {
				target[position] = int64(id)
				attended[position] = int64(min(position, len(source)-1))
			}
			b.target = append(b.target, target...)
			b.attended = append(b.attended, attended...)
			b.scores = append(b.scores, score-100*float32(n))
		}
	}
	return batch.Tensors{"target": {Ints: b.target}, "attended": {Ints: b.attended}, "scores": {Floats: b.scores}}, nil
}

// openScripted returns a translator with SentencePiece whose model answers from a table, and otherwise copies.
func openScripted(t *testing.T, o Options, answers map[string][]string) (*Translator, *[]string) {
	o.Threads = 1
	translator, _ := openWithPieces(t, o)
	if err := translator.session.Close(); err != nil {
		t.Fatal(err)
	}
	m := scripted{Translator: translator, sources: new([]string)}
	m.answer = func(source string) []string {
		if answers[source] != nil {
			return answers[source]
		}
		return []string{source}
	}
	m.score = func(target string) float32 { return -9 + float32(strings.Count(target, "toe")) }
	translator.session = m
	return translator, m.sources
}

func translateOne(t *testing.T, translator *Translator, line string) Translation {
	return testenv.Must(translator.Translate(t.Context(), []string{line}))[0]
}

func TestFaultsCountAgainstAHypothesisAndThoseLeftAreFlagged(t *testing.T) {
	translator, _ := openScripted(t, Options{}, map[string][]string{
		"the 21 cats":                        {"les chats", "les 12 chats", "les 21 chats"},
		"the 12 cats":                        {"les chats"},
		"the cat":                            {"le le le le le chat", "le chat"},
		"the dog":                            {"le chien le chien le chien"},
		"the cat sees the dog and the house": {"le"},
		"a":                                  {"le chat voit le chien et la maison"},
	})
	for line, want := range map[string][2]string{
		"the 21 cats":                        {"les 21 chats", ""},
		"the 12 cats":                        {"les chats", "number"},
		"the cat":                            {"le chat", ""},
		"the dog":                            {"le chien le chien le chien", "repetition"},
		"the cat sees the dog and the house": {"le", "short"},
		"a":                                  {"le chat voit le chien et la maison", "long"},
	} {
		if got := translateOne(t, translator, line); got.Text != want[0] || strings.Join(got.Flags, " ") != want[1] {
			t.Errorf("%q: got %q %v, want %q", line, got.Text, got.Flags, want)
		}
	}
}

func TestALongSentenceThatBreaksOffIsTranslatedInParts(t *testing.T) {
	line := strings.Repeat("the cat sees the dog, ", 11) + "the cat."
	for _, noSplit := range []bool{false, true} {
		translator, _ := openScripted(t, Options{NoSplit: noSplit}, map[string][]string{line: {line[:len(line)-5]}})
		settings := translator.info.Text
		settings.MaxTokens = 200
		translator.codec = testenv.Must(codec.New(settings))
		got := translateOne(t, translator, line)
		if (got.Text == line) == noSplit || slices.Contains(got.Flags, "short") != noSplit {
			t.Errorf("with NoSplit %v: got %q %v", noSplit, got.Text, got.Flags)
		}
	}
}

func TestNoProtectReturnsWhatTheModelWrote(t *testing.T) {
	translator, _ := openScripted(t, Options{NoProtect: true}, map[string][]string{
		"the 21 cats": {"les c_urs", "les 21 chats"},
		"21":          {"le chat"},
	})
	for line, want := range map[string]string{" the 21 cats ": "les c<unk>urs", "21": "le chat"} {
		if got := translateOne(t, translator, line); got.Text != want || got.Flags != nil {
			t.Errorf("%q: got %q %v", line, got.Text, got.Flags)
		}
	}
}

func TestOnlyAGapThatNothingElseFillsIsPutToTheModel(t *testing.T) {
	answers := map[string][]string{"the heart": {"le c_ur"}, "the tea": {"le t_"}}
	translator, sources := openScripted(t, Options{}, answers)
	for _, c := range []struct {
		line, want, flags string
		runs              bool
	}{
		{"the cat", "the cat", "", false},
		{"the heart", "le cœur", "", false},
		{"the caŧ", "the caŧ", "", false},
		{"the tea", "le tœ", "unknown", true},
	} {
		*sources = nil
		got := translateOne(t, translator, c.line)
		if got.Text != c.want || strings.Join(got.Flags, " ") != c.flags || len(*sources) > 1 != c.runs {
			t.Errorf("%q: got %q %v, after %q", c.line, got.Text, got.Flags, *sources)
		}
	}
}

func TestATermIsTakenFromTheBeamOrHintedOrForced(t *testing.T) {
	terms := testenv.File(t, "terms.tsv", []byte("cat\tminet\n"))
	translator, sources := openScripted(t, Options{Glossary: terms}, map[string][]string{
		"the cat":   {"le chat", "le minet"},
		"a cat":     {"une chatte"},
		"a minet":   {"un minet"},
		"cat":       {"chat"},
		"minet":     {"chat"},
		"the house": {"la maison"},
	})
	for _, c := range []struct {
		line, want, flags string
		searches          int
	}{
		{"the house", "la maison", "", 1},
		{"the cat", "le minet", "", 1},
		{"a cat", "un minet", "", 2},
		{"cat", "minet", "term", 2},
	} {
		*sources = nil
		got := translateOne(t, translator, c.line)
		if got.Text != c.want || strings.Join(got.Flags, " ") != c.flags || len(*sources) != c.searches {
			t.Errorf("%q: got %q %v, after %q", c.line, got.Text, got.Flags, *sources)
		}
	}
}

// everyKindOfModel opens a random or a tiny model of each architecture, way of cutting words, and stored version.
func everyKindOfModel(t *testing.T, o Options) map[string]*Translator {
	const stored = "../cli/testdata/formats/"
	pieces, _ := openWithPieces(t, o)
	transformer := export.Encode(testenv.Transformer(1, "t5", words), export.Options{})
	return map[string]*Translator{
		"lstm":        open(t, o),
		"transformer": openFile(t, testenv.File(t, "model.onnx", transformer), o),
		"pieces":      pieces,
		"released":    openFile(t, stored+"1/model.onnx", o),
		"shortlist":   openFile(t, stored+"1/int8.onnx", o),
		"tense":       openFile(t, stored+"1/tense.onnx", o),
		"imported":    openFile(t, stored+"2/model.onnx", o),
	}
}

func TestEveryModelKeepsWhatMustNotBeTranslated(t *testing.T) {
	cases := map[string][]string{ // what each line's translation must have once
		"Hello %1$s, you have %d items.":                         {"%1$s", "%d"},
		"Welcome back, {name}!":                                  {"{name}"},
		"Click <b>Save</b>. Tom &amp; Ann":                       {"<b>", "</b>", "&amp;"},
		"A man reads https://example.org/news?id=7 in the park.": {"https://example.org/news?id=7"},
		"Ask sam@example.org or @kim about /usr/bin/env.":        {"sam@example.org", "@kim", "/usr/bin/env"},
		"A dog runs. 😊 Go 🇫🇷!":                                   {"😊", "🇫🇷"},
		"Where is the Acme-9 gizmo?":                             {"Acme-9", "bidule"},
	}
	o := Options{NBest: 2, Protect: []string{`Acme-\d`}, Glossary: testenv.File(t, "g.csv", []byte("gizmo,bidule\n"))}
	for name, translator := range everyKindOfModel(t, o) {
		for line, kept := range cases {
			best := translateOne(t, translator, line)
			for _, got := range append(best.NBest, best) {
				once := func(s string) bool { return strings.Count(strings.ToLower(got.Text), strings.ToLower(s)) == 1 }
				isWrong := func(s string) bool { return !once(s) }
				if slices.ContainsFunc(kept, isWrong) || len(got.Links) != len(got.Words) ||
					slices.Max(got.Links) >= len(best.Source) {
					t.Errorf("%s: %q became %+v", name, line, got)
				}
			}
		}
		for _, line := range []string{"-", "...", "7", " 12,345.67\t", "%s: %d"} {
			if got := translateOne(t, translator, line); got.Text != line {
				t.Errorf("%s: %q became %q", name, line, got.Text)
			}
		}
		ordinary := translateOne(t, translator, "Where is the cat?").Text
		if got := translateOne(t, translator, "\t Where is the cat?  ").Text; got != "\t "+ordinary+"  " {
			t.Errorf("%s: got %q for %q with white space around", name, got, ordinary)
		}
		last := translateOne(t, translator, "Where is the cat ? www.a.org").Text
		if !strings.HasSuffix(last, " www.a.org") {
			t.Errorf("%s: got %q for an address after a sentence", name, last)
		}
		want := strings.ReplaceAll(strings.ToUpper(ordinary), "<UNK>", "<unk>")
		if got := translateOne(t, translator, "WHERE IS THE CAT?").Text; got != want {
			t.Errorf("%s: got %q for %q in capitals", name, got, ordinary)
		}
	}
}

func TestEveryModelKeepsTheMarksOfADocument(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	texts := make([]markup.Text, 20)
	for i := range texts {
		var b markup.Builder
		for range i {
			switch random.IntN(6) {
			case 0:
				b.Open("<g>")
			case 1:
				b.Close("</g>")
			case 2:
				b.Standalone("%s")
			default:
				b.Plain([]string{" the cat", " s1", ". The", " {a}", " "}[random.IntN(5)])
			}
		}
		texts[i] = b.Text()
	}
	for _, o := range []Options{{Beam: 2}, {Beam: 2, NoProtect: true}} {
		for name, translator := range everyKindOfModel(t, o) {
			results, translations, err := translator.translateMarked(t.Context(), texts)
			if err != nil {
				t.Fatal(err)
			}
			for i, got := range results {
				if err := markup.Check(texts[i], got); err != nil || translations[i].Text != got.String {
					t.Errorf("%s: %q became %q: %v", name, texts[i].String, got.String, err)
				}
			}
		}
	}
}

func TestLabelsFollowTheirWordsPastAPlaceholder(t *testing.T) {
	translator := openFile(t, "../cli/testdata/formats/1/factor.onnx", Options{})
	for tone, want := range map[string]string{"close": "<p>Tu chantes.", "polite": "<p>Vous chantez."} {
		line := Line{Text: "<p>You sing.", Factors: map[string]string{"tone": "- - - " + tone + " - -"}}
		if got := testenv.Must(translator.TranslateLines(t.Context(), []Line{line}))[0]; got.Text != want {
			t.Errorf("%s: got %q", tone, got.Text)
		}
	}
}

func TestAJobReportsAndCountsFlags(t *testing.T) {
	translator, _ := openScripted(t, Options{}, map[string][]string{"the 12 cats": {"les chats"}})
	var out strings.Builder
	job := Job{Stdin: strings.NewReader("the cat\nthe 12 cats\n"), Stdout: &out, JSON: true}
	summary := testenv.Must(translator.Run(t.Context(), job))
	first, second, _ := strings.Cut(out.String(), "\n")
	counts := string(testenv.Must(json.Marshal(summary)))
	if strings.Contains(first, "flags") || !strings.Contains(second, `"flags":["number"]`) ||
		!strings.Contains(counts, `"flagged":1,"flags":{"number":1}`) {
		t.Errorf("got %s and %s", out.String(), counts)
	}
}

func TestAJobBegunWithoutProtectionGoesOnWithout(t *testing.T) {
	folder := t.TempDir()
	in := testenv.File(t, "in", []byte(strings.Repeat(" s1\n7\n", 4)))
	job := Job{Inputs: []string{in}, Output: filepath.Join(folder, "out"), Shard: 1, Shards: 2}
	testenv.Must(echoing(t, Options{NoProtect: true}, 99).Run(t.Context(), job))

	var notes []string
	job.Shard = 2
	job.Note = func(message string) { notes = append(notes, message) }
	testenv.Must(echoing(t, Options{}, 99).Run(t.Context(), job))
	testenv.Must(Merge(t.Context(), job.Output, nil))
	got := string(testenv.Must(os.ReadFile(job.Output)))
	if got != strings.Repeat("t1\n<unk>\n", 4) || len(notes) != 1 || !strings.Contains(notes[0], "--no-protect") {
		t.Errorf("got %q, with the notes %q", got, notes)
	}

	job.Restart = true
	testenv.Must(echoing(t, Options{}, 99).Run(t.Context(), job))
	_, err := Merge(t.Context(), job.Output, nil)
	testenv.ExpectError(t, err, "another job", "--protect on")
}
