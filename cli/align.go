package cli

import (
	"errors"
	"fmt"
	"time"

	ucli "github.com/urfave/cli/v2"

	"nmtx/cli/internal/aligncmd"
	"nmtx/cli/internal/progress"
)

func alignCommand() *ucli.Command {
	job, goldStart := aligncmd.Job{Tokenizer: "moses", SourceLang: "en", TargetLang: "fr"}, 1
	return &ucli.Command{
		Name:      "align",
		Usage:     "link the words of sentences to the words of their translations",
		UsageText: "nmtx align --src FILE --tgt FILE [options]",
		Description: `Learns from the pairs alone, ignoring case, and writes a line for each pair: 0-0 1-2 links
the first words, and the second source word to the third target word.

The score of --gold goes to standard error, or with --output to standard output.

Examples:
  nmtx align --src train.en --tgt train.fr > train.links
  nmtx align --src tok.en --tgt tok.fr --tokenizer space --gold test.gold --output tok.links`,
		Flags: []ucli.Flag{
			textFlag("", "src", &job.Source, "`FILE` of sentences, one a line"),
			textFlag("", "tgt", &job.Target, "`FILE` of their translations"),
			textFlag("", "tokenizer", &job.Tokenizer, "`KIND`: moses, or space for text that is already tokenized"),
			textFlag("", "src-lang", &job.SourceLang, "the source's language `CODE`, for the tokenizer"),
			textFlag("", "tgt-lang", &job.TargetLang, "the target's language `CODE`, for the tokenizer"),
			encodingFlag(),
			unset("standard output", textFlag("", "output", &job.Output, "`FILE` to write the links to")),
			sizeFlag("", "threads", &job.Threads, "all cores", "use `N` threads; the links are the same"),
			textFlag("", "gold", &job.Gold.Path, "score against this `FILE` of right links: 1-2 is sure, 1p2 possible"),
			unset("the only one that fits", textFlag("", "gold-base", &job.Gold.Base, "the gold links count words from `N`, 0 or 1")),
			sizeFlag("", "gold-start", &goldStart, "1", "the gold file's first line is about pair `N`"),
		},
		Action: func(c *ucli.Context) error {
			job.Encoding, job.Gold.Skip = c.String("encoding"), goldStart-1
			return runAlign(c, job)
		},
	}
}

func runAlign(c *ucli.Context, job aligncmd.Job) error {
	switch {
	case job.Source == "" || job.Target == "":
		return badUsage(c, errors.New("align needs --src and --tgt"), false)
	case job.Gold.Path == "" && (c.IsSet("gold-base") || c.IsSet("gold-start")):
		return badUsage(c, errors.New("--gold-base and --gold-start need --gold"), false)
	}
	display, start := progress.New(c.App.ErrWriter), time.Now()
	defer display.Close()
	job.Progress = func(done, total int) {
		if done == total {
			display.Close() // before the links, which may go to the same terminal
		} else if done > 0 {
			display.Update(done, total, time.Since(start)/time.Duration(done)*time.Duration(total-done), "aligned")
		}
	}
	score, err := job.Run(c.Context, c.App.Writer)
	if err != nil || score == nil {
		return err
	}
	out := c.App.Writer
	if job.Output == "" {
		out = c.App.ErrWriter
	}
	_, err = fmt.Fprintln(out, score)
	return err
}
