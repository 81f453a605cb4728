package main

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// An event is a line of go test -json. Test is empty in the events of a package as a whole.
type event struct {
	Action, Package, Test, Output string
}

// report prints each package's result as it ends, and then the skipped tests.
func report(out io.Writer, events io.Reader) error {
	running := map[string][]event{}  // by package
	skipped := map[string][]string{} // the names of tests, by reason
	decoder := json.NewDecoder(events)
	for {
		var e event
		err := decoder.Decode(&e)
		if err == io.EOF {
			break
		}
		if err != nil {
			return err
		}
		switch {
		case e.Action == "build-output":
			fmt.Fprint(out, e.Output)
		case e.Test == "" && (e.Action == "pass" || e.Action == "skip" || e.Action == "fail"):
			printPackage(out, running[e.Package], e.Action == "fail")
			delete(running, e.Package)
		default:
			running[e.Package] = append(running[e.Package], e)
		}
		if e.Action == "skip" && e.Test != "" {
			reason := skipReason(running[e.Package], e.Test)
			skipped[reason] = append(skipped[reason], e.Package+"."+e.Test)
		}
	}
	printSkipped(out, skipped)
	return nil
}

// printPackage prints a package's last line, such as "ok  pkg 0.1s". If the package failed, it prints all
// its output but that of the tests that passed or were skipped, so a panic or a timeout shows too.
func printPackage(out io.Writer, events []event, failed bool) {
	harmless := map[string]bool{}
	for _, e := range events {
		if e.Action == "pass" || e.Action == "skip" {
			harmless[e.Test] = true
		}
	}
	var lines []string
	for _, e := range events {
		if e.Action == "output" && !harmless[e.Test] && !progressLine.MatchString(e.Output) {
			lines = append(lines, e.Output)
		}
	}
	if !failed && len(lines) > 0 {
		lines = lines[len(lines)-1:]
	}
	fmt.Fprint(out, strings.Join(lines, ""))
}

var (
	progressLine = regexp.MustCompile(`^=== (RUN|PAUSE|CONT|NAME) `)
	logLine      = regexp.MustCompile(`^\s+\S+\.go:\d+: (.+)`)
)

// skipReason returns the first line of the last message that a test logged.
func skipReason(events []event, test string) string {
	for _, e := range slices.Backward(events) {
		if e.Test != test {
			continue
		}
		if match := logLine.FindStringSubmatch(e.Output); match != nil {
			return match[1]
		}
	}
	return "no reason given"
}

// namesShown is how many tests are named under each reason.
const namesShown = 3

func printSkipped(out io.Writer, skipped map[string][]string) {
	if len(skipped) == 0 {
		fmt.Fprintln(out, "\nNo test was skipped.")
		return
	}
	fmt.Fprintln(out, "\nSkipped tests:")
	for _, reason := range slices.Sorted(maps.Keys(skipped)) {
		tests := slices.Sorted(slices.Values(skipped[reason]))
		fmt.Fprintf(out, "%4d  %s\n", len(tests), reason)
		for _, test := range tests[:min(len(tests), namesShown)] {
			fmt.Fprintf(out, "        %s\n", test)
		}
		if len(tests) > namesShown {
			fmt.Fprintf(out, "        and %d more\n", len(tests)-namesShown)
		}
	}
}
