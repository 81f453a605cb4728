package main

import (
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// goTest runs the real go test on a package that has the given tests.
func goTest(t *testing.T, tests string) (output string, err error) {
	t.Helper()
	t.Chdir(t.TempDir())
	files := map[string]string{
		"go.mod":        "module probe\ngo 1.26\n",
		"probe_test.go": "package probe\nimport \"testing\"\n" + tests,
	}
	for name, content := range files {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var out strings.Builder
	err = run(&out, []string{"-vet=off", "."})
	return out.String(), err
}

func TestSkippedTestsAreGroupedByReason(t *testing.T) {
	output, err := goTest(t, `
		func TestA(t *testing.T) { t.Log("chatter"); t.Skip("run make python") }
		func TestB(t *testing.T) {
			for _, name := range []string{"w", "x", "y"} {
				t.Run(name, func(t *testing.T) { t.Parallel(); t.Skip("run make python") })
			}
		}
		func TestC(t *testing.T) { t.SkipNow() }
		func TestD(t *testing.T) { t.Log("chatter") }`)
	const want = `
Skipped tests:
   1  no reason given
        probe.TestC
   4  run make python
        probe.TestA
        probe.TestB/w
        probe.TestB/x
        and 1 more
`
	result, summary, _ := strings.Cut(output, "\n")
	if err != nil || !strings.HasPrefix(result, "ok  \tprobe\t") || summary != want {
		t.Errorf("got error %v and output\n%s", err, output)
	}
}

func TestFailuresKeepTheirOutputAndExitCode(t *testing.T) {
	const passing = `func TestPasses(t *testing.T) { t.Log("chatter") }` + "\n"
	for want, body := range map[string]string{
		"wrong sum":          `t.Run("sub", func(t *testing.T) { t.Error("wrong sum") })`,
		"panic: elsewhere":   `go panic("elsewhere"); select {}`,
		"undefined: missing": `missing()`,
	} {
		output, err := goTest(t, passing+"func TestFails(t *testing.T) { "+body+" }")
		if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != 1 {
			t.Errorf("%s: got error %v, want exit status 1", body, err)
		}
		complete := strings.Contains(output, want) && strings.Contains(output, "FAIL\tprobe")
		if !complete || strings.Contains(output, "chatter") || strings.Contains(output, "=== RUN") {
			t.Errorf("%s: got output\n%s", body, output)
		}
	}
}
