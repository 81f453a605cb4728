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
	defer time.AfterFunc(limit, func() { _ = process.Process.Kill() }).Stop()
	if err := process.Wait(); err != nil && process.ProcessState.Exited() {
		t.Fatalf("%s: %v\n%s", line, err, &messages)
	}
	return !process.ProcessState.Exited(), messages.String()
}

// outcome lists the files in the folder out, and sums their content. That of a run, which records times, is its exported model.
func outcome(t *testing.T) (files []string) {
	for _, entry := range testenv.Must(os.ReadDir("out")) {
		path, sum := filepath.Join("out", entry.Name()), ""
		switch ext := filepath.Ext(path); {
		case entry.Name() == "best.safetensors":
			nmtx(t, "", "export --run out --no-check trained.onnx")
			sum = content("trained.onnx")
		case entry.Name() == "log.jsonl":
			for line := range strings.Lines(content(path)) {
				sum += line[:strings.Index(line, `"seconds"`)]
			}
		case ext != ".safetensors" && !entry.IsDir():
			sum = content(path)
		}
		files = append(files, fmt.Sprintf("%s %x", path, sha256.Sum256([]byte(sum))))
	}
	return files
}

// NMTX_KILLS is the number of kills in all; make test-kills sets it.
func TestKilledJobsEndAsUnbrokenOnes(t *testing.T) {
	en, _ := withCorpus(t, 1000)
	write(t, "big.en", strings.Repeat(en, 4))
	write(t, "big.csv", "text\r\n\""+strings.ReplaceAll(strings.ReplaceAll(strings.Repeat(en, 3), `"`, `""`), "\n", "\"\r\n\"")+"\"\r\n")
	const train = "train --src en --tgt fr --dim 16 --layers 1 --lr 0.02 --epochs 4 --save-every 20ms"
	nmtx(t, "", train)
	nmtx(t, "", "export")
	lines := []string{
		train + " --run out --average 0.9",
		"infer --input big.en --output out/fr --n-best 2 --beam 2 --batch 8",
		train + " --run out --loss ent+emb --pretrain-epochs 2 --tgt-vocab 200",
		"infer big.csv --column text --output out/fr.csv --shard 1/2 --beam 2 --batch 8",
	}
	each := (testenv.Must(strconv.Atoi(cmp.Or(os.Getenv("NMTX_KILLS"), "8"))) + len(lines) - 1) / len(lines)
	random := rand.New(rand.NewPCG(1, 1))
	for _, line := range lines {
		var want []string
		var took time.Duration
		kills, resumed, jobs := 0, 0, 0
		for ; kills < each; jobs++ {
			if err := cmp.Or(os.RemoveAll("out"), os.Mkdir("out", 0o777)); err != nil {
				t.Fatal(err)
			}
			start := time.Now()
			for killed, n := true, 0; killed; n++ {
				limit, stderr := time.Hour, ""
				if want != nil && kills < each && n < 3 {
					limit = time.Duration(random.Float64() * float64(took) / float64(n+1))
				}
				if killed, stderr = runFor(t, limit, line); killed {
					kills++
				}
				resumed += strings.Count(stderr, "resuming")
			}
			if want == nil {
				took = time.Since(start)
				want = outcome(t)
			} else if got := outcome(t); !slices.Equal(got, want) {
				t.Fatalf("%s, after %d kills:\n got %q\nwant %q", line, kills, got, want)
			}
		}
		t.Logf("%d kills in %d jobs, %d resumed from saved work: %s", kills, jobs-1, resumed, line)
	}
}
