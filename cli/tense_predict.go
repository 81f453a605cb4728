package cli

import (
	ucli "github.com/urfave/cli/v2"

	"nmtx/cli/internal/tensecmd"
)

func tensePredictCommand() *ucli.Command {
	job := tensecmd.Predict{Model: defaultTenseModel, Tokenizer: "moses"}
	return &ucli.Command{
		Name:      "predict",
		Usage:     "predict the French tense of each finite verb phrase of English text",
		UsageText: "nmtx tense predict [options]",
		Description: `Writes a JSON object for each line.

Example:
  echo "She was reading when he came." | nmtx tense predict --model tense.model`,
		Flags: []ucli.Flag{
			textFlag("", "model", &job.Model, "`FILE` that nmtx tense train wrote"),
			unset("standard input", textFlag("", "input", &job.Input, "`FILE` of English text")),
			textFlag("", "tokenizer", &job.Tokenizer, "`KIND`: moses, or space for text that is already tokenized"),
			encodingFlag(),
		},
		Action: func(c *ucli.Context) error {
			job.Encoding = c.String("encoding")
			return job.Run(c.Context, c.App.Writer, c.App.Reader)
		},
	}
}
