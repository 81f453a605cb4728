package cli

import (
	ucli "github.com/urfave/cli/v2"

	"nmtx/cli/internal/progress"
	"nmtx/cli/internal/scorecmd"
	"nmtx/internal/score"
)

func scoreCommand() *ucli.Command {
	o := score.Options{Tokenizer: score.Auto, Resamples: score.DefaultResamples, Seed: 1}
	var refPaths, hypPaths []string
	var asJSON bool
	return &ucli.Command{
		Name:      "score",
		Usage:     "score translations against references with BLEU, chrF and METEOR",
		UsageText: "nmtx score --ref FILE [--ref FILE ...] [--hyp FILE ...] [options]",
		Description: `BLEU and chrF are sacreBLEU's. --lang en or fr adds METEOR 1.5. With several --hyp,
a paired bootstrap gives intervals, and tests each system against the first.
An app's strings, in files or folders, are compared by key.

Examples:
  nmtx score --ref test.fr --hyp out.fr
  nmtx score --ref res/values-fr/strings.xml --hyp out/strings.xml
  nmtx infer test.en | nmtx score --ref first.zh --ref second.zh
  nmtx score --ref test.tok.fr --hyp base.fr --hyp emb.fr --tok none --lang fr --json`,
		Flags: []ucli.Flag{
			input(listFlag("ref", &refPaths,
				"`FILE` of reference translations, one a line; repeat it for several")),
			input(listFlag("hyp", &hypPaths,
				"`FILE` of translations, or - for standard input; repeat it to compare")),
			textFlag("", "tok", &o.Tokenizer,
				"BLEU's tokenizer `NAME`: auto to suit the text, or sacreBLEU's 13a, zh, char or none"),
			boolFlag("", "whole-unk", &o.WholeUnk,
				"count <unk> as one token, as --tok auto does"),
			textFlag("", "lang", &o.Lang,
				"language of the translations, to choose them in a folder; en and fr add METEOR"),
			textFlag("", "wordnet", &o.WordNet, "WordNet's database `FOLDER`, for METEOR's English synonyms"),
			input(textFlag("", "function-words", &o.FunctionWords, "`FILE` of METEOR's function words, one a line")),
			sizeFlag("", "resamples", &o.Resamples, "", "`N` bootstrap draws, with several --hyp"),
			&ucli.Uint64Flag{Name: "seed", Destination: &o.Seed, Value: o.Seed, Usage: "seed of the bootstrap"},
			&ucli.BoolFlag{Name: "json", Destination: &asJSON, Usage: "print one JSON object"},
			encodingFlag("", &o.Encoding),
		},
		Action: func(c *ucli.Context) error {
			if len(hypPaths) == 0 && !progress.IsTerminal(c.App.Reader) {
				hypPaths = []string{"-"}
			}
			if len(refPaths) == 0 || len(hypPaths) == 0 {
				return usageErrorf(c, "score needs --ref and --hyp, or translations on standard input")
			}
			o.Spell = useFlagNames(c, flagNames{"Tokenizer": "tok", "WordNet": "wordnet"})
			warn := func(message string) { noteToStderr(c)("warning: " + message) }
			references, hypotheses, err := scorecmd.Read(c.Context, scorecmd.Options{
				References: refPaths, Hypotheses: hypPaths, Stdin: c.App.Reader,
				Lang: o.Lang, Encoding: o.Encoding, Warn: warn,
			})
			if err != nil {
				return err
			}
			report, err := score.Against(c.Context, references, hypotheses, o)
			if err != nil {
				return err
			}
			for _, warning := range report.Warnings {
				warn(warning)
			}
			return printReport(c, report, asJSON)
		},
	}
}
