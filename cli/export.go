package cli

import (
	"cmp"
	"errors"
	"fmt"

	ucli "github.com/urfave/cli/v2"

	"nmtx/cli/internal/exportcmd"
	"nmtx/internal/shortlist"
)

const defaultModel = "model.onnx"

func exportCommand() *ucli.Command {
	o := exportcmd.Options{Run: "run", BeforeWriting: saveBeforeExit}
	return &ucli.Command{
		Name:      "export",
		Usage:     "write a run's best model as one ONNX file",
		ArgsUsage: "[FILE]",
		Description: `FILE, by default model.onnx, holds the network, the beam search, the vocabularies and the
tokenizer's settings. It is written only if its scores on ONNX Runtime match the trainer's.

   nmtx export model.onnx
   nmtx export exact.onnx --int8=false --shortlist=false
   nmtx export fast.onnx --run small --shortlist
   nmtx export fast.onnx --run base --shortlist --src general.en --tgt general.fr`,
		Flags: exportFlags(&o),
		Action: func(c *ucli.Context) error {
			if c.NArg() > 1 {
				return badUsage(c, errors.New("export writes one file"), false)
			}
			files := o.Corpus
			if (files.Source == "") != (files.Target == "") || (files.Source != "" && files.Table != "") {
				return usageErrorf(c, "a corpus is either --src and --tgt, or --corpus")
			}
			o.Path = c.Args().First()
			if o.Split == "" {
				o.Path = cmp.Or(o.Path, defaultModel)
			}
			o.Note = func(message string) { fmt.Fprintln(c.App.ErrWriter, message) }
			return exportcmd.Export(c.Context, o)
		},
	}
}

// choiceFlag is a boolean flag that leaves *dst nil unless it is given.
func choiceFlag(name string, dst **bool, defaultText, usage string) ucli.Flag {
	set := func(_ *ucli.Context, on bool) error {
		*dst = &on
		return nil
	}
	return &ucli.BoolFlag{Name: name, Usage: usage, DefaultText: defaultText, Action: set}
}

func exportFlags(o *exportcmd.Options) []ucli.Flag {
	const pairs = "Corpus for the shortlist, if not the run's"
	sizes := fmt.Sprintf("%d, or %d for a Transformer", shortlist.DefaultSize, shortlist.SequenceSize)
	return append([]ucli.Flag{
		textFlag("", "run", &o.Run, "`FOLDER` that nmtx train or nmtx import made"),
		choiceFlag("int8", &o.Int8, "true, but not for --split",
			"store and multiply in 8 bits: smaller and faster; --int8=false keeps float32"),
		choiceFlag("shortlist", &o.Shortlist, "true if the model came with one",
			"score only each sentence's likely target words"),
		sizeFlag("", "shortlist-size", &o.ShortlistSize, sizes,
			"shortlist the `N` commonest words, and a few more for each source word"),
		textFlag("", "split", &o.Split, "write the encoder and one decoder step to `DIR`, for runtimes without Loop"),
		input(listFlag("memory", &o.Memory,
			"put the approved translations of a `FILE` or folder into the model, where anyone can read them")),
		boolFlag("", "no-check", &o.NoCheck, "do not run the new file, and so do without ONNX Runtime"),
		runtimeFlag(&o.Runtime),
		input(textFlag(pairs, "src", &o.Corpus.Source, "`FILE` of source sentences, one a line")),
		input(textFlag(pairs, "tgt", &o.Corpus.Target, "`FILE` of their translations")),
		input(textFlag(pairs, "corpus", &o.Corpus.Table, "one `FILE` with both languages, as for nmtx train")),
		encodingFlag(pairs, &o.Encoding),
	}, tableFlags(pairs, &o.Table)...)
}
