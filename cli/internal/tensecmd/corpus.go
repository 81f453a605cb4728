package tensecmd

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"nmtx/cli/internal/links"
	"nmtx/internal/tense/learn"
	"nmtx/internal/tense/verbs"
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

func (o CorpusOptions) notef(format string, args ...any) { o.Note(fmt.Sprintf(format, args...)) }

// appendText appends the tokenized text of the files to the corpus.
func (o CorpusOptions) appendText(ctx context.Context, corpus *learn.Corpus, files Files) error {
	text := links.Text{
		Paths: [2]string{files.English, files.French}, Langs: [2]string{"en", "fr"},
		Tokenizer: o.Tokenizer, Encoding: o.Encoding, MaxTokens: maxTokens,
	}
	_, err := text.Read(ctx, func(english, french []string) {
		// The copies have no spare capacity.
		corpus.English = append(corpus.English, slices.Clone(english))
		corpus.French = append(corpus.French, slices.Clone(french))
	})
	return err
}

// readLinks gives the corpus the links of the file Links, if one is named. The corpus must have all its text.
func (o CorpusOptions) readLinks(ctx context.Context, corpus *learn.Corpus) error {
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

// checkTense refuses a name that is no tense of the language. flag is the one that gave the name.
func checkTense(flag, lang, tense string) error {
	tenses := verbs.Tenses(lang)
	if !slices.Contains(tenses, tense) {
		return fmt.Errorf("%s: there is no tense %q; pass one of %s", flag, tense, strings.Join(tenses, ", "))
	}
	return nil
}
