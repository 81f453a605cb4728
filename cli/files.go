package cli

import (
	"os"
	"slices"
	"strings"

	ucli "github.com/urfave/cli/v2"

	"nmtx/cli/internal/comparecmd"
	"nmtx/internal/atomicfile"
	"nmtx/internal/runfolder"
)

// guardFiles makes every command apply the rule for outputs, atomicfile.Plan's, before it starts.
// The files are found from the command's help, so that a new command or flag is covered with no more said:
// a flag whose value is a FILE names an input, unless outputFlag knows it.
func guardFiles(commands []*ucli.Command) {
	for _, command := range commands {
		guardFiles(command.Subcommands)
		action := command.Action
		if action == nil {
			continue
		}
		command.Action = func(c *ucli.Context) error {
			inputs := inputPaths(c)
			if err := planOf(c, inputs).Check(); err != nil {
				return err
			}
			if trains(c) && !slices.ContainsFunc(inputs, mayBlock) {
				saveBeforeExit()
			}
			return action(c)
		}
	}
}

func planOf(c *ucli.Context, inputs []string) *atomicfile.Plan {
	plan := new(atomicfile.Plan)
	plan.Read(inputs...)
	plan.ReadStdin(c.App.Reader)
	plan.WriteStdout(c.App.Writer)
	switch commandName(c) {
	case "infer", "merge", "export":
		// What these write depends on what they find, so they check it themselves.
	case "train", "import":
		addRun(plan, c.String("run"))
	case "compare":
		runs, files := comparecmd.Outputs(c.String("run"), c.Bool("tense"))
		for _, run := range runs {
			addRun(plan, run)
		}
		for _, file := range files {
			plan.Write("--run", file)
		}
	default:
		if path := c.String(outputFlag(c)); path != "-" {
			plan.Write("--"+outputFlag(c), path)
		}
	}
	return plan
}

func addRun(plan *atomicfile.Plan, run string) {
	if run == "" {
		return // the command refuses that
	}
	plan.MakeFolder("--run", run)
	for _, file := range runfolder.Folder(run).Files() {
		plan.Write("--run", file)
	}
}

// commandName returns the words that name a command, such as "tense train".
func commandName(c *ucli.Context) string {
	_, name, _ := strings.Cut(c.Command.HelpName, " ")
	return name
}

func trains(c *ucli.Context) bool { return commandName(c) == "train" || commandName(c) == "compare" }

// outputFlag returns the flag that names a command's output, if it has one.
func outputFlag(c *ucli.Context) string {
	if commandName(c) == "tense train" {
		return "model"
	}
	return "output"
}

// inputPaths lists the files that a command line names for reading.
func inputPaths(c *ucli.Context) []string {
	var paths []string
	arguments := c.Command.ArgsUsage
	if commandName(c) != "export" && (strings.Contains(arguments, "FILE") || strings.Contains(arguments, "TREEBANK")) {
		paths = c.Args().Slice()
	}
	// --config has been read by now, and may well be the file that its run writes again.
	notInputs := []string{outputFlag(c), "summary", configName}
	for _, flag := range c.Command.Flags {
		described, ok := flag.(ucli.DocGenerationFlag)
		if !ok || slices.Contains(notInputs, flag.Names()[0]) {
			continue
		}
		_, quoted, _ := strings.Cut(described.GetUsage(), "`")
		valueName, _, _ := strings.Cut(quoted, "`")
		for _, value := range flagValues(c, flag) {
			switch valueName {
			case "FILE", "PATH", "ARCHIVE":
				paths = append(paths, value)
			case "NAME=FILE":
				_, path, _ := strings.Cut(value, "=")
				paths = append(paths, path)
			}
		}
	}
	return paths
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
