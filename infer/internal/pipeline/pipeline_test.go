package pipeline

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"nmtx/infer/internal/batch"
	"nmtx/internal/guard/glossary"
	"nmtx/internal/modelfile"
	"nmtx/internal/testenv"
	"nmtx/internal/token/sentencepiece"
	"nmtx/models"
	"nmtx/models/vocab"
)

// scripted is a model that says what a test tells it to. Each token attends to the source token at its own position.
type scripted struct {
	*Pipeline
	// answer returns the hypotheses for a source, the best first, with _ for an unknown token.
	answer func(source string) []string
	// score gives the log-probability per token of a forced translation.
	score func(target string) float32
	// fluent holds the texts that the model would write for any source. They get a poor score, as inventions do.
	fluent []string
	// sources lists what has been searched or scored.
	sources *[]string
}

func (*scripted) Close() error { return nil }

func (m *scripted) spell(row []int64) string {
	var ids []int32
	for _, id := range row {
		if id != 0 {
			ids = append(ids, int32(id))
		}
	}
	return strings.ReplaceAll(m.codec.Written(ids, m.Model.Target), "\uffff", "_")
}

func (m *scripted) Run(_ context.Context, r batch.Tensors) (batch.Tensors, error) {
	const beam, steps = 3, 200
	var b struct {
		target, attended []int64
		scores           []float32
	}
	sentences := int(r["source"].Dims[0])
	for i := range sentences {
		row := func(input []int64) []int64 { return input[i*len(input)/sentences:][:len(input)/sentences] }
		source := slices.DeleteFunc(slices.Clone(row(r["source"].Ints)), func(id int64) bool { return id == 0 })
		*m.sources = append(*m.sources, m.spell(source))
		hypotheses, prefix := m.answer(m.spell(source)), row(r["prefix"].Ints)
		isScored := len(prefix) > 0 && prefix[0] != 0
		if isScored {
			hypotheses = []string{m.spell(prefix)}
		}
		for n := range beam {
			text := hypotheses[min(n, len(hypotheses)-1)]
			target, attended := make([]int64, steps), make([]int64, steps)
			tokens := m.codec.Target(strings.ReplaceAll(text, "_", "水"), steps).Tokens
			for position, id := range append(m.Model.Target.IDs(tokens), vocab.End) {
				target[position] = int64(id)
				attended[position] = int64(min(position, len(source)-1))
			}
			b.target = append(b.target, target...)
			b.attended = append(b.attended, attended...)
			perToken := -0.05 - 0.01*float32(n)
			switch {
			case n >= len(hypotheses) || n >= int(r["beam"].Ints[0]):
				perToken = -1e9 // the slot is unused
			case slices.Contains(m.fluent, text):
				perToken = -0.7
			case isScored:
				perToken = m.score(text)
			}
			b.scores = append(b.scores, perToken*float32(len(tokens)+1))
		}
	}
	return batch.Tensors{"target": {Ints: b.target}, "attended": {Ints: b.attended}, "scores": {Floats: b.scores}}, nil
}

const invention = "la maison est ici"

// openScripted returns a pipeline with SentencePiece whose model answers from a table. It ignores a dash or quotes
// that the table does not have, and translates three words by itself.
func openScripted(t *testing.T, o Options, answers map[string][]string) (*Pipeline, *[]string) {
	file := testenv.Must(os.ReadFile("../../../internal/token/sentencepiece/testdata/rules.model"))
	encoder := testenv.Must(sentencepiece.Parse(file))
	pieces := []string{`"`, "'"}
	for id := range int32(encoder.Size()) {
		if encoder.Kind(id) == sentencepiece.Normal {
			pieces = append(pieces, encoder.Piece(id))
		}
	}
	info := modelfile.Info{Source: vocab.New(pieces), Target: vocab.New(pieces), Scorable: true}
	info.Text = models.Text{
		Tokenizer: "moses", SourceLang: "en", TargetLang: "fr", SourcePieces: file, TargetPieces: file, MaxTokens: 200,
	}
	m := &scripted{sources: new([]string), fluent: []string{invention}}
	m.answer = func(source string) []string {
		if answers[source] != nil {
			return answers[source]
		}
		if inner := strings.Trim(source, `- "`); answers[inner] != nil {
			return answers[inner]
		}
		return []string{strings.NewReplacer("the", "le", "cat", "chat", "dog", "chien").Replace(source)}
	}
	m.score = func(target string) float32 { return -9 + 5*float32(strings.Count(target, "toe")) }
	o.LengthPenalty = 1
	m.Pipeline = testenv.Must(New(&batch.Model{Info: info, Name: t.Name()}, m, batch.Options{Threads: 1}, o))
	return m.Pipeline, m.sources
}

func translateOne(t *testing.T, pl *Pipeline, line string) Result {
	return testenv.Must(pl.Translate(t.Context(), []Input{{Line: Line{Text: line}}}))[0]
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
	want := strings.Repeat("le chat sees le chien, ", 11) + "le chat."
	for _, noSplit := range []bool{false, true} {
		translator, _ := openScripted(t, Options{NoSplit: noSplit}, map[string][]string{line: {want[:len(want)-6]}})
		translator.Model.Search.SplitTokens = 80
		got := translateOne(t, translator, line)
		if (got.Text == want) == noSplit || slices.Contains(got.Flags, "short") != noSplit {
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
		{"the cat", "le chat", "", false},
		{"the heart", "le cœur", "", false},
		{"the caŧ", "le caŧ", "", false},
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
	terms := testenv.Must(glossary.FromMap(map[string]string{"cat": "minet"}))
	translator, sources := openScripted(t, Options{Glossary: terms}, map[string][]string{
		"the cat":   {"le chat", "le minet"},
		"a cat":     {"un chat"},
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

func TestOnlyAModelsOwnLimitCutsASentenceBeforeTheSearch(t *testing.T) {
	line := strings.Repeat("the cat sees the dog, ", 16) + "the cat."
	for limit, cuts := range map[int]bool{0: false, 80: true} {
		pl, sources := openScripted(t, Options{}, nil)
		pl.Model.Origin.Name, pl.Model.Search.SplitTokens = "an imported model", limit
		if got := translateOne(t, pl, line); !strings.HasSuffix(got.Text, ", le chat.") || len(*sources) > 1 != cuts {
			t.Errorf("with the limit %d: got %q from %q", limit, got.Text, *sources)
		}
	}
}

func TestLengthPenaltyChoosesTheWinner(t *testing.T) {
	found := []batch.Hypothesis{
		{Target: []int32{4, vocab.End}, Score: -2},
		{Target: []int32{4, 4, vocab.End}, Score: -2.7},
		{Target: []int32{4, 4, 4, 4}, Score: -5},
	}
	for penalty, want := range map[float64]int{0: 0, 1: 1, 2: 2, 10: 2} {
		var s sentence
		(&Pipeline{options: Options{LengthPenalty: penalty}}).setCandidates(&s, found)
		if got := s.candidates[0]; got.Score != found[want].Score {
			t.Errorf("penalty %g: got %v, want %v", penalty, got, found[want])
		}
	}
}

func TestThePipelineBuildsForBrowsersWithoutWhatItDoesNotNeed(t *testing.T) {
	forBrowsers := func(args ...string) string {
		cmd := exec.Command("go", args...)
		cmd.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return string(out)
	}
	dependencies := forBrowsers("list", "-deps", ".")
	if !strings.Contains(dependencies, "nmtx/internal/token/codec\n") {
		t.Fatalf("got %s", dependencies)
	}
	for _, unwanted := range []string{
		"kagome", "onnxruntime", "nmtx/infer/internal/ort",
		"nmtx/internal/format/document", "nmtx/internal/format/table",
		"nmtx/internal/tense/learn", "nmtx/models/align", "gonum/mat", "net/http",
	} {
		if strings.Contains(dependencies, unwanted) {
			t.Errorf("the pipeline imports %s", unwanted)
		}
	}
	forBrowsers("build", ".")
}
