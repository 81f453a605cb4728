package cli

import (
	"cmp"
	"errors"

	ucli "github.com/urfave/cli/v2"

	"nmtx/cli/internal/inspectcmd"
	"nmtx/internal/store/modelfile"
)

func inspectCommand() *ucli.Command {
	model, draw := defaultModel, false
	return &ucli.Command{
		Name:      "inspect",
		Usage:     "show a model's shape, vocabularies, size and operators",
		ArgsUsage: "[FILE]",
		Description: `   nmtx inspect model.onnx
   nmtx inspect model.onnx --dot | dot -Tsvg > model.svg`,
		Flags: []ucli.Flag{
			textFlag("", "model", &model, "`FILE` that nmtx export wrote, if it is not the argument"),
			boolFlag("", "dot", &draw, "draw the encoder and the decoder step, for Graphviz"),
		},
		Action: func(c *ucli.Context) error {
			if c.NArg() > 1 || c.NArg() == 1 && c.IsSet("model") {
				return badUsage(c, errors.New("inspect reads one file"), false)
			}
			file, err := modelfile.Read(cmp.Or(c.Args().First(), model))
			if err != nil {
				return err
			}
			text := []byte(inspectcmd.Summary(file))
			if draw {
				if text, err = inspectcmd.Dot(file); err != nil {
					return err
				}
			}
			_, err = c.App.Writer.Write(text)
			return err
		},
	}
}
