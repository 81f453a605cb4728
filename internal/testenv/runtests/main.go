// Runtests runs go test with its arguments, prints what go test prints without -v, and ends by saying
// which tests were skipped and why. It exits with go test's code.
//
// Tests are grouped by the message that they skip with, so a message should say how to get what is missing.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
)

func main() {
	err := run(os.Stdout, os.Args[1:])
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		os.Exit(exit.ExitCode())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "runtests:", err)
		os.Exit(1)
	}
}

func run(out io.Writer, args []string) error {
	command := exec.Command("go", append([]string{"test", "-json"}, args...)...)
	command.Stderr = os.Stderr
	events, err := command.StdoutPipe()
	if err != nil {
		return err
	}
	if err := command.Start(); err != nil {
		return err
	}
	if err := report(out, events); err != nil {
		_ = command.Process.Kill() // it would block on the pipe that nobody reads
		return fmt.Errorf("reading the output of go test: %w", err)
	}
	return command.Wait()
}
