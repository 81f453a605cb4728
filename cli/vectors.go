package cli

import (
	"errors"
	"fmt"

	ucli "github.com/urfave/cli/v2"

	"nmtx/models/vectors"
)

func vectorsCommand() *ucli.Command {
	const example = "Example:\n  nmtx vectors near --vectors cc.fr.300.vec.gz chien"
	return &ucli.Command{
		Name:        "vectors",
		Usage:       "look into a file of word vectors",
		Description: example,
		Subcommands: []*ucli.Command{{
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
