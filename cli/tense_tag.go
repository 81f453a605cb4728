package cli

import (
	ucli "github.com/urfave/cli/v2"

	"nmtx/cli/internal/tensecmd"
	"nmtx/internal/tense/learn/tagger"
)

func taggerLangFlag(dst *string) ucli.Flag {
	return textFlag("", "lang", dst, "language `CODE`: en or fr")
}

func taggerFileFlag(dst *string) ucli.Flag {
	return input(unset("the embedded one", textFlag("", "tagger", dst, "`FILE` that train-tagger wrote")))
}

func tenseTagCommand() *ucli.Command {
	var o tensecmd.TagOptions
	return &ucli.Command{
		Name:  "tag",
		Usage: "find each finite verb phrase, with its tense and voice",
		Description: `Prints a JSON object for each line of text, or each sentence of CoNLL-U.

   echo "Paul est parti." | nmtx tense tag --lang fr
   nmtx tense tag --lang en --input parsed.conllu`,
		Flags: []ucli.Flag{
			taggerLangFlag(&o.Tagger.Lang),
			input(unset(standardInput, textFlag("", "input", &o.Input, "`FILE` to read"))),
			unset("conllu for a .conllu file, else text",
				textFlag("", "format", &o.Format, "`KIND` of input: text, or conllu from your own parser")),
			encodingFlag("", &o.Encoding),
			boolFlag("", "analysis", &o.Analysis, "also print each word's lemma, tags and head"),
			taggerFileFlag(&o.Tagger.Path),
		},
		Action: func(c *ucli.Context) error {
			if o.Tagger.Lang == "" {
				return usageErrorf(c, "tense tag needs --lang en or --lang fr")
			}
			o.Stdin = c.App.Reader
			o.Stdout = c.App.Writer
			return tensecmd.Tag(c.Context, o)
		},
	}
}

func tenseTrainTaggerCommand() *ucli.Command {
	var t tensecmd.Tagger
	var credit string
	return &ucli.Command{
		Name:      "train-tagger",
		Usage:     "train a tagger on Universal Dependencies treebanks",
		ArgsUsage: "TREEBANK...",
		Before:    inputArguments,
		Description: `The same treebanks in the same order give the same file.

   nmtx tense train-tagger --lang en --output en.tagger en_ewt-ud-train.conllu`,
		Flags: []ucli.Flag{
			taggerLangFlag(&t.Lang),
			output(textFlag("", "output", &t.Path, "`FILE` to write")),
			input(textFlag("", "credit", &credit,
				"`FILE` with the treebanks' credit and terms, to store in the tagger")),
		},
		Action: func(c *ucli.Context) error {
			if t.Lang == "" || t.Path == "" || !c.Args().Present() {
				return usageErrorf(c, "tense train-tagger needs --lang, --output and CoNLL-U files")
			}
			return t.Train(c.Context, c.Args().Slice(), credit, noteToStderr(c))
		},
	}
}

func tenseScoreTaggerCommand() *ucli.Command {
	var t tensecmd.Tagger
	var o tagger.EvaluateOptions
	var listMistakes bool
	return &ucli.Command{
		Name:      "score-tagger",
		Usage:     "score a tagger's verb phrases against treebanks",
		ArgsUsage: "TREEBANK...",
		Before:    inputArguments,
		Description: `Tags each sentence's raw text. A phrase is right if its main verb, tense and voice are.

   nmtx tense score-tagger --lang en en_ewt-ud-test.conllu`,
		Flags: []ucli.Flag{
			taggerLangFlag(&t.Lang),
			taggerFileFlag(&t.Path),
			boolFlag("", "lowercase", &o.Lowercase, "put the text in lower case first"),
			boolFlag("", "annotated", &o.Annotated, "give the rules the treebank's own tags and trees"),
			boolFlag("", "mistakes", &listMistakes, "list each missed or wrong phrase first"),
		},
		Action: func(c *ucli.Context) error {
			if t.Lang == "" || !c.Args().Present() {
				return usageErrorf(c, "tense score-tagger needs --lang and CoNLL-U files")
			}
			if listMistakes {
				o.Mistakes = c.App.Writer
			}
			report, err := t.Score(c.Context, c.Args().Slice(), o)
			if err != nil {
				return err
			}
			return report.Write(c.App.Writer)
		},
	}
}
