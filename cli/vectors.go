package cli

import (
	"fmt"

	ucli "github.com/urfave/cli/v2"

	"nmtx/cli/internal/vectorscmd"
	"nmtx/internal/skipgram"
	"nmtx/models/vectors"
)

const vectorsExample = `Example:
  nmtx vectors near --vectors cc.fr.300.vec.gz chien`

func vectorsCommand() *ucli.Command {
	return &ucli.Command{
		Name:        "vectors",
		Usage:       "learn word vectors, or look into a file of them",
		Description: vectorsExample,
		Subcommands: []*ucli.Command{vectorsTrainCommand(), vectorsNearCommand()},
	}
}

func vectorsTrainCommand() *ucli.Command {
	o := vectorscmd.TrainOptions{
		Options:   skipgram.Options{Dim: 100, Epochs: 10, Window: 5, Seed: 1},
		Tokenizer: "moses",
		Lang:      "fr",
		MinCount:  1,
	}
	return &ucli.Command{
		Name:      "train",
		Usage:     "learn skip-gram vectors with subwords from text",
		ArgsUsage: "[FILE...]",
		Before:    inputArguments,
		Description: `Tokenize as nmtx train does, so that the words match.

   nmtx vectors train --output fr.vec train.fr more.fr.gz`,
		Flags: []ucli.Flag{
			input(&ucli.StringFlag{Name: "input", Usage: "`FILE` of text, besides the arguments"}),
			output(textFlag("", "output", &o.Output, "`FILE` to write, in word2vec's text format")),
			encodingFlag("", &o.Encoding),
			tokenizerKindFlag(&o.Tokenizer),
			textFlag("", "lang", &o.Lang, "language `CODE`, for the tokenizer"),
			boolFlag("", "lowercase", &o.Lowercase, "put the text in lower case"),
			intFlag("", "dim", &o.Dim, "`N` numbers in a vector"),
			intFlag("", "window", &o.Window, "up to `N` words on each side are context"),
			intFlag("", "min-count", &o.MinCount, "leave out the words that occur under `N` times"),
			intFlag("", "epochs", &o.Epochs, "`N` passes over the text"),
			sizeFlag("", "threads", &o.Threads, "all cores",
				"use `N` threads; only 1 gives the same vectors each time"),
			&ucli.Uint64Flag{Name: "seed", Destination: &o.Seed, Value: o.Seed, Usage: "seed `N` of all randomness"},
		},
		Action: func(c *ucli.Context) error {
			o.Inputs = c.Args().Slice()
			if c.IsSet("input") {
				o.Inputs = append(o.Inputs, c.String("input"))
			}
			if len(o.Inputs) == 0 || o.Output == "" {
				return usageErrorf(c, "vectors train needs text files and --output")
			}
			o.Note = noteToStderr(c)
			return vectorscmd.Train(c.Context, o)
		},
	}
}

func vectorsNearCommand() *ucli.Command {
	path, top := "", 10
	return &ucli.Command{
		Name:        "near",
		Usage:       "list a word's nearest neighbours by cosine",
		UsageText:   "nmtx vectors near --vectors FILE [--top N] WORD",
		Description: "Prints a word, a tab and the cosine on each line, closest first.\n\n" + vectorsExample,
		ArgsUsage:   "WORD",
		Flags: []ucli.Flag{
			input(textFlag("", "vectors", &path,
				"`FILE` in word2vec, GloVe or fastText .vec format, gzipped or not")),
			&ucli.IntFlag{Name: "top", Destination: &top, Value: top, Usage: "how many neighbours to list"},
		},
		Action: func(c *ucli.Context) error {
			if path == "" || c.NArg() != 1 {
				return usageErrorf(c, "vectors near needs --vectors and one word")
			}
			if top < 1 {
				return fmt.Errorf("--top is %d; pass 1 or more", top)
			}
			table, err := vectors.Read(c.Context, path, nil)
			if err != nil {
				return err
			}
			if n := table.Skipped; n > 0 {
				noteToStderr(c)(fmt.Sprintf("warning: %s: words skipped as empty or not valid UTF-8: %d", path, n))
			}
			neighbors, err := table.Near(c.Args().First(), top)
			if err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
			for _, n := range neighbors {
				if _, err := fmt.Fprintf(c.App.Writer, "%s\t%.4f\n", n.Word, n.Cosine); err != nil {
					return err
				}
			}
			return nil
		},
	}
}
