package cli

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nmtx/infer"
	"nmtx/internal/testenv"
)

// The input of the job in testdata/formats/1, and what its model makes of it.
var (
	fixtureInput  = strings.Repeat("I drink water.\nWhere is the cat?\n", 4)
	fixtureOutput = strings.Repeat("Je bois de l'eau.\nOù est le chat ?\n", 4)
)

// withFixtureModel makes a new folder with model.onnx the current one. It returns the folder of the fixtures,
// and the model with windows of 32 lines.
func withFixtureModel(t *testing.T) (formats string, translator *infer.Translator) {
	formats = testenv.Must(filepath.Abs("testdata/formats"))
	t.Chdir(t.TempDir())
	write(t, "model.onnx", content(formats+"/1/model.onnx"))
	// The stored job of version 1 protected nothing.
	translator = testenv.Must(infer.Open("model.onnx", infer.Options{Batch: 1, Threads: 1, NoProtect: true}))
	t.Cleanup(func() { _ = translator.Close() })
	return formats, translator
}

// stopEarly runs a job until it has saved a window.
func stopEarly(t *testing.T, translator *infer.Translator, job infer.Job) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	job.Progress = func(infer.Progress) { cancel() }
	if _, err := translator.Run(ctx, job); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
}

// layOut replaces the output "out" and its work folder with some files.
func layOut(t *testing.T, files map[string]string) {
	err := errors.Join(os.RemoveAll("out"), os.RemoveAll(".out.nmtx"), os.Mkdir(".out.nmtx", 0o777))
	if err != nil {
		t.Fatal(err)
	}
	for name, content := range files {
		write(t, name, content)
	}
}

func TestAFlippedBitInAJobsFileIsRefusedOrHarmless(t *testing.T) {
	const state, output, firstShard, secondShard = ".out.nmtx/state.json", ".out.nmtx/output", "a", "b"
	formats, translator := withFixtureModel(t)
	write(t, "in", fixtureInput)
	job := infer.Job{Inputs: []string{"in"}, Output: "out"}
	stopEarly(t, translator, job)
	for shard := 1; shard <= 2; shard++ {
		testenv.Must(translator.Run(t.Context(), infer.Job{Inputs: job.Inputs, Output: "fr", Shard: shard, Shards: 2}))
	}
	// A job that finds its saved lines damaged begins again. Stopping it there saves time, and counts as a refusal.
	resume := func() (infer.Summary, error) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		watched := job
		watched.Note = func(message string) {
			if strings.Contains(message, "output is damaged") {
				cancel()
			}
		}
		return translator.Run(ctx, watched)
	}
	merge := func() (infer.Summary, error) {
		return infer.Merge(t.Context(), "out", []string{firstShard, secondShard})
	}
	work := func(folder string) map[string]string {
		return map[string]string{state: content(folder + "/state.json"), output: content(folder + "/output")}
	}
	shards := func(folder string) map[string]string {
		return map[string]string{
			firstShard:  content(folder + "/fr.shard-1-of-2"),
			secondShard: content(folder + "/fr.shard-2-of-2"),
		}
	}
	for _, c := range []struct {
		name, damaged string
		files         map[string]string
		finish        func() (infer.Summary, error)
		// checksummed says that every change must be refused, and not only one that would alter the output.
		checksummed bool
	}{
		{"state", state, work(".out.nmtx"), resume, true},
		{"saved output", output, work(".out.nmtx"), resume, true},
		{"shard", secondShard, shards("."), merge, true},
		{"shard with a draft", secondShard, shards(formats + "/2/document"), merge, true},
		{"released state", state, work(formats + "/1/job"), resume, false},
		{"released shard", secondShard, shards(formats + "/1/job"), merge, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			layOut(t, c.files)
			testenv.Must(c.finish())
			bits := rand.New(rand.NewPCG(1, 2)).Perm(8 * len(c.files[c.damaged]))
			for _, bit := range bits[:min(len(bits), 1000)] {
				damaged := []byte(c.files[c.damaged])
				damaged[bit/8] ^= 1 << (bit % 8)
				layOut(t, c.files)
				write(t, c.damaged, string(damaged))
				_, err := c.finish()
				got, readErr := os.ReadFile("out")
				refused := err != nil && readErr != nil
				harmless := err == nil && string(got) == fixtureOutput && !c.checksummed
				if !refused && !harmless {
					t.Fatalf("with bit %d flipped, %q gave %q and %v", bit, damaged, got, err)
				}
			}
		})
	}
}

func TestAReleasedStateWithAWrongPositionIsRefused(t *testing.T) {
	formats, translator := withFixtureModel(t)
	write(t, "in", fixtureInput)
	for _, next := range []string{"0", "18", "98", "480"} {
		layOut(t, map[string]string{
			".out.nmtx/output":     content(formats + "/1/job/output"),
			".out.nmtx/state.json": strings.Replace(content(formats+"/1/job/state.json"), ":48,", ":"+next+",", 1),
		})
		_, err := translator.Run(t.Context(), infer.Job{Inputs: []string{"in"}, Output: "out"})
		testenv.ExpectError(t, err, "state.json is damaged", "Restart")
	}
}

func TestAnInputEditedMidJobAndRestoredGivesTheUnbrokenOutput(t *testing.T) {
	_, translator := withFixtureModel(t)
	// Lines of spaces make the input longer than a job reads ahead, and take no time to translate.
	const repeats = 60
	padding := strings.Repeat(strings.Repeat(" ", 999)+"\n", 8)
	original := strings.Repeat(fixtureInput+padding, repeats)
	write(t, "in", original)
	testenv.Must(translator.Run(t.Context(), infer.Job{Inputs: []string{"in"}, Output: "unbroken"}))

	// The edit keeps every line's length. What is on the disk at each save is what a kill there would leave.
	edited := strings.ReplaceAll(original, "I drink water.", "Where is cat ?")
	job := infer.Job{Inputs: []string{"in"}, Output: "out"}
	watched := job
	saved := map[string]string{}
	watched.Progress = func(infer.Progress) {
		if len(saved) == 0 {
			file := testenv.Must(os.OpenFile("in", os.O_WRONLY, 0))
			testenv.Must(file.WriteString(edited))
			_ = file.Close()
		}
		for _, name := range []string{".out.nmtx/state.json", ".out.nmtx/output"} {
			saved[name] = content(name)
		}
	}
	_, err := translator.Run(t.Context(), watched)
	testenv.ExpectError(t, err, "the input changed")

	write(t, "in", original)
	layOut(t, saved)
	summary := testenv.Must(translator.Run(t.Context(), job))
	if summary.Resumed == 0 || content("out") != content("unbroken") {
		t.Errorf("after resuming %d lines, the output is not that of the unbroken job", summary.Resumed)
	}
}

func TestWorkThatIsDamagedDuringTheJobIsNotPublished(t *testing.T) {
	_, translator := withFixtureModel(t)
	write(t, "in", fixtureInput)
	job := infer.Job{Inputs: []string{"in"}, Output: "out"}
	job.Progress = func(infer.Progress) {
		write(t, ".out.nmtx/output", strings.ReplaceAll(content(".out.nmtx/output"), "\n", " "))
	}
	_, err := translator.Run(t.Context(), job)
	testenv.ExpectError(t, err, "was changed while the job ran")
}
