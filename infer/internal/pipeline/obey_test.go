package pipeline

import (
	"slices"
	"strings"
	"testing"

	"nmtx/internal/address"
	"nmtx/internal/guard/memory"
	"nmtx/internal/modelfile"
	"nmtx/internal/testenv"
	"nmtx/models"
	"nmtx/models/vocab"
)

// politeAnswers is a model that ignores its labels. Its vocabulary has no y.
var politeAnswers = map[string][]string{
	"i see thee":                      {"je vous vois", "je te vois"},
	"thou canst come in and sit down": {"thou canst come in and sit down", "on vous laisse entrer et rester"},
	"i hear thee":                     {"je vous entends", "je suis la"},
	"thou art idiots":                 {"je vous trouve idiots", "ce sont des idiots"},
	"ladies, see a dog":               {"dames, je vous montre un chien"},
	"thou art sad and alone":          {"on vous sait las et seuls", "il est las et seul", "on te sait las et seul"},
}

// openPolite returns a pipeline for a scripted model with the formality factor.
func openPolite(t *testing.T, o Options) *Pipeline {
	pl, _ := openScripted(t, Options{}, politeAnswers)
	pl.Model.Factors = []models.Factor{{Name: models.FormalityFactor, Labels: vocab.New(address.Labels())}}
	o.LengthPenalty = 1
	return testenv.Must(pl.With(o))
}

func TestTheChosenFormIsFoundOrWrittenOrElseFlagged(t *testing.T) {
	for _, beam := range []int{1, 5} {
		pl := openPolite(t, Options{Beam: beam, Formality: "informal"})
		for _, c := range []struct{ line, want, flags string }{
			{"i see thee", "je te vois", ""},
			{"i hear thee", "je t'entends", ""}, // and not the hypothesis that addresses nobody
			{"thou art sad and alone", "on te sait las et seul", ""},
			{"ladies, see a dog", "dames, je vous montre un chien", ""},
			{"thou art idiots", "je vous trouve idiots", "formality"},
			{"thou canst come in and sit down", "on te laisse entrer et rester", ""}, // and not the copy
			{"the cat", "le chat", ""},
		} {
			got := translateOne(t, pl, c.line)
			if got.Text != c.want || strings.Join(got.Flags, " ") != c.flags {
				t.Errorf("beam %d, %q: got %q %v, want %q", beam, c.line, got.Text, got.Flags, c.want)
			}
		}
	}
}

func TestALostPossessiveIsAMissOfItsOwn(t *testing.T) {
	d := openPolite(t, Options{Formality: "informal"}).formality.demand(strings.Fields("Close your door ."))
	for french, want := range map[string]int{"Ferme ta porte .": 0, "Ferme sa porte .": 1, "Fermez sa porte .": 2} {
		if got := d.misses(strings.Fields(french)); got != want {
			t.Errorf("%s: %d misses, want %d", french, got, want)
		}
	}
}

func TestWithoutProtectionTheModelsOwnWordsAreOnlyFlagged(t *testing.T) {
	got := translateOne(t, openPolite(t, Options{Formality: "informal", NoProtect: true}), "i hear thee")
	if got.Text != "je vous entends" || !slices.Equal(got.Flags, []string{"formality"}) {
		t.Errorf("got %q %v", got.Text, got.Flags)
	}
}

func TestEveryWordHasTheLabelOfTheChoice(t *testing.T) {
	for _, c := range []struct{ choice, line, want string }{
		{"", "the cat", "<unk>"}, {"formal", "the cat", "formal"}, {"informal", "the cat", "informal"},
		{"informal", "ladies, see a dog", "<unk>"},
	} {
		pl := openPolite(t, Options{Formality: c.choice})
		var l line
		if err := pl.plan(&l, Input{Line: Line{Text: c.line}}); err != nil {
			t.Fatal(err)
		}
		s := l.passages[0].sentences[0]
		id := pl.Model.Factors[0].Labels.ID(c.want)
		if !slices.Equal(s.factors[0], slices.Repeat([]int32{id}, len(s.source))) {
			t.Errorf("%v: got %v", c, s.factors)
		}
	}
}

func TestAMemoryServesOnlyInTheChosenForm(t *testing.T) {
	memories := memory.Stack{testenv.Must(memory.FromPairs("fr", []memory.Pair{
		{Source: "i see thee", Target: "je vous regarde"},
		{Source: "come", Target: "viens"}, {Source: "come", Target: "venez"}, {Source: "come", Target: "venez"},
	}))}
	for _, c := range []struct{ choice, line, want string }{
		{"", "i see thee", "je vous regarde, memory"},
		{"formal", "i see thee", "je vous regarde, memory"},
		{"informal", "i see thee", "je te vois, model"},
		{"", "come", "venez, memory"},
		{"informal", "come", "viens, memory"},
	} {
		pl := openPolite(t, Options{Formality: c.choice, Memory: memories, NoNearMatches: true})
		got := translateOne(t, pl, c.line)
		isRemembered := pl.Remembers(Input{Line: Line{Text: c.line}})
		if got.Text+", "+got.Origin != c.want || isRemembered != (got.Origin == FromMemory) {
			t.Errorf("%q, %q: got %q from the %s", c.choice, c.line, got.Text, got.Origin)
		}
	}
}

func TestANearMatchStillLendsItsWords(t *testing.T) {
	pairs := []memory.Pair{{Source: "the cat sees the house", Target: "le matou sees le house"}}
	pl := openPolite(t, Options{Formality: "formal", Memory: memory.Stack{testenv.Must(memory.FromPairs("fr", pairs))}})
	if got := translateOne(t, pl, "the cat sees"); got.Text != "le matou sees" {
		t.Errorf("got %q", got.Text)
	}
}

func TestAChoiceThatTheModelCannotMakeIsRefused(t *testing.T) {
	// A factor of the user's that has the same name is no form of address.
	info := modelfile.Info{Factors: []models.Factor{{Name: "formality"}}}
	for _, c := range []struct{ choice, target, want string }{
		{"polite", "fr", `"polite" is no form of address; give formal or informal`},
		{"formal", "fr", "m.onnx has not learned the forms of address; teach it with nmtx train"},
		{"formal", "ja", "known only for translations into de and fr, not ja"},
	} {
		info.Text.TargetLang = c.target
		testenv.ExpectError(t, CheckFormality(c.choice, "m.onnx", &info), c.want)
	}
}
