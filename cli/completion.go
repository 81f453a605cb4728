package cli

import (
	"fmt"
	"strings"

	ucli "github.com/urfave/cli/v2"
)

// Each script finds the command that is being typed, and offers its subcommands and flags, or else files.
// In place of %s comes a branch of the case statement for each command.
const (
	bashCompletion = `_nmtx() {
	local typed="${COMP_WORDS[*]:1:COMP_CWORD-1} " current="${COMP_WORDS[COMP_CWORD]}" choices flags
	case "$typed" in
%s	esac
	[[ $current == -* ]] && choices=$flags
	COMPREPLY=($(compgen -W "$choices" -- "$current"))
}
complete -o default -F _nmtx nmtx
`
	zshCompletion = `#compdef nmtx
local typed="${words[2,CURRENT-1]} " choices flags
case "$typed" in
%sesac
[[ $PREFIX == -* ]] && choices=$flags
if [[ -n $choices ]]; then compadd -- ${=choices}; else _files; fi
`
)

func completionCommand() *ucli.Command {
	return &ucli.Command{
		Name:        "completion",
		Usage:       "print a script that completes commands and flags in a shell",
		ArgsUsage:   "bash|zsh|fish",
		Description: `   source <(nmtx completion bash)`,
		Action: func(c *ucli.Context) error {
			script, err := completionScript(c, strings.Join(c.Args().Slice(), " "))
			if err != nil {
				return err
			}
			_, err = fmt.Fprint(c.App.Writer, script)
			return err
		},
	}
}

func completionScript(c *ucli.Context, shell string) (string, error) {
	cases := completionCases("", c.App.VisibleCommands(), c.App.VisibleFlags())
	switch shell {
	case "bash":
		return fmt.Sprintf(bashCompletion, cases), nil
	case "zsh":
		return fmt.Sprintf(zshCompletion, cases), nil
	case "fish":
		return c.App.ToFishCompletion()
	}
	return "", usageErrorf(c, "name a shell: bash, zsh or fish")
}

// completionCases returns the branches for the command that is typed as path, which has these subcommands and flags.
// Those of the subcommands come before their parent's, since the shell takes the first branch that fits.
func completionCases(path string, subcommands []*ucli.Command, flags []ucli.Flag) string {
	var cases strings.Builder
	var names []string
	for _, sub := range subcommands {
		cases.WriteString(completionCases(path+sub.Name+" ", sub.VisibleCommands(), sub.VisibleFlags()))
		names = append(names, sub.Name)
	}
	options := []string{"--help"}
	for _, f := range flags {
		if name := f.Names()[0]; name != "help" {
			options = append(options, "--"+name)
		}
	}
	fmt.Fprintf(&cases, "\t%q*) choices=%q flags=%q ;;\n", path, strings.Join(names, " "), strings.Join(options, " "))
	return cases.String()
}
