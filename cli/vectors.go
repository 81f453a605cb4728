package cli

import (
	"errors"
	"fmt"

	ucli "github.com/urfave/cli/v2"

	"nmtx/cli/internal/vectorscmd"
	"nmtx/internal/skipgram"
	"nmtx/models/vectors"
)

func vectorsCommand() *ucli.Command {
	const example = "Example:\n  nmtx vectors near --vectors cc.fr.300.vec.gz chien"
	return &ucli.Command{
		Name:        "vectors",
		Usage:       "learn word vectors, or look into a file of them",
		Description: example,
		Subcommands: []*ucli.Command{vectorsTrainCommand(), {
			Name:        "near",
			Usage:       "list a word's nearest neighbours by cosine",
			UsageText:   "nmtx vectors near --vectors FILE [--top N] WORD",
			Description: "Prints a word, a tab and the cosine on each line, closest first.\n\n" + example,
			ArgsUsage:   "WORD",
			Flags: []ucli.Flag{
				&ucli.StringFlag{Name: "vectors", Usage: "`FILE` in word2vec, GloVe or fastText .vec format, gzipped or not"},
				&ucli.IntFlag{Name: "top", Value: 10, Usage: "how many neighbours to list"},
			},
			Action: runVectorsNear,
		}},
	}
}

func vectorsTrainCommand() *ucli.Command {
	job := vectorscmd.Job{Options: skipgram.Options{Dim: 100, Epochs: 10, Window: 5, Seed: 1}, Tokenizer: "moses", Lang: "fr", MinCount: 1}
	return &ucli.Command{
		Name:        "train",
		Usage:       "learn skip-gram vectors with subwords from text",
		ArgsUsage:   "[FILE...]",
		Description: "Tokenize as nmtx train does, so that the words match.\n\n   nmtx vectors train --output fr.vec train.fr more.fr.gz",
		Flags: []ucli.Flag{
			&ucli.StringFlag{Name: "input", Usage: "`FILE` of text, besides the arguments"},
			textFlag("", "output", &job.Output, "`FILE` to write, in word2vec's text format"),
			encodingFlag(),
			textFlag("", "tokenizer", &job.Tokenizer, "`KIND`: moses, or space for text that is already tokenized"),
			textFlag("", "lang", &job.Lang, "language `CODE`, for the tokenizer"),
			boolFlag("", "lowercase", &job.Lowercase, "put the text in lower case"),
			intFlag("", "dim", &job.Dim, "`N` numbers in a vector"),
			intFlag("", "window", &job.Window, "up to `N` words on each side are context"),
			intFlag("", "min-count", &job.MinCount, "leave out the words that occur under `N` times"),
			intFlag("", "epochs", &job.Epochs, "`N` passes over the text"),
			sizeFlag("", "threads", &job.Threads, "all cores", "use `N` threads; only 1 gives the same vectors each time"),
			&ucli.Uint64Flag{Name: "seed", Destination: &job.Seed, Value: job.Seed, Usage: "seed `N` of all randomness"},
		},
		Action: func(c *ucli.Context) error {
			if job.Inputs, job.Encoding = c.Args().Slice(), c.String("encoding"); c.IsSet("input") {
				job.Inputs = append(job.Inputs, c.String("input"))
			}
			if len(job.Inputs) == 0 || job.Output == "" {
				return badUsage(c, errors.New("vectors train needs text files and --output"), false)
			}
			words, err := job.Run(c.Context)
			if err == nil {
				fmt.Fprintf(c.App.ErrWriter, "wrote %s: %d words by %d\n", job.Output, words, job.Dim)
			}
			return err
		},
	}
}

func runVectorsNear(c *ucli.Context) error {
	path, top := c.String("vectors"), c.Int("top")
	switch {
	case path == "" || c.NArg() != 1:
		return badUsage(c, errors.New("vectors near needs --vectors and one word"), false)
	case top < 1:
		return fmt.Errorf("--top is %d; pass 1 or more", top)
	}
	table, err := vectors.Read(c.Context, path, nil)
	if err != nil {
		return err
	}
	if table.Skipped > 0 {
		fmt.Fprintf(c.App.ErrWriter, "warning: %s: words skipped as empty or not valid UTF-8: %d\n", path, table.Skipped)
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
}
