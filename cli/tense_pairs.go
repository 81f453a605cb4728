package cli

import (
	"fmt"

	ucli "github.com/urfave/cli/v2"

	"nmtx/cli/internal/tensecmd"
)

func tensePairsCommand() *ucli.Command {
	job := tensecmd.Pairs{Format: "tsv"}
	return &ucli.Command{
		Name:      "pairs",
		Usage:     "list the aligned verb phrases of an English-French corpus, and count their tenses",
		UsageText: "nmtx tense pairs --src FILE --tgt FILE [options]",
		Description: `Writes a line for each finite English phrase that is linked to a finite French one.
The tables of tenses go to standard error, or with --output to standard output.

Examples:
  nmtx tense pairs --src train.en --tgt train.fr --output pairs.tsv
  nmtx tense pairs --src train.en --tgt train.fr --links train.links --tgt-tense imparfait --format jsonl`,
		Flags: append(tenseCorpusFlags(&job.Files, &job.Input, "`FILE` of word links, as nmtx align writes it"),
			unset("standard output", textFlag("", "output", &job.Output, "`FILE` to write the pairs to")),
			textFlag("", "format", &job.Format, "`NAME`: tsv, or jsonl for a JSON object on each line"),
			unset("any", textFlag("", "src-tense", &job.EnglishTense, "write only the pairs with this English `TENSE`")),
			unset("any", textFlag("", "tgt-tense", &job.FrenchTense, "write only the pairs with this French `TENSE`")),
		),
		Action: func(c *ucli.Context) error {
			if err := finishTenseInput(c, job.Files, &job.Input); err != nil {
				return err
			}
			tables, err := job.Run(c.Context, c.App.Writer)
			if err != nil {
				return err
			}
			out := c.App.Writer
			if job.Output == "" {
				out = c.App.ErrWriter
			}
			_, err = fmt.Fprint(out, tables)
			return err
		},
	}
}
