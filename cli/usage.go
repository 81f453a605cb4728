package cli

import (
	"fmt"
	"slices"
	"strings"

	ucli "github.com/urfave/cli/v2"
)

// usageError is a command line that cannot be understood.
type usageError struct{ error }

// badUsage makes err a usage error that points to the command's help. It has the form of the parser's OnUsageError.
func badUsage(c *ucli.Context, err error, _ bool) error {
	return usageError{fmt.Errorf("%w; see %s --help", err, c.Command.HelpName)}
}

// usageErrorf is badUsage for a new message.
func usageErrorf(c *ucli.Context, format string, args ...any) error {
	return badUsage(c, fmt.Errorf(format, args...), false)
}

// shortenUsageErrors makes every command answer a wrong flag or a stray argument with one line, not its whole help.
func shortenUsageErrors(commands []*ucli.Command) {
	for _, command := range commands {
		command.OnUsageError = badUsage
		command.HideHelpCommand = true
		switch {
		case command.Action == nil:
			command.Action = unknownCommand
		case command.ArgsUsage == "":
			command.Action = refuseArguments(command.Action)
		}
		shortenUsageErrors(command.Subcommands)
	}
}

func refuseArguments(action ucli.ActionFunc) ucli.ActionFunc {
	return func(c *ucli.Context) error {
		if c.Args().Present() {
			return usageErrorf(c, "unexpected argument %q", c.Args().First())
		}
		return action(c)
	}
}

// unknownCommand is the action of a command that only groups others. Given no name at all, it shows the help.
func unknownCommand(c *ucli.Context) error {
	switch {
	case c.Args().Present():
		return usageErrorf(c, "there is no command %q", c.Args().First())
	case c.Command.Name == c.App.Name:
		return ucli.ShowAppHelp(c)
	}
	return ucli.ShowSubcommandHelp(c)
}

// flagsFirst moves a command's arguments behind its flags, since the parser stops at the first argument.
func flagsFirst(commands []*ucli.Command, args []string) []string {
	command, afterName := findCommand(commands, args)
	if command == nil || len(command.Subcommands) > 0 {
		return args
	}
	flags := slices.Clone(args[:afterName])
	var arguments []string
	for rest := args[afterName:]; len(rest) > 0; {
		arg := rest[0]
		rest = rest[1:]
		switch {
		case arg == "--":
			arguments = append(arguments, rest...)
			rest = nil
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			arguments = append(arguments, arg)
		case !takesValue(command, strings.TrimLeft(arg, "-")):
			flags = append(flags, arg)
		case len(rest) == 0:
			return append(flags, arg) // the parser reports the missing value
		default:
			flags = append(flags, arg, rest[0])
			rest = rest[1:]
		}
	}
	wantsHelp := slices.Contains(flags, "--help") || slices.Contains(flags, "-h")
	if len(arguments) == 0 || wantsHelp {
		return flags
	}
	return slices.Concat(flags, []string{"--"}, arguments)
}

// findCommand returns the innermost command that a command line names, or nil, and the index after its name.
func findCommand(commands []*ucli.Command, args []string) (command *ucli.Command, afterName int) {
	for afterName = 1; afterName < len(args); afterName++ {
		i := slices.IndexFunc(commands, func(c *ucli.Command) bool { return c.HasName(args[afterName]) })
		if i < 0 {
			break
		}
		command = commands[i]
		commands = command.Subcommands
	}
	return command, afterName
}

func takesValue(command *ucli.Command, name string) bool {
	for _, flag := range command.Flags {
		described, ok := flag.(ucli.DocGenerationFlag)
		if ok && slices.Contains(flag.Names(), name) {
			return described.TakesValue()
		}
	}
	return false
}
