package cli

import (
	"cmp"
	"errors"
	"fmt"

	ucli "github.com/urfave/cli/v2"

	"nmtx/cli/internal/ship"
	"nmtx/internal/shortlist"
)

const defaultModel = "model.onnx"

func exportCommand() *ucli.Command {
	o := ship.Options{Run: "run"}
	var useShortlist bool
	return &ucli.Command{
		Name:      "export",
		Usage:     "write a run's best model as one ONNX file",
		ArgsUsage: "[FILE]",
		Description: `FILE, by default model.onnx, holds the network, the beam search, the vocabularies and the
tokenizer's settings. It is written only if its scores on ONNX Runtime match the trainer's.

   nmtx export model.onnx
   nmtx export fast.onnx --run small --int8 --shortlist`,
		Flags: []ucli.Flag{
			textFlag("", "run", &o.Run, "`FOLDER` that nmtx train made"),
			boolFlag("", "int8", &o.Int8, "store and multiply in 8 bits: smaller, and faster on a CPU"),
			boolFlag("", "shortlist", &useShortlist, "score only each sentence's likely target words"),
			sizeFlag("", "shortlist-size", &o.Shortlist, fmt.Sprint(shortlist.DefaultSize), "shortlist the `N` commonest words, and N/32 more for each source word"),
			textFlag("", "split", &o.Split, "write the encoder and one decoder step to `DIR`, for runtimes without Loop"),
			boolFlag("", "no-check", &o.NoCheck, "do not run the new file, and so do without ONNX Runtime"),
			runtimeFlag(&o.Runtime),
		},
		Action: func(c *ucli.Context) error {
			if c.NArg() > 1 {
				return badUsage(c, errors.New("export writes one file"), false)
			}
			if o.Path = c.Args().First(); o.Split == "" {
				o.Path = cmp.Or(o.Path, defaultModel)
			}
			if useShortlist {
				o.Shortlist = cmp.Or(o.Shortlist, shortlist.DefaultSize)
			}
			o.Note = func(message string) { fmt.Fprintln(c.App.ErrWriter, message) }
			return ship.Export(c.Context, o)
		},
	}
}
