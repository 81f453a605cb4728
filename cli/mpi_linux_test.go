//go:build cgo

package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"nmtx/internal/corpus/corpustest"
	"nmtx/internal/runfolder"
	"nmtx/internal/tensorfile"
	"nmtx/internal/testenv"
)

// The launchers, by Debian's names.
const (
	openMPI = "mpirun.openmpi --allow-run-as-root --oversubscribe --bind-to none"
	mpich   = "mpirun.mpich"
)

const (
	shortRun         = " --src en --tgt fr --epochs 2 --threads 1 --accumulate 4"
	smallLSTM        = shortRun + " --preset paper --dim 12 --layers 1 --batch 8 --lr 0.01"
	smallTransformer = shortRun + " --preset tiny --dim 16 --layers 1 --pieces 400 --batch-tokens 200 --warmup 2"
)

// launch prepares a launcher's command line. In it, RANK stands for nmtx, which first leaves its process id in a file.
func launch(t *testing.T, launcher, line string) *exec.Cmd {
	t.Helper()
	words := strings.Fields(launcher + " " + strings.ReplaceAll(line, "RANK", "sh rank.sh"))
	if _, err := exec.LookPath(words[0]); err != nil {
		t.Skipf("%s is not installed: it is in Debian's openmpi-bin or mpich", words[0])
	}
	write(t, "rank.sh", `echo $$ > "pid.$OMPI_COMM_WORLD_RANK$PMI_RANK"; exec nmtx "$@"`)
	return exec.CommandContext(t.Context(), words[0], words[1:]...)
}

// trainOn runs a job that must succeed, and returns what it printed.
func trainOn(t *testing.T, launcher string, ranks int, flags string) string {
	t.Helper()
	out, err := launch(t, launcher, fmt.Sprintf("-n %d RANK train --mpi %s", ranks, flags)).CombinedOutput()
	if err != nil {
		t.Fatalf("%d ranks, %s: %v\n%s", ranks, flags, err, out)
	}
	return string(out)
}

// signalRank starts a job, and signals one rank some time after the job has printed a text.
// It returns the rest of what the job printed.
func signalRank(t *testing.T, job *exec.Cmd, after string, delay time.Duration, rank int, sig syscall.Signal) string {
	t.Helper()
	messages := testenv.Must(job.StderrPipe())
	if err := job.Start(); err != nil {
		t.Fatal(err)
	}
	var rest strings.Builder
	sent := false
	for lines := bufio.NewScanner(messages); lines.Scan(); {
		if sent {
			fmt.Fprintln(&rest, lines.Text())
		} else if strings.Contains(lines.Text(), after) {
			time.Sleep(delay)
			pid := testenv.Must(strconv.Atoi(strings.TrimSpace(content(fmt.Sprint("pid.", rank)))))
			if err := syscall.Kill(pid, sig); err != nil {
				t.Fatal(err)
			}
			sent = true
		}
	}
	if err := job.Wait(); err == nil || !sent {
		t.Fatalf("the job ended by itself: %v\n%s", err, &rest)
	}
	return rest.String()
}

// lastState returns the step of a run's last checkpoint, and a checksum of its weights and moments.
func lastState(t *testing.T, run string) (step int, checksum string) {
	t.Helper()
	folder := runfolder.Folder(run)
	err := folder.ReadCheckpoint(runfolder.LastFile, func(h *runfolder.Header, f *tensorfile.File) error {
		step, checksum = h.Schedule.Step, f.TensorsChecksum()
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return step, checksum
}

func expectSameState(t *testing.T, run, alone string) {
	t.Helper()
	step, got := lastState(t, run)
	wantStep, want := lastState(t, alone)
	if step != wantStep || got != want || weightsDigest(run) != weightsDigest(alone) {
		t.Errorf("%s at step %d differs from the lone process's run at step %d", run, step, wantStep)
	}
}

func TestAnyNumberOfRanksGivesTheSameBits(t *testing.T) {
	base := testenv.Must(filepath.Abs("testdata/formats/2/run"))
	firefox := testenv.Must(filepath.Abs("testdata/formats/3/firefox"))
	for _, run := range []struct {
		name, launcher string
		ranks          []int
		flags          string
	}{
		{"transformer", openMPI, []int{1, 2, 4}, smallTransformer},
		{"losses", mpich, []int{2, 4}, smallLSTM + " --tgt-vocab 80 --loss ent+emb --pretrain-epochs 1 --average 0.9"},
		{"factors", openMPI, []int{3}, smallLSTM + " --tokenizer space --factor length=en.length --blocks"},
		{"fine-tuning", mpich, []int{5}, shortRun + " --tense --formality --epochs 1 --init " + base},
		{"ssru", openMPI, []int{2}, shortRun + " --tense --formality --loss ent+emb --epochs 1 --init " + firefox},
	} {
		t.Run(run.name, func(t *testing.T) {
			withCorpus(t, 200)
			corpustest.LengthLabels(t, "en")
			nmtx(t, "", "train --run alone"+run.flags)
			for _, ranks := range run.ranks {
				folder := fmt.Sprint("ranks", ranks)
				out := trainOn(t, run.launcher, ranks, "--run "+folder+run.flags)
				expectSameState(t, folder, "alone")
				if strings.Count(out, "model: ") != 1 || strings.Count(out, "done; next") != 1 {
					t.Errorf("not just rank 0 prints:\n%s", out)
				}
			}
		})
	}
}

func TestSIGTERMToAnyRankSavesAndTheRunResumesOnOtherRanks(t *testing.T) {
	withCorpus(t, 200)
	endless := smallLSTM + " --epochs 1000000 --valid-every 1000000"
	for rank, launcher := range []string{mpich, openMPI} {
		job := launch(t, launcher, "-n 2 RANK train --mpi --run stopped"+endless)
		out := signalRank(t, job, "ranks share", 300*time.Millisecond, rank, syscall.SIGTERM)
		if strings.Count(out, "saved stopped at step") != 1 || strings.Count(out, "nmtx: ") != 1 {
			t.Fatalf("rank %d:\n%s", rank, out)
		}
	}
	step, _ := lastState(t, "stopped")
	toTheEnd := fmt.Sprint(endless, " --steps ", step+3)
	trainOn(t, mpich, 3, "--run stopped"+strings.Replace(toTheEnd, " --accumulate 4", "", 1))
	nmtx(t, "", "train --run alone"+toTheEnd)
	expectSameState(t, "stopped", "alone")
}

// TestKilledRanksEndInTheUnbrokenRunsWeights makes NMTX_RANK_KILLS kills, or 2.
func TestKilledRanksEndInTheUnbrokenRunsWeights(t *testing.T) {
	withCorpus(t, 200)
	random := rand.New(rand.NewPCG(1, 1))
	flags := smallTransformer + " --blocks --schedule inverse-sqrt --epochs 1000000 --valid-every 7 --save-every 10ms"
	for kill := range testenv.Must(strconv.Atoi(cmp.Or(os.Getenv("NMTX_RANK_KILLS"), "2"))) {
		ranks := 2 + random.IntN(3)
		launcher := []string{openMPI, mpich}[kill%2]
		job := launch(t, launcher, fmt.Sprint("-n ", ranks, " RANK train --mpi --run killed", flags))
		delay := time.Duration(random.IntN(300)) * time.Millisecond
		signalRank(t, job, "in validation", delay, random.IntN(ranks), syscall.SIGKILL)
	}
	step, _ := lastState(t, "killed")
	toTheEnd := fmt.Sprint(flags, " --steps ", step+3)
	trainOn(t, openMPI, 2, "--run killed"+toTheEnd)
	nmtx(t, "", "train --run alone"+toTheEnd)
	expectSameState(t, "killed", "alone")
}

func TestRanksThatCannotWorkTogetherGetOneMessage(t *testing.T) {
	en, _ := withCorpus(t, 50)
	write(t, "other", strings.Replace(en, "e", "a", 1))
	write(t, "rebuilt", content(testenv.Must(exec.LookPath("nmtx")))+"\n")
	if err := os.Mkdir("bin", 0o777); err != nil {
		t.Fatal(err)
	}
	if err := cmp.Or(os.Chmod("rebuilt", 0o777), os.Rename("rebuilt", "bin/nmtx")); err != nil {
		t.Fatal(err)
	}
	const train = " train --mpi" + smallLSTM
	const first = "-n 1 nmtx" + train + " : -n 1 "
	for want, line := range map[string]string{
		"rank 1 is not as rank 0: it has --dim 14 (not 12)": first + "nmtx" + train + " --dim 14",
		"--epochs 3":                        first + "nmtx" + train + " --epochs 3",
		"another corpus":                    first + "nmtx" + strings.Replace(train, "--src en", "--src other", 1),
		"another build":                     first + "bin/nmtx" + train,
		"--dropout is 2":                    "-n 2 nmtx" + train + " --dropout 2",
		"NaN or infinite":                   "-n 2 nmtx" + train + " --lr 1e30 --run diverged",
		"install Open MPI or MPICH":         "-n 1 env NMTX_MPI_LIB=missing.so nmtx" + train,
		"same --run and without --mpi; add": "-n 3 nmtx train" + smallLSTM,
	} {
		out, err := launch(t, mpich, line).CombinedOutput()
		if err == nil || !strings.Contains(string(out), want) || strings.Count(string(out), "nmtx: ") != 1 {
			t.Errorf("%s: %v, want one message with %q:\n%s", line, err, want, out)
		}
	}
}

func TestRanksWithoutMPIMayEachTrainARunOfTheirOwn(t *testing.T) {
	withCorpus(t, 50)
	line := "-n 1 nmtx train --run a" + smallLSTM + " : -n 1 nmtx train --run b --seed 2" + smallLSTM
	if out, err := launch(t, mpich, line).CombinedOutput(); err != nil || weightsDigest("a") == weightsDigest("b") {
		t.Errorf("%v:\n%s", err, out)
	}
}
