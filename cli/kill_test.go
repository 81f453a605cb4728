package cli

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"nmtx/internal/testenv"
)

// runFor runs a command line as a process, and kills it if it takes longer than limit.
func runFor(t *testing.T, limit time.Duration, line string) (killed bool, stderr string) {
	var messages strings.Builder
	process := exec.Command("nmtx", strings.Fields(line)...)
	process.Stderr = &messages
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	killer := time.AfterFunc(limit, func() { _ = process.Process.Kill() })
	defer killer.Stop()
	if err := process.Wait(); err != nil && process.ProcessState.Exited() {
		t.Fatalf("%s: %v\n%s", line, err, &messages)
	}
	return !process.ProcessState.Exited(), messages.String()
}

// outcome lists the files in the folder out, each with a hash of its lasting content.
func outcome(t *testing.T) (files []string) {
	for _, entry := range testenv.Must(os.ReadDir("out")) {
		path := filepath.Join("out", entry.Name())
		hash := sha256.Sum256([]byte(lastingContent(t, path, entry)))
		files = append(files, fmt.Sprintf("%s %x", path, hash))
	}
	return files
}

// lastingContent returns what must be the same in a file whenever its job is run. A run's files record times,
// so its best checkpoint is judged by the model that it exports, and its other checkpoints not at all.
func lastingContent(t *testing.T, path string, entry os.DirEntry) string {
	switch {
	case entry.Name() == "best.safetensors":
		nmtx(t, "", "export --run out --no-check trained.onnx")
		return content("trained.onnx")
	case entry.Name() == "log.jsonl":
		var withoutTimes strings.Builder
		for line := range strings.Lines(content(path)) {
			withoutTimes.WriteString(line[:strings.Index(line, `"seconds"`)])
		}
		return withoutTimes.String()
	case filepath.Ext(path) == ".safetensors" || entry.IsDir():
		return ""
	}
	return content(path)
}

func emptyOutFolder(t *testing.T) {
	if err := os.RemoveAll("out"); err != nil {
		t.Fatal(err)
	}
	if err := os.Mkdir("out", 0o777); err != nil {
		t.Fatal(err)
	}
}

// asCSV returns a table with the column "text", and a quoted row for each line.
func asCSV(lines string) string {
	var table strings.Builder
	table.WriteString("text\r\n")
	for line := range strings.SplitSeq(lines, "\n") {
		table.WriteString(`"` + strings.ReplaceAll(line, `"`, `""`) + `"` + "\r\n")
	}
	return table.String()
}

// NMTX_KILLS is the number of kills in all; make test-kills sets it.
func TestKilledJobsEndAsUnbrokenOnes(t *testing.T) {
	en, _ := withCorpus(t, 1000)
	write(t, "big.en", strings.Repeat(en, 4))
	write(t, "big.csv", asCSV(strings.Repeat(en, 3)))
	const train = "train --preset paper --src en --tgt fr --dim 16 --layers 1 --lr 0.02 --epochs 4" +
		" --save-every 20ms"
	nmtx(t, "", train)
	nmtx(t, "", "export")
	lines := []string{
		train + " --run out --average 0.9",
		"infer --input big.en --output out/fr --n-best 2 --beam 2 --batch 8",
		train + " --run out --loss ent+emb --pretrain-epochs 2 --tgt-vocab 200",
		"infer big.csv --column text --output out/fr.csv --shard 1/2 --beam 2 --batch 8",
	}
	allKills := testenv.Must(strconv.Atoi(cmp.Or(os.Getenv("NMTX_KILLS"), "8")))
	killsPerLine := (allKills + len(lines) - 1) / len(lines)
	random := rand.New(rand.NewPCG(1, 1))
	for _, line := range lines {
		killRepeatedly(t, line, killsPerLine, random)
	}
}

// killRepeatedly does the job of a command line once unbroken. It then does it again and again, with kills at random
// moments, until it has made wantKills of those. Every job must end as the unbroken one did.
func killRepeatedly(t *testing.T, line string, wantKills int, random *rand.Rand) {
	const (
		noLimit        = time.Hour
		maxKillsPerJob = 3
	)
	emptyOutFolder(t)
	start := time.Now()
	if killed, stderr := runFor(t, noLimit, line); killed {
		t.Fatalf("%s did not end:\n%s", line, stderr)
	}
	unbrokenTime := time.Since(start)
	want := outcome(t)

	var kills, resumed, jobs int
	for kills < wantKills {
		emptyOutFolder(t)
		jobs++
		for attempt := 1; ; attempt++ {
			limit := noLimit
			if kills < wantKills && attempt <= maxKillsPerJob {
				// A later attempt has less left to do, so it is killed sooner.
				limit = time.Duration(random.Float64() * float64(unbrokenTime) / float64(attempt))
			}
			killed, stderr := runFor(t, limit, line)
			resumed += strings.Count(stderr, "resuming")
			if !killed {
				break
			}
			kills++
		}
		if got := outcome(t); !slices.Equal(got, want) {
			t.Fatalf("%s, after %d kills:\n got %q\nwant %q", line, kills, got, want)
		}
	}
	t.Logf("%d kills in %d jobs, %d resumed from saved work: %s", kills, jobs, resumed, line)
}
