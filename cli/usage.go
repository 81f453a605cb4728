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

// findFlag returns the command's flag with a name, or nil.
func findFlag(command *ucli.Command, name string) ucli.Flag {
	for _, flag := range command.Flags {
		if typed, ok := flag.(fileFlag); ok {
			flag = typed.describedFlag
		}
		if slices.Contains(flag.Names(), name) {
			return flag
		}
	}
	return nil
}

func takesValue(command *ucli.Command, name string) bool {
	described, ok := findFlag(command, name).(ucli.DocGenerationFlag)
	return ok && described.TakesValue()
}

// checkRepeats looks for a flag that holds one value and is given two, since the parser would keep the last in
// silence. A name or a path is refused, as the user most likely means both. A later number is taken to override
// an earlier one, with a warning. args are as flagsFirst returns them.
func checkRepeats(app *ucli.App, args []string) error {
	command, i := findCommand(app.Commands, args)
	given := map[ucli.Flag]string{}
	for ; command != nil && i < len(args) && args[i] != "--"; i++ {
		name, value, hasValue := strings.Cut(strings.TrimLeft(args[i], "-"), "=")
		if !hasValue && takesValue(command, name) && i+1 < len(args) {
			i++
			value = args[i]
		}
		flag := findFlag(command, name)
		earlier, isRepeated := given[flag]
		given[flag] = value
		if !isRepeated || earlier == value {
			continue
		}
		switch flag.(type) {
		case *ucli.StringFlag:
			return usageError{fmt.Errorf("--%s takes one value, and is given both %q and %q", name, earlier, value)}
		case *ucli.IntFlag, *ucli.Uint64Flag, *ucli.Float64Flag, *ucli.DurationFlag:
			fmt.Fprintf(app.ErrWriter, "warning: --%s %s overrides --%[1]s %[3]s\n", name, value, earlier)
		}
	}
	return nil
}
