package teach

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"nmtx/internal/corpus"
	"nmtx/internal/corpus/corpustest"
	"nmtx/internal/runfolder"
	"nmtx/internal/testenv"
	"nmtx/models"
	"nmtx/models/vocab"
)

var both = Subjects{TenseLabels: "mixed", Formality: true}

// taught is a corpus after Apply and AttachLabels, with what Learn gave for it.
type taught struct {
	*corpus.Corpus
	lesson runfolder.Lesson
	notes  string
}

// learnFrom teaches pairs of the form "English|French". The target vocabulary has their words, and those of extra.
func learnFrom(t *testing.T, o Options, extra string, pairs ...string) taught {
	var english, french strings.Builder
	for _, pair := range pairs {
		source, target, _ := strings.Cut(pair, "|")
		fmt.Fprintln(&english, source)
		fmt.Fprintln(&french, target)
	}
	files := func(name, source, target string) corpus.Files {
		path := filepath.Join(t.TempDir(), name)
		return corpus.Files{
			Source: corpustest.Write(t, path+".en", source), Target: corpustest.Write(t, path+".fr", target),
		}
	}
	text := models.Text{Tokenizer: "moses", SourceLang: "en", TargetLang: "fr", MaxLength: 50}
	model := &models.Translator{Text: text}
	c := testenv.Must(corpus.Read(t.Context(), corpus.Options{
		Train: files("train", english.String(), french.String()),
		Valid: files("valid", "You waited.\n", "Tu as attendu.\n"),
		Text:  model.Text, Note: func(string) {},
	}))
	source, target := c.Vocabularies(1000, 1000)
	model.Source, model.Target = vocab.New(source), vocab.New(append(target, strings.Fields(extra)...))
	for _, f := range o.Factors() {
		model.Factors = append(model.Factors, models.Factor{Name: f.Name, Labels: vocab.New(f.Labels)})
	}
	c.Number(model)

	result := taught{Corpus: c}
	o.Random, o.Threads = rand.New(rand.NewPCG(1, 1)), 1
	o.Note = func(message string) { result.notes += message + "\n" }
	var err error
	if _, result.lesson, err = Learn(t.Context(), c, model, o); err != nil {
		t.Fatal(err)
	}
	Apply(result.lesson, c, model)
	c.AttachLabels(model)
	return result
}

// counts returns how often each of some pairs occurs, spelled as its target and then its labels.
func (c taught) counts(pairs []int32) map[string]int {
	counts := map[string]int{}
	for _, pair := range pairs {
		parts := []string{strings.Join(c.Target.Spell(pair), " ")}
		for _, labels := range c.Factors {
			parts = append(parts, strings.Join(labels.Spell(pair), " "))
		}
		counts[strings.Join(parts, " | ")]++
	}
	return counts
}

func (c taught) copies() []int32 { return c.Train[len(c.Train)-len(c.lesson.Copies):] }

func TestOneCopyIsRecastInBothSubjectsAndAlwaysLabelled(t *testing.T) {
	c := learnFrom(t, Options{Subjects: both}, "Vous mangiez votre",
		slices.Repeat([]string{"You ate your bread.|Tu as mangé ton pain."}, 20)...)
	want := map[string]int{
		"Vous mangiez votre pain . | - imparfait - - - | formal formal formal formal formal": 20 * maxRepeats,
	}
	if got := c.counts(c.copies()); !maps.Equal(got, want) {
		t.Errorf("the copies are %v", got)
	}
	for original := range c.counts(c.Train[:20]) {
		if !strings.HasPrefix(original, "Tu as mangé ton pain .") || strings.Contains(original, "imparfait") ||
			strings.Contains(original, " formal") {
			t.Errorf("an original has become %q", original)
		}
	}
	if got := c.Factors[1].Spell(c.Valid[0]); !slices.Equal(got, []string{"-", "-", "-"}) {
		t.Errorf("the validation pair has the form of address %v", got)
	}
}

func TestACopyThatNeedsAnUnknownTokenIsNotMade(t *testing.T) {
	c := learnFrom(t, Options{Subjects: both}, "",
		"He ate.|Il a mangé.", "He slept.|Il a dormi.", "He sat.|Il dormait.")
	for copied := range c.counts(c.copies()) {
		if !strings.HasPrefix(copied, "Il dormait .") && !strings.HasPrefix(copied, "Il a dormi .") {
			t.Errorf("got the copy %q", copied)
		}
	}
	if len(c.copies()) != 2*maxRepeats {
		t.Errorf("got %d copies", len(c.copies()))
	}
}

func TestAPairThatAddressesNobodyGetsEitherLabelOrNone(t *testing.T) {
	c := learnFrom(t, Options{Subjects: Subjects{Formality: true}}, "", slices.Repeat([]string{"Rain|Pluie"}, 1000)...)
	got := c.counts(c.Train)
	for pair, want := range map[string]float64{"Pluie | -": 700, "Pluie | formal": 150, "Pluie | informal": 150} {
		if math.Abs(float64(got[pair])-want) > 50 || len(c.Train) != 1000 {
			t.Errorf("got %v", got)
		}
	}
}

func TestCopiesBalanceTheChoices(t *testing.T) {
	pairs := slices.Concat(
		slices.Repeat([]string{"You sleep.|Tu dors."}, 300), slices.Repeat([]string{"You sleep.|Vous dormez."}, 100))
	for corpusPairs, want := range map[int]map[string]float64{
		400:     {"formal": maxRepeats, "informal": maxRepeats},
		4000:    {"formal": 0.5, "informal": 1.5},
		400_000: {"formal": 0.2, "informal": 0.2},
	} {
		c := learnFrom(t, Options{Subjects: Subjects{Formality: true}, Pairs: corpusPairs}, "", pairs...)
		got := c.counts(c.copies())
		formal, informal := got["Vous dormez . | formal formal formal"], got["Tu dors . | informal informal informal"]
		if !maps.Equal(c.lesson.Repeats, want) || formal+informal != len(c.copies()) ||
			math.Abs(float64(formal)-300*want["formal"]) > 25 || math.Abs(float64(informal)-100*want["informal"]) > 15 {
			t.Errorf("of %d pairs: the repeats are %v, and the copies %v", corpusPairs, c.lesson.Repeats, got)
		}
	}
}

func TestAPoorCorpusIsToldWhatItHasAndNeeds(t *testing.T) {
	pairs := slices.Concat(
		slices.Repeat([]string{"You sleep.|Tu dors."}, neededExamples),
		slices.Repeat([]string{"He slept.|Il a dormi."}, 7))
	notes := learnFrom(t, Options{Subjects: both}, "Vous dormez dormait", pairs...).notes
	want := fmt.Sprintf("too poor for Tense: 7 pairs can teach imparfait, and about %d are needed", neededExamples)
	if !strings.Contains(notes, want) || strings.Contains(notes, "Formality") {
		t.Errorf("got %q", notes)
	}
	o := Options{Subjects: both, Known: []string{models.TenseFactor}}
	notes = learnFrom(t, o, "dormait", pairs[neededExamples-3:]...).notes
	if !strings.Contains(notes, "Formality: 0 pairs can teach formal") || strings.Contains(notes, "Tense") {
		t.Errorf("got %q", notes)
	}
}

func TestAPolicyHasOnlyTheLabelsThatItTrainsOn(t *testing.T) {
	for name, want := range map[string]struct{ known, predicted bool }{
		"oracle":    {known: true},
		"predicted": {predicted: true},
		"mixed":     {known: true, predicted: true},
	} {
		labels := Subjects{TenseLabels: name}.Factors()[0].Labels
		if slices.Contains(labels, "futur") != want.known || slices.Contains(labels, "futur?") != want.predicted {
			t.Errorf("%s has %v", name, labels)
		}
	}
	testenv.ExpectError(t, Subjects{TenseLabels: "all"}.Check("en", "fr"), `TenseLabels is "all"`)
}

func TestASubjectIsTaughtOnlyInItsLanguages(t *testing.T) {
	if err := both.Check("EN_gb", "fr-CA"); err != nil {
		t.Error(err)
	}
	testenv.ExpectError(t, both.Check("fr", "en"), "not fr to en")
	testenv.ExpectError(t, both.Check("en", "fry"), "not en to fry")
	testenv.ExpectError(t, Subjects{Formality: true}.Check("fr", "en"), "Formality: ")
}
