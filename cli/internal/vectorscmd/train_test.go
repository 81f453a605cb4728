package vectorscmd

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"nmtx/internal/skipgram"
	"nmtx/internal/testenv"
	"nmtx/models/vectors"
)

// onTopics returns options for a text of random words, and the topics that those words fall into.
// Each line keeps to one topic. The last word of the first topic has no context at all: it stands
// alone on a line, in upper case, and only its spelling ties it to the topic.
func onTopics(t *testing.T) (TrainOptions, [][]string) {
	const topicCount, wordsPerTopic, lines, wordsPerLine = 40, 6, 3000, 8
	random := rand.New(rand.NewPCG(1, 1))
	topics := make([][]string, topicCount)
	for i := range topics {
		for range wordsPerTopic {
			topics[i] = append(topics[i], fmt.Sprintf("%x", random.Uint32()))
		}
	}
	var text strings.Builder
	for range lines {
		topic := topics[random.IntN(len(topics))]
		for range wordsPerLine {
			text.WriteString(topic[random.IntN(len(topic))] + " ")
		}
		text.WriteString("\n")
	}
	text.WriteString(strings.ToUpper(topics[0][0]) + "s\n")
	topics[0] = append(topics[0], topics[0][0]+"s")

	o := TrainOptions{
		Options:   skipgram.Options{Dim: 20, Epochs: 5, Window: 3},
		Inputs:    []string{testenv.File(t, "text", []byte(text.String()))},
		Output:    filepath.Join(t.TempDir(), "out.vec"),
		Tokenizer: "space",
		Lowercase: true,
		Threads:   1,
		Note:      func(string) {},
	}
	return o, topics
}

// mustTrain returns the file that Train writes.
func mustTrain(t *testing.T, o TrainOptions) []byte {
	t.Helper()
	if err := Train(t.Context(), o); err != nil {
		t.Fatal(err)
	}
	return testenv.Must(os.ReadFile(o.Output))
}

func TestWordsLieNearThoseOfTheirContextsAndTheirSpelling(t *testing.T) {
	o, topics := onTopics(t)
	for _, threads := range []int{1, 2} {
		o.Threads = threads
		mustTrain(t, o)
		table := testenv.Must(vectors.Read(t.Context(), o.Output, nil))
		for _, topic := range topics {
			for _, word := range topic {
				nearest := testenv.Must(table.Near(word, 1))[0]
				if !slices.Contains(topic, nearest.Word) {
					t.Errorf("%d threads: %s is nearest to %v", threads, word, nearest)
				}
			}
		}
	}
}

func TestOneThreadRepeatsItselfAndGensimReadsTheFile(t *testing.T) {
	o, _ := onTopics(t)
	o.MinCount = 2
	o.Epochs = 1
	var note string
	o.Note = func(message string) { note = message }
	first := mustTrain(t, o)
	if second := mustTrain(t, o); !slices.Equal(first, second) {
		t.Error("the second run wrote another file")
	}
	if !strings.HasSuffix(note, ": 240 words by 20") {
		t.Errorf("the note is %q", note)
	}
	const script = `import sys, gensim
print(gensim.models.KeyedVectors.load_word2vec_format(sys.argv[1]).vectors.shape)`
	if got := string(testenv.Python(t, nil, "-c", script, o.Output)); got != "(240, 20)\n" {
		t.Errorf("gensim read %s", got)
	}
}

func TestFaultsAreNamedAndLeaveNoFile(t *testing.T) {
	notUTF8 := testenv.File(t, "bad", []byte("a\n\xe9\n"))
	faults := map[string]func(*TrainOptions){
		"--dim is 0":     func(o *TrainOptions) { o.Dim = 0 },
		"no word occurs": func(o *TrainOptions) { o.MinCount = 1 << 20 },
		"bad:2":          func(o *TrainOptions) { o.Inputs = append(o.Inputs, notUTF8) },
	}
	for want, spoil := range faults {
		o, _ := onTopics(t)
		spoil(&o)
		testenv.ExpectError(t, Train(t.Context(), o), want)
		if _, err := os.Stat(o.Output); err == nil {
			t.Errorf("%s: a file was written", want)
		}
	}
}
