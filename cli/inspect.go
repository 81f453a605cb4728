package cli

import (
	"cmp"
	"io"

	ucli "github.com/urfave/cli/v2"

	"nmtx/cli/internal/inspectcmd"
	"nmtx/internal/modelfile"
)

func inspectCommand() *ucli.Command {
	path, dot := defaultModel, false
	return &ucli.Command{
		Name:      "inspect",
		Usage:     "show a model's shape, vocabularies, size and operators",
		ArgsUsage: "[FILE]",
		Before:    inputArguments,
		Description: `   nmtx inspect model.onnx
   nmtx inspect model.onnx --dot | dot -Tsvg > model.svg`,
		Flags: []ucli.Flag{
			input(textFlag("", "model", &path, "`FILE` that nmtx export wrote, if it is not the argument")),
			boolFlag("", "dot", &dot, "draw the encoder and the decoder step, for Graphviz"),
		},
		Action: func(c *ucli.Context) error {
			namedTwice := c.NArg() == 1 && c.IsSet("model")
			if c.NArg() > 1 || namedTwice {
				return usageErrorf(c, "inspect reads one file")
			}
			file, err := modelfile.Read(cmp.Or(c.Args().First(), path))
			if err != nil {
				return err
			}
			if dot {
				return inspectcmd.Draw(c.App.Writer, file)
			}
			_, err = io.WriteString(c.App.Writer, inspectcmd.Summarize(file))
			return err
		},
	}
}
