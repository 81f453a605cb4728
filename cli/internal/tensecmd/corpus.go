// Package tensecmd does the work of nmtx tense pairs, train and predict, from files to reports.
// Its errors name an option by its flag.
package tensecmd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"nmtx/cli/internal/links"
	"nmtx/internal/store/atomicfile"
	"nmtx/internal/tense/verbpair"
	"nmtx/internal/tense/verbs"
	"nmtx/internal/text"
)

// maxTokens bounds each file, whose text is held in memory. All of Europarl is within it.
const maxTokens = 100_000_000

// Files name a text and its translation.
type Files struct{ English, French string }

// Input says how a corpus is read.
type Input struct {
	Tokenizer, Encoding string
	Links               string       // a file of word links; "" to align the text
	Threads             int          // 0 for all cores
	Note                func(string) // told of each stage; may be nil
}

func (in Input) corpus() *verbpair.Corpus {
	return &verbpair.Corpus{Threads: in.Threads, Note: in.Note}
}

func (in Input) notef(format string, args ...any) { in.corpus().Notef(format, args...) }

// read appends the files' text to the corpus.
func (in Input) read(ctx context.Context, c *verbpair.Corpus, files Files) error {
	english, err := in.readSide(ctx, files.English, "en")
	if err != nil {
		return err
	}
	french, err := in.readSide(ctx, files.French, "fr")
	if err != nil {
		return err
	}
	n := min(len(english), len(french))
	if slices.ContainsFunc(slices.Concat(english[n:], french[n:]), func(tokens []string) bool { return len(tokens) > 0 }) {
		return text.UnequalLines(files.English, len(english), files.French, len(french))
	}
	c.English, c.French = append(c.English, english[:n]...), append(c.French, french[:n]...)
	return nil
}

func (in Input) readSide(ctx context.Context, path, lang string) (sentences [][]string, err error) {
	tokenizer, err := text.NewTokenizer(in.Tokenizer, lang)
	if err != nil {
		return nil, err
	}
	reader, err := text.Open(path, in.Encoding)
	if err != nil {
		return nil, err
	}
	defer func() { _ = reader.Close() }()
	for total := 0; ctx.Err() == nil; {
		line, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return sentences, nil
		} else if err != nil {
			return nil, err
		}
		tokens := tokenizer.Tokenize(line)
		if total += len(tokens); total > maxTokens {
			return nil, fmt.Errorf("%s:%d: the text passes %d tokens; use a part of it", path, reader.Line(), maxTokens)
		}
		sentences = append(sentences, slices.Clone(tokens)) // without the spare capacity
	}
	return nil, ctx.Err()
}

func (in Input) readLinks(ctx context.Context, c *verbpair.Corpus) (err error) {
	if in.Links != "" {
		sizes := make([]links.Size, len(c.English))
		for i := range sizes {
			sizes[i] = links.Size{Source: len(c.English[i]), Target: len(c.French[i])}
		}
		c.Links, err = links.Read(ctx, in.Links, sizes)
	}
	return err
}

// checkOutput refuses to write over one of the inputs.
func (in Input) checkOutput(flag, path string, files ...Files) error {
	inputs := []string{in.Links}
	for _, f := range files {
		inputs = append(inputs, f.English, f.French)
	}
	return atomicfile.Spare(flag, path, inputs...)
}

func checkTense(flag, lang, tense string) error {
	if tenses := verbs.Tenses(lang); !slices.Contains(tenses, tense) {
		return fmt.Errorf("%s: there is no tense %q; pass one of %s", flag, tense, strings.Join(tenses, ", "))
	}
	return nil
}
