package cli

import (
	"os"
	"strings"

	ucli "github.com/urfave/cli/v2"

	"nmtx/internal/atomicfile"
	"nmtx/internal/runfolder"
)

// commandFiles collects what a command line reads and writes, so that no output replaces an input.
type commandFiles struct {
	atomicfile.Plan
	// mayBlock says that an input is a pipe or a terminal.
	mayBlock bool
	// writesRun says that the command saves checkpoints, which an interrupt should wait for.
	writesRun bool
}

// filesOf returns the collection of the running command.
func filesOf(c *ucli.Context) *commandFiles { return c.App.Metadata[filesKey].(*commandFiles) }

const filesKey = "files"

func (f *commandFiles) addInput(path string) {
	f.Read(path)
	f.mayBlock = f.mayBlock || mayBlock(path)
}

func (f *commandFiles) addRun(flag, run string) {
	if run == "" {
		return // the command refuses that
	}
	f.MakeFolder(flag, run)
	for _, file := range runfolder.Folder(run).Files() {
		f.Write(flag, file)
	}
}

// describedFlag is what all the parser's flags implement.
type describedFlag interface {
	ucli.DocGenerationFlag
	ucli.CategorizableFlag
	ucli.ActionableFlag
}

// fileFlag is a flag whose values name files or folders.
type fileFlag struct {
	describedFlag
	// declare adds one value to the command's files.
	declare func(files *commandFiles, flag, value string)
}

// input marks a flag that names files to read.
func input(flag ucli.Flag) ucli.Flag {
	return fileFlag{flag.(describedFlag), func(files *commandFiles, _, path string) { files.addInput(path) }}
}

// namedInput marks a flag whose values are NAME=FILE, with a file to read.
func namedInput(flag ucli.Flag) ucli.Flag {
	return fileFlag{flag.(describedFlag), func(files *commandFiles, _, value string) {
		_, path, _ := strings.Cut(value, "=")
		files.addInput(path)
	}}
}

// output marks a flag that names a file to write, or "-" for standard output.
// A command whose outputs depend on what it finds, such as infer, checks them itself.
func output(flag ucli.Flag) ucli.Flag {
	return fileFlag{flag.(describedFlag), func(files *commandFiles, flag, path string) {
		if path != "-" {
			files.Write(flag, path)
		}
	}}
}

// outputRun marks a flag that names a run folder to write.
func outputRun(flag ucli.Flag) ucli.Flag {
	return fileFlag{flag.(describedFlag), (*commandFiles).addRun}
}

// inputArguments is the Before of a command whose arguments are files to read.
func inputArguments(c *ucli.Context) error {
	for _, path := range c.Args().Slice() {
		filesOf(c).addInput(path)
	}
	return nil
}

// guardFiles makes every command check its files by the rule of atomicfile.Plan before it starts.
func guardFiles(commands []*ucli.Command) {
	for _, command := range commands {
		guardFiles(command.Subcommands)
		action := command.Action
		if action == nil {
			continue
		}
		command.Action = func(c *ucli.Context) error {
			if err := checkFiles(c); err != nil {
				return err
			}
			return action(c)
		}
	}
}

func checkFiles(c *ucli.Context) error {
	files := filesOf(c)
	files.ReadStdin(c.App.Reader)
	files.WriteStdout(c.App.Writer)
	for _, flag := range c.Command.Flags {
		if typed, ok := flag.(fileFlag); ok {
			for _, value := range flagValues(c, typed.describedFlag) {
				typed.declare(files, "--"+flag.Names()[0], value)
			}
		}
	}
	if err := files.Check(); err != nil {
		return err
	}
	if files.writesRun && !files.mayBlock {
		saveBeforeExit()
	}
	return nil
}

func flagValues(c *ucli.Context, flag ucli.Flag) []string {
	name := flag.Names()[0]
	if list, ok := c.Generic(name).(*valueList); ok {
		return *list
	}
	if _, ok := flag.(*ucli.StringSliceFlag); ok {
		return c.StringSlice(name)
	}
	return []string{c.String(name)}
}

// mayBlock reports whether reading a file may wait for ever, as that of a pipe or a terminal does.
func mayBlock(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular() && !info.IsDir()
}
