package cli

import (
	"fmt"

	ucli "github.com/urfave/cli/v2"

	"nmtx/cli/internal/tensecmd"
)

func tensePairsCommand() *ucli.Command {
	o := tensecmd.PairsOptions{Format: "tsv"}
	return &ucli.Command{
		Name:      "pairs",
		Usage:     "list the aligned verb phrases of an English-French corpus, and count their tenses",
		UsageText: "nmtx tense pairs --src FILE --tgt FILE [options]",
		Description: `Writes a line for each finite English phrase that is linked to a finite French one.
The tables of tenses go to standard error, or with --output to standard output.

Examples:
  nmtx tense pairs --src train.en --tgt train.fr --output pairs.tsv
  nmtx tense pairs --src train.en --tgt train.fr --links train.links --tgt-tense imparfait --format jsonl`,
		Flags: append(tenseCorpusFlags(&o.Files, &o.CorpusOptions, "`FILE` of word links, as nmtx align writes it"),
			output(unset(standardOutput, textFlag("", "output", &o.Output, "`FILE` to write the pairs to"))),
			textFlag("", "format", &o.Format, "`NAME`: tsv, or jsonl for a JSON object on each line"),
			unset("any",
				textFlag("", "src-tense", &o.EnglishTense, "write only the pairs with this English `TENSE`")),
			unset("any",
				textFlag("", "tgt-tense", &o.FrenchTense, "write only the pairs with this French `TENSE`")),
		),
		Action: func(c *ucli.Context) error {
			if err := requireTenseCorpus(c, o.Files); err != nil {
				return err
			}
			o.Stdout = c.App.Writer
			o.Note = noteToStderr(c)
			tables, err := tensecmd.Pairs(c.Context, o)
			if err != nil {
				return err
			}
			_, err = fmt.Fprint(reportStream(c, o.Output), tables)
			return err
		},
	}
}
