package shard

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"nmtx/internal/testenv"
)

// parse takes the flag's value followed by variables, and returns "I/N" or the error's message.
func parse(line string) string {
	fields := strings.Fields(line)
	variables := map[string]string{}
	for _, f := range fields[1:] {
		name, value, _ := strings.Cut(f, "=")
		variables[name] = value
	}
	shard, shards, err := Parse(fields[0], func(name string) string { return variables[name] })
	if err != nil {
		return err.Error()
	}
	return fmt.Sprintf("%d/%d", shard, shards)
}

const array = " SLURM_ARRAY_TASK_MIN=1 SLURM_ARRAY_TASK_MAX=4 SLURM_ARRAY_TASK_COUNT=4 SLURM_ARRAY_TASK_ID=3"

func TestEachSchedulerGivesItsPlace(t *testing.T) {
	for _, c := range []struct{ line, want string }{
		{"2/3 PMI_RANK=0 PMI_SIZE=9", "2/3"},
		{"0/3", "from 1 to N"},
		{"4/3", "from 1 to N"},
		{"2", "I/N"},
		{"auto/0", "I/N"},
		{"auto", "no task of"},
		{"auto OMPI_COMM_WORLD_RANK=1 OMPI_COMM_WORLD_SIZE=4 SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=2", "2/4"},
		{"auto PMI_RANK=0 PMI_SIZE=2", "1/2"},
		{"auto/3 PMI_RANK=0 PMI_SIZE=2", "does not fit"},
		{"auto PMI_SIZE=2", `PMI_RANK is ""`},
		{"auto SLURM_PROCID=3 SLURM_STEP_NUM_TASKS=8", "4/8"},
		{"auto SLURM_PROCID=0 SLURM_NTASKS=8", "no task of"},
		{"auto SLURM_PROCID=0 SLURM_NTASKS=8" + array, "3/4"},
		{"auto SLURM_PROCID=1 SLURM_STEP_NUM_TASKS=2" + array, "6/8"},
		{"auto" + array + " SLURM_ARRAY_TASK_COUNT=3", "gaps"},
		{"auto/5 JOB_COMPLETION_INDEX=4", "5/5"},
		{"auto JOB_COMPLETION_INDEX=4", "auto/N"},
		{"auto/4 JOB_COMPLETION_INDEX=4", "does not fit"},
	} {
		if got := parse(c.line); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.line, got, c.want)
		}
	}
}

// TestSlurmArraysAndTheirDocumentedRepeatsAgree takes each array of docs/jobs.md's table, and has a shell
// work out the --shard that the table gives for repeating a task.
func TestSlurmArraysAndTheirDocumentedRepeatsAgree(t *testing.T) {
	row := regexp.MustCompile("(?m)^\\| `--array (\\d+)-(\\d+):?(\\d*)` \\| `--shard (.+)` \\|$")
	rows := row.FindAllStringSubmatch(string(testenv.Must(os.ReadFile("../../../docs/jobs.md"))), -1)
	if len(rows) != 3 {
		t.Fatalf("found %d arrays", len(rows))
	}
	for _, row := range rows {
		first, last := testenv.Must(strconv.Atoi(row[1])), testenv.Must(strconv.Atoi(row[2]))
		step := testenv.Must(strconv.Atoi(cmp.Or(row[3], "1")))
		var ids []int
		for id := first; id <= last; id += step {
			ids = append(ids, id)
		}
		for i, id := range ids {
			auto := parse(fmt.Sprintf("auto SLURM_ARRAY_TASK_MIN=%d SLURM_ARRAY_TASK_MAX=%d SLURM_ARRAY_TASK_STEP=%d "+
				"SLURM_ARRAY_TASK_COUNT=%d SLURM_ARRAY_TASK_ID=%d", first, last, step, len(ids), id))
			script := fmt.Sprintf("SLURM_ARRAY_TASK_ID=%d; printf %%s %s", id, row[4])
			repeated := parse(string(testenv.Must(exec.Command("sh", "-c", script).Output())))
			if want := fmt.Sprintf("%d/%d", i+1, len(ids)); auto != want || repeated != want {
				t.Errorf("%s, task %d: auto gives %q and the recipe %q, want %q", row[0], id, auto, repeated, want)
			}
		}
	}
}
