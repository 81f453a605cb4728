package train

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"nmtx/internal/runfolder"
	"nmtx/internal/testenv"
	"nmtx/models/tense"
)

// flipBitsOf changes single bits of a file of a run. read must refuse each, or give what it did before.
func flipBitsOf(t *testing.T, run, name string, read func() (any, error)) {
	t.Run(name, func(t *testing.T) {
		path := filepath.Join(run, name)
		whole := testenv.Must(os.ReadFile(path))
		defer write(t, path, string(whole))
		testenv.FlipBits(t, whole, 1000, func(file []byte) (any, error) {
			write(t, path, string(file))
			return read()
		})
	})
}

// loaded returns all that Load reads of a run.
func loaded(run string) func() (any, error) {
	return func() (any, error) {
		c, err := Load(run)
		if err != nil {
			return nil, err
		}
		return []any{c.stored.Header, runfolder.Weights(c.Network.Params())}, nil
	}
}

func TestAFlippedBitInARunIsRefusedOrChangesNothing(t *testing.T) {
	o := tiny(t)
	o.Dim = 4
	o.Loss = LossEmbedding
	o.Vectors = ""
	o.PretrainEpochs = 1
	run(t, o)

	c := testenv.Must(Load(o.Run))
	flipBitsOf(t, o.Run, runfolder.PairsFile, func() (any, error) { return c.Pairs() })
	flipBitsOf(t, o.Run, runfolder.BestFile, loaded(o.Run))

	tr := started(t, o)
	flipBitsOf(t, o.Run, runfolder.VectorsFile, func() (any, error) { return tr.setup.learnVectors(t.Context(), true) })
	flipBitsOf(t, o.Run, runfolder.LastFile, func() (any, error) {
		if err := tr.checkpoints.resume(); err != nil {
			return nil, err
		}
		// The tensors share the trainer's memory, so they are printed before the next reading changes it.
		return []any{tr.schedule.Schedule, fmt.Sprint(tr.checkpoints.resumable())}, nil
	})

	if err := os.Remove(filepath.Join(o.Run, runfolder.BestFile)); err != nil {
		t.Fatal(err)
	}
	flipBitsOf(t, o.Run, runfolder.PretrainedFile, loaded(o.Run))
}

func TestAFlippedBitInARunsTensesIsRefusedOrChangesNothing(t *testing.T) {
	o := tiny(t)
	o.Tense = true
	o.Tokenizer = "moses"
	o.TargetVocab = 200
	run(t, o)
	s := mustSetUp(t, o)
	flipBitsOf(t, o.Run, runfolder.LessonFile, func() (any, error) {
		return s.lesson(t.Context(), true)
	})

	// A run may have no recast sentences, so the loss of their name must not pass for that.
	path := filepath.Join(o.Run, runfolder.LessonFile)
	write(t, path, string(bytes.Replace(testenv.Must(os.ReadFile(path)), []byte(`"copies"`), []byte(`"bopies"`), 1)))
	o.Epochs++
	testenv.ExpectError(t, Run(t.Context(), o), `it has lost tensor "copies"`)

	// A tense model with a tiny tagger is quick enough to read a thousand times.
	small := testenv.Must(os.ReadFile("../internal/tense/predictor/testdata/1.model"))
	write(t, filepath.Join(o.Run, runfolder.TenseModelFile), string(small))
	flipBitsOf(t, o.Run, runfolder.TenseModelFile, func() (any, error) {
		c, err := Load(o.Run)
		if err != nil {
			return nil, err
		}
		return tense.Load(c.Tense)
	})
}

// The recipe and the log have no checksum, since they are written for the user and never read back.
func TestResumingWritesTheRecipeAndTheLogAnew(t *testing.T) {
	unbroken := tiny(t)
	run(t, unbroken)
	o := elsewhere(t, unbroken)
	interrupt(t, o, 7)
	write(t, filepath.Join(o.Run, runfolder.ConfigFile), "damaged")
	write(t, filepath.Join(o.Run, runfolder.LogFile), "damaged")
	run(t, o)

	recipe := func(run string) []byte { return testenv.Must(os.ReadFile(filepath.Join(run, runfolder.ConfigFile))) }
	if lastOf(t, o) != lastOf(t, unbroken) || !bytes.Equal(recipe(o.Run), recipe(unbroken.Run)) {
		t.Error("the weights or the recipe differ from those of an unbroken run")
	}
	if got, want := logOf(o.Run), logOf(unbroken.Run); len(got) != len(want) || got[0].ValidLoss != want[0].ValidLoss {
		t.Errorf("the log is %v, want %v", got, want)
	}
}
