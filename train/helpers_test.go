package train

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nmtx/internal/corpus"
	"nmtx/internal/corpus/corpustest"
	"nmtx/internal/kernel"
	"nmtx/internal/runfolder"
	"nmtx/internal/tensorfile"
	"nmtx/internal/testenv"
	"nmtx/models"
	"nmtx/train/internal/ranks"
)

var write = corpustest.Write

// tiny returns options for a quick run of 5 updates an epoch, with word vectors at hand.
func tiny(t testing.TB) Options {
	o := elsewhere(t, Defaults())
	o.Source, o.Target, o.Vectors = corpustest.Tiny(t)
	o.Model = Model{Dim: 10, TargetVocab: 40, Tokenizer: "space"}
	o.Preset = PresetPaper
	o.Batch = 8
	o.Epochs = 2
	o.Threads = 2
	return o
}

// elsewhere returns the same options with a run folder that does not exist yet.
func elsewhere(t testing.TB, o Options) Options {
	o.Run = filepath.Join(t.TempDir(), "run")
	return o
}

// worsenValidation makes the validation loss rise, since it asks for <unk>, which training never does.
func worsenValidation(t testing.TB, o *Options) {
	o.TargetVocab = 1000
	o.Rate = 0.01
	o.ValidSource = write(t, o.Source+".valid", "The\n")
	o.ValidTarget = write(t, o.Target+".valid", "zz zz zz zz\n")
}

// countNotes counts, from now on, how often o's notes hold a text.
func countNotes(o *Options, text string) *int {
	count := new(int)
	o.Note = func(message string) { *count += strings.Count(message, text) }
	return count
}

// testRun is a trainer together with its setup.
type testRun struct {
	*trainer
	setup  *setup
	model  *models.Translator
	engine *kernel.Engine
}

func mustSetUp(t testing.TB, o Options) *setup {
	s := testenv.Must(newSetup(t.Context(), o, new(ranks.Team)))
	t.Cleanup(s.close)
	return s
}

// started returns a trainer that is ready for an update. It has resumed any run in o's folder.
func started(t testing.TB, o Options) *testRun {
	s := mustSetUp(t, o)
	defer testenv.Must(s.folder.Lock())()
	return &testRun{testenv.Must(s.start(t.Context())), s, s.model, s.engine}
}

// mixed returns a batch of unequal lengths.
func (t *testRun) mixed() []int32 {
	return t.data.Batches(t.data.Train[:7], corpus.BatchSize{Sentences: 7}, nil)[0]
}

func run(t testing.TB, o Options) {
	t.Helper()
	if err := Run(t.Context(), o); err != nil {
		t.Fatal(err)
	}
}

// interrupt runs until the given step, and then cancels.
func interrupt(t testing.TB, o Options, step int) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	o.Progress = func(p Progress) {
		if p.Step == step {
			cancel()
		}
	}
	if err := Run(ctx, o); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want an interruption", err)
	}
}

// stored returns the checksum of a checkpoint's tensors.
func stored(t testing.TB, run, name string) (checksum string) {
	t.Helper()
	err := runfolder.Folder(run).ReadCheckpoint(name, func(_ *runfolder.Header, file *tensorfile.File) error {
		checksum = file.TensorsChecksum()
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return checksum
}

// lastOf returns the checksum of the tensors that a run resumes from.
func lastOf(t testing.TB, o Options) string {
	t.Helper()
	return stored(t, o.Run, runfolder.LastFile)
}

// logOf reads the log's own file, where Log reads the checkpoint.
func logOf(run string) []Validation {
	var log []Validation
	for line := range strings.Lines(string(testenv.Must(os.ReadFile(filepath.Join(run, runfolder.LogFile))))) {
		var validation Validation
		if err := json.Unmarshal([]byte(line), &validation); err != nil {
			panic(err)
		}
		log = append(log, validation)
	}
	return log
}

// updateOn makes an update from one batch of the trainer's corpus.
func (t *testRun) updateOn(pairs []int32) error {
	t.work.Reset()
	t.work.Add(t.data.Corpus, pairs)
	return t.update()
}
