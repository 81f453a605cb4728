package cli

import (
	ucli "github.com/urfave/cli/v2"

	"nmtx/cli/internal/tensecmd"
)

func tensePredictCommand() *ucli.Command {
	o := tensecmd.PredictOptions{Model: defaultTenseModel, Tokenizer: "moses"}
	return &ucli.Command{
		Name:      "predict",
		Usage:     "predict the French tense of each finite verb phrase of English text",
		UsageText: "nmtx tense predict [options]",
		Description: `Writes a JSON object for each line.

Example:
  echo "She was reading when he came." | nmtx tense predict --model tense.model`,
		Flags: []ucli.Flag{
			input(textFlag("", "model", &o.Model, "`FILE` that nmtx tense train wrote")),
			input(unset(standardInput, textFlag("", "input", &o.Input, "`FILE` of English text"))),
			tokenizerKindFlag(&o.Tokenizer),
			encodingFlag("", &o.Encoding),
		},
		Action: func(c *ucli.Context) error {
			o.Stdin = c.App.Reader
			o.Stdout = c.App.Writer
			return tensecmd.Predict(c.Context, o)
		},
	}
}
