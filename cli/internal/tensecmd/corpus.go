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

// read reads the given ones of some files as one corpus, with the links of the file Links if one is named.
// ends[i] is the number of lines up to the end of files[i].
func (o CorpusOptions) read(ctx context.Context, files ...Files) (corpus *learn.Corpus, ends []int, err error) {
	corpus = &learn.Corpus{Threads: o.Threads, Note: o.Note}
	text := links.Text{Langs: [2]string{"en", "fr"}, Tokenizer: o.Tokenizer, Encoding: o.Encoding, MaxTokens: maxTokens}
	add := func(english, french []string) {
		// The copies have no spare capacity.
		corpus.English = append(corpus.English, slices.Clone(english))
		corpus.French = append(corpus.French, slices.Clone(french))
	}
	var sizes []links.Size
	for _, f := range files {
		if f.given() {
			text.Paths = [2]string{f.English, f.French}
			more, err := text.Read(ctx, add)
			if err != nil {
				return nil, nil, err
			}
			sizes = append(sizes, more...)
		}
		ends = append(ends, len(sizes))
	}
	if o.Links != "" {
		corpus.Links, err = links.Read(ctx, o.Links, sizes)
	}
	return corpus, ends, err
}

// checkTense refuses a name that is no tense of the language. flag is the one that gave the name.
func checkTense(flag, lang, tense string) error {
	tenses := verbs.Tenses(lang)
	if !slices.Contains(tenses, tense) {
		return fmt.Errorf("%s: there is no tense %q; pass one of %s", flag, tense, strings.Join(tenses, ", "))
	}
	return nil
}
