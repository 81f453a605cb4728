package cli

import (
	"errors"
	"fmt"
	"strings"

	ucli "github.com/urfave/cli/v2"
)

// Each script finds the command that is being typed, and offers its subcommands and flags, or else files.
// %s is a case for each command.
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
		Name: "completion", Usage: "print a script that completes commands and flags in a shell", ArgsUsage: "bash|zsh|fish",
		Description: `   source <(nmtx completion bash)`,
		Action: func(c *ucli.Context) (err error) {
			script, cases := "", completionCases("", c.App.VisibleCommands(), c.App.VisibleFlags())
			switch strings.Join(c.Args().Slice(), " ") {
			case "bash":
				script = fmt.Sprintf(bashCompletion, cases)
			case "zsh":
				script = fmt.Sprintf(zshCompletion, cases)
			case "fish":
				script, err = c.App.ToFishCompletion()
			default:
				err = badUsage(c, errors.New("name a shell: bash, zsh or fish"), false)
			}
			if err == nil {
				_, err = fmt.Fprint(c.App.Writer, script)
			}
			return err
		},
	}
}

// completionCases lists the subcommands before their parent, since the first case that fits is taken.
func completionCases(path string, commands []*ucli.Command, flags []ucli.Flag) (cases string) {
	names, options := []string{}, []string{"--help"}
	for _, c := range commands {
		cases, names = cases+completionCases(path+c.Name+" ", c.VisibleCommands(), c.VisibleFlags()), append(names, c.Name)
	}
	for _, f := range flags {
		if name := f.Names()[0]; name != "help" {
			options = append(options, "--"+name)
		}
	}
	return cases + fmt.Sprintf("\t%q*) choices=%q flags=%q ;;\n", path, strings.Join(names, " "), strings.Join(options, " "))
}
