package tensecmd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"nmtx/cli/internal/links"
	"nmtx/internal/atomicfile"
	"nmtx/internal/lines"
	"nmtx/internal/tense/verbpair"
	"nmtx/internal/tense/verbs"
	"nmtx/internal/token"
)

// maxTokens bounds each file, whose text is held in memory. All of Europarl is within it.
const maxTokens = 100_000_000

// Files name a text and its translation.
type Files struct{ English, French string }

func (f Files) given() bool { return f != Files{} }

// CorpusOptions says how Pairs and Train read and align a corpus.
type CorpusOptions struct {
	Tokenizer, Encoding string
	// Links is a file of word links. Empty: the text is aligned.
	Links string
	// Threads is 0 for all cores.
	Threads int
	// Note is told of each stage.
	Note func(message string)
}

func (o CorpusOptions) newCorpus() *verbpair.Corpus {
	return &verbpair.Corpus{Threads: o.Threads, Note: o.Note}
}

func (o CorpusOptions) notef(format string, args ...any) { o.Note(fmt.Sprintf(format, args...)) }

// appendText appends the tokenized text of the files to the corpus.
func (o CorpusOptions) appendText(ctx context.Context, corpus *verbpair.Corpus, files Files) error {
	sides := []struct {
		lang      string
		sentences *[][]string
		tokenizer *token.Tokenizer
		tokens    int
	}{
		{lang: "en", sentences: &corpus.English},
		{lang: "fr", sentences: &corpus.French},
	}
	for i := range sides {
		tokenizer, err := token.NewTokenizer(o.Tokenizer, sides[i].lang)
		if err != nil {
			return err
		}
		sides[i].tokenizer = tokenizer
	}
	reader, err := lines.OpenParallel(o.Encoding, files.English, files.French)
	if err != nil {
		return err
	}
	defer func() { _ = reader.Close() }()
	reader.IsBlank = func(file int, line string) bool { return len(sides[file].tokenizer.Tokenize(line)) == 0 }

	for {
		lines, err := reader.Read(ctx)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if !reader.Complete() {
			continue // a blank line after the end of the other file
		}
		for i, line := range lines {
			side := &sides[i]
			tokens := side.tokenizer.Tokenize(line)
			side.tokens += len(tokens)
			if side.tokens > maxTokens {
				file := reader.File(i)
				return fmt.Errorf("%s:%d: the text passes %d tokens; use a part of it",
					file.Name(), file.Line(), maxTokens)
			}
			*side.sentences = append(*side.sentences, slices.Clone(tokens)) // without the spare capacity
		}
	}
}

// readLinks gives the corpus the links of the file Links, if one is named. The corpus must have all its text.
func (o CorpusOptions) readLinks(ctx context.Context, corpus *verbpair.Corpus) error {
	if o.Links == "" {
		return nil
	}
	sizes := make([]links.Size, len(corpus.English))
	for i := range sizes {
		sizes[i] = links.Size{Source: len(corpus.English[i]), Target: len(corpus.French[i])}
	}
	var err error
	corpus.Links, err = links.Read(ctx, o.Links, sizes)
	return err
}

// spareInputs refuses an output that would replace the links or one of the files.
func (o CorpusOptions) spareInputs(flag, output string, files ...Files) error {
	inputs := []string{o.Links}
	for _, f := range files {
		inputs = append(inputs, f.English, f.French)
	}
	return atomicfile.Spare(flag, output, inputs...)
}

// checkTense refuses a name that is no tense of the language. flag is the one that gave the name.
func checkTense(flag, lang, tense string) error {
	tenses := verbs.Tenses(lang)
	if !slices.Contains(tenses, tense) {
		return fmt.Errorf("%s: there is no tense %q; pass one of %s", flag, tense, strings.Join(tenses, ", "))
	}
	return nil
}
