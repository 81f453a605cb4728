package cli

import (
	ucli "github.com/urfave/cli/v2"

	"nmtx/cli/internal/tensecmd"
)

func tenseTrainCommand() *ucli.Command {
	o := tensecmd.TrainOptions{Model: defaultTenseModel}
	var asJSON bool
	const linksUsage = "`FILE` of word links for the training, validation and test text, in that order"
	return &ucli.Command{
		Name:      "train",
		Usage:     "learn to predict the French tense from English alone, and report how well it works",
		UsageText: "nmtx tense train --src FILE --tgt FILE [options]",
		Description: `Reports accuracy, each tense's F1 and the confusion matrix. With neither validation nor test
files, it holds out the end of the training text. The model is for nmtx tense predict.

Examples:
  nmtx tense train --src train.en --tgt train.fr
  nmtx tense train --src train.en --tgt train.fr --test-src test.en --test-tgt test.fr --folds 5 --ablation`,
		Flags: append(tenseCorpusFlags(&o.Training, &o.CorpusOptions, linksUsage),
			input(textFlag("", "valid-src", &o.Validation.English, "`FILE` of English validation text")),
			input(textFlag("", "valid-tgt", &o.Validation.French, "`FILE` of its translation")),
			input(textFlag("", "test-src", &o.Test.English, "`FILE` of English test text")),
			input(textFlag("", "test-tgt", &o.Test.French, "`FILE` of its translation")),
			output(textFlag("", "model", &o.Model, "`FILE` to write")),
			intFlag("", "context", &o.Context,
				"also read the tenses of the `N` lines before; an empty line starts a new text"),
			listFlag("offset", &o.Offsets,
				"`TENSE=NUMBER` is added to that French tense's log-probability; repeat it for several"),
			sizeFlag("", "folds", &o.Folds, "none", "cross-validate on the training text in `N` folds"),
			boolFlag("", "ablation", &o.Ablation, "measure what each group of features adds"),
			boolFlag("", "class-sets", &o.ClassSets, "measure smaller sets of tenses"),
			boolFlag("", "json", &asJSON, "print the report as one JSON object"),
		),
		Action: func(c *ucli.Context) error {
			if err := requireTenseCorpus(c, o.Training); err != nil {
				return err
			}
			if lacksOneSide(o.Validation) {
				return usageErrorf(c, "--valid-src and --valid-tgt go together")
			}
			if lacksOneSide(o.Test) {
				return usageErrorf(c, "--test-src and --test-tgt go together")
			}
			o.Note = noteToStderr(c)
			report, err := tensecmd.Train(c.Context, o)
			if err != nil {
				return err
			}
			return printReport(c, report, asJSON)
		},
	}
}

func lacksOneSide(files tensecmd.Files) bool { return (files.English == "") != (files.French == "") }
