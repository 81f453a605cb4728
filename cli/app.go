// Package cli is the nmtx command. Each subcommand reads flags, makes one call and prints.
// The comment of nmtx/cli/internal states how the work is divided.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	ucli "github.com/urfave/cli/v2"
	"go.uber.org/automaxprocs/maxprocs"

	"nmtx/cli/internal/jobreport"
	"nmtx/cli/internal/progress"
)

// The exit codes.
const (
	exitFailure     = 1
	exitUsage       = 2
	exitToReview    = 3
	exitInterrupted = 130
)

// Main runs the command line args, the program's name first, and returns the exit code.
func Main(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once

	followCPULimit()

	app := newApp(os.Stdin, os.Stdout, os.Stderr)
	args = flagsFirst(app.Commands, args)
	err := checkRepeats(app, args)
	if err == nil {
		err = runInterruptibly(ctx, func() error { return app.RunContext(ctx, args) })
	}
	if err == nil || errors.Is(err, errStopped) {
		return 0
	}
	if errors.Is(err, context.Canceled) {
		fmt.Fprintln(app.ErrWriter, "nmtx: interrupted")
		return exitInterrupted
	}
	fmt.Fprintln(app.ErrWriter, "nmtx:", progress.Printable(errorMessage(app, err)))
	if errors.As(err, new(usageError)) {
		return exitUsage
	}
	if errors.Is(err, jobreport.ErrToReview) {
		return exitToReview
	}
	return exitFailure
}

// followCPULimit sets the number of threads to a container's CPU limit, which Go itself follows only down to two.
// Where the limit cannot be read, Go's choice stands.
func followCPULimit() {
	roundUp := func(cpus float64) int { return min(int(math.Ceil(cpus)), runtime.NumCPU()) }
	_, _ = maxprocs.Set(maxprocs.RoundQuotaFunc(roundUp))
}

func newApp(stdin io.Reader, stdout, stderr io.Writer) *ucli.App {
	app := &ucli.App{
		Name:  "nmtx",
		Usage: "train a translation model, export it as one ONNX file, and run it",
		Description: `In an empty folder, this trains on a built-in sample and translates a sentence:

   nmtx runtime install
   nmtx train
   nmtx export model.onnx
   echo "The cat sees the dog." | nmtx infer`,
		Version:   version(),
		Reader:    stdin,
		Writer:    stdout,
		ErrWriter: stderr,
		Metadata:  map[string]any{filesKey: new(commandFiles)},
		Commands: []*ucli.Command{
			cleanCommand(),
			trainCommand(),
			modelsCommand(),
			importCommand(),
			exportCommand(),
			inferCommand(),
			serveCommand(),
			mergeCommand(),
			scoreCommand(),
			compareCommand(),
			inspectCommand(),
			runtimeCommand(),
			vectorsCommand(),
			alignCommand(),
			tokenizeCommand(),
			detokenizeCommand(),
			tenseCommand(),
			completionCommand(),
			bridgeCommand(),
		},
		DisableSliceFlagSeparator: true, // a file's name may have a comma
		Action:                    unknownCommand,
		OnUsageError:              badUsage,
		ExitErrHandler:            func(*ucli.Context, error) {}, // Main chooses the exit code
	}
	guardFiles(app.Commands)
	shortenUsageErrors(app.Commands)
	return app
}
