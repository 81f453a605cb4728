package cli

import (
	"errors"
	"fmt"

	ucli "github.com/urfave/cli/v2"

	"nmtx/cli/internal/tensecmd"
	"nmtx/internal/tense/verbs/evaluate"
)

func tenseTagCommands() []*ucli.Command {
	return []*ucli.Command{tagCommand(), trainTaggerCommand(), scoreTaggerCommand()}
}

func taggerLangFlag(tagger *tensecmd.Tagger) ucli.Flag {
	return textFlag("", "lang", &tagger.Lang, "language `CODE`: en or fr")
}

func taggerFileFlag(tagger *tensecmd.Tagger) ucli.Flag {
	return unset("the embedded one", textFlag("", "tagger", &tagger.Path, "`FILE` that train-tagger wrote"))
}

func tagCommand() *ucli.Command {
	var tagging tensecmd.Tagging
	return &ucli.Command{
		Name:  "tag",
		Usage: "find each finite verb phrase, with its tense and voice",
		Description: `Prints a JSON object for each line of text, or each sentence of CoNLL-U.

   echo "Paul est parti." | nmtx tense tag --lang fr
   nmtx tense tag --lang en --input parsed.conllu`,
		Flags: []ucli.Flag{
			taggerLangFlag(&tagging.Tagger),
			unset("standard input", textFlag("", "input", &tagging.Input, "`FILE` to read")),
			unset("conllu for a .conllu file, else text", textFlag("", "format", &tagging.Format, "`KIND` of input: text, or conllu from your own parser")),
			encodingFlag(),
			boolFlag("", "analysis", &tagging.Analysis, "also print each word's lemma, tags and head"),
			taggerFileFlag(&tagging.Tagger),
		},
		Action: func(c *ucli.Context) error {
			if tagging.Encoding = c.String("encoding"); tagging.Lang == "" {
				return badUsage(c, errors.New("tense tag needs --lang en or --lang fr"), false)
			}
			return tagging.Run(c.Context, c.App.Reader, c.App.Writer)
		},
	}
}

func trainTaggerCommand() *ucli.Command {
	var tagger tensecmd.Tagger
	return &ucli.Command{
		Name:        "train-tagger",
		Usage:       "train a tagger on Universal Dependencies treebanks",
		ArgsUsage:   "TREEBANK...",
		Description: "The same treebanks in the same order give the same file.\n\n   nmtx tense train-tagger --lang en --output en.tagger en_ewt-ud-train.conllu",
		Flags: []ucli.Flag{
			taggerLangFlag(&tagger),
			textFlag("", "output", &tagger.Path, "`FILE` to write"),
			&ucli.StringFlag{Name: "credit", Usage: "`FILE` with the treebanks' credit and terms, to store in the tagger"},
		},
		Action: func(c *ucli.Context) error {
			if tagger.Lang == "" || tagger.Path == "" || !c.Args().Present() {
				return badUsage(c, errors.New("tense train-tagger needs --lang, --output and CoNLL-U files"), false)
			}
			size, err := tagger.Train(c.Context, c.Args().Slice(), c.String("credit"))
			if err == nil {
				fmt.Fprintf(c.App.ErrWriter, "wrote %s: %d bytes\n", tagger.Path, size)
			}
			return err
		},
	}
}

func scoreTaggerCommand() *ucli.Command {
	var tagger tensecmd.Tagger
	var options evaluate.Options
	return &ucli.Command{
		Name:        "score-tagger",
		Usage:       "score a tagger's verb phrases against treebanks",
		ArgsUsage:   "TREEBANK...",
		Description: "Tags each sentence's raw text. A phrase is right if its main verb, tense and voice are.\n\n   nmtx tense score-tagger --lang en en_ewt-ud-test.conllu",
		Flags: []ucli.Flag{
			taggerLangFlag(&tagger),
			taggerFileFlag(&tagger),
			boolFlag("", "lowercase", &options.Lowercase, "put the text in lower case first"),
			boolFlag("", "annotated", &options.Annotated, "give the rules the treebank's own tags and trees"),
			&ucli.BoolFlag{Name: "mistakes", Usage: "list each missed or wrong phrase first", DisableDefaultText: true},
		},
		Action: func(c *ucli.Context) error {
			if tagger.Lang == "" || !c.Args().Present() {
				return badUsage(c, errors.New("tense score-tagger needs --lang and CoNLL-U files"), false)
			}
			if c.Bool("mistakes") {
				options.Mistake = func(line string) { fmt.Fprintln(c.App.Writer, line) }
			}
			report, err := tagger.Evaluate(c.Context, c.Args().Slice(), options)
			if err != nil {
				return err
			}
			return report.Write(c.App.Writer)
		},
	}
}
