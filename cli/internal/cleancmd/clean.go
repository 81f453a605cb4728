// Package cleancmd is the body of nmtx clean: it writes the good pairs of a corpus, and may write the others too.
package cleancmd

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"nmtx/internal/corpus"
	"nmtx/internal/corpus/clean"
	"nmtx/internal/field"
	"nmtx/internal/format/table"
	"nmtx/internal/language"
	"nmtx/models"
)

// Options says what to clean, and where to write it.
type Options struct {
	// The corpus is either Source and Target, a sentence a line, or Corpus, which Table describes.
	Source, Target, Corpus string
	Table                  corpus.Table
	// MoreCorpus lists further files like Corpus. Any of them, and Corpus, may be a folder of such files.
	MoreCorpus             []string
	SourceLang, TargetLang string
	Encoding               string
	// Exclude names files whose sentences no kept pair may have.
	Exclude []string
	// Keep names the reasons for which nothing is dropped.
	Keep []string
	// Output is the file for the kept pairs, and Dropped, unless it is empty, the one for the others.
	Output, Dropped string
	Threads         int
	Note            func(message string)
	Spell           field.Speller
	Progress        func(done, total int)
}

// Run returns how many pairs were kept, and how many were dropped for each reason.
func Run(ctx context.Context, o Options) (counts clean.Counts, err error) {
	cleaning, err := o.cleaning()
	if err != nil {
		return counts, err
	}
	// The files are opened first, so that a wrong path is found before the work.
	err = writeTable(o.Output, []string{"source", "target"}, func(kept *tableWriter) error {
		err := writeTable(o.Dropped, []string{"source", "target", "reason", "line"}, func(dropped *tableWriter) error {
			counts, err = clean.Run(ctx, cleaning, func(pair corpus.Pair, verdict clean.Reason) error {
				if verdict == clean.Kept {
					return kept.write(pair.Source, pair.Target)
				}
				place := strconv.Itoa(pair.Line)
				if len(cleaning.Corpus.Train.MoreTables) > 0 {
					place = pair.Table + ":" + place
				}
				cells := []string{pair.Source, pair.Target, verdict.String(), place}
				for i := 0; i < len(cells) && dropped.json == nil; i++ {
					cells[i] = table.Inert(cells[i]) // people open this file in a spreadsheet
				}
				return dropped.write(cells...)
			})
			return err
		})
		if err != nil {
			return err
		}
		return o.checkKept(counts, kept)
	})
	return counts, err
}

// checkKept refuses an empty result, and tells of text that the output could not hold as it was.
func (o Options) checkKept(counts clean.Counts, kept *tableWriter) error {
	if counts[clean.Kept] == 0 {
		return fmt.Errorf("no pair is left, so %s is not written; %s", o.Output, strings.TrimSpace(counts.String()))
	}
	if kept.flattened > 0 {
		o.Note(fmt.Sprintf("in %d pairs a tab or a line break became a space, as TSV cannot hold them; "+
			"an --output that ends in .jsonl keeps them", kept.flattened))
	}
	return nil
}

func (o Options) cleaning() (clean.Options, error) {
	cleaning := clean.Options{
		Corpus: corpus.Options{
			Train:    corpus.Files{Source: o.Source, Target: o.Target},
			Table:    o.Table,
			Encoding: o.Encoding,
			Text:     models.Text{SourceLang: o.SourceLang, TargetLang: o.TargetLang},
			Note:     o.Note,
			Spell:    o.Spell,
		},
		Exclude:  o.Exclude,
		Threads:  o.Threads,
		Progress: o.Progress,
	}
	if o.Corpus != "" {
		var err error
		if cleaning.Corpus.Train, err = corpus.Tables(append([]string{o.Corpus}, o.MoreCorpus...)...); err != nil {
			return cleaning, err
		}
	}
	for _, code := range []string{o.SourceLang, o.TargetLang} {
		if _, ok := language.Parse(code); !ok {
			return cleaning, fmt.Errorf("unknown language %q; use a code such as en, fr, de or fr-CA", code)
		}
	}
	for _, name := range o.Keep {
		reason, err := clean.ParseOptional(name)
		if err != nil {
			return cleaning, fmt.Errorf("--keep: %w", err)
		}
		cleaning.Keep = append(cleaning.Keep, reason)
	}
	return cleaning, nil
}
