package cli

import (
	"fmt"
	"io"

	ucli "github.com/urfave/cli/v2"

	"nmtx/cli/internal/tensecmd"
	"nmtx/internal/tense/learn"
)

const defaultTenseModel = "tense.model"

func tenseCommand() *ucli.Command {
	return &ucli.Command{
		Name:  "tense",
		Usage: "find verb phrases and their tenses, pair them across a corpus, and predict the French tense",
		Description: `Example:
  nmtx tense train --src train.en --tgt train.fr
  echo "She was reading when he came." | nmtx tense predict`,
		Subcommands: []*ucli.Command{
			tenseTagCommand(),
			tensePairsCommand(),
			tenseTrainCommand(),
			tensePredictCommand(),
			tenseTrainTaggerCommand(),
			tenseScoreTaggerCommand(),
		},
	}
}

// tenseCorpusFlags are the flags of the commands that read a parallel corpus.
func tenseCorpusFlags(files *tensecmd.Files, o *tensecmd.CorpusOptions, linksUsage string) []ucli.Flag {
	o.Tokenizer = "moses"
	return []ucli.Flag{
		input(textFlag("", "src", &files.English, "`FILE` of English sentences, one a line")),
		input(textFlag("", "tgt", &files.French, "`FILE` of their French translations")),
		input(unset("align the text", textFlag("", "links", &o.Links, linksUsage))),
		tokenizerKindFlag(&o.Tokenizer),
		encodingFlag("", &o.Encoding),
		sizeFlag("", "threads", &o.Threads, "all cores", "use `N` threads; the result is the same"),
	}
}

// requireTenseCorpus refuses a command line that lacks a side of the corpus.
func requireTenseCorpus(c *ucli.Context, files tensecmd.Files) error {
	if files.English == "" || files.French == "" {
		return usageErrorf(c, "tense %s needs --src and --tgt", c.Command.Name)
	}
	return nil
}

func tensePairsCommand() *ucli.Command {
	o := tensecmd.PairsOptions{Format: "tsv"}
	var outputPath string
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
			output(unset(standardOutput, textFlag("", "output", &outputPath, "`FILE` to write the pairs to"))),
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
			o.Note = noteToStderr(c)
			tables, err := writeOutput(c, outputPath, func(w io.Writer) (*learn.Tables, error) {
				return tensecmd.Pairs(c.Context, w, o)
			})
			if err != nil {
				return err
			}
			_, err = fmt.Fprint(reportStream(c, outputPath), tables)
			return err
		},
	}
}

func tensePredictCommand() *ucli.Command {
	var o tensecmd.Stream
	model, tokenizer := defaultTenseModel, "moses"
	return &ucli.Command{
		Name:      "predict",
		Usage:     "predict the French tense of each finite verb phrase of English text",
		UsageText: "nmtx tense predict [options]",
		Description: `Writes a JSON object for each line.

Example:
  echo "She was reading when he came." | nmtx tense predict --model tense.model`,
		Flags: []ucli.Flag{
			input(textFlag("", "model", &model, "`FILE` that nmtx tense train wrote")),
			input(unset(standardInput, textFlag("", "input", &o.Input, "`FILE` of English text"))),
			tokenizerKindFlag(&tokenizer),
			encodingFlag("", &o.Encoding),
		},
		Action: func(c *ucli.Context) error {
			o.Stdin = c.App.Reader
			o.Stdout = c.App.Writer
			return tensecmd.Predict(c.Context, o, model, tokenizer)
		},
	}
}
