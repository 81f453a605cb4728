// Package cli is the nmtx command. Each subcommand reads flags, makes one library call and prints.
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
	"slices"
	"strings"
	"syscall"

	ucli "github.com/urfave/cli/v2"
	"go.uber.org/automaxprocs/maxprocs"
)

// The exit codes.
const (
	exitFailure     = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// usageError is a command line that cannot be understood.
type usageError struct{ error }

// Main runs the command line args, the program's name first, and returns the exit code.
func Main(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once

	// Go follows a container's CPU limit only down to two threads. Where the limit cannot be read, Go's choice stands.
	_, _ = maxprocs.Set(maxprocs.RoundQuotaFunc(func(cpus float64) int { return min(int(math.Ceil(cpus)), runtime.NumCPU()) }))

	app := newApp(os.Stdin, os.Stdout, os.Stderr)
	err := app.RunContext(ctx, flagsFirst(app.Commands, args))
	if err == nil {
		return 0
	}
	if errors.Is(err, context.Canceled) {
		fmt.Fprintln(app.ErrWriter, "nmtx: interrupted")
		return exitInterrupted
	}
	fmt.Fprintln(app.ErrWriter, "nmtx:", err)
	if errors.As(err, new(usageError)) {
		return exitUsage
	}
	return exitFailure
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
		Version: version(),
		Reader:  stdin, Writer: stdout, ErrWriter: stderr,
		Commands: []*ucli.Command{
			trainCommand(),
			exportCommand(),
			inferCommand(),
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
		},
		DisableSliceFlagSeparator: true, // a file's name may have a comma
		Action:                    unknownCommand,
		OnUsageError:              badUsage,
		ExitErrHandler:            func(*ucli.Context, error) {},
	}
	tighten(app.Commands)
	return app
}

// tighten makes every command answer a wrong flag or a stray argument with one line, not its whole help.
func tighten(commands []*ucli.Command) {
	for _, command := range commands {
		command.OnUsageError, command.HideHelpCommand = badUsage, true
		if command.Action == nil {
			command.Action = unknownCommand
		} else if action := command.Action; command.ArgsUsage == "" {
			command.Action = func(c *ucli.Context) error {
				if c.Args().Present() {
					return badUsage(c, fmt.Errorf("unexpected argument %q", c.Args().First()), false)
				}
				return action(c)
			}
		}
		tighten(command.Subcommands)
	}
}

func unknownCommand(c *ucli.Context) error {
	switch {
	case c.Args().Present():
		return badUsage(c, fmt.Errorf("there is no command %q", c.Args().First()), false)
	case c.Command.Name == c.App.Name:
		return ucli.ShowAppHelp(c)
	}
	return ucli.ShowSubcommandHelp(c)
}

func badUsage(c *ucli.Context, err error, _ bool) error {
	return usageError{fmt.Errorf("%w; see %s --help", err, c.Command.HelpName)}
}

// flagsFirst moves a command's arguments behind its flags, since the parser stops at the first argument.
func flagsFirst(commands []*ucli.Command, args []string) []string {
	var command *ucli.Command
	at := 1
	for ; at < len(args); at++ {
		i := slices.IndexFunc(commands, func(c *ucli.Command) bool { return c.HasName(args[at]) })
		if i < 0 {
			break
		}
		command, commands = commands[i], commands[i].Subcommands
	}
	if command == nil || len(commands) > 0 {
		return args
	}
	flags, arguments := slices.Clone(args[:at]), []string{}
	for ; at < len(args); at++ {
		switch arg := args[at]; {
		case arg == "--":
			arguments, at = append(arguments, args[at+1:]...), len(args)
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			arguments = append(arguments, arg)
		case !takesValue(command, strings.TrimLeft(arg, "-")):
			flags = append(flags, arg)
		case at+1 == len(args):
			return append(flags, arg) // the parser reports the missing value
		default:
			flags, at = append(flags, arg, args[at+1]), at+1
		}
	}
	if len(arguments) == 0 || slices.Contains(flags, "--help") || slices.Contains(flags, "-h") {
		return flags
	}
	return append(append(flags, "--"), arguments...)
}

func takesValue(command *ucli.Command, name string) bool {
	for _, flag := range command.Flags {
		if described, ok := flag.(ucli.DocGenerationFlag); ok && slices.Contains(flag.Names(), name) {
			return described.TakesValue()
		}
	}
	return false
}
