package cli

import (
	"fmt"
	"slices"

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
		Subcommands: slices.Insert(tenseTagCommands(), 1, tensePairsCommand(), tenseTrainCommand(), tensePredictCommand()),
	}
}

// tenseCorpusFlags are the flags of the commands that read a parallel corpus.
func tenseCorpusFlags(files *tensecmd.Files, in *tensecmd.Input, linksUsage string) []ucli.Flag {
	in.Tokenizer = "moses"
	return []ucli.Flag{
		textFlag("", "src", &files.English, "`FILE` of English sentences, one a line"),
		textFlag("", "tgt", &files.French, "`FILE` of their French translations"),
		unset("align the text", textFlag("", "links", &in.Links, linksUsage)),
		textFlag("", "tokenizer", &in.Tokenizer, "`KIND`: moses, or space for text that is already tokenized"),
		encodingFlag(),
		sizeFlag("", "threads", &in.Threads, "all cores", "use `N` threads; the result is the same"),
	}
}

// finishTenseInput checks and completes what tenseCorpusFlags read.
func finishTenseInput(c *ucli.Context, files tensecmd.Files, in *tensecmd.Input) error {
	if files.English == "" || files.French == "" {
		return badUsage(c, fmt.Errorf("tense %s needs --src and --tgt", c.Command.Name), false)
	}
	in.Encoding, in.Note = c.String("encoding"), func(note string) { fmt.Fprintln(c.App.ErrWriter, note) }
	return nil
}
