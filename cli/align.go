package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"time"

	ucli "github.com/urfave/cli/v2"

	"nmtx/cli/internal/links"
	"nmtx/cli/internal/progress"
	"nmtx/internal/atomicfile"
	"nmtx/models/align"
)

func alignCommand() *ucli.Command {
	text := links.Text{Tokenizer: "moses", Langs: [2]string{"en", "fr"}, MaxTokens: 1 << 30}
	var o align.Options
	var gold links.Gold
	var outputPath string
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
			input(textFlag("", "src", &text.Paths[0], "`FILE` of sentences, one a line")),
			input(textFlag("", "tgt", &text.Paths[1], "`FILE` of their translations")),
			tokenizerKindFlag(&text.Tokenizer),
			textFlag("", "src-lang", &text.Langs[0], "the source's language `CODE`, for the tokenizer"),
			textFlag("", "tgt-lang", &text.Langs[1], "the target's language `CODE`, for the tokenizer"),
			encodingFlag("", &text.Encoding),
			output(unset(standardOutput, textFlag("", "output", &outputPath, "`FILE` to write the links to"))),
			sizeFlag("", "threads", &o.Threads, "all cores", "use `N` threads; the links are the same"),
			input(textFlag("", "gold", &gold.Path,
				"score against this `FILE` of right links: 1-2 is sure, 1p2 possible")),
			unset("the only one that fits",
				textFlag("", "gold-base", &gold.Base, "the gold links count words from `N`, 0 or 1")),
			sizeFlag("", "gold-start", &goldStart, "1", "the gold file's first line is about pair `N`"),
		},
		Action: func(c *ucli.Context) error {
			if text.Paths[0] == "" || text.Paths[1] == "" {
				return usageErrorf(c, "align needs --src and --tgt")
			}
			if gold.Path == "" && (c.IsSet("gold-base") || c.IsSet("gold-start")) {
				return usageErrorf(c, "--gold-base and --gold-start need --gold")
			}
			display := progress.New(c.App.ErrWriter)
			defer display.Close()
			gold.Skip = goldStart - 1
			o.Progress = showAlignment(display)
			score, err := writeOutput(c, outputPath, func(w io.Writer) (*links.Score, error) {
				return text.Align(c.Context, w, o, gold)
			})
			if err != nil || score == nil {
				return err
			}
			_, err = fmt.Fprintln(reportStream(c, outputPath), score)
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

// writeOutput has fill write the file at path, or standard output if the path is empty, and returns fill's result.
// The file is opened first, so that a wrong path is found before the work.
func writeOutput[T any](c *ucli.Context, path string, fill func(io.Writer) (T, error)) (result T, err error) {
	if path == "" {
		buffered := bufio.NewWriter(c.App.Writer)
		result, err = fill(buffered)
		return result, cmp.Or(err, buffered.Flush())
	}
	err = atomicfile.Write(path, func(w io.Writer) error {
		result, err = fill(w)
		return err
	})
	return result, err
}
