package cli

import (
	"strings"
	"time"

	ucli "github.com/urfave/cli/v2"

	"nmtx/cli/internal/cleancmd"
	"nmtx/cli/internal/progress"
	"nmtx/internal/corpus/clean"
)

func cleanCommand() *ucli.Command {
	o := cleancmd.Options{SourceLang: "en", TargetLang: "fr"}
	return &ucli.Command{
		Name:      "clean",
		Usage:     "drop the pairs of a corpus that would harm a model",
		UsageText: "nmtx clean --src FILE --tgt FILE | --corpus FILE --output FILE.tsv [options]",
		Description: `Drops blanks, duplicates, copies, swapped sides, wrong languages, impossible lengths and
unrelated sentences, and counts each. It learns what is usual from the corpus itself.

   nmtx clean --src train.en --tgt train.fr --exclude test.en --output clean.tsv
   nmtx clean --corpus memory.tmx --output clean.tsv --dropped dropped.tsv
   nmtx train --corpus clean.tsv`,
		Flags: cleanFlags(&o),
		Action: func(c *ucli.Context) error {
			hasFiles := o.Source != "" && o.Target != "" && o.Corpus == ""
			hasTable := o.Source == "" && o.Target == "" && o.Corpus != ""
			if !hasFiles && !hasTable {
				return usageErrorf(c, "clean needs either --src and --tgt, or --corpus")
			}
			if o.Output == "" {
				return usageErrorf(c, "clean needs --output, such as clean.tsv")
			}
			display := progress.New(c.App.ErrWriter)
			defer display.Close()
			o.Note = func(message string) { display.Printf("%s", message) }
			o.Spell = useFlagNames(c, nil)
			o.Progress = showCleaning(display)
			counts, err := cleancmd.Run(c.Context, o)
			if err != nil {
				return err
			}
			// The counts go with the notes, since the output may be /dev/stdout.
			display.Printf("%s", strings.TrimSpace(counts.String()))
			return nil
		},
	}
}

func cleanFlags(o *cleancmd.Options) []ucli.Flag {
	return append([]ucli.Flag{
		input(textFlag("", "src", &o.Source, "`FILE` of source sentences, one a line")),
		input(textFlag("", "tgt", &o.Target, "`FILE` of their translations")),
		corpusFlag("", &o.Corpus, &o.MoreCorpus),
		output(textFlag("", "output", &o.Output,
			"`FILE` for the kept pairs: .tsv or .jsonl, and then .gz if you like")),
		output(textFlag("", "dropped", &o.Dropped, "such a `FILE` for the other pairs, each with its reason and line")),
		input(listFlag("exclude", &o.Exclude, "drop the pairs that have a sentence of this `FILE`; may be repeated")),
		listFlag("keep", &o.Keep, "drop nothing for this `REASON`: "+strings.Join(clean.OptionalNames(), ", ")),
		textFlag("", "src-lang", &o.SourceLang, "the source's language `CODE`"),
		textFlag("", "tgt-lang", &o.TargetLang, "the target's language `CODE`"),
		encodingFlag("", &o.Encoding),
		sizeFlag("", "threads", &o.Threads, "all cores", "use `N` threads; the result is the same"),
	}, tableFlags("", &o.Table)...)
}

// showCleaning returns a callback that shows how many pairs are judged, and the time left at the pace so far.
func showCleaning(display *progress.Display) func(done, total int) {
	start := time.Now()
	return func(done, total int) {
		if done < total {
			perPair := time.Since(start) / time.Duration(done)
			display.Update(done, total, perPair*time.Duration(total-done), "pairs judged")
		}
	}
}
