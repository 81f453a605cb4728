package clean

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/unicode/norm"

	"nmtx/internal/corpus"
	"nmtx/internal/field"
	"nmtx/internal/format/pairs"
	"nmtx/internal/format/table"
	"nmtx/internal/lines"
)

// exactChecks are the checks that need no statistics of the corpus: blanks, exclusions, duplicates and copies.
type exactChecks struct {
	options  *Options
	excluded map[hash]struct{} // the looseHash of each sentence
	seen     map[hash]struct{} // the pairHash of each pair so far
}

func newExactChecks(ctx context.Context, o *Options) (*exactChecks, error) {
	e := &exactChecks{options: o, excluded: map[hash]struct{}{}, seen: map[hash]struct{}{}}
	for _, path := range o.Exclude {
		if err := e.excludeFile(ctx, path); err != nil {
			return nil, field.Errorf("%s: %w", field.Name("Exclude"), err)
		}
	}
	delete(e.excluded, emptyHash)
	return e, nil
}

// excludeFile takes in both sides of a table, which is known by its name, or else each line.
func (e *exactChecks) excludeFile(ctx context.Context, path string) error {
	if format := pairs.FormatOf(path); format != table.Text {
		o := e.options.Corpus
		if format != pairs.FormatOf(o.Train.Table) {
			o.Table = corpus.Table{} // the corpus's columns and delimiter mean nothing in another format
		}
		o.Train = corpus.Files{Table: path}
		return corpus.EachPair(ctx, o, func(pair corpus.Pair) error { return e.exclude(pair.Source, pair.Target) })
	}
	file, err := lines.Open(path, e.options.Corpus.Encoding)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	for ctx.Err() == nil {
		line, err := file.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		// The parts between tabs count too, in case the file is a table under another name.
		if err := e.exclude(append(strings.Split(line, "\t"), line)...); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (e *exactChecks) exclude(sentences ...string) error {
	for _, sentence := range sentences {
		e.excluded[looseHash(sentence)] = struct{}{}
	}
	if len(e.excluded) > MaxPairs {
		return fmt.Errorf("the files have over %d sentences", MaxPairs)
	}
	return nil
}

func (e *exactChecks) judge(pair corpus.Pair) Reason {
	switch {
	case pair.Lacking || strings.TrimSpace(pair.Source) == "" || strings.TrimSpace(pair.Target) == "":
		return Blank
	case pair.Damaged || strings.ContainsRune(pair.Source, 0) || strings.ContainsRune(pair.Target, 0):
		return Invalid
	case max(len(pair.Source), len(pair.Target)) > MaxSideBytes:
		return TooLong
	}
	source, target := looseHash(pair.Source), looseHash(pair.Target)
	_, sourceExcluded := e.excluded[source]
	_, targetExcluded := e.excluded[target]
	switch {
	case sourceExcluded || targetExcluded:
		return Excluded
	case e.options.drops(Duplicate) && e.repeats(pair):
		return Duplicate
	case e.options.drops(Copy) && source == target && !sidesOf(pair).isName():
		return Copy
	}
	return Kept
}

// repeats reports whether it has been given the pair before.
func (e *exactChecks) repeats(pair corpus.Pair) bool {
	before := len(e.seen)
	e.seen[pairHash(pair)] = struct{}{}
	return len(e.seen) == before
}

// pairHash ignores only the kind and amount of white space, and how accents are encoded.
// Case and punctuation count, since a question and a statement may have the same words.
func pairHash(pair corpus.Pair) hash {
	h := emptyHash
	for _, side := range sidesOf(pair) {
		for field := range strings.FieldsSeq(norm.NFC.String(side)) {
			h = h.add(field).add(" ")
		}
		h = h.add("\n")
	}
	return h
}
