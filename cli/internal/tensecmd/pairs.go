package tensecmd

import (
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"io"

	"nmtx/internal/tense/learn"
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
		return checkTense("--tgt-tense", "fr", o.FrenchTense)
	}
	return nil
}

// Pairs writes each pair of linked verb phrases, and returns the tables of tenses of the whole corpus.
func Pairs(ctx context.Context, w io.Writer, o PairsOptions) (*learn.Tables, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	corpus, _, err := o.read(ctx, o.Files)
	if err != nil {
		return nil, err
	}
	jsonl, tsv := newJSONLines(w), csv.NewWriter(w)
	tsv.Comma = '\t'
	write := func(r record) error { return jsonl.Encode(r) }
	if o.Format == "tsv" {
		write = func(r record) error { return tsv.Write(r.cells()) }
		_ = tsv.Write(recordColumns) // tsv.Error reports any failure
	}
	tables := learn.NewTables()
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
			if err := write(r); err != nil {
				return err
			}
		}
		return nil
	})
	tsv.Flush()
	return tables, cmp.Or(err, tsv.Error())
}

// wants reports whether a pair with these tenses is to be written.
func (o PairsOptions) wants(englishTense, frenchTense string) bool {
	englishFits := o.EnglishTense == "" || o.EnglishTense == englishTense
	frenchFits := o.FrenchTense == "" || o.FrenchTense == frenchTense
	return englishFits && frenchFits
}
