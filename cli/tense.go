package cli

import (
	ucli "github.com/urfave/cli/v2"

	"nmtx/cli/internal/tensecmd"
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
