package tense

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"nmtx/internal/corpus/sample"
	"nmtx/internal/tense/verbs"
	"nmtx/internal/testenv"
	"nmtx/internal/token"
)

func tokens(lang, line string) []string {
	return testenv.Must(token.NewTokenizer("moses", lang)).Tokenize(line)
}

type learned struct {
	english, french   [][]string
	model             *Model
	oracle, predicted [][]Label
}

func learnSample(threads int) learned {
	var l learned
	add := func(english, french string) {
		l.english = append(l.english, tokens("en", english))
		l.french = append(l.french, tokens("fr", french))
	}
	for _, p := range sample.Pairs(400, 1) {
		add(p.English, p.French)
	}
	add("", "")
	add("She sang.", "")
	var err error
	l.model, l.oracle, l.predicted, err = Learn(context.Background(), l.english, l.french, Options{Threads: threads})
	if err != nil {
		panic(err)
	}
	return l
}

var shared = sync.OnceValue(func() learned { return learnSample(1) })

func TestLearnLabelsEveryPhraseTwice(t *testing.T) {
	l := shared()
	phrases, same := 0, 0
	for line, english := range l.english {
		own := l.model.Predict(english)
		if len(l.oracle[line]) != len(own) || len(l.predicted[line]) != len(own) {
			t.Fatalf("%q: %v, %v and %v", english, l.oracle[line], l.predicted[line], own)
		}
		for i, label := range l.predicted[line] {
			sameTokens := slices.Equal(label.Tokens, own[i].Tokens)
			if !sameTokens || !slices.Contains(label.Tokens, label.Verb) || label.French == "" {
				t.Errorf("%q: %v, but the model finds %v", english, label, own[i])
			}
			phrases++
			if label.French == l.oracle[line][i].French {
				same++
			}
		}
	}
	// In the sample, the English determines the French.
	if phrases < 380 || same < phrases*9/10 {
		t.Errorf("%d of %d predictions are the aligned tense", same, phrases)
	}
	if untranslated := l.oracle[len(l.oracle)-1]; len(untranslated) != 1 || untranslated[0].French != "" {
		t.Errorf("without a translation: %v", untranslated)
	}
}

func TestThreadsChangeNothing(t *testing.T) {
	one, three := shared(), learnSample(3)
	if !bytes.Equal(one.model.Bytes(), three.model.Bytes()) || !reflect.DeepEqual(one.predicted, three.predicted) {
		t.Error("the results differ")
	}
}

func TestALoadedModelPredicts(t *testing.T) {
	model := testenv.Must(Load(shared().model.Bytes()))
	for line, want := range map[string]string{
		"The cat will not see the dog.": "[{[2 4] 4 see future futur}]",
		"We used to watch the birds.":   "[{[1] 1 use simple_past imparfait}]",
		"She didn't find the book.":     "[{[1 3] 3 find simple_past passe_compose}]",
		"Good morning!":                 "[]",
		"":                              "[]",
	} {
		if got := fmt.Sprint(model.Predict(tokens("en", line))); got != want {
			t.Errorf("%q: got %s, want %s", line, got, want)
		}
	}
}

func TestObserveReadsTheTranslation(t *testing.T) {
	english := tokens("en", "She ate and he slept.")
	for french, want := range map[string][]string{
		"Elle mangeait et il a dormi.": {"imparfait", "passe_compose"},
		"Elle mangera et il dort.":     {"futur", "present"},
		"Bonjour !":                    {"", ""},
		"":                             {"", ""},
	} {
		var got []string
		for _, label := range shared().model.Observe(english, tokens("fr", french)) {
			got = append(got, label.French)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", french, got, want)
		}
	}
}

func TestRecastLeavesTheMarkersOfAQuestion(t *testing.T) {
	for _, c := range []struct {
		english, french, want string
		changed               int
	}{
		{"Did Tom eat?", "Est-ce que Tom a mangé ?", "Est-ce que Tom mangeait ?", 1},
		{"Tom lied, didn't he?", "Tom a menti, n'est-ce pas ?", "Tom mentait , n' est-ce pas ?", 2},
	} {
		changed, got := shared().model.Recast(tokens("en", c.english), tokens("fr", c.french), "imparfait")
		if strings.Join(got, " ") != c.want || len(changed) != c.changed {
			t.Errorf("%s: got %q and %v", c.french, got, changed)
		}
	}
}

func TestATaggedSentenceServesManyTranslations(t *testing.T) {
	model, english := shared().model, tokens("en", "She ate and he slept.")
	tagged := model.Tag(english)
	for _, line := range []string{"Elle mangeait et il a dormi.", "", "Elle mangera et il dort."} {
		french := tokens("fr", line)
		got := tagged.Observe(french)
		if want := model.Observe(english, french); len(got) != 2 || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q: got %v, want %v", line, got, want)
		}
		got[0].Tokens[0] = -1 // the labels are the caller's own
	}
	if got, want := tagged.Predict(), model.Predict(english); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAnyLineGetsAnAnswer(t *testing.T) {
	long := strings.Repeat("she said that he left and ", 2000)
	lines := []string{long, "Er hat das Buch gelesen.", "彼は本を読んだ。", "<unk> </s> | &amp;", "will", "n't 't"}
	for _, line := range lines {
		english := tokens("en", line)
		predicted := shared().model.Predict(english)
		observed := shared().model.Observe(english, tokens("fr", line))
		if len(predicted) != len(observed) || line == long && len(predicted) < 3000 {
			t.Errorf("%.30q: %d predictions and %d observations", line, len(predicted), len(observed))
		}
		for _, label := range predicted {
			if !slices.Contains(verbs.Tenses("fr"), label.French) || label.Verb >= len(english) {
				t.Errorf("%.30q: %v", line, label)
			}
		}
	}
}

func TestLearnRefuses(t *testing.T) {
	_, _, _, err := Learn(t.Context(), [][]string{{"Hello", "!"}}, [][]string{{"Bonjour", "!"}}, Options{})
	testenv.ExpectError(t, err, "no finite English verb phrase")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, _, err := Learn(ctx, shared().english, shared().french, Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
