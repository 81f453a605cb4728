package cli

import (
	"fmt"
	"time"

	ucli "github.com/urfave/cli/v2"

	"nmtx/cli/internal/aligncmd"
	"nmtx/cli/internal/links"
	"nmtx/cli/internal/progress"
)

func alignCommand() *ucli.Command {
	o := aligncmd.Options{Text: links.Text{Tokenizer: "moses", Langs: [2]string{"en", "fr"}}}
	goldStart := 1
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
			input(textFlag("", "src", &o.Paths[0], "`FILE` of sentences, one a line")),
			input(textFlag("", "tgt", &o.Paths[1], "`FILE` of their translations")),
			tokenizerKindFlag(&o.Tokenizer),
			textFlag("", "src-lang", &o.Langs[0], "the source's language `CODE`, for the tokenizer"),
			textFlag("", "tgt-lang", &o.Langs[1], "the target's language `CODE`, for the tokenizer"),
			encodingFlag("", &o.Encoding),
			output(unset(standardOutput, textFlag("", "output", &o.Output, "`FILE` to write the links to"))),
			sizeFlag("", "threads", &o.Threads, "all cores", "use `N` threads; the links are the same"),
			input(textFlag("", "gold", &o.Gold.Path,
				"score against this `FILE` of right links: 1-2 is sure, 1p2 possible")),
			unset("the only one that fits",
				textFlag("", "gold-base", &o.Gold.Base, "the gold links count words from `N`, 0 or 1")),
			sizeFlag("", "gold-start", &goldStart, "1", "the gold file's first line is about pair `N`"),
		},
		Action: func(c *ucli.Context) error {
			if o.Paths[0] == "" || o.Paths[1] == "" {
				return usageErrorf(c, "align needs --src and --tgt")
			}
			if o.Gold.Path == "" && (c.IsSet("gold-base") || c.IsSet("gold-start")) {
				return usageErrorf(c, "--gold-base and --gold-start need --gold")
			}
			display := progress.New(c.App.ErrWriter)
			defer display.Close()
			o.Gold.Skip = goldStart - 1
			o.Stdout = c.App.Writer
			o.Progress = showAlignment(display)

			score, err := aligncmd.Run(c.Context, o)
			if err != nil || score == nil {
				return err
			}
			_, err = fmt.Fprintln(reportStream(c, o.Output), score)
			return err
		},
	}
}

// showAlignment returns a callback that shows the aligner's progress, and the time left at its pace so far.
func showAlignment(display *progress.Display) func(done, total int) {
	start := time.Now()
	return func(done, total int) {
		switch {
		case done == total:
			display.Close() // before the links, which may go to the same terminal
		case done > 0:
			perStep := time.Since(start) / time.Duration(done)
			display.Update(done, total, perStep*time.Duration(total-done), "aligned")
		}
	}
}
