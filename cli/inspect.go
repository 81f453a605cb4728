package cli

import (
	"cmp"

	ucli "github.com/urfave/cli/v2"

	"nmtx/cli/internal/inspectcmd"
)

func inspectCommand() *ucli.Command {
	o := inspectcmd.Options{Model: defaultModel}
	return &ucli.Command{
		Name:      "inspect",
		Usage:     "show a model's shape, vocabularies, size and operators",
		ArgsUsage: "[FILE]",
		Before:    inputArguments,
		Description: `   nmtx inspect model.onnx
   nmtx inspect model.onnx --dot | dot -Tsvg > model.svg`,
		Flags: []ucli.Flag{
			input(textFlag("", "model", &o.Model, "`FILE` that nmtx export wrote, if it is not the argument")),
			boolFlag("", "dot", &o.Dot, "draw the encoder and the decoder step, for Graphviz"),
		},
		Action: func(c *ucli.Context) error {
			namedTwice := c.NArg() == 1 && c.IsSet("model")
			if c.NArg() > 1 || namedTwice {
				return usageErrorf(c, "inspect reads one file")
			}
			o.Model = cmp.Or(c.Args().First(), o.Model)
			description, err := inspectcmd.Run(c.Context, o)
			if err != nil {
				return err
			}
			_, err = c.App.Writer.Write(description)
			return err
		},
	}
}
