package train

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nmtx/internal/corpus/sample"
	"nmtx/internal/testenv"
	"nmtx/models/vocab"
)

func write(t testing.TB, path, content string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// tiny returns options for a quick run of 5 updates an epoch, with word vectors at hand.
func tiny(t testing.TB) Options {
	dir, o := t.TempDir(), Defaults()
	var english, french strings.Builder
	for _, pair := range sample.Pairs(42, 1) {
		fmt.Fprintln(&english, pair.English)
		fmt.Fprintln(&french, pair.French)
	}
	o.Source, o.Target = write(t, filepath.Join(dir, "en"), english.String()), write(t, filepath.Join(dir, "fr"), french.String())
	o.Run, o.Dim, o.TargetVocab, o.Batch, o.Epochs, o.Threads, o.Tokenizer = filepath.Join(dir, "run"), 10, 40, 8, 2, 2, "space"

	random, seen, rows := rand.New(rand.NewPCG(1, 1)), map[string]bool{}, ""
	for _, word := range vocab.New(strings.Fields(french.String())).Tokens() {
		if !seen[word] {
			seen[word], rows = true, rows+fmt.Sprintln(word, random.NormFloat64(), random.NormFloat64(), random.NormFloat64())
		}
	}
	o.Vectors = write(t, filepath.Join(dir, "vectors"), fmt.Sprintln(len(seen), 3)+rows)
	return o
}

// started returns a trainer at step 0 whose weights are large enough to show a wrong gradient.
func started(t testing.TB, o Options) *trainer {
	tr := testenv.Must(newTrainer(t.Context(), &o))
	t.Cleanup(tr.engine.Close)
	for _, p := range tr.model.Network.Params() {
		tr.engine.Scale(p.Data, 5)
	}
	tr.numberLabels()
	tr.useLoss(o.Loss)
	return tr
}

// mixed returns a batch of unequal lengths.
func (t *trainer) mixed() []int32 {
	return t.corpus.batches(t.corpus.train[:7], &Recipe{Batch: 7}, nil)[0]
}

func run(t testing.TB, o Options) {
	t.Helper()
	if err := Run(t.Context(), o); err != nil {
		t.Fatal(err)
	}
}
