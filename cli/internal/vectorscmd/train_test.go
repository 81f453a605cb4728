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

// topics returns a job on lines that each keep to one of some groups of unlike words.
func topics(t *testing.T) (Job, [][]string) {
	random, groups := rand.New(rand.NewPCG(1, 1)), make([][]string, 40)
	for i := range groups {
		for range 6 {
			groups[i] = append(groups[i], fmt.Sprintf("%x", random.Uint32()))
		}
	}
	var text strings.Builder
	for range 3000 {
		for group, n := groups[random.IntN(len(groups))], 0; n < 8; n++ {
			text.WriteString(group[random.IntN(len(group))] + " ")
		}
		text.WriteString("\n")
	}
	text.WriteString(strings.ToUpper(groups[0][0]) + "s\n")
	return Job{
		Options: skipgram.Options{Dim: 20, Epochs: 5, Window: 3}, Tokenizer: "space", Lowercase: true, Threads: 1,
		Inputs: []string{testenv.File(t, "text", []byte(text.String()))}, Output: filepath.Join(t.TempDir(), "out.vec"),
	}, groups
}

func TestWordsLieNearThoseOfTheirContextsAndTheirSpelling(t *testing.T) {
	job, groups := topics(t)
	for _, job.Threads = range []int{1, 2} {
		testenv.Must(job.Run(t.Context()))
		table := testenv.Must(vectors.Read(t.Context(), job.Output, nil))
		groups[0] = append(groups[0][:6], groups[0][0]+"s") // which has no context at all
		for _, group := range groups {
			for _, word := range group {
				if near := testenv.Must(table.Near(word, 1))[0]; !slices.Contains(group, near.Word) {
					t.Errorf("%d threads: %s is nearest to %v", job.Threads, word, near)
				}
			}
		}
	}
}

func TestOneThreadRepeatsItselfAndGensimReadsTheFile(t *testing.T) {
	job, _ := topics(t)
	job.MinCount, job.Epochs = 2, 1
	testenv.Must(job.Run(t.Context()))
	first := testenv.Must(os.ReadFile(job.Output))
	if words := testenv.Must(job.Run(t.Context())); words != 240 || !slices.Equal(first, testenv.Must(os.ReadFile(job.Output))) {
		t.Errorf("%d words, or another file", words)
	}
	const script = "import sys, gensim; print(gensim.models.KeyedVectors.load_word2vec_format(sys.argv[1]).vectors.shape)"
	if got := string(testenv.Python(t, nil, "-c", script, job.Output)); got != "(240, 20)\n" {
		t.Errorf("gensim read %s", got)
	}
}

func TestFaultsAreNamedAndLeaveNoFile(t *testing.T) {
	for want, change := range map[string]func(*Job){
		"--dim is 0":     func(j *Job) { j.Dim = 0 },
		"no word occurs": func(j *Job) { j.MinCount = 1 << 20 },
		"bad:2":          func(j *Job) { j.Inputs = append(j.Inputs, testenv.File(t, "bad", []byte("a\n\xe9\n"))) },
	} {
		job, _ := topics(t)
		change(&job)
		_, err := job.Run(t.Context())
		testenv.ExpectError(t, err, want)
		if _, err := os.Stat(job.Output); err == nil {
			t.Errorf("%s: a file was written", want)
		}
	}
}
