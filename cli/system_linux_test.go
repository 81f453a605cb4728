package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"nmtx/infer"
	"nmtx/internal/ortlib"
	"nmtx/internal/testenv"
)

func succeed(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func TestNamesThatAreNotUTF8KeepTheirBytes(t *testing.T) {
	formats, translator := withFixtureModel(t)
	names := []string{"caf\xe8", "caf\xe9", "d\xe9j\xe0/100%41"}
	succeed(t, os.MkdirAll("in/d\xe9j\xe0", 0o777))
	for _, name := range names {
		write(t, "in/"+name, fixtureInput)
	}
	nmtx(t, "", "infer --input in --output merged\xff --shard 1/2")
	nmtx(t, "", "infer --input in --output merged\xff --shard 2/2")
	nmtx(t, "", "merge --output merged\xff --summary summary\xff")
	nmtx(t, "", fmt.Sprintf("merge --output stored %s/2/job/job.shard-1-of-2 %[1]s/2/job/job.shard-2-of-2", formats))
	job := infer.Job{Inputs: []string{"in"}, Output: "resumed"}
	stopEarly(t, translator, job)
	if testenv.Must(translator.Run(t.Context(), job)).Resumed == 0 {
		t.Error("the job began again")
	}
	for _, folder := range []string{"merged\xff/", "stored/", "resumed/"} {
		for _, name := range names {
			if got := content(folder + name); got != fixtureOutput {
				t.Errorf("%q holds %q", folder+name, got)
			}
		}
	}
	if summary := content("summary\xff"); !strings.Contains(summary, `"lines":24`) {
		t.Errorf("the summary is %s", summary)
	}
}

func TestASecondJobThroughALinkIsRefused(t *testing.T) {
	_, translator := withFixtureModel(t)
	write(t, "in", fixtureInput)
	succeed(t, os.Mkdir("elsewhere", 0o777), os.Symlink("../out", "elsewhere/link"))
	for _, outputs := range [][2]string{{"out", "elsewhere/link"}, {"elsewhere/link", "out"}} {
		var second error
		first := infer.Job{Inputs: []string{"in"}, Output: outputs[0]}
		first.Progress = func(infer.Progress) {
			_, second = translator.Run(t.Context(), infer.Job{Inputs: first.Inputs, Output: outputs[1]})
		}
		testenv.Must(translator.Run(t.Context(), first))
		testenv.ExpectError(t, second, "another nmtx is writing "+outputs[1])
	}
}

func TestReleasedWorkBesideALinkResumes(t *testing.T) {
	formats, translator := withFixtureModel(t)
	layOut(t, map[string]string{
		"in":                   fixtureInput,
		".out.nmtx/state.json": content(formats + "/1/job/state.json"),
		".out.nmtx/output":     content(formats + "/1/job/output"),
	})
	succeed(t, os.Symlink("real", "out"))
	summary := testenv.Must(translator.Run(t.Context(), infer.Job{Inputs: []string{"in"}, Output: "out"}))
	left := testenv.Must(filepath.Glob(".*.nmtx"))
	if summary.Resumed != 3 || content("real") != fixtureOutput || len(left) > 0 {
		t.Errorf("it resumed %d lines, wrote %q and left %q", summary.Resumed, content("real"), left)
	}
}

// interrupted sends one Ctrl-C to a command and waits for its exit code, which is -1 if it has to be killed.
func interrupted(t *testing.T, cmd *exec.Cmd) int {
	succeed(t, cmd.Process.Signal(os.Interrupt))
	givingUp := time.AfterFunc(20*time.Second, func() { _ = cmd.Process.Kill() })
	defer givingUp.Stop()
	_ = cmd.Wait()
	return cmd.ProcessState.ExitCode()
}

func TestCtrlCStopsACommandThatWaitsForInput(t *testing.T) {
	model := testenv.Must(filepath.Abs("testdata/formats/1/model.onnx"))
	for _, line := range []string{
		"tokenize",
		"detokenize",
		"tense tag --lang en",
		"score --ref /dev/stdin --hyp text",
		"align --src /dev/stdin --tgt text",
		"train --src /dev/stdin --tgt text",
		"train --config fifo",
		"train --src fifo --tgt text",
		"vectors train fifo --output out",
		"merge fifo --output out",
		"infer fifo --output out --model " + model,
	} {
		t.Run(strings.TrimSuffix(line, model), func(t *testing.T) {
			t.Parallel()
			cmd := exec.Command("nmtx", strings.Fields(line)...)
			cmd.Dir = t.TempDir()
			fifo := filepath.Join(cmd.Dir, "fifo")
			write(t, filepath.Join(cmd.Dir, "text"), "A dog runs.\n")
			succeed(t, syscall.Mkfifo(fifo, 0o666))
			input := testenv.Must(cmd.StdinPipe())
			succeed(t, cmd.Start())
			if strings.Contains(line, "fifo") {
				input = testenv.Must(os.OpenFile(fifo, os.O_WRONLY, 0)) // this returns once the command has opened it
				defer func() { _ = input.Close() }()
			} else {
				// A pipe holds less than this, so the command is reading by the time that it is written.
				testenv.Must(io.WriteString(input, strings.Repeat("a", 2<<20)))
			}
			if code := interrupted(t, cmd); code != exitInterrupted {
				t.Errorf("the exit code is %d", code)
			}
		})
	}
}

func TestTwoUsersOfAGroupResumeEachOthersWork(t *testing.T) {
	if os.Getuid() != 0 {
		t.Skip("only root can act as other users")
	}
	const alice, bob, group = 61001, 61002, 61000
	library := testenv.Must(ortlib.Find(""))
	withFixtureModel(t)
	shared := testenv.Must(os.Getwd())
	succeed(t, os.Chmod("..", 0o755), os.Chown(".", 0, group), os.Chmod(".", 0o775))
	command(t, "cp", testenv.Must(exec.LookPath("nmtx")), library, ".")
	write(t, "in", strings.Repeat(fixtureInput, 1000))
	command(t, "chmod", "-R", "a+rX", ".")
	as := func(user uint32, line string) *exec.Cmd {
		cmd := exec.Command("sh", "-c", "umask 002; exec ./nmtx "+line)
		cmd.Env = append(os.Environ(), ortlib.EnvVar+"="+shared)
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: user, Gid: group}}
		return cmd
	}
	expect := func(user uint32, line, want string) {
		t.Helper()
		out, err := as(user, line).CombinedOutput()
		if err != nil || !strings.Contains(string(out), want) {
			t.Errorf("%s: %v\n%s", line, err, out)
		}
	}
	expect(alice, "train --dim 8 --steps 1", "done")
	expect(bob, "train --dim 8 --steps 2", "resuming")

	const job = "infer in --output out --threads 1"
	first := as(alice, job+" --batch 1")
	succeed(t, first.Start())
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		if _, err := os.Stat(".out.nmtx/state.json"); err == nil {
			break
		}
	}
	if code := interrupted(t, first); code != exitInterrupted {
		t.Fatalf("the first user's job ended with %d", code)
	}
	expect(bob, job, "resuming")
	if content("out") != strings.Repeat(fixtureOutput, 1000) {
		t.Error("the output is wrong")
	}
}
