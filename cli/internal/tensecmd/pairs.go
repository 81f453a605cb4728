package tensecmd

import (
	"context"
	"fmt"
	"io"

	"nmtx/internal/atomicfile"
	"nmtx/internal/tense/verbpair"
)

// PairsOptions says whose verb phrases to pair, and which pairs to write.
type PairsOptions struct {
	CorpusOptions
	Files
	// EnglishTense and FrenchTense write only the pairs with that tense. Empty: any.
	EnglishTense, FrenchTense string
	// Format is tsv or jsonl.
	Format string
	// Output is the file for the pairs. Empty: Stdout.
	Output string
	Stdout io.Writer
}

// Pairs writes each pair of linked verb phrases, and returns the tables of tenses of the whole corpus.
func Pairs(ctx context.Context, o PairsOptions) (tables *verbpair.Tables, err error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	if o.Output == "" {
		return o.writePairs(ctx, o.Stdout)
	}
	err = atomicfile.Write(o.Output, func(w io.Writer) error {
		tables, err = o.writePairs(ctx, w)
		return err
	})
	return tables, err
}

func (o PairsOptions) check() error {
	if o.Format != "tsv" && o.Format != "jsonl" {
		return fmt.Errorf("--format is %q; pass tsv or jsonl", o.Format)
	}
	if o.EnglishTense != "" {
		if err := checkTense("--src-tense", "en", o.EnglishTense); err != nil {
			return err
		}
	}
	if o.FrenchTense != "" {
		if err := checkTense("--tgt-tense", "fr", o.FrenchTense); err != nil {
			return err
		}
	}
	return o.spareInputs("--output", o.Output, o.Files)
}

func (o PairsOptions) writePairs(ctx context.Context, w io.Writer) (*verbpair.Tables, error) {
	corpus := o.newCorpus()
	if err := o.appendText(ctx, corpus, o.Files); err != nil {
		return nil, err
	}
	if err := o.readLinks(ctx, corpus); err != nil {
		return nil, err
	}
	out, err := newRecordWriter(w, o.Format)
	if err != nil {
		return nil, err
	}
	tables := verbpair.NewTables()
	err = corpus.Walk(ctx, func(line int, pair verbpair.Pair) error {
		tables.Count(pair)
		for i, partner := range pair.Partners {
			if partner == verbpair.None || !o.wants(pair.English.Phrases[i].Tense, pair.FrenchTense(i)) {
				continue
			}
			r := record{
				Line:    line + 1,
				English: newQuotedPhrase(pair.English, i, corpus.English[line]),
				French:  newQuotedPhrase(pair.French, partner, corpus.French[line]),
			}
			if err := out.write(r); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return tables, out.flush()
}

// wants reports whether a pair with these tenses is to be written.
func (o PairsOptions) wants(englishTense, frenchTense string) bool {
	englishFits := o.EnglishTense == "" || o.EnglishTense == englishTense
	frenchFits := o.FrenchTense == "" || o.FrenchTense == frenchTense
	return englishFits && frenchFits
}
