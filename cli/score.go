package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	ucli "github.com/urfave/cli/v2"

	"nmtx/internal/score"
)

func scoreCommand() *ucli.Command {
	var refs, hyps pathList
	return &ucli.Command{
		Name:      "score",
		Usage:     "score translations against a reference with BLEU, chrF and METEOR",
		UsageText: "nmtx score --ref FILE --hyp FILE [--hyp FILE ...] [options]",
		Description: `BLEU and chrF are sacreBLEU's. --lang en or fr adds METEOR 1.5. With several --hyp,
a paired bootstrap gives intervals, and tests each system against the first.

Examples:
  nmtx score --ref test.fr --hyp out.fr
  nmtx score --ref test.tok.fr --hyp base.fr --hyp emb.fr --tok none --lang fr --json`,
		Flags: []ucli.Flag{
			&ucli.GenericFlag{Name: "ref", Value: &refs, Usage: "`FILE` of reference translations, one a line"},
			&ucli.GenericFlag{Name: "hyp", Value: &hyps, Usage: "`FILE` of translations to score; repeat it to compare systems"},
			&ucli.StringFlag{Name: "tok", Value: "13a", Usage: "BLEU's tokenizer: 13a for plain text, none for tokenized text"},
			&ucli.BoolFlag{Name: "whole-unk", Usage: "count <unk> as one token under 13a, which otherwise cuts it in three"},
			&ucli.StringFlag{Name: "lang", Usage: "language of the translations; en and fr add METEOR"},
			&ucli.StringFlag{Name: "wordnet", Usage: "WordNet's database `FOLDER`, for METEOR's English synonyms"},
			&ucli.StringFlag{Name: "function-words", Usage: "`FILE` of METEOR's function words, one a line"},
			&ucli.IntFlag{Name: "resamples", Value: score.DefaultResamples, Usage: "bootstrap draws, with several --hyp"},
			&ucli.Uint64Flag{Name: "seed", Value: 1, Usage: "seed of the bootstrap"},
			&ucli.BoolFlag{Name: "json", Usage: "print one JSON object"},
			encodingFlag(),
		},
		Action: func(c *ucli.Context) error { return runScore(c, refs, hyps) },
	}
}

func runScore(c *ucli.Context, refs, hyps []string) error {
	switch {
	case len(refs) == 0 || len(hyps) == 0:
		return badUsage(c, errors.New("score needs --ref and --hyp"), false)
	case len(refs) > 1:
		return badUsage(c, errors.New("score takes one reference, so pass --ref once"), false)
	case c.Int("resamples") < 1:
		return fmt.Errorf("--resamples is %d; pass 1 or more", c.Int("resamples"))
	}
	report, err := score.Files(c.Context, refs[0], hyps, score.Options{
		Tokenizer:     c.String("tok"),
		WholeUnk:      c.Bool("whole-unk"),
		Lang:          c.String("lang"),
		WordNet:       c.String("wordnet"),
		FunctionWords: c.String("function-words"),
		Encoding:      c.String("encoding"),
		Resamples:     c.Int("resamples"),
		Seed:          c.Uint64("seed"),
	})
	if err != nil {
		return err
	}
	for _, warning := range report.Warnings {
		fmt.Fprintln(c.App.ErrWriter, "warning:", warning)
	}
	if c.Bool("json") {
		return json.NewEncoder(c.App.Writer).Encode(report)
	}
	_, err = fmt.Fprint(c.App.Writer, report)
	return err
}

// A pathList collects a repeated flag. Unlike a StringSliceFlag, it does not split a name at commas.
type pathList []string

func (l *pathList) Set(path string) error {
	*l = append(*l, path)
	return nil
}

func (l *pathList) String() string { return strings.Join(*l, " ") }
