package cli

import (
	"io"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	ucli "github.com/urfave/cli/v2"

	"nmtx/export"
	"nmtx/infer"
)

// These public names are aliases of internal types, whose fields apidiff does not follow.
var (
	_ = export.Shortlist{Common: int(0), PerWord: int(0), TargetWords: int(0), Words: []int32{}, Votes: []uint8{}}

	_ func(*export.Shortlist, []int32) []int32 = (*export.Shortlist).Select

	_ = infer.Counts{
		Lines: int64(0), Skipped: int64(0), Tokens: int64(0), UnknownSource: int64(0), UnknownTarget: int64(0),
	}
)

// allowedChanges are what apidiff calls incompatible, though no program can tell.
var allowedChanges = []*regexp.Regexp{
	// The release says that only nmtx implements graph.Ops, "which will gain methods".
	regexp.MustCompile(`^- \./graph\.Ops\.\w+: added\n`),
	// No program can name the internal package behind an alias. The fields are checked above.
	regexp.MustCompile(`Counts: changed from nmtx/internal/jobfile\.Counts to nmtx/internal/jobfile\.Counts\n`),
}

func TestReleasedGoNamesStayCompatible(t *testing.T) {
	apidiff := exec.Command("go", "tool", "apidiff", "-m", "-incompatible", "cli/testdata/released/api", "nmtx")
	apidiff.Dir = ".."
	var messages strings.Builder
	apidiff.Stderr = &messages
	report, err := apidiff.Output()
	if err != nil {
		t.Fatalf("apidiff: %v\n%s", err, &messages)
	}
	for line := range strings.Lines(string(report)) {
		allows := func(change *regexp.Regexp) bool { return change.MatchString(line) }
		if !slices.ContainsFunc(allowedChanges, allows) {
			t.Error(line)
		}
	}
}

// spellings lists each command, and each of its flags with whether it takes a value.
func spellings(prefix string, commands []*ucli.Command) (all []string) {
	for _, command := range commands {
		for _, name := range command.Names() {
			line := prefix + " " + name
			all = append(all, line)
			for _, flag := range command.Flags {
				for _, flagName := range flag.Names() {
					spelling := line + " --" + flagName
					if takesValue(command, flagName) {
						spelling += " VALUE"
					}
					all = append(all, spelling)
				}
			}
			all = append(all, spellings(line, command.Subcommands)...)
		}
	}
	return all
}

func TestReleasedCommandsAndFlagsStay(t *testing.T) {
	present := spellings("nmtx", newApp(nil, io.Discard, io.Discard).Commands)
	for line := range strings.Lines(content("testdata/released/commands.txt")) {
		if !slices.Contains(present, strings.TrimSpace(line)) {
			t.Errorf("this is gone: %s", line)
		}
	}
}
