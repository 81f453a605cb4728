package cli

import (
	"encoding/json"
	"fmt"

	ucli "github.com/urfave/cli/v2"

	"nmtx/cli/internal/tensecmd"
)

func tenseTrainCommand() *ucli.Command {
	job, asJSON := tensecmd.Train{Model: defaultTenseModel}, false
	return &ucli.Command{
		Name:      "train",
		Usage:     "learn to predict the French tense from English alone, and report how well it works",
		UsageText: "nmtx tense train --src FILE --tgt FILE [options]",
		Description: `Reports accuracy, each tense's F1 and the confusion matrix. With neither validation nor test
files, it holds out the end of the training text. The model is for nmtx tense predict.

Examples:
  nmtx tense train --src train.en --tgt train.fr
  nmtx tense train --src train.en --tgt train.fr --test-src test.en --test-tgt test.fr --folds 5 --ablation`,
		Flags: append(tenseCorpusFlags(&job.Training, &job.Input, "`FILE` of word links for the training, validation and test text, in that order"),
			textFlag("", "valid-src", &job.Validation.English, "`FILE` of English validation text"),
			textFlag("", "valid-tgt", &job.Validation.French, "`FILE` of its translation"),
			textFlag("", "test-src", &job.Test.English, "`FILE` of English test text"),
			textFlag("", "test-tgt", &job.Test.French, "`FILE` of its translation"),
			textFlag("", "model", &job.Model, "`FILE` to write"),
			intFlag("", "context", &job.Context, "also read the tenses of the `N` lines before; an empty line starts a new text"),
			&ucli.GenericFlag{Name: "offset", Value: (*pathList)(&job.Offsets), Usage: "`TENSE=NUMBER` is added to that French tense's log-probability; repeat it for several"},
			sizeFlag("", "folds", &job.Folds, "none", "cross-validate on the training text in `N` folds"),
			boolFlag("", "ablation", &job.Ablation, "measure what each group of features adds"),
			boolFlag("", "class-sets", &job.ClassSets, "measure smaller sets of tenses"),
			boolFlag("", "json", &asJSON, "print the report as one JSON object"),
		),
		Action: func(c *ucli.Context) error {
			if err := finishTenseInput(c, job.Training, &job.Input); err != nil {
				return err
			}
			for name, files := range map[string]tensecmd.Files{"valid": job.Validation, "test": job.Test} {
				if (files.English == "") != (files.French == "") {
					return badUsage(c, fmt.Errorf("--%s-src and --%s-tgt go together", name, name), false)
				}
			}
			report, err := job.Run(c.Context)
			if err != nil {
				return err
			}
			if asJSON {
				return json.NewEncoder(c.App.Writer).Encode(report)
			}
			_, err = fmt.Fprint(c.App.Writer, report)
			return err
		},
	}
}
